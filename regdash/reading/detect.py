"""Choose a parser for each column, from a sample of its cells."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from regdash.metrics.pairs import Mask
from regdash.reading.cells import Column
from regdash.reading.dates.counted import counted_dates
from regdash.reading.dates.order import settle_order
from regdash.reading.dates.written import readings
from regdash.reading.number_evidence import Evidence, evidence_in
from regdash.reading.number_plans import plan_numbers
from regdash.table import names
from regdash.table.numbers import DURATION, parse_numbers
from regdash.table.plan import ColumnPlan, Durations, NumberFormat, ReadPlan

_PLAIN_DATES = r"(?:\d{4}-\d\d-\d\d\n)*|(?:\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\n)*"
# As a number is written back: no sign but minus, no exponent and no zero to spare.
_PLAIN_NUMBERS = r"(?:-?(?:0|[1-9]\d*)(?:\.0|\.\d*[1-9])?\n)*+"


def detect_columns(sample: Mapping[str, Column], plan: ReadPlan) -> ReadPlan:
    typed = {
        n: cells
        for n, cells in sample.items()
        if isinstance(cells, np.ndarray) and cells.dtype.kind != "M"
    }
    text = {
        name: evidence_in([cell or "" for cell in cells.to_pylist()])
        for name, cells in sample.items()
        if not isinstance(cells, np.ndarray)
    }
    rows = _rows_of_data(text, list(typed.values()))
    numeric = {name: found for name, found in text.items() if _holds_numbers(found, rows)}
    decimal, numbers = plan_numbers(numeric, typed.values(), plan)
    plan = replace(plan, decimal=decimal)

    columns = {name: ColumnPlan(name) for name in sample}
    for name, values in typed.items():
        if dates := counted_dates(name, values, NumberFormat()):
            columns[name] = ColumnPlan(name, dates, keeps_text=True)
    for name, (column, form) in numbers.items():
        columns[name] = _number_column(column, form, numeric[name])
    rest = {
        name: list(filter(None, compress(found.cells, rows)))
        for name, found in text.items()
        if name not in numeric
    }
    dated = {name: forms for name, cells in rest.items() if (forms := readings(cells))}
    for name, (date_form, source) in settle_order(dated, plan).items():
        plain = re.fullmatch(_PLAIN_DATES, "\n".join([*rest[name], ""]))
        columns[name] = ColumnPlan(name, date_form, source, rest[name][0], keeps_text=not plain)
    for name in _durations({name: cells for name, cells in rest.items() if name not in dated}):
        columns[name] = ColumnPlan(name, Durations(), example=rest[name][0], keeps_text=True)
    for name, found in text.items():
        repetitive = len(set(found.cells)) < 0.95 * len(found.cells)
        partly = columns[name].parser is None and found.readable.sum() >= 0.3 * found.filled.sum()
        columns[name] = replace(
            columns[name], repetitive=repetitive, partly_numeric=bool(partly) and not found.is_code
        )
        if not any(found.cells):
            columns[name] = replace(columns[name], settled_by="nothing")
    return replace(plan, columns=tuple(columns.values()))


def _rows_of_data(text: dict[str, Evidence], typed: list[np.ndarray]) -> Mask:
    """Those with a number: a row of units or a footnote says nothing about a column's type."""
    marks = [~np.isnan(values) for values in typed]
    marks += [f.readable for f in text.values() if f.readable.sum() >= 0.4 * f.filled.sum()]
    rows = np.logical_or.reduce(marks or [False])
    return (
        rows if rows.any() else np.ones(max((len(f.cells) for f in text.values()), default=0), bool)
    )


def _holds_numbers(found: Evidence, rows: Mask) -> bool:
    readable = int(found.readable.sum())
    unreadable = int((found.filled & ~found.readable & rows).sum())
    return readable > 0 and unreadable <= max(readable / 4, readable >= 2) and not found.is_code


def _number_column(column: ColumnPlan, form: NumberFormat, found: Evidence) -> ColumnPlan:
    name = column.name
    may_be_dates = names.DATE.within(name) or form.whole
    if may_be_dates and (
        dates := counted_dates(name, parse_numbers(found.cells, form).values, form)
    ):
        return replace(column, parser=dates, keeps_text=True)
    plain = re.fullmatch(_PLAIN_NUMBERS, "\n".join([*compress(found.cells, found.numbers), ""]))
    # A column that is named as a score's input is no label, and its text would double its memory.
    return replace(column, parser=form, keeps_text=not (plain or names.is_bare_role(name)))


def _durations(columns: dict[str, list[str]]) -> list[str]:
    """1:30 may be a time of day, so it takes an actual or a prediction to make it a length."""
    is_duration = re.compile(DURATION, re.ASCII).fullmatch
    alike = [
        name
        for name, cells in columns.items()
        if cells and is_duration(cells[0]) and np.mean([bool(is_duration(c)) for c in cells]) >= 0.8
    ]
    scored = [name for name in alike if names.names_a_role(name)]
    subjects = frozenset().union(*map(names.subject, scored))
    return [
        name
        for name in alike
        if name in scored
        or (scored and (not names.DATE.covers(name) or names.subject(name) <= subjects))
    ]
