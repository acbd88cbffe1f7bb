"""What a sample of a column's cells shows about the numbers in it."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from regdash.metrics.pairs import Mask
from regdash.table.cell_bytes import strings
from regdash.table.numbers import (
    ACCOUNTING_ZERO,
    ANY_UNIT,
    MISSING_WORDS,
    TWO_WAYS,
    number_pattern,
    plain_pattern,
    without_formatting,
    without_unit,
)

_MISSING = frozenset(MISSING_WORDS)
_NUMBER = {mark: re.compile(number_pattern(mark), re.ASCII).fullmatch for mark in ".,"}
_ALL_PLAIN = re.compile(f"(?:(?:{plain_pattern('.,')})?\n)*+", re.ASCII).fullmatch
_ACCOUNTING = re.compile(rf"{ACCOUNTING_ZERO}| ?[-(]?\d[\d.,]*[.,]\d\d[ )]").fullmatch
_WITH_UNIT = re.compile(rf".*\d\s*({ANY_UNIT})").fullmatch
_TWO_WAYS = re.compile(TWO_WAYS).fullmatch


@dataclass(frozen=True, eq=False)
class Evidence:
    cells: list[str]
    """Trimmed, and empty where missing."""
    numbers: list[str]
    """For each cell its number, bare of formatting; empty where it holds none."""
    unit: str
    dash_is_zero: bool

    @property
    def readable(self) -> Mask:
        return np.array(list(map(bool, self.numbers)), bool)

    @property
    def filled(self) -> Mask:
        return np.array(list(map(bool, self.cells)), bool)

    @property
    def is_code(self) -> bool:
        """Digits that a number would not keep: leading zeros, or more than float64 holds."""
        digits = [cell for cell in self.cells if cell.isdecimal()]
        only_digits = len(digits) == sum(map(bool, self.numbers))
        return any(
            (len(cell) > 1 and cell[0] == "0") or (len(cell) > 15 and only_digits)
            for cell in digits
        )

    def proofs(self, mark: str) -> list[str]:
        """The numbers that can be read only with this decimal mark."""
        return [
            n
            for n in self.numbers
            if ("." in n or "," in n) and not _TWO_WAYS(n) and _NUMBER[mark](n)
        ]

    @property
    def two_ways(self) -> str:
        """A number that the other decimal mark would change."""
        return next(filter(_TWO_WAYS, self.numbers), "")


def evidence_in(written: list[str]) -> Evidence:
    # Excel's accounting format writes zero as a dash, told from a missing value by its spaces.
    # Cells all of one length are only padded to line up.
    present = list(filter(None, written))
    dash_is_zero = all(map(_ACCOUNTING, present)) and len(set(map(len, present))) > 1
    cells = ["0" if dash_is_zero and cell.strip() == "-" else cell.strip() for cell in written]
    cells = ["" if cell in _MISSING else cell for cell in cells]
    joined = "\n".join([*cells, ""])
    if _ALL_PLAIN(joined) and joined.count("\n") == len(cells):
        return Evidence(cells, cells, "", dash_is_zero)
    if not re.search(r"\d", joined):
        return Evidence(cells, [""] * len(cells), "", dash_is_zero)
    text = without_formatting(pc.utf8_slice_codeunits(strings(cells), 0, 200))
    unit = _shared_unit(list(filter(None, text.to_pylist())))
    bare = without_unit(text, unit).to_pylist()
    numbers = [cell if _NUMBER["."](cell) or _NUMBER[","](cell) else "" for cell in bare]
    return Evidence(cells, numbers, unit, dash_is_zero)


def _shared_unit(cells: list[str]) -> str:
    """A unit that every number carries. On only some, it may be a multiplier: 950, 1.2k."""
    if any(_NUMBER["."](cell) or _NUMBER[","](cell) for cell in cells):
        return ""
    units = [found[1] for cell in cells if (found := _WITH_UNIT(cell))]
    return units[0] if len(set(units)) == 1 and len(units) >= 0.8 * len(cells) else ""
