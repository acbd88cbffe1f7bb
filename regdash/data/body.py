"""Cut the rows of delimited text into pieces, parse them in parallel, and join the results."""

import math
from concurrent.futures import wait
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from regdash.cores import WORKERS, threads
from regdash.data.dates import iso_stamps
from regdash.data.limits import check_shape
from regdash.data.pieces import BodyFormat, Faults, Kind, OpenQuote, Span, parse_piece
from regdash.data.table import Progress, ReadLog
from regdash.errors import InputError
from regdash.formatting import places
from regdash.metrics.pairs import blocks

PIECE_BYTES = 2**21
PIECE_BYTES_PER_COLUMN = 40_000


@dataclass(frozen=True, eq=False)
class _Piece:
    lines: pd.Index
    columns: list[Any]
    """NumPy or Arrow arrays; None for a column that turned out not to be of its kind."""
    faults: Faults
    in_block: bool
    """It has one row for each line, so its place among the others was known."""


def parse_body(
    data: bytes, first_line: int, form: BodyFormat, log: ReadLog, progress: Progress
) -> pd.DataFrame:
    spans = _spans(data, first_line, max(PIECE_BYTES, PIECE_BYTES_PER_COLUMN * len(form.kinds)))
    check_shape(sum(span.lines for span in spans), len(form.kinds))
    body = _Body(data, spans, form, progress)
    # Text far down a column of numbers: read the column as text, so that one rule covers it all.
    if (kinds := body.confirmed_kinds()) != form.kinds:
        del body
        body = _Body(data, spans, replace(form, kinds=kinds), progress)

    frame = body.joined()
    misshapen = np.concatenate([piece.faults.misshapen for piece in body.pieces])
    if len(misshapen) > max(1, len(frame) / 4):
        raise InputError(
            f"{len(misshapen):,} lines do not have the header's {len(kinds)} cells, starting with "
            f"line {misshapen[0]}. Put quotes around cells that hold the separator, or choose "
            "another separator."
        )
    log.leave_out("not the same number of cells as the header", misshapen)
    if len(short := np.concatenate([piece.faults.short for piece in body.pieces])):
        log.doubts.append(
            f"Some rows have fewer cells than the header ({places('line', short)}). They are read "
            "as if the last cells were blank; if an earlier one is missing, mend the file."
        )
    return frame


def _spans(data: bytes, first_line: int, size: int) -> list[Span]:
    start, end = 0, len(data)
    for _ in range(first_line - 1):
        start = data.find(b"\n", start) + 1 or end
    end -= len(tail := data[max(start, end - 10_000) :]) - len(tail.rstrip(b" \r\n\x1a"))
    if start >= end:
        raise InputError("The file has a header but no rows. Export it again with its data.")
    if end - start > size:  # as many pieces for each thread, so that none waits for another
        size = (end - start) // (WORKERS * math.ceil((end - start) / size / WORKERS))
    cuts = [start]
    while cuts[-1] < end:
        cuts.append(data.find(b"\n", cuts[-1] + size, end) + 1 or end)

    def count_lines(start: int, stop: int) -> int:
        inner = np.frombuffer(data, np.uint8)[start : stop - 1]
        parts = blocks(len(inner), 2**18)
        return 1 + sum(int(np.count_nonzero(inner[part] == ord("\n"))) for part in parts)

    lines = list(map(count_lines, cuts, cuts[1:]))
    return list(map(Span, cuts, cuts[1:], accumulate(lines, initial=first_line), lines))


class _Body:
    """Numbers and dates go straight to their place in one block, since fresh memory is slow."""

    def __init__(
        self, data: bytes, spans: list[Span], form: BodyFormat, progress: Progress
    ) -> None:
        self._data, self._spans, self._form = data, spans, form
        typed, lines = form.columns("numbers", "dates"), sum(span.lines for span in spans)
        self._block = dict(zip(typed, np.empty((len(typed), lines), np.int64), strict=True))
        self.pieces = self._parse_all(progress)

    def _parse_all(self, progress: Progress) -> list[_Piece]:
        # Once glibc has freed a block this large, it lets each piece reuse the last one's memory.
        if len(self._spans) > 1:
            np.empty(8 * PIECE_BYTES, np.uint8)
        pieces: list[_Piece] = []
        pool = threads()
        try:
            futures = [pool.submit(self._parse, span) for span in self._spans]
            carried: Span | None = None
            for span, future in zip(self._spans, futures, strict=True):
                if carried:
                    wait([future])  # it writes to the same part of the block
                    span = replace(carried, stop=span.stop, lines=carried.lines + span.lines)
                try:
                    pieces.append(self._parse(span) if carried else future.result())
                    carried = None
                except OpenQuote:
                    # The piece may just end inside a cell of several lines; the next will tell.
                    last = span.stop == self._spans[-1].stop
                    if last or span.stop - span.start > 8 * PIECE_BYTES:
                        raise
                    carried = span
                progress(span.stop / len(self._data))
        finally:
            pool.shutdown(cancel_futures=True)
        return pieces

    def _parse(self, span: Span) -> _Piece:
        frame, faults = parse_piece(self._data, span, self._form)
        start = span.first_line - self._spans[0].first_line
        place = slice(start, start + span.lines) if len(frame) == span.lines else None
        columns = [self._stored(column, cells, place) for column, cells in frame.items()]
        return _Piece(frame.index, columns, faults, in_block=place is not None)

    def _stored(self, column: int, cells: pd.Series, place: slice | None) -> Any:
        kind = self._form.kinds[column]
        if kind == "numbers" and cells.dtype.kind not in "iuf":
            return None
        if column not in self._block:
            text = pa.chunked_array(pa.array(cells.array))
            return text.dictionary_encode() if self._form.repetitive[column] else text
        values = iso_stamps(cells) if kind == "dates" else cells.to_numpy()
        if values is None or place is None:
            return values
        stored = self._block[column][place].view(values.dtype)
        stored[:] = values
        return stored

    def confirmed_kinds(self) -> list[Kind]:
        return [
            "text" if any(piece.columns[column] is None for piece in self.pieces) else kind
            for column, kind in enumerate(self._form.kinds)
        ]

    def joined(self) -> pd.DataFrame:
        index = self.pieces[0].lines.append([piece.lines for piece in self.pieces[1:]])

        in_block = all(piece.in_block for piece in self.pieces)

        def whole(column: int) -> Any:
            parts = [piece.columns[column] for piece in self.pieces]
            if column not in self._block:
                text = pa.chunked_array(
                    [chunk for part in parts for chunk in part.chunks], parts[0].type
                )
                return text.combine_chunks().to_pandas().array
            if in_block and len({part.dtype for part in parts}) == 1:
                return self._block[column].view(parts[0].dtype)
            return np.concatenate(parts)

        with threads() as pool:
            columns = dict(enumerate(pool.map(whole, range(len(self._form.kinds)))))
        return pd.DataFrame(columns, index=index, copy=False)
