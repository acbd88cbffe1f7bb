"""Dates in their usual spellings, with one format for each column."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from regdash.data import names
from regdash.data.numbers import MISSING_WORDS, matching

_CLOCK = r"(?P<clock>(?:[ T:]|, )\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?)?"
_ZONE = r"(?P<zone> ?(?:Z|UTC|GMT|[+-]\d\d:?\d\d))?"
_WEEKDAY = r"(?P<weekday>(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
# A shape, then a template of its format; {a} and {b} stand for day and month in either order.
_SHAPES = (
    (r"\d{4}(?P<s>[-/.])\d{1,2}[-/.]\d{1,2}", "%Y{s}%m{s}%d"),
    (r"\d{1,2}(?P<s>[-/.])\d{1,2}[-/.](?P<year>\d{4}|\d\d)", "{a}{s}{b}{s}{year}"),
    (r"\d{1,2}(?P<s>[- /]?)[A-Za-z]{3,9}[- /]?(?P<year>\d{4}|\d\d)", "%d{s}{month}{s}{year}"),
    (r"[A-Za-z]{3,9} \d{1,2}(?P<s>,? )\d{4}", "{month} %d{s}%Y"),
    (r"[A-Za-z]{3,9}(?P<s>[- /])(?P<year>\d{4}|\d\d)", "{month}{s}{year}"),
    (r"(?:19|20)\d\d(?P<s>[-/M])\d{1,2}", "%Y{s}%m"),
    (r"\d{1,2}(?P<s>[-/])(?:19|20)\d\d", "%m{s}%Y"),
    (r"\d{4}(?P<s>[- ])[A-Za-z]{3,9}", "%Y{s}{month}"),
    (r"\d{4}\. \d{1,2}\. \d{1,2}\.", "%Y. %m. %d."),
    (r"[A-Za-z]{3} +\d{1,2} \d\d:\d\d:\d\d \d{4}", "%b %d %H:%M:%S %Y"),
    (r"\d{4}年\d{1,2}月\d{1,2}日", "%Y年%m月%d日"),
    (r"\d{4}年\d{1,2}月", "%Y年%m月"),
)
_ISO = r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?"
_QUARTER = r"(\d{4})[- ]?Q([1-4])|Q([1-4])[- ](\d{4})"
_WEEK = r"(\d{4})[- ]?W(\d\d)"
_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True, eq=False)
class Dates:
    readings: dict[str | None, np.ndarray]
    """By day-month order (None if that does not arise); two where both orders fit."""
    example: str


def parse_dates(column: pd.Series, sample: pd.Series) -> Dates | None:
    """Read a text column as dates if nearly all its cells are; `sample` holds some of them."""
    sample = sample[~sample.isin(MISSING_WORDS)]
    if not len(sample) or matching(sample, r"(?:.{0,22}\d.{0,36})").mean() < 0.7:
        return None
    example = sample.iloc[0]
    formats: list[tuple[str | None, str]]
    if matching(sample, _ISO).mean() >= 0.7:
        if column.dtype == "str":
            with suppress(pa.ArrowInvalid):  # several times faster, but all or nothing
                stamps = pa.array(column).cast(pa.timestamp("us"))
                return Dates({None: stamps.to_numpy(zero_copy_only=False)}, example)
        formats = [(None, "ISO8601")]
    elif matching(sample, _WEEK).mean() >= 0.7:
        column = column.astype("str").str.replace(_WEEK, r"\1-\2-1", regex=True)
        formats = [(None, "%G-%V-%u")]
    elif matching(sample, _QUARTER).mean() >= 0.7:
        parts = column.astype("str").str.extract(f"^(?:{_QUARTER})$")
        month = (3 * parts[1].fillna(parts[2]).astype(float) - 2).astype("Int64").astype("str")
        column, formats = parts[0].fillna(parts[3]) + "-" + month, [(None, "%Y-%m")]
    else:
        formats = list(dict.fromkeys(form for cell in sample.iloc[:8] for form in _formats(cell)))
    if not formats:
        return None
    distinct = column.astype("category").cat
    codes, cells = distinct.codes.to_numpy(), distinct.categories
    readings: dict[str | None, np.ndarray] = {}
    for order, form in formats:
        if not np.isnat(_read(cells[:200], form)).all():
            values = _read(cells, form)
            if order in readings:  # exports drop the clock at midnight, and "May" fits two formats
                values = np.where(np.isnat(readings[order]), values, readings[order])
            readings[order] = values
    found = {order: int((~np.isnat(values)).sum()) for order, values in readings.items()}
    best, filled = max(found.values(), default=0), int((~cells.isin(MISSING_WORDS)).sum())
    if not best or filled - best > max(1, filled / 5):
        return None
    return Dates(
        {
            order: np.append(values, np.datetime64("NaT"))[codes]
            for order, values in readings.items()
            if found[order] == best
        },
        example,
    )


def _formats(cell: str) -> list[tuple[str | None, str]]:
    for shape, template in _SHAPES:
        if found := re.fullmatch(_WEEKDAY + shape + _CLOCK + _ZONE, cell):
            parts = found.groupdict("")
            weekday = re.sub(
                r"\w+", lambda day: "%a" if len(day[0]) == 3 else "%A", parts["weekday"]
            )
            clock = _clock_format(parts["clock"], parts["zone"])
            year = "%y" if len(parts.get("year", "")) == 2 else "%Y"
            orders = (
                [("dmy", "%d", "%m"), ("mdy", "%m", "%d")]
                if "{a}" in template
                else [(None, "", "")]
            )
            return [
                (
                    order,
                    weekday
                    + template.format(s=parts.get("s"), a=a, b=b, year=year, month=month)
                    + time,
                )
                for order, a, b in orders
                for month in ("%b", "%B")
                for time in (clock, "")
            ]
    return []


def _clock_format(clock: str, zone: str) -> str:
    hour = "%I" if clock[-1:] in ("m", "M") else "%H"
    fields = iter([hour, "%M", "%S", "%f"])
    clock = re.sub("[AaPp][Mm]", "%p", re.sub(r"\d+", lambda _: next(fields), clock))
    return clock + re.sub(r"\S+", lambda name: "%Z" if name[0] in ("UTC", "GMT") else "%z", zone)


def _read(cells: pd.Series | pd.Index, form: str) -> np.ndarray:
    parsed = pd.to_datetime(pd.Index(cells), format=form, errors="coerce", utc=True)
    return parsed.tz_localize(None).as_unit("us").to_numpy()


def steadier_order(dates: Dates) -> str | None:
    """The day-month order under which the rows run in time order, if only one does."""
    setbacks = {
        order: int((np.diff(values[~np.isnat(values)]) < 0 * _DAY).sum())
        for order, values in dates.readings.items()
    }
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


def dates_from_numbers(name: str, column: pd.Series) -> tuple[pd.Series, str] | None:
    """Read a column named as a date that holds 20240131, spreadsheet days or Unix time."""
    if not (names.DATE.within(name) or name.lower() == "when") or names.names_a_role(name):
        return None
    low, high = column.min(), column.max()
    surely_a_date = bool(re.search("(?i)date|datum|fecha|stamp|^(ds|day|when)$", name))
    if 19000101 <= low <= high <= 21001231 and surely_a_date:
        whole = column.astype(float)
        parts = {"year": whole // 10_000, "month": whole // 100 % 100, "day": whole % 100}
        dates, how = pd.to_datetime(pd.DataFrame(parts), errors="coerce"), "year, month and day"
    elif 20_000 <= low <= high <= 70_000 and surely_a_date:
        dates = pd.to_datetime(column, unit="D", origin="1899-12-30").dt.round("s")
        how = "spreadsheet day numbers"
    elif unit := next(
        (u for u, k in (("s", 1), ("ms", 1e3)) if 6e8 * k < low <= high < 3e9 * k), None
    ):
        dates, how = pd.to_datetime(column, unit=unit), "Unix time"
    else:
        return None
    return (dates, how) if dates.count() == column.count() else None
