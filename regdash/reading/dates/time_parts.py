"""Join a time that is spread over columns, such as Date and Hour, into a column of its own."""

import re

import numpy as np
import pandas as pd

from regdash.reading.dates.clocks import from_midnight
from regdash.reading.dates.days import month_number, plain_day, read_days, spread
from regdash.table.names import JOINER, NOT_THE_TIME
from regdash.table.numbers import matching
from regdash.table.table import is_date, is_numeric

_PARTS = {
    "year": "year|yr|yyyy|jahr|a[nñ]n?o|ann[eé]e|年|год",
    "quarter": "quarter|qtr|quartal|trimestre",
    "month": "month|mo|mon|mnth|monat|m[eê]se?|mois|月|месяц",
    "week": "week|wk|kw|woche|semana|semaine",
    "day": "day|dy|tag|d[ií]a|jour|giorno|日|день",
    "clock": r"time|(uhr)?zeit|hour( ending)?|hr|stunde|h?ora|heure|时间|時刻|время|час",
    "minute": "minute",
}


def joined_time(frame: pd.DataFrame) -> tuple[list[str], np.ndarray] | None:
    """The columns that hold the parts, and the time that they make."""
    found = {
        part: name
        for name in reversed(frame.columns)
        for part, pattern in _PARTS.items()
        if re.fullmatch(pattern, name.replace("_", " "), re.IGNORECASE) and not is_date(frame[name])
    }
    dated = [name for name in frame if is_date(frame[name]) and not NOT_THE_TIME.within(name)]
    if not found or frame.empty or len(dated) > 1:
        return None
    used, times = (dated, frame[dated[0]].to_numpy()) if dated else _days(frame, found)
    if times is None:
        return None
    if "clock" in found and (dated or found.get("day") in used):
        clock_parts, clocks = _clocks(frame, found)
        if (
            clocks is not None
            and not (times - times.astype("M8[D]") > np.timedelta64(0, "s")).any()
        ):
            used, times = used + clock_parts, times + clocks
    return None if JOINER.join(used) in frame or np.isnat(times).mean() > 0.2 else (used, times)


def _numbers(column: pd.Series, low: int, high: int) -> np.ndarray | None:
    """The part as whole numbers, from "March" and "Q1" too; None if it holds anything else."""
    if is_numeric(column):
        values = column.to_numpy(float)
    else:
        codes, cells = pd.factorize(column)
        digits = [re.fullmatch(r"[QW]?(\d{1,4})", cell) for cell in cells[:100]]
        known = [float(d[1]) if d else month_number(c) for d, c in zip(digits, cells, strict=False)]
        values = np.append(known, np.nan).take(np.where(codes < 100, codes, -1))
    known = values[~np.isnan(values)]
    whole = len(known) and low <= known.min() <= known.max() <= high and not (known % 1).any()
    return values if whole else None


def _days(frame: pd.DataFrame, found: dict[str, str]) -> tuple[list[str], np.ndarray | None]:
    if "year" not in found:
        return [], None
    ranges = {
        "year": (1700, 2200),
        "quarter": (1, 4),
        "month": (1, 12),
        "week": (1, 53),
        "day": (1, 31),
    }
    parts = {
        part: values
        for part, limits in ranges.items()
        if part in found and (values := _numbers(frame[found[part]], *limits)) is not None
    }
    if "day" in parts and np.nanmax(parts["day"]) == 7:  # a day of the week
        del parts["day"]
    for needed, spelling, form in (
        (("year", "month", "day"), "{}-{}-{}", "%Y-%m-%d"),
        (("year", "week"), "{}-W{:02}", "%G-W%V-%u"),
        (("year", "month"), "{}-{}", "%Y-%m"),
        (("year", "quarter"), "{}Q{}", "%Y-%m"),
    ):
        if parts.keys() >= set(needed):
            packed = sum(parts[part] * 10_000**place for place, part in enumerate(needed))
            codes, distinct = pd.factorize(packed)
            fields = (distinct[:, None] // 10_000 ** np.arange(3) % 10_000).astype(int).tolist()
            days = pd.Index([plain_day(spelling.format(*row)) for row in fields], dtype="str")
            return [found[part] for part in needed], spread(read_days(days, form), codes)
    return [], None


def _clocks(frame: pd.DataFrame, found: dict[str, str]) -> tuple[list[str], np.ndarray | None]:
    name, column = found["clock"], frame[found["clock"]]
    if not is_numeric(column) and matching(column.dropna().iloc[:60], r"\d\d?:\d\d.*").all():
        codes, cells = pd.factorize(column)
        clocks = from_midnight(pd.Index(cells).astype("str"))
        return [name], spread(clocks, codes)
    # A number under "time" is as likely a duration.
    if re.match("(?i)time|zeit|время|时间", name) or (hours := _numbers(column, 0, 24)) is None:
        return [], None
    minutes = _numbers(frame[found["minute"]], 0, 59) if "minute" in found else None
    clocks = pd.to_timedelta(60 * hours + (0 if minutes is None else minutes), unit="min")
    return [name] if minutes is None else [name, found["minute"]], clocks.as_unit("us").to_numpy()
