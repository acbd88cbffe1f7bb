"""Split a run of lines into cells under a dialect, keeping every row's line number."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from regdash.errors import InputError
from regdash.reading.cells import Piece
from regdash.reading.formats.aligned import cut_line
from regdash.reading.layout import COMMENT
from regdash.table.plan import Dialect

STAMP_GAP = rb" (?<=\d[-/.]\d\d )(?=\d\d:\d\d)| (?<=[-/.]\d{4} )(?=\d\d:\d\d)"
WRAPPED_LINE = re.compile(rb'^"((?:[^"\n]|"")*+)"(?=\r?$)', re.MULTILINE)


class OpenQuote(InputError):
    def __init__(self, line: int) -> None:
        super().__init__(
            f"Line {line} opens a quotation mark that is not closed on it, so the rows after it "
            "run together. Close or remove that quote."
        )


def usual_form(text: bytes, dialect: Dialect) -> tuple[bytes, str]:
    """The same lines with the usual quoting, and the separator that they then have."""
    if dialect.backslash_escapes:
        text = re.sub(rb'\\([\\"])', lambda found: found[1].replace(b'"', b'""'), text)
    if dialect.wrapped_rows:
        text = WRAPPED_LINE.sub(lambda found: found[1].replace(b'""', b'"'), text)
    if dialect.split_stamps:
        text = re.sub(STAMP_GAP, b"T", text)
    if dialect.cuts:
        lines = (line and cut_line(line, dialect.cuts) for line in text.decode().split("\n"))
        return "\n".join(lines).encode(), "\t"
    return text, dialect.separator


def lines_of(text: bytes) -> list[str]:
    return text.decode().replace("\r\n", "\n").removesuffix("\n").split("\n")


def records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str], int]]:
    """Each record's cells, between the index of its first line and that of the line after it.

    A quote that is never closed takes its record past the last line.
    """
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    cell = re.compile(rf' *+(?:"((?:[^"]++|"")*+)"?)?([^{separator}\n]*+)([{separator}]?)')
    text, position, start = "\n".join([*lines, ""]), 0, 0
    while start < len(lines):
        line, stop = lines[start], start + 1
        if '"' not in line:
            cells = line.split(None if separator == " " else separator) if line else []
            position += len(line) + 1
        else:
            cells = []
            for found in cell.finditer(text, position):
                cells.append((found[1] or "").replace('""', '"') + found[2])
                if not found[3]:
                    break
            stop, position = stop + text.count("\n", position, found.end()), found.end() + 1
        yield start, cells, stop
        start = stop


def split(text: bytes, dialect: Dialect, width: int, lines: range) -> Piece:
    """`lines` are the numbers of the lines in `text`."""
    text, separator = usual_form(text, dialect)
    if columns := _split_regular(text, separator, width, len(lines)):
        return Piece(pd.RangeIndex(lines), columns)
    return _split_by_record(lines_of(text), separator, width, lines.start)


def _split_regular(text: bytes, separator: str, width: int, rows: int) -> list[pa.Array] | None:
    """The fast way, for lines that each hold one whole row."""
    if b'"' in text:
        last = lines_of(text[text.rfind(b"\n", 0, -1) + 1 :])
        # Arrow takes no quote after a space, and lets the last one stay open.
        padded = b' "' in text and re.search(f'{re.escape(separator)} +"'.encode(), text)
        if (
            separator == " "
            or padded
            or text.startswith(b" ")
            or next(records(last, separator))[2] > 1
        ):
            return None
    if separator == " ":
        text = _single_spaced(text)
    names = list(map(str, range(width)))
    with suppress(pa.ArrowInvalid):
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=len(text) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        if table.num_rows == rows:
            return table.columns
    return None


def _single_spaced(text: bytes) -> bytes:
    """With one space between cells, and none at either end of a line."""
    codes = np.frombuffer(text.translate(bytes.maketrans(b"\t\r", b"  ")), np.uint8)
    space, end = codes == ord(" "), codes == ord("\n")
    codes = codes[~(space & np.append((space | end)[1:], True))]
    return codes.tobytes().replace(b"\n ", b"\n").removeprefix(b" ")


def _split_by_record(lines: list[str], separator: str, width: int, first_line: int) -> Piece:
    rows, numbers, misshapen, short = [], [], [], []
    for start, cells, stop in records(lines, separator):
        if stop > len(lines) or (
            stop > start + 1 and _swallowed(lines[start:stop], separator, width)
        ):
            raise OpenQuote(first_line + start)
        too_short = 1 < len(cells) < width and any(cells) and not COMMENT.match(cells[0])
        if (too_short and separator == " ") or "".join(cells[width:]).strip():
            misshapen.append(first_line + start)
            continue
        if too_short:
            short.append(first_line + start)
        rows.append(cells[:width])
        numbers.append(first_line + start)
    columns = [
        pa.array([cell or None for cell in cells], pa.large_string())
        for cells in zip_longest(*rows)
    ]
    columns += [pa.nulls(len(rows), pa.large_string())] * (width - len(columns))
    return Piece(pd.Index(numbers, np.int64), columns, misshapen, short)


def _swallowed(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one record are really whole rows, caught between two stray quotes."""
    number = re.compile(rf"(?:^|[{separator}])[-+]?[\d.,]+(?:[{separator}]|\s*$)")
    return all(
        line.count(separator) >= width - 1 and number.search(line) for line in lines if line.strip()
    )
