"""Dates that are written as numbers."""

import re

import pandas as pd

from regdash.data import names
from regdash.data.dates import spread
from regdash.formatting import listed

_MONTHLY = r"(?i)(year|jahr)?[ _]?(month|monat|mes|mois|periode?|yyyymm|ym)"
_DIGIT_PAIRS = ("year", "month", "day", "hour", "minute", "second")


def dates_from_numbers(name: str, column: pd.Series) -> tuple[pd.Series, str] | None:
    """Read a column named as a date that holds 20240131, 202401, spreadsheet days or Unix time."""
    monthly, dated = re.fullmatch(_MONTHLY, name), names.DATE.within(name) or name.lower() == "when"
    if not (monthly or dated) or names.names_a_role(name):
        return None
    low, high = column.min(), column.max()
    surely_a_date = re.search("(?i)date|datum|fecha|stamp|^(ds|day|when)$", name)
    for count in range(2, 7 if dated else 3):
        fits = 1900 <= low / 100 ** (count - 1) <= high / 100 ** (count - 1) < 2101
        plausible = fits and (surely_a_date or monthly or count > 3)
        if plausible and (dates := _from_digits(column, count)).count() == column.count():
            return dates, listed(_DIGIT_PAIRS[:count])
    if surely_a_date and 20_000 <= low <= high <= 70_000:
        dates = pd.to_datetime(column, unit="D", origin="1899-12-30").dt.round("s")
        return dates, "spreadsheet day numbers"
    for unit, ticks in (("s", 1), ("ms", 1e3), ("us", 1e6), ("ns", 1e9)):
        if dated and 6e8 * ticks < low <= high < 3e9 * ticks:
            return pd.to_datetime(column, unit=unit), "Unix time"
    return None


def _from_digits(column: pd.Series, count: int) -> pd.Series:
    codes, distinct = pd.factorize(column.astype(float))
    parts = pd.DataFrame({"year": distinct // 100 ** (count - 1), "day": 1})
    for place, part in enumerate(_DIGIT_PAIRS[1:count], 2):
        parts[part] = distinct // 100 ** (count - place) % 100
    on_the_clock = (parts.filter(_DIGIT_PAIRS[3:]) < 60).all(axis=1) & (parts.get("hour", 0) <= 24)
    dates = pd.to_datetime(parts, errors="coerce").where(on_the_clock & (distinct % 1 == 0))
    return pd.Series(spread(dates.to_numpy(), codes), column.index)
