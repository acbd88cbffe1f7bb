"""Work out how the lines of a text file come apart into cells."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from regdash.reading.formats.aligned import aligned_cuts
from regdash.reading.formats.pieces import STAMP_GAP, WRAPPED_LINE, lines_of, records, usual_form
from regdash.reading.layout import Head
from regdash.reading.limits import MAX_COLUMNS
from regdash.table.names import DATE
from regdash.table.plan import Dialect

_BY_PREFERENCE = "\t;|, "
_DECLARED = re.compile(rb'"?sep=([,;\t|])"?[,;\t \r]*\n', re.IGNORECASE)
# Inside a quoted cell that goes on after it, unlike the cell "C:\data\".
_ESCAPED_QUOTE = re.compile(
    rb'"(?<![^,;\t|\n]")[^"\n]*+(?<=\\)"(?:[^",;\t|\r\n]|[^"\n]++(?<![,;\t| ])"[,;\t|\r\n])'
)


def detect_dialect(text: bytes, opening: bytes, chosen: str | None) -> tuple[Dialect, Head]:
    """The dialect of the text's opening lines, and those lines as it splits them."""
    declared = _DECLARED.match(text)
    dialect = Dialect(
        chosen or (declared[1].decode() if declared else ""),
        backslash_escapes=b"\\" in text and bool(_ESCAPED_QUOTE.search(text)),
    )
    dialect = replace(dialect, wrapped_rows=_rows_are_wrapped(opening, dialect))
    if not dialect.separator or (head := _split_head(opening, dialect)).width < 2:
        dialect, head = _best_split(opening, dialect)
    if dialect.separator == " " and _stamps_are_split(opening, head):
        dialect = replace(dialect, split_stamps=True)
        head = _split_head(opening, dialect)
    if dialect.separator == " " and _is_ragged(head):
        cuts = aligned_cuts(lines_of(usual_form(opening, dialect)[0]))
        aligned = _split_head(opening, by_cuts := replace(dialect, cuts=tuple(cuts)))
        if aligned.number_columns.sum() >= 2 and _fitness(aligned) > _fitness(head):
            return by_cuts, aligned
    return dialect, head


def _split_head(opening: bytes, dialect: Dialect) -> Head:
    text, separator = usual_form(opening, dialect)
    found = list(records(lines_of(text), separator))
    return Head([cells for _, cells, _ in found], [1, *(stop + 1 for _, _, stop in found)])


def _best_split(opening: bytes, dialect: Dialect) -> tuple[Dialect, Head]:
    candidates = [mark for mark in _BY_PREFERENCE if mark.encode() in opening] or [","]
    best = replace(dialect, separator=candidates[0])
    head = _split_head(opening, best)
    for separator in candidates[1:]:
        if not _could_improve(separator, best.separator, head):
            continue
        other = _split_head(opening, rival := replace(dialect, separator=separator))
        # Splitting prose at its spaces can give any number of cells.
        wild = (
            max(map(len, other.rows)) > min(50 * max(head.width, 20), MAX_COLUMNS)
            and head.width > 1
        )
        if not wild and _fitness(other) > _fitness(head) + 0.05:
            best, head = rival, other
    return best, head


def _could_improve(separator: str, chosen: str, head: Head) -> bool:
    if not is_fully_named(head):
        return True
    # Tabs count as spaces, so a split at spaces would only add cuts inside the cells.
    above = [row for row in head.rows[: head.first_data_row] if len(row) > 1]
    return (separator, chosen) != (" ", "\t") and any(separator in "".join(row) for row in above)


def is_fully_named(head: Head) -> bool:
    """Whether even rows with numbers stand below a word for each of their cells."""
    if head.width < 2 or not head.body:
        return False
    used = (head.cells[head.body] != "").any(axis=0)
    named = used.sum() >= 2 and head.worded[: head.first_data_row, used].all(axis=1).any()
    return bool(named) and all(len(head.rows[index]) == head.width for index in head.body)


def _fitness(head: Head) -> float:
    """How much the split looks like a table: even rows, whole numbers, a header that fits."""
    if head.width < 2:
        return 0
    rows = head.body or range(len(head.rows))
    even = np.mean([len(head.rows[index]) == head.width for index in rows])
    if not head.body:
        return float(even)
    above = [
        row
        for row, words in zip(head.rows[: head.first_data_row], head.worded, strict=False)
        if words.sum() >= 2
    ]
    header_fits = max(
        ((len(row) == head.width) + (abs(len(row) - head.width) <= 1) for row in above), default=0
    )
    leftovers = np.mean(
        [bool(re.search(r'\d[\t;|]|[\t;|]\d|,"', "\0".join(head.rows[i]))) for i in rows]
    )
    columns = int(head.number_columns.sum())
    return float(
        2 * even + min(columns, 2) + 0.6 * header_fits + 0.5 * columns / head.width - leftovers
    )


def _rows_are_wrapped(opening: bytes, dialect: Dialect) -> bool:
    lines = usual_form(opening, dialect)[0].split(b"\n")
    wrapped = {number for number, line in enumerate(lines, 1) if WRAPPED_LINE.match(line)}
    if not wrapped:
        return False
    _, head = _best_split(opening, replace(dialect, wrapped_rows=True))
    complete = (row for row in head.body if head.numeric[row, head.number_columns].all())
    return is_fully_named(head) and any(head.numbers[row] in wrapped for row in complete)


def _stamps_are_split(opening: bytes, head: Head) -> bool:
    """Whether a date and its clock stand a space apart, with one name in the header for both."""
    first = head.first_data_row
    if first == len(head.rows) or not re.search(
        STAMP_GAP, opening.split(b"\n")[head.numbers[first] - 1]
    ):
        return False
    header = max(head.rows[:first], key=len, default=[])
    named_apart = any(DATE.within(a) and DATE.covers(b) for a, b in pairwise(header))
    return len(header) < head.width and not named_apart


def _is_ragged(head: Head) -> bool:
    """As a printed table is when split at spaces, if its cells hold spaces or are blank."""
    above = head.rows[max(head.first_data_row - 2, 0) : head.first_data_row]
    even = all(len(row) in (0, 1, head.width) for row in head.rows[head.first_data_row :])
    # A header can be one short, for row names, or one long, for its comment mark.
    header_fits = any(
        len(row) - (row[:1] == ["#"]) in (head.width, head.width - 1) for row in above
    )
    return not (even and (header_fits or not above))
