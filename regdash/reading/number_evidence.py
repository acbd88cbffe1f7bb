"""What a sample of a column's cells shows about the numbers in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from regdash.memo import lazy
from regdash.metrics.pairs import Mask
from regdash.table.cell_bytes import strings
from regdash.table.numbers import (
    ACCOUNTING_ZERO,
    ANY_UNIT,
    EITHER_MARK,
    MISSING_WORDS,
    TWO_WAYS,
    matching,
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

    @lazy
    def readable(self) -> Mask:
        return np.array(self.numbers, object) != ""

    @lazy
    def filled(self) -> Mask:
        return np.array(self.cells, object) != ""

    @lazy
    def joined(self) -> str:
        """The numbers, each between line feeds: one search is quicker than many."""
        return "\n".join(["", *filter(None, self.numbers), ""])

    @property
    def is_code(self) -> bool:
        """Digits that a number would not keep: leading zeros, or more than float64 holds."""
        too_long = re.search(r"\n\d{16}", self.joined) and not re.search(r"[^\d\n]", self.joined)
        padded = re.search(r"\n0\d+\n", self.joined) and any(
            re.fullmatch(r"0\d+", c) for c in self.cells
        )
        return bool(too_long or padded)

    def proofs(self, mark: str) -> Iterator[str]:
        """The numbers that can be read only with this decimal mark."""
        marked = re.finditer(r"(?m)^.*[.,].*", self.joined)
        return (n[0] for n in marked if not _TWO_WAYS(n[0]) and _NUMBER[mark](n[0]))

    @property
    def two_ways(self) -> str:
        """A number that the other decimal mark would change."""
        return next(filter(_TWO_WAYS, self.numbers), "")


def evidence_in(written: list[str]) -> Evidence:
    # Excel's accounting format writes zero as a dash, told from a missing value by its spaces.
    # Cells all of one length are only padded to line up.
    present = list(filter(None, written))
    dash_is_zero = all(map(_ACCOUNTING, present)) and len(set(map(len, present))) > 1
    cells = list(map(str.strip, written))
    if not _MISSING.isdisjoint(cells):
        zero = "-" if dash_is_zero else None
        cells = ["0" if cell == zero else "" if cell in _MISSING else cell for cell in cells]
    joined = "\n".join([*cells, ""])
    if _ALL_PLAIN(joined) and joined.count("\n") == len(cells):
        return Evidence(cells, cells, "", dash_is_zero)
    if not re.search(r"\d", joined):
        return Evidence(cells, [""] * len(cells), "", dash_is_zero)
    text = without_formatting(pc.utf8_slice_codeunits(strings(cells), 0, 200))
    unit = _shared_unit(list(filter(None, text[:: 1 + len(text) // 200].to_pylist())))
    bare = without_unit(text, unit)
    numbers = pc.if_else(matching(bare, EITHER_MARK), bare, "").to_pylist()
    return Evidence(cells, numbers, unit, dash_is_zero)


def _shared_unit(cells: list[str]) -> str:
    """A unit that every number carries. On only some, it may be a multiplier: 950, 1.2k."""
    if any(_NUMBER["."](cell) or _NUMBER[","](cell) for cell in cells):
        return ""
    units = [found[1] for cell in cells if (found := _WITH_UNIT(cell))]
    return units[0] if len(set(units)) == 1 and len(units) >= 0.8 * len(cells) else ""
