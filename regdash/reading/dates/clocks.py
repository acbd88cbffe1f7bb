"""The time of day in a date cell. A million stamps hold few distinct days and few clocks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regdash.table.cell_bytes import CellBytes

_ZONES = {
    "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6,
    "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}  # fmt: skip
_START = r"(?:[ T:_]|, | @ )\d\d?:\d\d| \d\d?\.\d\d(?:\.\d\d(?:\.\d+)?)?(?: |$)"
_HALF_DAY = r" ?[AaPp]\.? ?[Mm]\.?"
_ZONE = rf" ?(?:Z|{'|'.join(_ZONES)}|(?:GMT|UTC)?[+-]\d\d(?::?\d\d)?)"
_AFTERWORD = r" - \d.*| \(.*\)|\[.*\]"  # the end of an interval, or the zone's long name
_TIME = r"\d\d?(?:[:.]\d\d){1,2}(?:[.,]\d+)?"
CLOCK = rf"(?={_START})\D+{_TIME}(?:{_HALF_DAY})?(?:{_ZONE})?(?:{_AFTERWORD})?"


@dataclass(frozen=True, eq=False)
class Stamps:
    days: pd.Index
    """The distinct texts that stand before a clock."""
    day_codes: np.ndarray
    """For each cell, the position of its day; -1 if the cell is empty."""
    clocks: np.ndarray
    """For each cell, the time from midnight in UTC: zero without a clock, NaT for a wrong one."""


def split_stamps(text: pa.Array) -> Stamps:
    whole = CellBytes(text)
    found = pc.find_substring_regex(whole.cells, _START).fill_null(-1).to_numpy()
    # The same bytes, seen as twice as many cells: a day, its clock, the next day.
    cuts = np.repeat(whole.edges, 2)[:-1]
    cuts[1::2] = np.where(found < 0, whole.edges[1:], whole.edges[:-1] + found)
    halves = pa.LargeStringArray.from_buffers(2 * len(text), pa.py_buffer(cuts), whole.content)
    coded = halves.dictionary_encode()
    distinct, codes = pd.Index(coded.dictionary.to_pandas()), coded.indices.to_numpy()
    (day_codes, days), (clock_codes, clocks) = pd.factorize(codes[::2]), pd.factorize(codes[1::2])
    day_codes[whole.cells.is_null().to_numpy(zero_copy_only=False)] = -1
    return Stamps(distinct[days], day_codes, from_midnight(distinct[clocks])[clock_codes])


def from_midnight(clocks: pd.Index) -> np.ndarray:
    clocks = clocks.where(clocks != "", "00:00").str.lstrip(" T:_,@")
    for pattern, plain in (
        (rf"(?:{_AFTERWORD})$", ""),
        (r"^(\d+)\.(\d\d)\.", r"\1:\2:"),
        (r"^(\d+)\.", r"\1:"),
        (",", "."),
    ):
        clocks = clocks.str.replace(pattern, plain, regex=True)
    hours = 12 * clocks.str.contains(r"^(?:0?[1-9]|1[01]):.*[Pp]\.? ?[Mm]").astype(int)
    hours -= 12 * clocks.str.contains(r"^12:.*[Aa]\.? ?[Mm]")
    hours += 24 * clocks.str.startswith("24:00")
    hours -= clocks.str.replace(r"^.*[^A-Z]", "", regex=True).map(_ZONES).fillna(0).to_numpy(int)
    clocks = clocks.str.replace(rf"{_HALF_DAY}| ?(?:{'|'.join(_ZONES)})", "", regex=True)
    stamps = "1970-01-01T" + clocks.str.replace("^24:00", "00:00", regex=True)
    times = pd.to_datetime(stamps, format="ISO8601", errors="coerce", utc=True).tz_localize(None)
    return times.as_unit("us").to_numpy() - np.datetime64("1970-01-01") + hours.astype("m8[h]")
