"""Settle the order of day, month and year in a file's columns of dates."""

import numpy as np

from regdash.table.plan import DateFormat, ReadPlan, SettledBy

Readings = dict[DateFormat, np.ndarray]
"""One column's sample under each format that fits it."""

_DAY = np.timedelta64(1, "D")


def settle_order(
    columns: dict[str, Readings], plan: ReadPlan
) -> dict[str, tuple[DateFormat, SettledBy]]:
    chosen = plan.options.date_order
    if not chosen:
        columns = {name: _with_year_settled(found) for name, found in columns.items()}
    undecided = {name: found for name, found in columns.items() if _reads_two_ways(found)}
    order, source = (
        _order(columns, undecided, plan) if undecided and not chosen else (chosen, "an option")
    )
    return {
        name: (
            next((form for form in found if form.order == order), next(iter(found))),
            source if name in undecided else "its cells",
        )
        for name, found in columns.items()
    }


def _by_order(found: Readings) -> dict[str | None, np.ndarray]:
    return {form.order: values for form, values in found.items()}


def _reads_two_ways(found: Readings) -> bool:
    values = _by_order(found)
    return {"dmy", "mdy"} <= set(values) and not np.array_equal(
        values["dmy"], values["mdy"], equal_nan=True
    )


def _setbacks(values: np.ndarray) -> int:
    return int((np.diff(values[~np.isnat(values)]) < 0 * _DAY).sum())


def _with_year_settled(found: Readings) -> Readings:
    """The year in 24-03-05 comes last, unless only the other way puts the rows in time order."""
    first = {form: values for form, values in found.items() if form.order == "ymd"}
    last = {form: values for form, values in found.items() if form not in first}
    if not (first and last):
        return found
    (values,) = first.values()
    leads = 2 * _setbacks(values) < min(map(_setbacks, last.values()))
    return first if leads and len(values) >= 10 else last  # a few rows are in order by chance


def _order(
    columns: dict[str, Readings], undecided: dict[str, Readings], plan: ReadPlan
) -> tuple[str | None, SettledBy]:
    proven = {next(iter(found)).order for found in columns.values() if len(found) == 1}
    orders = (proven & {"dmy", "mdy"}) or set(map(_steadier_order, undecided.values())) - {None}
    if len(orders) == 1:
        return orders.pop(), "the file"
    if any("%d." in form.patterns[0] for found in undecided.values() for form in found):
        return "dmy", "the file"  # nobody writes the month first with dots
    european = plan.decimal == "," or (plan.dialect and plan.dialect.separator == ";")
    return "dmy" if european else "mdy", "a guess"


def _steadier_order(found: Readings) -> str | None:
    """The day-month order under which the rows run in time order, if only one does."""
    setbacks = {order: _setbacks(values) for order, values in _by_order(found).items()}
    fewest, most = min(setbacks.values()), max(setbacks.values())
    if 2 * fewest < most:
        return min(setbacks, key=lambda order: setbacks[order])
    # Months that follow on evenly, rather than a few days of each January.
    unevenness = {}
    for order, values in _by_order(found).items():
        gaps = np.diff(np.unique(values[~np.isnat(values)])) / _DAY
        unevenness[order] = gaps.max() / gaps.min() if len(gaps) > 2 else np.inf
    even = [order for order, ratio in unevenness.items() if ratio < 1.2]
    return even[0] if len(even) == 1 else None
