"""Numbers as people and programs write them, read a whole column at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regdash.metrics.pairs import Floats, Mask

_MISSING = (
    "NA|N/A|n.a.|NaN|-NaN|NaT|null|None|nil|missing|unknown|undefined|<NA>|\\N|ND|n.d.|k.A.|s/d"
    "|-|--|---|–|—|.|..|...|?|#N/A|#NA|#DIV/0!|#VALUE!|#REF!|#NAME?|#NUM!|#NULL!|#NV|#WERT!|#N/D"
)
MISSING_WORDS = sorted(
    {""} | {form for word in _MISSING.split("|") for form in (word, word.lower(), word.upper())}
)

# 1,234 and 1.234: a whole number in one country and a fraction in the next.
TWO_WAYS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_GROUP_MARKS = {".": ", '_", ",": ". '_"}
_CURRENCY = (
    r"(?:[A-Z]{1,2}\$|\p{Sc}|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|INR|BRL|MXN|SEK|NOK|DKK|PLN"
    r"|CZK|RUB|ZAR|[kK]r\.?|zł|Kč|Ft|Fr\.|Rs\.?|Rp|руб\.?|元|円|원"
    r"|â‚¬|в‚¬|Ђ|Â£|Ј|」|짙)"  # € and £, once they have been through the wrong encoding
)
UNIT = (
    r"°.|[a-zA-Zµ]{1,4}/[a-zA-Z]{1,4}|[kcm]?[gm][23²³]?|[kMG]Wh?|m?[sL]|min|lbs?|ft|ppm|days|units?"
)
_WRAPPER = r"(?:tensor|tf\.Tensor|(?:np\.)?(?:[aA]rray|float\d*|int\d*)|Decimal)"
_UNBRACKETING = ("[", r"^\[+\s*([^,\s\]]*)\s*\]+$", r"\1")
# Characters that make a step worth running (None: always), its pattern and its replacement.
_FORMATTING = (
    ("−–‐ˆ", "[−–‐]|âˆ’", "-"),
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
_ANY_UNIT = r"[^\d\s.,:;)\]-][^\d\s]{0,9}[23]?"
_UNIT_AFTER = rf"^(?P<number>.*\d)\s*(?P<unit>{_ANY_UNIT})$"


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats
    """NaN where the cell holds no number."""
    unreadable: Mask
    """Cells with text that is neither a number nor a word for a missing one."""
    shown_decimal: str | None
    """The decimal mark that the column itself proves."""
    two_ways: str | None
    """A cell that the other decimal mark would change, if the column proves neither."""
    mixed_marks: bool
    percent: Mask
    unit: str | None


def plain_pattern(decimal: str) -> str:
    return rf"[+-]?(?:\d+[{decimal}]?\d*|[{decimal}]\d+)(?:[eE][+-]?\d+)?"


def _pattern(decimal: str) -> str:
    mark = f"[{_GROUP_MARKS[decimal]}]"
    western, indian = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+", r"[1-9]\d?(?:,\d\d)+,\d{3}"
    whole = f"{western}|{indian}" if decimal == "." else western
    return rf"{plain_pattern(decimal)}|[+-]?(?:{whole})(?:[{decimal}]\d*)?|[+-]?(?i:inf|infinity)"


def matching(cells: Any, pattern: str) -> Mask:
    found = pc.match_substring_regex(_strings(cells), f"^(?:{pattern})$")
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def looks_numeric(cells: Any) -> Mask:
    """Which cells hold a number, under either decimal mark."""
    either = f"{_pattern('.')}|{_pattern(',')}"
    text = _strings(cells)
    found = matching(text, either)
    if len(rest := np.flatnonzero(~found & matching(text, r".{0,30}\p{Nd}.{0,60}"))):
        found[rest] = matching(
            _without_formatting(text.take(rest)), f"(?:{either})(?: ?(?:{UNIT}))?"
        )
    return found


def may_hold_numbers(cells: Any) -> bool:
    """A quick look at some of a column's cells, to spare text columns the full reading."""
    found = looks_numeric(cells) | matching(cells, rf"[-+]?[\d., ]*\d ?{_ANY_UNIT}")
    filled = ~pc.is_in(_strings(cells), pa.array(MISSING_WORDS, pa.large_string())).to_numpy(False)
    return bool(found.any() and found.sum() >= 0.3 * filled.sum())


