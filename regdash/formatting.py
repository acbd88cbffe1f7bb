"""Numbers and lists as people read them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

NO_VALUE = "—"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_ABBREVIATIONS = ((1e12, "T"), (1e9, "B"), (1e6, "M"))


def number(value: float | None, digits: int = 4, *, trim: bool = False) -> str:
    """Write a number to `digits` significant digits, at any scale.

    >>> [number(x) for x in (0.375, 12258.3, 6.068e11, 2.5e-12)]
    ['0.3750', '12,258', '606.8B', '2.500×10⁻¹²']
    """
    if value is None or not math.isfinite(value):
        return NO_VALUE
    if value == 0:
        return "0"
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    exponent = int(power)
    if not -4 <= exponent < 15:
        return (
            f"{_trimmed(mantissa) if trim else mantissa}×10{str(exponent).translate(_SUPERSCRIPTS)}"
        )
    suffix = ""
    if exponent >= max(6, digits):
        size, suffix = next(pair for pair in _ABBREVIATIONS if 10**exponent >= pair[0])
        value, exponent = value / size, exponent % 3
    text = f"{value:,.{max(0, digits - 1 - exponent)}f}"
    return (_trimmed(text) if trim else text) + suffix


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def brief(value: float | None) -> str:
    """A number for use in a sentence."""
    return number(value, 3, trim=True)


def exact(value: float) -> str:
    """A value from the data, with the digits that tell it from its neighbours."""
    return number(value, 12, trim=True)


def percent(fraction: float | None, digits: int = 2, *, trim: bool = True) -> str:
    """Write a fraction as a percentage that is never rounded up to a false 100%.

    >>> percent(0.114), percent(0.9996), percent(1)
    ('11%', '99.96%', '100%')
    """
    if fraction is None or not math.isfinite(100 * fraction):
        return NO_VALUE
    return short_of(100 * fraction, 100, digits, trim=trim) + "%"


def short_of(value: float, limit: float, digits: int = 4, *, trim: bool = False) -> str:
    """A number with as many digits as it takes to show that it is below `limit`."""
    while digits < 9 and value < limit <= float(f"{value:.{digits}g}"):
        digits += 1
    return number(value, digits, trim=trim)


def counted(count: int, noun: str = "row") -> str:
    """
    >>> counted(1), counted(1200, "model")
    ('1 row', '1,200 models')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], most: int = 6) -> str:
    """
    >>> listed("abc"), listed("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    names = list(items)
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def places(word: str, numbers: Sequence[int] | Any, most: int = 8) -> str:
    """
    >>> places("line", [17, 203])
    'lines 17, 203'
    """
    shown = ", ".join(str(int(n)) for n in numbers[:most])
    more = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    return f"{word}{'' if len(numbers) == 1 else 's'} {shown}{more}"


def shortened(text: str, most: int = 60) -> str:
    """Cut the middle out of long text: names tend to differ at their ends."""
    if len(text) <= most:
        return text
    return f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def quoted(text: str) -> str:
    """Set a user's text apart from the sentence around it."""
    return f"“{shortened(text, 120)}”"


def printable(text: str) -> str:
    """Keep the control codes in users' text from acting on the terminal."""
    return re.sub(r"[\0-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def _shared_start(a: str, b: str) -> int:
    return next(
        (k for k, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )


def told_apart(names: Sequence[str], most: int) -> dict[str, str]:
    """Each name shortened to about `most`, keeping the part where it differs from its like.

    >>> names = [f"forecast of sales by {model} for next week" for model in ("rf", "gam")]
    >>> list(told_apart(names, 24).values())
    ['foreca…by rf for next w…', 'foreca…by gam for next …']
    """
    short = {name: shortened(name, most) for name in names}
    clashes = Counter(short.values())
    ordered = ["", *sorted(short), ""]
    for before, name, after in zip(ordered, ordered[1:], ordered[2:], strict=False):
        if clashes[short[name]] > 1:
            start = max(_shared_start(name, other) for other in (before, after)) - 3
            head = name[: most // 4]
            short[name] = f"{head}…{name[start : start + most - len(head) - 2]}…"
    clashes = Counter(short.values())
    return {name: text if clashes[text] == 1 else name for name, text in short.items()}
