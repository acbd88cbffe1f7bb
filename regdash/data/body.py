"""Parse the rows of delimited text with pandas, in parallel pieces, keeping every line number."""

import io
import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from regdash.cores import threads
from regdash.data.dialect import records
from regdash.data.layout import COMMENT
from regdash.data.limits import check_shape
from regdash.data.numbers import MISSING_WORDS
from regdash.data.table import Account, Progress
from regdash.errors import InputError
from regdash.formatting import places
from regdash.metrics.pairs import Integers, blocks

PIECE_BYTES = 2**21
PIECE_BYTES_PER_COLUMN = 40_000
_END = "\x1e"


Kind = Literal["numbers", "words", "text"]
"""Words are text that pandas will see as text unaided, which it reads several times faster."""


@dataclass(frozen=True)
class BodyFormat:
    separator: str
    decimal: str
    kinds: list[Kind]
    repetitive: list[bool]
    """Columns of text that are worth keeping as categories."""
    padded: bool
    """Spaces follow the separators."""


@dataclass(frozen=True)
class _Span:
    start: int
    stop: int
    first_line: int
    lines: int


@dataclass(frozen=True, eq=False)
class _Piece:
    frame: pd.DataFrame
    misshapen: Integers
    """Lines whose cells cannot be matched to the columns."""
    short: Integers
    """Lines that stop before the last column of numbers."""


class _OpenQuote(InputError):
    def __init__(self, line: int) -> None:
        super().__init__(
            f"Line {line} opens a quotation mark that is not closed on it, so the rows after it "
            "run together. Close or remove that quote."
        )


def parse_body(
    data: bytes, first_line: int, form: BodyFormat, account: Account, progress: Progress
) -> pd.DataFrame:
    spans = _spans(data, first_line, max(PIECE_BYTES, PIECE_BYTES_PER_COLUMN * len(form.kinds)))
    check_shape(sum(span.lines for span in spans), len(form.kinds))
    pieces = _parse_all(data, spans, form, progress)
    # Text far down a column of numbers: read the column as text, so that one rule covers it all.
    dtypes = zip(*(piece.frame.dtypes for piece in pieces), strict=True)
    kinds = [_confirmed(kind, found) for kind, found in zip(form.kinds, dtypes, strict=True)]
    if kinds != form.kinds:
        pieces = _parse_all(data, spans, replace(form, kinds=kinds), progress)

    misshapen = np.concatenate([piece.misshapen for piece in pieces])
    if len(misshapen) > max(1, sum(len(piece.frame) for piece in pieces) / 4):
        raise InputError(
            f"{len(misshapen):,} lines do not have the header's {len(kinds)} cells, starting with "
            f"line {misshapen[0]}. Put quotes around cells that hold the separator, or choose "
            "another separator."
        )
    account.leave_out("not the same number of cells as the header", misshapen)
    if len(short := np.concatenate([piece.short for piece in pieces])):
        account.doubts.append(
            f"Some rows have fewer cells than the header ({places('line', short)}). They are read "
            "as if the last cells were blank; if an earlier one is missing, mend the file."
        )
    return _joined([piece.frame for piece in pieces], replace(form, kinds=kinds))


def _confirmed(kind: Kind, dtypes: tuple[Any, ...]) -> Kind:
    fits = (dtype.kind in "iuf" if kind == "numbers" else dtype == "str" for dtype in dtypes)
    return kind if all(fits) else "text"


def _spans(data: bytes, first_line: int, size: int) -> list[_Span]:
    start, end = 0, len(data)
    for _ in range(first_line - 1):
        start = data.find(b"\n", start) + 1 or end
    end -= len(tail := data[max(start, end - 10_000) :]) - len(tail.rstrip(b" \r\n\x1a"))
    spans, view = [], np.frombuffer(data, np.uint8)
    while start < end:
        stop = data.find(b"\n", start + size, end) + 1 or end
        inner = view[start : stop - 1]
        lines = 1 + sum(
            int(np.count_nonzero(inner[part] == 10)) for part in blocks(len(inner), 2**18)
        )
        spans.append(_Span(start, stop, first_line, lines))
        start, first_line = stop, first_line + lines
    if not spans:
        raise InputError("The file has a header but no rows. Export it again with its data.")
    return spans


def _parse_all(
    data: bytes, spans: list[_Span], form: BodyFormat, progress: Progress
) -> list[_Piece]:
    pieces: list[_Piece] = []
    pool = threads()
    try:
        futures = [pool.submit(partial(_parse, data, span, form)) for span in spans]
        carried: _Span | None = None
        for span, future in zip(spans, futures, strict=True):
            if carried:
                span = replace(carried, stop=span.stop, lines=carried.lines + span.lines)
            try:
                pieces.append(_parse(data, span, form) if carried else future.result())
                carried = None
            except _OpenQuote:
                # The piece may just end inside a cell of several lines; the next one will tell.
                if span.stop == spans[-1].stop or span.stop - span.start > 8 * PIECE_BYTES:
                    raise
                carried = span
            progress(span.stop / len(data))
    finally:
        pool.shutdown(cancel_futures=True)
    return pieces