def parse_numbers(cells: Any, decimal: str | None, *, forced: bool = False) -> Numbers:
    """Read text cells. `decimal` settles what the column leaves open, or everything if `forced`."""
    written = pc.utf8_trim_whitespace(_strings(cells))
    filled = ~pc.is_in(written, pa.array(MISSING_WORDS, written.type)).to_numpy(False)
    text, mark, unit = written, decimal or ".", None
    fits = matching(text, _pattern(mark))
    fits_other = np.zeros(len(text), bool)
    if (rest := filled & ~fits).any():
        bare, unit = _without_unit(_without_formatting(text.filter(rest)), int(filled.sum()))
        text = pc.replace_with_mask(text, pa.array(rest), bare)
        fits[rest] = matching(bare, _pattern(mark))
        if not forced and (rest := filled & ~fits).any():
            fits_other[rest] = matching(text.filter(rest), _pattern(_other(mark)))

    marked = text.filter(fits & _containing(text, ".", ","))
    # One early cell that proves the mark spares a pass over all of them.
    proof = marked if fits_other.any() or matching(marked[:99], TWO_WAYS).all() else marked[:99]
    proofs, contrary = int((~matching(proof, TWO_WAYS)).sum()), int(fits_other.sum())
    if contrary > proofs:
        mark = _other(mark)
        either = fits | fits_other
        fits = matching(text, _pattern(mark))
        fits_other = either & ~fits
    values = np.full(len(text), np.nan)
    values[fits] = _floats(text.filter(fits), mark)
    values[fits_other] = _floats(text.filter(fits_other), _other(mark))
    proven = bool(proofs or contrary)
    return Numbers(
        values=values,
        unreadable=filled & np.isnan(values),
        shown_decimal=mark if proven else None,
        two_ways=marked[0].as_py() if len(marked) and not proven else None,
        mixed_marks=bool(fits_other.any()),
        percent=_containing(written, "%", "％") & ~np.isnan(values),
        unit=unit,
    )


def _other(decimal: str) -> str:
    return "," if decimal == "." else "."


def _strings(cells: Any) -> Any:
    array = pa.array(cells, pa.large_string()) if isinstance(cells, list | np.ndarray) else cells
    if isinstance(array, pd.Series | pd.Index):
        array = pa.array(array.astype("str"))
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    return array.fill_null("")


def _present(text: Any, characters: Any) -> list[str]:
    """Those of the characters that occur anywhere, found without visiting each cell."""
    content = bytes(text.buffers()[2] or b"")
    return [character for character in characters if character.encode() in content]


def _containing(text: Any, *characters: str) -> Mask:
    found = np.zeros(len(text), bool)
    for character in _present(text, characters):
        found |= pc.match_substring(text, character).to_numpy(False)
    return found


def _without_formatting(text: Any) -> Any:
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.utf8_normalize(text, "NFKC")
    text = pc.utf8_trim_whitespace(text)
    for triggers, pattern, replacement in _FORMATTING:
        if triggers is None or _present(text, triggers):
            text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _without_unit(text: Any, filled: int) -> tuple[Any, str | None]:
    """Drop a unit that every number carries. On only some, it may be a multiplier: 950, 1.2k."""
    if len(text) < filled or matching(text[:99], r"[^\pL]*").any():
        return text, None
    units = pc.struct_field(pc.extract_regex(text, _UNIT_AFTER), "unit").drop_null()
    if len(units) < 0.8 * len(text) or len(pc.unique(units)) > 1:
        return text, None
    return pc.replace_substring_regex(text, _UNIT_AFTER, r"\1"), units[0].as_py()


def _floats(text: Any, decimal: str) -> Floats:
    for mark in _present(text, _GROUP_MARKS[decimal] + "+"):
        text = pc.replace_substring(text, mark, "")
    if decimal == ",":
        text = pc.replace_substring(text, ",", ".")
    return text.cast(pa.float64()).to_numpy()
