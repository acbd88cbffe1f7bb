"""Columns of dates, with one format for each column."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regdash.reading.dates.clocks import CLOCK, split_stamps
from regdash.reading.dates.days import (
    day_formats,
    likeliest_first_year,
    plain_day,
    read_days,
    spread,
)
from regdash.table.cell_bytes import CellBytes, strings
from regdash.table.numbers import Parsed, is_filled
from regdash.table.plan import DateFormat

ISO = r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?"
# For cells that do not end in a clock: one that stands before the year, and a zone without one.
_CLOCK_TO_THE_END = (
    (r"( \d\d:\d\d:\d\d(?: UTC| GMT| [+-]\d{4})?)( \d{4})$", r"\2\1"),
    (r"([\d日月.a-z])( ?(?:Z|UTC|GMT|\+\d\d:?\d\d|-\d\d:\d\d)| -\d{4})$", r"\1 00:00\2"),
)


def readings(cells: list[str]) -> dict[DateFormat, np.ndarray]:
    """The formats that read the most of these filled cells, if that is nearly all of them."""
    some = cells[:: 1 + len(cells) // 60]
    likely = [cell for cell in some if len(cell) < 60 and re.search(r"\d", cell)]
    if not likely or len(likely) < 0.7 * len(some) or all(map(str.isdecimal, likely)):
        return {}  # digits alone are a code, unless the column's name says otherwise
    moves = () if re.search(f"{CLOCK}$", likely[0]) else _CLOCK_TO_THE_END
    move = next((move for move in moves if re.search(move[0], likely[0])), None)
    days = [re.sub(f"{CLOCK}$", "", re.sub(*move, cell) if move else cell) for cell in likely]
    patterns: dict[str | None, tuple[str, ...]] = {}
    for order, pattern in day_formats(days):
        patterns[order] = (*patterns.get(order, ()), pattern)
    text, found = strings(cells), {}
    for order, own in patterns.items():
        form = DateFormat(own, order, move)
        if not np.isnat(values := parse_dates(text, form).values).all():
            short = any("%y" in pattern for pattern in own)
            found[replace(form, first_year=likeliest_first_year(values)) if short else form] = (
                values
            )
    unread = {form: np.isnat(values) for form, values in found.items()}
    fewest = min(unread.values(), key=np.count_nonzero, default=None)
    if fewest is None or (
        fewest.mean() > 0.2 and len(pc.unique(text.filter(fewest))) > max(1, len(set(cells)) / 5)
    ):
        return {}
    return {form: found[form] for form, missed in unread.items() if missed.sum() == fewest.sum()}


def parse_dates(cells: pa.Array, form: DateFormat) -> Parsed:
    text = CellBytes(cells).trimmed()
    if form.clock_to_the_end:
        text = pc.replace_substring_regex(text, *form.clock_to_the_end)
    if "%Y-%m-%d" in form.patterns and (values := _iso_stamps(text)) is not None:
        return Parsed(values)
    stamps = split_stamps(text)
    plain = pd.Index(list(map(plain_day, stamps.days.tolist())), dtype="str")
    days = np.full(len(plain), "NaT", "datetime64[us]")
    for pattern in form.patterns:
        unread = np.isnat(days)
        days[unread] = read_days(plain[unread], pattern, form.first_year)
    values = spread(days, stamps.day_codes) + stamps.clocks
    missed = np.isnat(values)
    missed[missed] = is_filled(text.filter(missed))
    return Parsed(values, missed)


def _iso_stamps(text: pa.Array) -> np.ndarray | None:
    """Read ISO dates that all have a zone or all have none. The fastest way, but all or nothing."""
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            text.drop_null()[:50].cast(pa.timestamp("us", zone))  # a failing cast is not quick
            return text.cast(pa.timestamp("us", zone)).to_numpy(zero_copy_only=False)
    return None
