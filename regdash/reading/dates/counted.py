"""Dates that are written as numbers."""

import re

import numpy as np
import pandas as pd

from regdash.reading.dates.days import spread
from regdash.table import names
from regdash.table.plan import CountedDates, NumberFormat

DIGIT_PAIRS = ("year", "month", "day", "hour", "minute", "second")
_MONTHLY = r"(?i)(year|jahr)?[ _]?(month|monat|mes|mois|periode?|yyyymm|ym)"
_SURELY_A_DATE = r"(?i)date|datum|fecha|stamp|^(ds|day|when)$"
_RUNNING_TOTAL = r"(?i)(?<!valid)(?<!effective)(?<!from)[ _-]to[ _-]?date|(?-i:[a-z]ToDate)"
# Stata and SAS count from 1960. Their present days would pass for the 1950s to 1970s in a
# spreadsheet, and their present seconds for the 2030s in Unix time, so those stay numbers.
_FIRST_SPREADSHEET_DAY, _LAST_UNIX_START = 27_000, 1.95e9
_TICKS = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


def counted_dates(name: str, values: np.ndarray, number: NumberFormat) -> CountedDates | None:
    """For a column named as a date that holds 20240131, 202401, spreadsheet days or Unix time."""
    monthly, dated = re.fullmatch(_MONTHLY, name), names.DATE.within(name) or name.lower() == "when"
    if not (monthly or dated) or names.names_a_role(name) or re.search(_RUNNING_TOTAL, name):
        return None
    known = values[np.isfinite(values)]
    if len(known) > 3 and known[-1] > 2 * known[:-1].max():
        known = known[:-1]  # a row of totals
    if not len(known):
        return None
    low, high, surely = known.min(), known.max(), re.search(_SURELY_A_DATE, name)
    for parts in range(2, 7 if dated else 3):
        form = CountedDates(number, "digits", parts)
        fits = 1900 <= low / 100 ** (parts - 1) <= high / 100 ** (parts - 1) < 2101
        if fits and (surely or monthly or parts > 3) and not np.isnat(as_dates(known, form)).any():
            return form
    if surely and low >= 20_000 and _FIRST_SPREADSHEET_DAY <= high <= 70_000:
        return CountedDates(number, "D")
    for unit, ticks in _TICKS.items():
        if dated and 6e8 < low / ticks < _LAST_UNIX_START and high / ticks < 3e9:
            return CountedDates(number, unit)  # type: ignore[arg-type]
    return None


def as_dates(values: np.ndarray, form: CountedDates) -> np.ndarray:
    if form.unit == "digits":
        return _from_digits(values, form.parts)
    day = 1 if form.unit == "D" else 86_400 * _TICKS[form.unit]
    counts = pd.Series(values).where((values > 0) & (values < 80_000 * day))
    if form.unit == "D":
        dates = pd.to_datetime(counts, unit="D", origin="1899-12-30").dt.round("s")
    else:
        dates = pd.to_datetime(counts, unit=form.unit)
    return dates.to_numpy("datetime64[us]")


def _from_digits(values: np.ndarray, count: int) -> np.ndarray:
    codes, distinct = pd.factorize(
        np.where((values > 0) & (values < 2200 * 100 ** (count - 1)), values, np.nan)
    )
    parts = pd.DataFrame({"year": distinct // 100 ** (count - 1), "day": 1})
    for place, part in enumerate(DIGIT_PAIRS[1:count], 2):
        parts[part] = distinct // 100 ** (count - place) % 100
    on_the_clock = (parts.filter(DIGIT_PAIRS[3:]) < 60).all(axis=1) & (parts.get("hour", 0) <= 24)
    dates = pd.to_datetime(parts, errors="coerce").where(on_the_clock & (distinct % 1 == 0))
    return spread(dates.to_numpy("datetime64[us]"), codes)
