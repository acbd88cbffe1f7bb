"""Numbers as people and programs write them, read a whole column at a time."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regdash.metrics.pairs import Floats, Mask
from regdash.table.cell_bytes import CellBytes, strings
from regdash.table.plan import NumberFormat

_MISSING = (
    "NA|N/A|n.a.|NaN|-NaN|NaT|null|None|nil|missing|unknown|undefined|<NA>|\\N|ND|n.d.|k.A.|s/d"
    "|-|--|---|–|—|.|..|...|?|#N/A|#NA|#DIV/0!|#VALUE!|#REF!|#NAME?|#NUM!|#NULL!|#NV|#WERT!|#N/D"
)
MISSING_WORDS = sorted(
    {""} | {form for word in _MISSING.split("|") for form in (word, word.lower(), word.upper())}
)
_MISSING_CELLS = pa.array([*MISSING_WORDS, None], pa.large_string())

# 1,234 and 1.234: a whole number in one country and a fraction in the next.
TWO_WAYS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_GROUP_MARKS = {".": ", '_", ",": ". '_"}
_CURRENCY = (
    r"(?:[A-Z]{1,2}\$|\p{Sc}|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|INR|BRL|MXN|SEK|NOK|DKK|PLN"
    r"|CZK|RUB|ZAR|[kK]r\.?|zł|Kč|Ft|Fr\.|Rs\.?|Rp|руб\.?|元|円|원)"
)
UNIT = (
    r"°.|[a-zA-Zµ]{1,4}/[a-zA-Z]{1,4}|[kcm]?[gm][23²³]?|[kMG]Wh?|m?[sL]|min|lbs?|ft|ppm|days|units?"
)
_WRAPPER = r"(?:tensor|tf\.Tensor|(?:np\.)?(?:[aA]rray|float\d*|int\d*)|Decimal)"
_UNBRACKETING = ("[", r"^\[+\s*([^,\s\]]*)\s*\]+$", r"\1")
# Characters that make a step worth running (None: always), its pattern and its replacement.
_FORMATTING = (
    ("−–‐", "[−–‐]", "-"),
    ("’", "’", "'"),
    ("=", r'^="(.*)"$', r"\1"),
    _UNBRACKETING,
    ("(", rf"^{_WRAPPER}\('?([^,']*)'?(?:,\s*\w+=.*)?\)$", r"\1"),
    _UNBRACKETING,
    ("'", "^'", ""),
    ("-", rf"^{_CURRENCY}\s*-$|^-\s*{_CURRENCY}$", "0"),  # zero, in accounting format
    (None, rf"^([-+(]?)\s*{_CURRENCY}\s*", r"\1"),
    (None, rf"\s*(?:{_CURRENCY}|%)([-)]?)$", r"\1"),
    ("(", r"^\(\s*([\d.,][^()]*?)\s*\)\s*%?$", r"-\1"),
    ("-", r"[.,]-+$", ""),
    ("-", r"^([\d.,][^-]*)-$", r"-\1"),
    (" ", r"^([-+])\s+", r"\1"),
    ("dD", r"^([-+]?\d*\.\d+)[dD]([-+]?\d+)$", r"\1e\2"),
)
ANY_UNIT = r"[^\d\s.,:;)\]-][^\d\s]{0,9}[23]?"
ACCOUNTING_ZERO = r" ?- {3}"
DURATION = (
    r"(?:(?P<days>-?\d+) days?,? \+?)?"
    r"(?:(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:\.\d+)?)"
)
_TRUTH = {"true": "1", "false": "0"}


@dataclass(frozen=True, eq=False)
class Parsed:
    values: np.ndarray
    """NaN or NaT where the cell holds no value."""
    unreadable: Mask | None = None
    """Cells with text that is neither a value nor a word for a missing one."""
    mixed_marks: bool = False


def plain_pattern(decimal: str) -> str:
    return rf"[+-]?(?:\d+[{decimal}]?\d*|[{decimal}]\d+)(?:[eE][+-]?\d+)?"


def number_pattern(decimal: str) -> str:
    mark = f"[{_GROUP_MARKS[decimal]}]"
    western, indian = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+", r"[1-9]\d?(?:,\d\d)+,\d{3}"
    whole = f"{western}|{indian}" if decimal == "." else western
    return rf"{plain_pattern(decimal)}|[+-]?(?:{whole})(?:[{decimal}]\d*)?|[+-]?(?i:inf|infinity)"


EITHER_MARK = f"{number_pattern('.')}|{number_pattern(',')}"


def other_mark(decimal: str) -> str:
    return "," if decimal == "." else "."


def matching(cells: Any, pattern: str) -> Mask:
    found = pc.match_substring_regex(strings(cells), f"^(?:{pattern})$")
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def is_filled(cells: Any) -> Mask:
    """Neither blank nor a word for a missing value."""
    return ~pc.is_in(strings(cells), _MISSING_CELLS).to_numpy(zero_copy_only=False)


def looks_numeric(cells: Any) -> Mask:
    """Which cells hold a number, under either decimal mark."""
    text = strings(cells)
    found = matching(text, EITHER_MARK)
    if len(rest := np.flatnonzero(~found & matching(text, r".{0,30}\p{Nd}.{0,60}"))):
        found[rest] = matching(
            without_formatting(text.take(rest)), f"(?:{EITHER_MARK})(?: ?(?:{UNIT}))?"
        )
    return found


def without_formatting(text: Any) -> Any:
    """Currency signs, brackets, percent signs and the like taken off, to leave a bare number."""
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.utf8_normalize(text, "NFKC")
    text = pc.utf8_trim_whitespace(text)
    for triggers, pattern, replacement in _FORMATTING:
        if triggers is None or CellBytes(text).holds(triggers):
            text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def without_unit(text: Any, unit: str) -> Any:
    return pc.replace_substring_regex(text, rf"\s*\Q{unit}\E$", "") if unit else text


def parse_numbers(cells: Any, form: NumberFormat) -> Parsed:
    written = strings(cells)
    if (values := _plain_numbers(written, form)) is not None:
        return Parsed(values)
    if form.dash_is_zero:
        written = pc.replace_substring_regex(written, f"^{ACCOUNTING_ZERO}$", "0")
    text = CellBytes(written).trimmed()
    filled = is_filled(text)
    text = pc.if_else(filled, text, None)
    if (values := _plain_numbers(text, form)) is not None:
        return Parsed(values)

    values, rest, marks = np.full(len(text), np.nan), np.flatnonzero(filled), set[str]()
    text = text.take(rest)
    for mark, bare in (
        (form.decimal, False),
        (form.decimal, True),
        (other_mark(form.decimal), False),
    ):
        text = without_unit(without_formatting(text), form.unit) if bare else text
        if (fits := matching(text, number_pattern(mark))).any():
            values[rest[fits]] = _floats(text.filter(fits), mark)
            text, rest, marks = text.filter(~fits), rest[~fits], marks | {mark}
    if form.percent != 1 and CellBytes(written).holds("%％"):
        values[matching(written, ".*[%％].*")] /= 100
    return Parsed(values, filled & np.isnan(values), other_mark(form.decimal) in marks)


def _plain_numbers(text: Any, form: NumberFormat) -> np.ndarray | None:
    """The fastest way, but all or nothing."""
    if form.decimal == ",":
        text = CellBytes(text).swapped(",", ".")  # which leaves any point unreadable
    for kind in (pa.int64(), pa.float64())[not form.whole :]:
        with suppress(pa.ArrowInvalid):
            text[:50].cast(kind)  # a failing cast is not quick
            return text.cast(kind).to_numpy(zero_copy_only=False)
    return None


def _floats(text: Any, decimal: str) -> Floats:
    for mark in filter(CellBytes(text).holds, _GROUP_MARKS[decimal]):
        text = pc.replace_substring(text, mark, "")
    if decimal == ",":
        text = pc.replace_substring(text, ",", ".")
    return text.cast(pa.float64()).to_numpy()


def parse_durations(cells: Any) -> Parsed:
    text = CellBytes(cells).trimmed()
    parts = pc.extract_regex(text, f"^{DURATION}$").flatten()
    numbers = (pc.replace_substring_regex(part, "^$", "0").cast(pa.float64()) for part in parts)
    values = np.array([86_400, 3600, 60, 1]) @ [part.to_numpy(False) for part in numbers]
    return Parsed(values, is_filled(text) & np.isnan(values))


def numbers_in_text(cells: pd.Series, decimal: str) -> Floats:
    """Whatever numbers a column of text holds, true and false among them."""
    text = cells.str.lower().map(_TRUTH).astype("str").fillna(cells)
    return parse_numbers(text, NumberFormat(decimal)).values


def as_text(cells: pd.Series) -> pd.Series:
    """Numbers and dates in their plainest spelling, with no exponent that can be spared."""
    if cells.dtype.kind == "M":
        clocks = pa.array(cells - cells.dt.normalize()).cast("duration[ns]").cast(pa.int64())
        text = pa.array(cells).cast(pa.string() if pc.max(clocks).as_py() else pa.date32())
        text = pc.replace_substring_regex(text.cast(pa.string()), r"(\.\d*[1-9])0+$|\.0+$", r"\1")
    elif cells.dtype.kind == "f":
        text = pa.array(cells).cast(pa.string())
        if (rounded := matching(text, r".*e(?:\+1[0-5]|-[789])")).any():
            plain = [np.format_float_positional(value, trim="-") for value in cells[rounded]]
            text = pc.replace_with_mask(text, rounded, pa.array(plain))
    else:
        return cells.astype("str")
    return pd.Series(text, cells.index, "str")
