"""Columns of dates, with one format for each column."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from regdash.data.clocks import CLOCK, split_stamps
from regdash.data.days import DayFormat, day_formats, plain_day, read_days
from regdash.data.numbers import MISSING_WORDS

ISO = r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?"
# For cells that do not end in a clock: one that stands before the year, and a zone without one.
_CLOCK_TO_THE_END = (
    (r"( \d\d:\d\d:\d\d(?: UTC| GMT| [+-]\d{4})?)( \d{4})$", r"\2\1"),
    (r"([\d日月.a-z])( ?(?:Z|UTC|GMT|\+\d\d:?\d\d|-\d\d:\d\d)| -\d{4})$", r"\1 00:00\2"),
)


@dataclass(frozen=True, eq=False)
class Dates:
    readings: dict[str | None, np.ndarray]
    """By day-month order (None if that does not arise); several where several orders fit."""
    example: str


def parse_dates(column: pd.Series, sample: pd.Series) -> Dates | None:
    """Read a text column as dates if nearly all its cells are; `sample` holds some of them."""
    cells = [cell for cell in sample.tolist() if cell not in MISSING_WORDS]
    likely = [cell for cell in cells if len(cell) < 60 and re.search(r"\d", cell)]
    if not likely or len(likely) < 0.7 * len(cells):
        return None
    example = likely[0]
    mends = () if re.search(f"{CLOCK}$", example) else _CLOCK_TO_THE_END
    mend = next((mend for mend in mends if re.search(mend[0], example)), None)
    days = [re.sub(f"{CLOCK}$", "", re.sub(*mend, cell) if mend else cell) for cell in likely]
    if all(map(str.isdecimal, likely)) or not (formats := day_formats(days)):
        return None  # digits alone are a code, unless the column's name says otherwise
    categorical = isinstance(column.dtype, pd.CategoricalDtype)
    text = pd.Series(column.cat.categories.astype("str")) if categorical else column
    if mend:
        text = text.str.replace(*mend, regex=True)
    hopeless = len(text) > 50_000 and not _readings(text.iloc[:: len(text) // 500], formats)
    if hopeless or not (readings := _readings(text, formats)):
        return None
    if categorical:
        readings = {order: spread(values, column.cat.codes) for order, values in readings.items()}
    return Dates(readings, example)


def iso_stamps(text: pd.Series) -> np.ndarray | None:
    """Read ISO dates that all have a zone or all have none. The fastest way, but all or nothing."""
    cells = pa.array(text.array)
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            cells.drop_null()[:50].cast(pa.timestamp("us", zone))  # a failing cast is not quick
            return cells.cast(pa.timestamp("us", zone)).to_numpy(zero_copy_only=False)
    return None


def _readings(text: pd.Series, formats: list[DayFormat]) -> dict[str | None, np.ndarray]:
    """Under each order of day and month that reads the most cells."""
    if (values := iso_stamps(text)) is not None:
        return {None: values}
    stamps = split_stamps(text)
    plain = pd.Index(list(map(plain_day, stamps.days.tolist())), dtype="str")
    readings: dict[str | None, np.ndarray] = {}
    for order, form in formats:
        days = read_days(plain, form)
        readings[order] = np.where(np.isnat(days), readings.get(order, days), days)
    filled = ~stamps.days.isin(MISSING_WORDS)
    unread = {order: filled & np.isnat(days) for order, days in readings.items()}
    fewest = min(unread.values(), key=np.count_nonzero)
    counts = np.bincount(stamps.day_codes + 1, minlength=len(filled) + 1)[1:]
    few_kinds = fewest.sum() <= max(1, filled.sum() / 5)
    if (fewest == filled).all() or not (
        few_kinds or counts[fewest].sum() <= counts[filled].sum() / 5
    ):
        return {}
    return {
        order: spread(days, stamps.day_codes) + stamps.clocks
        for order, days in readings.items()
        if unread[order].sum() == fewest.sum()
    }


def spread(distinct: np.ndarray, codes: np.ndarray | pd.Series) -> np.ndarray:
    """Each row's date or clock from its code; NaT for code -1."""
    return np.append(distinct, np.array("NaT", distinct.dtype))[codes]
