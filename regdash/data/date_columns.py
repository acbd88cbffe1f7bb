"""Find a table's columns of dates, and settle the order of day, month and year in them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from regdash.data.dates import Dates, parse_dates
from regdash.data.numbers import MISSING_WORDS
from regdash.data.numeric_dates import dates_from_numbers
from regdash.data.table import DATE_ORDERS, ReadLog, is_date, is_numeric, some_cells
from regdash.formatting import listed, quoted

_DAY = np.timedelta64(1, "D")


def convert_dates(frame: pd.DataFrame, chosen_order: str | None, log: ReadLog) -> None:
    parsed: dict[str, Dates] = {}
    for name, column in frame.items():
        if is_numeric(column):
            if converted := dates_from_numbers(name, column):
                log.dates_as_written[name], frame[name] = column, converted[0]
                log.assumptions.append(f"{quoted(name)} holds dates as {converted[1]}.")
        elif is_date(column):
            log.assumptions.append(f"{quoted(name)} holds dates.")
        elif dates := parse_dates(column, some_cells(column)):
            parsed[name] = dates if chosen_order else _with_year_settled(dates)
    order = chosen_order or _date_order(parsed, log)
    for name, dates in parsed.items():
        used = order if order in dates.readings else next(iter(dates.readings))
        values = dates.readings[used]
        odd = frame[name].iloc[np.flatnonzero(np.isnat(values))].dropna().astype("str")
        log.unreadable[name] = odd[~odd.isin(MISSING_WORDS)]
        log.dates_as_written[name] = frame[name]
        frame[name] = pd.Series(values, frame.index, copy=False)
        how = f", {DATE_ORDERS[used]}" if used else ""
        log.assumptions.append(f"{quoted(name)} holds dates{how}.")


def _setbacks(values: np.ndarray) -> int:
    return int((np.diff(values[~np.isnat(values)]) < 0 * _DAY).sum())


def _with_year_settled(dates: Dates) -> Dates:
    """The year in 24-03-05 comes last, unless only the other way puts the rows in time order."""
    others = {order: values for order, values in dates.readings.items() if order != "ymd"}
    if not others or "ymd" not in dates.readings:
        return dates
    leads = 2 * _setbacks(dates.readings["ymd"]) < min(map(_setbacks, others.values()))
    enough = len(dates.readings["ymd"]) >= 10  # a few rows are in order by chance
    return replace(dates, readings={"ymd": dates.readings["ymd"]} if leads and enough else others)


def _date_order(parsed: dict[str, Dates], log: ReadLog) -> str | None:
    undecided = {
        name: dates
        for name, dates in parsed.items()
        if {"dmy", "mdy"} <= set(dates.readings)
        and not np.array_equal(dates.readings["dmy"], dates.readings["mdy"], equal_nan=True)
    }
    if not undecided:
        return None
    proven = {next(iter(dates.readings)) for dates in parsed.values() if len(dates.readings) == 1}
    orders = (proven & {"dmy", "mdy"}) or set(map(_steadier_order, undecided.values())) - {None}
    if len(orders) == 1:
        return orders.pop()
    example = next(iter(undecided.values())).example
    if "." in example[:6]:  # nobody writes the month first with dots
        return "dmy"
    order = "dmy" if log.decimal == "," or log.separator == ";" else "mdy"
    log.doubts.append(
        f"Dates such as {example} in {listed(map(quoted, undecided))} could have the day or the "
        f"month first. They are read {DATE_ORDERS[order]}. If that is "
        "wrong, set the date order."
    )
    return order


def _steadier_order(dates: Dates) -> str | None:
    """The day-month order under which the rows run in time order, if only one does."""
    setbacks = {order: _setbacks(values) for order, values in dates.readings.items()}
    fewest, most = min(setbacks.values()), max(setbacks.values())
    if 2 * fewest < most:
        return min(setbacks, key=lambda order: setbacks[order])
    # Months that follow on evenly, rather than a few days of each January.
    unevenness = {}
    for order, values in dates.readings.items():
        gaps = np.diff(np.unique(values[~np.isnat(values)])) / _DAY
        unevenness[order] = gaps.max() / gaps.min() if len(gaps) > 2 else np.inf
    even = [order for order, ratio in unevenness.items() if ratio < 1.2]
    return even[0] if len(even) == 1 else None