def _parse(data: bytes, span: _Span, form: BodyFormat) -> _Piece:
    text, width = memoryview(data)[span.start : span.stop], len(form.kinds)
    opening = data[span.start : data.find(b"\n", span.start, span.stop) + 1 or span.stop]
    # pandas objects to surplus cells in every row but the first.
    if len(next(records(opening.decode().splitlines()[:1] or [""], form.separator))[1]) <= width:
        try:
            frame = _read(text, form)
        except pd.errors.ParserError:
            return _parse_irregular(text, span, form)
        if len(frame) == span.lines and not _may_have_short_rows(data, span, form, frame):
            frame.index = pd.RangeIndex(span.first_line, span.first_line + span.lines)
            return _Piece(frame, np.empty(0, np.int64), np.empty(0, np.int64))
    return _parse_irregular(text, span, form)


def _may_have_short_rows(data: bytes, span: _Span, form: BodyFormat, frame: pd.DataFrame) -> bool:
    if form.separator == " ":
        return bool(frame.iloc[:, -1].isna().any())
    if form.kinds[-1] != "numbers" or not frame.iloc[:, -1].isna().any():
        return False
    return data.count(form.separator.encode(), span.start, span.stop) != span.lines * (
        len(form.kinds) - 1
    )


def _parse_irregular(text: memoryview, span: _Span, form: BodyFormat) -> _Piece:
    """Go through the records one by one first, for ragged rows and cells of several lines."""
    lines, width = io.StringIO(str(text, "utf-8"), newline="").readlines(), len(form.kinds)
    starts, fitting, short = list[int](), list[bool](), list[int]()
    for start, cells in records([*lines, _END], form.separator):
        if starts and start - starts[-1] > 1 and _swallowed(lines[starts[-1] : start], form):
            raise _OpenQuote(span.first_line + starts[-1])
        starts.append(start)
        too_short = 1 < len(cells) < width and not COMMENT.match(cells[0])
        if too_short and form.separator != " ":
            too_short = False
            if form.kinds[-1] == "numbers" and any(cells):
                short.append(span.first_line + start)
        fitting.append(not too_short and not "".join(cells[width:]).strip())
    if starts.pop() != len(lines):
        raise _OpenQuote(span.first_line + start)
    frame = _read(text, form, usecols=range(width))
    if len(frame) != len(starts):
        raise InputError(
            f"The quotation marks from line {span.first_line} on leave it unclear where rows end. "
            "Export the file again as CSV."
        )
    frame.index, fits = span.first_line + np.array(starts), np.array(fitting[:-1])
    return _Piece(frame[fits], frame.index[~fits].to_numpy(), np.array(short, np.int64))


def _swallowed(lines: list[str], form: BodyFormat) -> bool:
    """Whether the lines of one record are really whole rows, caught between two stray quotes."""
    number = re.compile(rf"(?:^|[{form.separator}])[-+]?[\d.,]+(?:[{form.separator}]|\s*$)")
    return all(
        line.count(form.separator) >= len(form.kinds) - 1 and number.search(line)
        for line in lines
        if line.strip()
    )


def _read(text: memoryview, form: BodyFormat, usecols: range | None = None) -> pd.DataFrame:
    columns = range(len(form.kinds))
    header = form.separator.join(map(str, columns)).encode() + b"\n"
    return pd.read_csv(
        io.BytesIO(header + text),
        sep=r"\s+" if form.separator == " " else form.separator,
        decimal=form.decimal,
        header=0,
        names=columns,
        usecols=usecols,
        index_col=False,
        dtype={column: "str" for column, kind in enumerate(form.kinds) if kind == "text"},
        na_values={
            column: MISSING_WORDS if kind == "numbers" else [""]
            for column, kind in enumerate(form.kinds)
        },
        keep_default_na=False,
        skipinitialspace=form.padded or usecols is not None,
        skip_blank_lines=False,
        low_memory=False,
    )


def _joined(frames: list[pd.DataFrame], form: BodyFormat) -> pd.DataFrame:
    def whole(column: int) -> Any:
        if form.kinds[column] == "numbers":
            return np.concatenate([frame[column].to_numpy() for frame in frames])
        text = pa.table(
            [pd.concat([frame[column] for frame in frames], ignore_index=True)], ["text"]
        )[0]
        text = text.dictionary_encode() if form.repetitive[column] else text
        return text.combine_chunks().to_pandas().array

    with threads() as pool:
        columns = dict(enumerate(pool.map(whole, range(len(form.kinds)))))
    index = frames[0].index.append([frame.index for frame in frames[1:]])
    return pd.DataFrame(columns, index=index, copy=False)
