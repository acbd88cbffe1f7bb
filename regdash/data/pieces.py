"""Parse one run of lines of delimited text with pandas, keeping every row's line number."""

import io
import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from regdash.data.dialect import records
from regdash.data.layout import COMMENT
from regdash.data.numbers import MISSING_WORDS
from regdash.errors import InputError
from regdash.metrics.pairs import Integers

_END = "\x1e"
# pandas parses into this type several times faster than into its own "str".
_TEXT = pd.ArrowDtype(pa.large_string())

Kind = Literal["numbers", "dates", "text"]


@dataclass(frozen=True)
class BodyFormat:
    separator: str
    decimal: str
    kinds: list[Kind]
    repetitive: list[bool]
    """Columns of text that are worth keeping as categories."""
    missing: list[str]
    """The words for a missing number that are expected. Each one slows the parser a little."""
    padded: bool
    """Spaces follow the separators."""

    def columns(self, *kinds: Kind) -> list[int]:
        return [column for column, kind in enumerate(self.kinds) if kind in kinds]


@dataclass(frozen=True)
class Span:
    start: int
    stop: int
    first_line: int
    lines: int


@dataclass(frozen=True, eq=False)
class Faults:
    misshapen: Integers
    """Lines whose cells cannot be matched to the columns."""
    short: Integers
    """Lines that stop before the last column of numbers."""


class OpenQuote(InputError):
    def __init__(self, line: int) -> None:
        super().__init__(
            f"Line {line} opens a quotation mark that is not closed on it, so the rows after it "
            "run together. Close or remove that quote."
        )


class LoneReturn(Exception):
    """A carriage return ends a line by itself, so the lines were counted wrong."""


def parse_piece(data: bytes, span: Span, form: BodyFormat) -> tuple[pd.DataFrame, Faults]:
    text, width = memoryview(data)[span.start : span.stop], len(form.kinds)
    opening = data[span.start : data.find(b"\n", span.start, span.stop) + 1 or span.stop]
    first_row = next(records([*opening.decode().splitlines()[:1], _END], form.separator))[1]
    # pandas objects to surplus cells in every row but the first, which may run on over lines.
    if len(first_row) <= width and not any(_END in cell for cell in first_row):
        try:
            frame = _read(text, form)
        except pd.errors.ParserError:
            return _parse_irregular(text, span, form)
        if len(frame) == span.lines and not _may_have_short_rows(data, span, form, frame):
            frame.index = pd.RangeIndex(span.first_line, span.first_line + span.lines)
            return frame, Faults(np.empty(0, np.int64), np.empty(0, np.int64))
    return _parse_irregular(text, span, form)


def _may_have_short_rows(data: bytes, span: Span, form: BodyFormat, frame: pd.DataFrame) -> bool:
    last = len(form.kinds) - 1
    if form.separator == " ":
        return bool(frame[last].hasnans)
    if form.kinds[last] != "numbers" or not frame[last].hasnans:
        return False
    return data.count(form.separator.encode(), span.start, span.stop) != span.lines * last


def _parse_irregular(text: memoryview, span: Span, form: BodyFormat) -> tuple[pd.DataFrame, Faults]:
    """Go through the records one by one first, for ragged rows and cells of several lines."""
    lines, width = io.StringIO(str(text, "utf-8"), newline="").readlines(), len(form.kinds)
    if len(lines) > span.lines:
        raise LoneReturn
    starts, fitting, short = list[int](), list[bool](), list[int]()
    for start, cells in records([*lines, _END], form.separator):
        if starts and start - starts[-1] > 1 and _swallowed(lines[starts[-1] : start], form):
            raise OpenQuote(span.first_line + starts[-1])
        starts.append(start)
        too_short = 1 < len(cells) < width and not COMMENT.match(cells[0])
        if too_short and form.separator != " ":
            too_short = False
            if form.kinds[-1] == "numbers" and any(cells):
                short.append(span.first_line + start)
        fitting.append(not too_short and not "".join(cells[width:]).strip())
    if starts.pop() != len(lines):
        raise OpenQuote(span.first_line + start)
    frame = _read(text, form, usecols=range(width))
    if len(frame) != len(starts):
        raise InputError(
            f"The quotation marks from line {span.first_line} on leave it unclear where rows end. "
            "Export the file again as CSV."
        )
    frame.index, fits = span.first_line + np.array(starts), np.array(fitting[:-1])
    return frame[fits], Faults(frame.index[~fits].to_numpy(), np.array(short, np.int64))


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
    missing = {c: form.missing if form.kinds[c] == "numbers" else [""] for c in columns}
    # Picking columns takes a header. Otherwise the text is parsed where it lies, with no copy.
    header = form.separator.join(map(str, columns)).encode() + b"\n" if usecols else None
    frame = pd.read_csv(
        pa.BufferReader(header + text if header else text),
        sep=r"\s+" if form.separator == " " else form.separator,
        decimal=form.decimal,
        header=0 if header else None,
        names=columns,
        usecols=usecols,
        index_col=False,
        dtype=dict.fromkeys(form.columns("dates", "text"), _TEXT),
        na_values=missing if any(form.missing) else [""],  # a plain list is quicker to set up
        keep_default_na=False,
        skipinitialspace=form.padded or usecols is not None,
        skip_blank_lines=False,
        low_memory=False,
    )
    dtypes = frame.dtypes.tolist()
    if form.missing != MISSING_WORDS and any(
        dtypes[column].kind == "O" for column in form.columns("numbers")
    ):
        return _read(text, replace(form, missing=MISSING_WORDS), usecols)
    return frame
