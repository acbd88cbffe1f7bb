"""Read delimited text: settle its dialect and layout from the head, then parse the body."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from regdash.data import dialect
from regdash.data.body import parse_body
from regdash.data.dates import ISO
from regdash.data.layout import Head, Layout, find_layout
from regdash.data.names import DATE
from regdash.data.numbers import MISSING_WORDS, TWO_WAYS, matching, plain_pattern
from regdash.data.pieces import BodyFormat, Kind, LoneReturn
from regdash.data.quoting import with_usual_quotes
from regdash.data.table import SEPARATORS, Progress, ReadLog, ReadOptions
from regdash.data.tidy import CODE

_STAMP_GAP = r" (?<=\d[-/.]\d\d )(?=\d\d:\d\d)| (?<=[-/.]\d{4} )(?=\d\d:\d\d)"


def read_delimited(
    data: bytes, options: ReadOptions, log: ReadLog, progress: Progress
) -> tuple[pd.DataFrame, Layout]:
    """Take UTF-8 text. Plain numbers and ISO dates come back typed, and other columns as text."""
    log.row_word = "line"
    if re.search(b"\r[^\n]", data[:100_000]):
        data = _with_plain_line_ends(data)
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    data = with_usual_quotes(data, log)
    lines = [line.decode() for line in dialect.opening_lines(data)]
    declared = (
        re.fullmatch(r'"?sep=([,;\t|])"?[,;\t\s]*', lines[0], re.IGNORECASE) if lines else None
    )
    if separator := options.separator or (declared[1] if declared else None):
        head = dialect.split_head(lines, separator)
    else:
        separator, head = dialect.best_split(lines)
    word = next(word for word, mark in SEPARATORS.items() if mark == separator)
    if separator == " " and _stamps_are_split(lines, head):
        data = re.sub(_STAMP_GAP.encode(), b"T", data)
        lines = [re.sub(_STAMP_GAP, "T", line) for line in lines]
        head = dialect.split_head(lines, separator)
    if separator == " " and (aligned := _by_alignment(data, lines, head)):
        (data, head), separator = aligned, "\t"
    log.separator = SEPARATORS[word]
    log.assumptions.append(f"Cells are separated by {word}s.")

    layout = find_layout(head, options.header, log, separator)
    cells = np.full((len(head.rows) - layout.start, len(layout.names)), "", dtype=object)
    cells[:, : head.cells.shape[1]] = head.cells[layout.start :, : len(layout.names)]
    log.decimal = options.decimal or _decimal_mark(cells)
    kinds = _kinds(cells, log.decimal)
    among_numbers = cells[:, [kind == "numbers" for kind in kinds]]
    body_format = BodyFormat(
        separator,
        log.decimal or ".",
        kinds,
        missing=sorted({"", *set(among_numbers.flat).intersection(MISSING_WORDS)}),
        repetitive=[len(set(column)) < 0.95 * len(column) for column in cells.T],
        padded=any(re.search(f"(?:^|[{separator}]) ", line) for line in lines),
    )
    first_line = head.numbers[layout.start] if layout.start < len(head.rows) else len(lines) + 1
    try:
        frame = parse_body(data, first_line, body_format, log, progress)
    except LoneReturn:
        frame = parse_body(_with_plain_line_ends(data), first_line, body_format, log, progress)
    return frame.set_axis(layout.names, axis=1), layout


def _with_plain_line_ends(data: bytes) -> bytes:
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _stamps_are_split(lines: list[str], head: Head) -> bool:
    """Whether a date and its clock stand a space apart, with one name in the header for both."""
    first = head.first_data_row
    if first == len(head.rows) or not re.search(_STAMP_GAP, lines[head.numbers[first] - 1]):
        return False
    header = max(head.rows[:first], key=len, default=[])
    named_apart = any(DATE.within(a) and DATE.covers(b) for a, b in pairwise(header))
    return len(header) < head.width and not named_apart


def _by_alignment(data: bytes, lines: list[str], head: Head) -> tuple[bytes, Head] | None:
    """Where cells hold spaces or are blank, only the columns' alignment shows where they part."""
    above = head.rows[max(head.first_data_row - 2, 0) : head.first_data_row]
    even = all(len(row) in (0, 1, head.width) for row in head.rows[head.first_data_row :])
    # A header can be one short, for row names, or one long, for its comment mark.
    header_fits = any(
        len(row) - (row[:1] == ["#"]) in (head.width, head.width - 1) for row in above
    )
    if even and (header_fits or not above):
        return None
    cuts = dialect.aligned_cuts(lines)
    aligned = dialect.split_head([dialect.cut_line(line, cuts) for line in lines], "\t")
    if aligned.number_columns.sum() < 2 or dialect.fitness(aligned) <= dialect.fitness(head):
        return None
    tabbed = (dialect.cut_line(line, cuts) for line in data.decode().rstrip().split("\n"))
    return "".join(tabbed).encode(), aligned


def _decimal_mark(cells: np.ndarray) -> str | None:
    """The mark that plain numbers in the head prove, if they prove one."""
    telling = cells.ravel()[~matching(cells.ravel(), rf"{TWO_WAYS}|[+-]?\d+")]
    points, commas = (int(matching(telling, plain_pattern(mark)).sum()) for mark in ".,")
    if points or commas:
        return "," if commas > points else "."
    return None


def _kinds(cells: np.ndarray, decimal: str | None) -> list[Kind]:
    def where(pattern: str) -> np.ndarray:
        return matching(cells.ravel(), pattern).reshape(cells.shape)

    plain = where(plain_pattern(decimal) if decimal else r"[+-]?\d+") & ~where(CODE)
    missing = pd.Index(cells.ravel(), dtype=object).isin(MISSING_WORDS).reshape(cells.shape)
    numbers = (plain | missing).all(axis=0) & plain.any(axis=0)
    dates = (where(ISO) | (cells == "")).all(axis=0) & (cells != "").any(axis=0)
    return np.select([numbers, dates], ["numbers", "dates"], "text").tolist()
