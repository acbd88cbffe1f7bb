"""Settle the decimal mark and the scale of percentages, across a file's columns of numbers."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from regdash.metrics.pairs import Floats
from regdash.reading.number_evidence import Evidence
from regdash.table.numbers import other_mark, parse_numbers
from regdash.table.plan import ColumnPlan, NumberFormat, ReadPlan, SettledBy


def plan_numbers(
    columns: dict[str, Evidence], typed: Iterable[Floats], plan: ReadPlan
) -> tuple[str | None, dict[str, tuple[ColumnPlan, NumberFormat]]]:
    """The file's decimal mark and each column's plan. `typed` came as numbers already."""
    proven = {name: proof for name, found in columns.items() if (proof := _own_mark(found))}
    undecided = [found for name, found in columns.items() if name not in proven and found.two_ways]
    decimal, source = _file_mark([mark for mark, _ in proven.values()], undecided, plan)
    forms, plans = {}, {}
    for name, found in columns.items():
        mark, example = proven.get(name) or (decimal or _usual_mark(plan), found.two_ways)
        whole = not re.search(r"[^-\d]", "".join(found.cells))
        forms[name] = NumberFormat(mark, whole, found.unit, 1, found.dash_is_zero)
        settled = source if name not in proven and example else "its cells"
        plans[name] = ColumnPlan(name, None, settled, example)
    scales = _percent_scales(columns, forms, list(typed))
    return decimal, {
        name: (plans[name], replace(forms[name], percent=scales.get(name))) for name in columns
    }


def _own_mark(found: Evidence) -> tuple[str, str] | None:
    """The mark that most of the column's cells prove, and one such cell."""
    marks = [mark for mark in ".," if mark in found.joined]
    if len(marks) == 2:
        marks.sort(key=lambda mark: -len(list(found.proofs(mark))))
    # 1,234,567 has no point, and yet proves one.
    tried = (*marks, *map(other_mark, marks))
    return next(((mark, cell) for mark in tried for cell in found.proofs(mark)), None)


def _usual_mark(plan: ReadPlan) -> str:
    return "," if plan.dialect and plan.dialect.separator == ";" else "."


def _file_mark(
    proven: list[str], undecided: list[Evidence], plan: ReadPlan
) -> tuple[str | None, SettledBy]:
    if plan.options.decimal and (undecided or plan.options.decimal in proven):
        return plan.options.decimal, "an option"
    if proven:
        return max(".,", key=proven.count), "the file"
    if plan.decimal or not undecided:
        return plan.decimal or plan.options.decimal, "the file"
    mark = "," if "," in undecided[0].two_ways else "."
    # Bare hundreds beside such numbers show that the mark groups thousands: 980, then 1,043.
    if any(re.fullmatch(r"-?[1-9]\d\d", cell) for found in undecided for cell in found.numbers):
        return other_mark(mark), "the file"
    if mark == "." and not (plan.dialect and plan.dialect.separator in ";\t"):
        return ".", "the file"
    return _usual_mark(plan), "a guess"


def _percent_scales(
    columns: dict[str, Evidence], forms: dict[str, NumberFormat], typed: list[Floats]
) -> dict[str, float]:
    """12% is 0.12, as in a spreadsheet, unless the file counts in percent somewhere."""
    marked = {
        name: np.array(["%" in cell or "％" in cell for cell in found.cells]) & found.readable
        for name, found in columns.items()
        if re.search("[%％]", "".join(found.cells))
    }
    marked = {name: rows for name, rows in marked.items() if rows.any()}
    if not marked:
        return {}
    values = {
        name: parse_numbers(found.cells, forms[name]).values for name, found in columns.items()
    }
    plain = [*typed, *(values[name] for name in columns if name not in marked)]
    shown = {}
    for name, rows in marked.items():
        own = values[name]
        bare = own[~rows & (np.abs(own) > 0)]
        bare = bare if len(bare) else next((twin for twin in plain if _tracks(own, twin)), bare)
        if len(bare):
            shown[name] = bool(np.nanmedian(np.abs(bare)) > np.median(np.abs(own[rows])) / 10)
    # The rest share one scale, or an actual and its forecast could part.
    named = any(re.search("(?i)%|pct|percent", name) for name in marked)
    usual = next(iter(shown.values()), named)
    return {name: 1 if shown.get(name, usual) else 0.01 for name in marked}


def _tracks(percents: Floats, other: Floats) -> bool:
    """Whether another column holds much the same figures, as percentages or as fractions."""
    both = (np.abs(percents) < 1e100) & (np.abs(other) < 1e100)
    ours, theirs = percents[both], other[both]
    return len(ours) > 1 and any(
        np.median(np.abs(ours - theirs * factor)) < ours.std(ddof=1) / 2 for factor in (1, 100)
    )
