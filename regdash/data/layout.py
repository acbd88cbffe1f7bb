"""Find the header and the first row of data among a file's opening rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from regdash.data import names as vocabulary
from regdash.data.limits import check_shape
from regdash.data.numbers import MISSING_WORDS, UNIT, looks_numeric
from regdash.data.table import ReadLog
from regdash.errors import InputError
from regdash.formatting import counted, places, quoted
from regdash.memo import lazy
from regdash.metrics.pairs import Mask

HEAD_ROWS = 400
COMMENT = re.compile(r"(?:#+(?![A-Z/]+\d?[!?]?$)|//|%+(?= |$)|```\w*)\s*")
RULE = re.compile(r"[-=_:+*|~ ]*[-=_]{2}[-=_:+*|~ ]*")
_UNIT = re.compile(rf"[(\[].*[)\]]|\W+|USD|EUR|GBP|{UNIT}")
UNNAMED = re.compile(r"column \d+|index")
_MISSING = frozenset(MISSING_WORDS)


@dataclass(frozen=True, eq=False)
class Head:
    """The opening rows as text, each with its number in the source."""

    rows: list[list[str]]
    numbers: list[int]

    @lazy
    def cells(self) -> np.ndarray:
        width = max(map(len, self.rows), default=0)
        check_shape(0, width)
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


@dataclass(frozen=True)
class Layout:
    names: list[str]
    start: int
    """The position in the head at which the body starts."""
    header: list[str]
    """The header's cells as written, by which a repeat of it is known."""


def find_layout(
    head: Head, header_number: int | None, log: ReadLog, separator: str | None = None
) -> Layout:
    if header_number is None:
        position = _header_position(head, separator, log)
    elif header_number in head.numbers:
        position = head.numbers.index(header_number)
    elif header_number == 0:
        position = None
    else:
        raise InputError(
            f"No row starts on {log.row_word} {header_number}, so it cannot be the header. "
            f"Choose one from 1 to {head.numbers[-1]}, or 0 for none."
        )

    if position is None:
        log.has_header = False
        log.notes.append("There is no header row, so the columns are named by position.")
        with_numbers = np.flatnonzero(head.numeric.any(axis=1) & ~head.commented)
        full = [index for index in with_numbers if len(head.rows[index]) >= head.width]
        header, start, above = [], *[int(min(full, default=0))] * 2
        cells = [""] * head.width
    else:
        log.assumptions.append(f"The header is {log.row_word} {head.numbers[position]}.")
        header = _header_cells(head, position, separator)
        cells, start, above = header, position + 1, position
        if header_number is None:
            cells, start, above = _with_second_row(head, header, position, log)
        cells = _fitted_to_rows(head, cells, start, log, separator)
    if skipped := [head.numbers[index] for index in range(above) if any(head.cells[index])]:
        log.notes.append(f"Text above the table is skipped ({places(log.row_word, skipped)}).")
    return Layout(unique_names(cells, log), start, header)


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


def _header_position(head: Head, separator: str | None, log: ReadLog) -> int | None:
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
        if head.cells[top, 0] and not head.worded[top].any():
            log.doubts.append(
                f"{log.row_word.capitalize()} {head.numbers[top]} counts up by one and is read "
                "as the header. If it is data, set the header row to 0."
            )
        return top
    return best


def _header_score(head: Head, position: int, cells: list[str]) -> float:
    """How many columns the row could name; zero for titles, rules and rows of data."""
    usual = max(1, int(np.median((head.cells[head.body] != "").sum(axis=1))))
    words = {cell for cell in cells if cell not in _MISSING and not RULE.fullmatch(cell)}
    over_numbers = head.worded[position, : len(head.number_columns)][head.number_columns]
    one_short = len(cells) == head.width - 1 and not head.numeric[position].any()
    too_sparse = sum(map(bool, cells)) < min(usual, max(2, usual / 3))
    if too_sparse or not (over_numbers.any() or one_short):
        return 0
    units = sum(bool(_UNIT.fullmatch(word)) for word in words)
    roles = sum(len(word) < 60 and vocabulary.names_a_role(word) for word in list(words)[:50])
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


def _with_second_row(
    head: Head, cells: list[str], position: int, log: ReadLog
) -> tuple[list[str], int, int]:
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
                log.notes.append("The header takes up two rows, which are joined.")
                return joined, top + 2, top
    return cells, position + 1, position


def _fitted_to_rows(
    head: Head, cells: list[str], start: int, log: ReadLog, separator: str | None
) -> list[str]:
    """Give a name to every cell of a row, without shifting any column by mistake."""
    extra = head.width - len(cells)
    if extra <= 0:
        return cells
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
            log.notes.append("Each row starts with a name that has no heading, as R writes them.")
            return ["", *cells]
    if beyond.any():
        raise InputError(
            f"{log.row_word.capitalize()} {head.numbers[rows[0]]} has "
            f"{counted(head.width, 'cell')} but the header has {len(cells)}. Name every column; "
            "if numbers have commas in them, save the file with semicolons between cells."
        )
    return cells + [""] * extra


def unique_names(cells: list[str], log: ReadLog) -> list[str]:
    taken, names, renamed = set(cells), list[str](), []
    seen: set[str] = set()
    for position, cell in enumerate(cells):
        base = cell or ("index" if position == 0 and any(cells) else f"column {position + 1}")
        name, copy = base, 1
        while name in seen or (name != cell and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        if cell and name != cell:
            renamed.append(name)
        seen.add(name)
        names.append(name)
    if renamed:
        log.notes.append(f"Repeated column names are numbered, as in {quoted(renamed[0])}.")
    return names
