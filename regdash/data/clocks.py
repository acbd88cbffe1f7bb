"""The time of day in a date cell. A million stamps hold few distinct days and few clocks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regdash.data.cell_bytes import CellBytes

_START = r"(?:[ T:]|, )\d\d?:\d\d"
_HALF_DAY = r" ?[AaPp]\.? ?[Mm]\.?"
CLOCK = rf"{_START}(?::\d\d(?:[.,]\d+)?)?(?:{_HALF_DAY})?(?: ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?))?"


@dataclass(frozen=True, eq=False)
class Stamps:
    days: pd.Index
    """The distinct texts that stand before a clock."""
    day_codes: np.ndarray
    """For each cell, the position of its day; -1 if the cell is empty."""
    clocks: np.ndarray
    """For each cell, the time from midnight in UTC: zero without a clock, NaT for a wrong one."""


def split_stamps(text: pd.Series) -> Stamps:
    whole = CellBytes(text)
    found = pc.find_substring_regex(whole.cells, _START).fill_null(-1).to_numpy()
    # The same bytes, seen as twice as many cells: a day, its clock, the next day.
    cuts = np.repeat(whole.edges, 2)[:-1]
    cuts[1::2] = np.where(found < 0, whole.edges[1:], whole.edges[:-1] + found)
    halves = pa.LargeStringArray.from_buffers(2 * len(text), pa.py_buffer(cuts), whole.content)
    coded = halves.dictionary_encode()
    distinct, codes = pd.Index(coded.dictionary.to_pandas()), coded.indices.to_numpy()
    (day_codes, days), (clock_codes, clocks) = pd.factorize(codes[::2]), pd.factorize(codes[1::2])
    day_codes[text.isna()] = -1
    return Stamps(distinct[days], day_codes, _from_midnight(distinct[clocks])[clock_codes])


def _from_midnight(clocks: pd.Index) -> np.ndarray:
    clocks = clocks.where(clocks != "", " 00:00").str.lstrip(" T:,")
    afternoon = clocks.str.contains(r"^(?:0?[1-9]|1[01]):.*[Pp]\.? ?[Mm]")
    small_hours = clocks.str.contains(r"^12:.*[Aa]\.? ?[Mm]")
    plain = clocks.str.replace(_HALF_DAY, "", regex=True).str.replace("UTC|GMT", "Z", regex=True)
    plain = "1970-01-01T" + plain.str.replace(",", ".")
    times = pd.to_datetime(plain, format="ISO8601", errors="coerce", utc=True).tz_localize(None)
    shift = np.timedelta64(12, "h") * (afternoon.astype(int) - small_hours)
    return times.as_unit("us").to_numpy() - np.datetime64("1970-01-01") + shift
