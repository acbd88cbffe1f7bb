"""Find the header and the first row of data among a file's opening rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from regdash.errors import InputError
from regdash.formatting import counted
from regdash.memo import lazy
from regdash.metrics.pairs import Mask
from regdash.reading.limits import check_columns
from regdash.table import names as vocabulary
from regdash.table.numbers import MISSING_WORDS, UNIT, looks_numeric
from regdash.table.plan import Layout

HEAD_ROWS = 400
ROWS_ABOVE_DATA = 8
"""Past a long preamble, the header is sought this far above the first row of numbers."""
COMMENT = re.compile(r"(?:#+(?![A-Z/]+\d?[!?]?$)|//|%+(?= |$)|```\w*)\s*")
RULE = re.compile(r"[-=_:+*|~ ]*[-=_]{2}[-=_:+*|~ ]*")
_UNIT = re.compile(rf"[(\[].*[)\]]|\W+|USD|EUR|GBP|{UNIT}")
_MISSING = frozenset(MISSING_WORDS)


@dataclass(frozen=True, eq=False)
class Head:
    """The opening rows as text, each with its number in the source."""

    rows: list[list[str]]
    numbers: list[int]
    """With one more at the end: that of the row after these."""

    @lazy
    def cells(self) -> np.ndarray:
        width = max(map(len, self.rows), default=0)
        check_columns(width)
        grid = np.full((len(self.rows), width), "", dtype=object)
        for cells, row in zip(grid, self.rows, strict=True):
            cells[: len(row)] = [cell.strip() for cell in row]
        return grid

    @lazy
    def numeric(self) -> Mask:
        return looks_numeric(self.cells.ravel()).reshape(self.cells.shape)

    @lazy
    def worded(self) -> Mask:
        filled = np.array([cell not in _MISSING for cell in self.cells.flat], bool)
        return filled.reshape(self.cells.shape) & ~self.numeric

    @lazy
    def commented(self) -> Mask:
        marked = np.array([bool(row and COMMENT.match(row[0].strip())) for row in self.rows], bool)
        # Where every row with a number starts so, these are labels such as #12.
        return marked & ~marked[self.numeric.any(axis=1)].all()

    @lazy
    def body(self) -> list[int]:
        """The later rows that hold numbers: the best picture of what data looks like here."""
        rows = np.flatnonzero(self.numeric.any(axis=1) & ~self.commented).tolist()
        return rows[len(rows) // 3 :]

    @lazy
    def width(self) -> int:
        """The usual number of cells in a row of data."""
        rows = [self.rows[index] for index in self.body] or [row for row in self.rows if row]
        counts = Counter(map(len, rows))
        return max(counts, key=lambda width: (counts[width], width), default=0)

    @lazy
    def number_columns(self) -> Mask:
        found = self.numeric[self.body].sum(axis=0)
        return (found > 0) & (found >= self.worded[self.body].sum(axis=0))

    @lazy
    def first_data_row(self) -> int:
        """The first row that is unmistakably data. Ragged rows above it may be data too."""
        if not self.body:
            return len(self.rows)
        found = self.numeric[:, self.number_columns].sum(axis=1)
        solid = (found >= np.quantile(found[self.body], 0.5, method="lower")) & ~self.commented
        clean = solid & ~self.worded[:, self.number_columns].any(axis=1)
        return int(np.argmax(clean if clean.any() else solid))


def find_layout(
    head: Head, header_number: int | None, row_word: str, separator: str | None = None
) -> tuple[Layout, tuple[str, ...]]:
    """Also returns a heading for every cell of a row."""
    if header_number is None:
        position = _header_position(head, separator)
    elif header_number in head.numbers[:-1]:
        position = head.numbers.index(header_number)
    elif header_number == 0:
        position = None
    else:
        raise InputError(
            f"No row starts on {row_word} {header_number}, so it cannot be the header. "
            "Choose another, or 0 for none."
        )

    if position is None:
        with_numbers = np.flatnonzero(head.numeric.any(axis=1) & ~head.commented)
        start = int(min((k for k in with_numbers if len(head.rows[k]) >= head.width), default=0))
        return Layout(head.numbers[start], skipped=_filled_above(head, start)), ("",) * head.width
    header = _header_cells(head, position, separator) or [""]
    cells, rows = header, range(position, position + 1)
    if header_number is None:
        cells, rows = _with_second_row(head, header, position)
    row_names = _has_row_names(head, cells, rows.stop, separator, row_word)
    counts_up = header_number is None and header[0] != "" and not head.worded[position].any()
    layout = Layout(
        head.numbers[rows.stop],
        tuple(head.numbers[row] for row in rows),
        tuple(header),
        _filled_above(head, rows.start),
        row_names,
        may_be_data=counts_up,
    )
    cells = [""] * row_names + cells
    return layout, (*cells, *[""] * (head.width - len(cells)))


def _filled_above(head: Head, position: int) -> Sequence[int]:
    if head.numbers[0] > 1:  # the head starts below a long preamble
        return range(1, head.numbers[position])
    return tuple(head.numbers[index] for index in range(position) if any(head.cells[index]))


def _header_cells(head: Head, position: int, separator: str | None) -> list[str]:
    cells = list(head.cells[position, : len(head.rows[position])])
    mark = COMMENT.match(cells[0]) if cells else None
    if mark is None or re.match("# ?of ", cells[0]):
        return cells
    if first := cells[0][mark.end() :]:
        cells = [first, *cells[1:]]
    elif separator == " " and len(cells) != head.width:
        cells = cells[1:]
    # NumPy writes whatever header it is given, whichever separator the rows have.
    pieces = re.split(r"\s*[,;]\s*|\s+", " ".join(cells))
    foreign = len(cells) != head.width or separator == " "
    return pieces if foreign and len(pieces) == head.width else cells


def _header_position(head: Head, separator: str | None) -> int | None:
    first = head.first_data_row
    best, best_score = None, 0.0
    for position in range(first):
        cells = _header_cells(head, position, separator)
        commented = bool(head.commented[position]) and cells[:1] != ["#"]
        if commented and (len(cells) != head.width or re.search(r":(?: |$)|=", " ".join(cells))):
            continue
        if not head.body:
            score = sum(map(bool, cells)) - position / HEAD_ROWS
        elif score := _header_score(head, position, cells):
            score += position / HEAD_ROWS / 2
        if score > best_score:
            best, best_score = position, score
    if (
        best is None
        and head.body
        and _is_numbered_header(head, top := int(head.numeric.any(axis=1).argmax()))
    ):
        return top
    return best


def _header_score(head: Head, position: int, cells: list[str]) -> float:
    """How many columns the row could name; zero for titles, rules and rows of data."""
    usual = max(1, int(np.median((head.cells[head.body] != "").sum(axis=1))))
    words = {cell for cell in cells if cell not in _MISSING and not RULE.fullmatch(cell)}
    over_numbers = head.worded[position, : len(head.number_columns)][head.number_columns]
    one_short = len(cells) == head.width - 1 and not head.numeric[position].any()
    too_sparse = sum(map(bool, cells)) < min(usual, max(2, usual / 3))
    roles = sum(len(word) < 60 and vocabulary.names_a_role(word) for word in sorted(words)[:50])
    if too_sparse or not (over_numbers.any() or one_short or roles >= 2):
        return 0
    units = sum(bool(_UNIT.fullmatch(word)) for word in words)
    misfit = max(0, len(cells) - head.width) if head.width else 0
    score = len(words) - 0.9 * units - head.numeric[position].sum() + min(roles, 2) - 2 * misfit
    return max(float(score), 0.01) if words else 0


def _is_numbered_header(head: Head, position: int) -> bool:
    """Whether the row is a run of years, or the 0, 1, 2 that pandas writes for unnamed columns."""
    cells = head.cells[position, head.numeric[position]].tolist()
    start = int(cells[0]) if re.fullmatch(r"0|(19|20)\d\d", cells[0]) else None
    if start is None or len(cells) < 2 or cells != [str(start + k) for k in range(len(cells))]:
        return False
    below = head.cells[position + 1 :, head.numeric[position].argmax()]
    alike = r"(19|20)\d\d|" if start else r"\d*"
    return head.cells[position, 0] == "" or not all(re.fullmatch(alike, cell) for cell in below)


def _with_second_row(head: Head, cells: list[str], position: int) -> tuple[list[str], range]:
    """Join a header with the row above or below where it takes both to tell columns apart."""
    named = [cell for cell, numeric in zip(cells, head.number_columns, strict=False) if numeric][
        0 if cells and cells[0] else 1 :
    ]
    if len(set(named) - {""}) < len(named):
        for top in (position - 1, position):
            if (
                top < 0
                or top + 1 >= head.first_data_row
                or head.worded[top : top + 2].sum(1).min() < 2
            ):
                continue
            joined, group = [], ""
            for upper, lower in zip(head.cells[top], head.cells[top + 1], strict=True):
                group = upper or (group if lower else "")
                joined.append(f"{group} {lower}".strip())
            if len(set(joined)) > len(set(cells)):
                return joined, range(top, top + 2)
    return cells, range(position, position + 1)


def _has_row_names(
    head: Head, cells: list[str], start: int, separator: str | None, row_word: str
) -> bool:
    """Whether it is the first cell of each row that lacks a heading, and not the last."""
    extra = head.width - len(cells)
    if extra <= 0:
        return False
    rows = [index for index in range(start, len(head.rows)) if len(head.rows[index]) == head.width]
    firsts = head.cells[rows, 0].tolist()
    beyond = head.numeric[rows, len(cells) :]
    counts_up = all(map(str.isdecimal, firsts)) and all(
        int(after) - int(before) == 1 for before, after in pairwise(firsts)
    )
    may_be_names = (
        extra == 1 and len(set(firsts)) == len(firsts) and any(head.cells[rows, len(cells)])
    )
    # Under "id", the first cell is that id, unless a second one follows it.
    second_id = separator in (" ", "\t") and all(map(str.isdecimal, head.cells[rows, 1]))
    if may_be_names and (second_id or not vocabulary.is_identifier(cells[0])):
        labelled = head.worded[rows, 0].all() and beyond.any()
        if (
            counts_up
            or separator in (" ", "\t")
            or (labelled and vocabulary.names_a_role(cells[0]))
        ):
            return True
    if beyond.any():
        raise InputError(
            f"{row_word.capitalize()} {head.numbers[rows[0]]} has "
            f"{counted(head.width, 'cell')} but the header has {len(cells)}. Name every column; "
            "if numbers have commas in them, save the file with semicolons between cells."
        )
    return False
