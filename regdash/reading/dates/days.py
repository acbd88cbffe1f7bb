"""The ways of writing a day, a week, a month or a quarter."""

import re

import numpy as np
import pandas as pd

# English, German, French, Spanish, Portuguese, Italian and Dutch. Any start of a name will do.
_MONTH_NAMES = (
    "january jänner janvier enero janeiro gennaio januari",
    "february février fevrier febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dezembro dicembre",
)
_MONTHS = {
    name[:length]: names[:3]
    for names in _MONTH_NAMES
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_EVERYDAY_WORD = r"(?i)(?:set|gen|out|mag)\W\d+"
_WEEKDAY = r"^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? "
_QUARTER = r"(?i)(\d{4})[- ]?Q([1-4])|Q([1-4])[- ](\d{4})"
# A shape, then a template of its format; {a} and {b} stand for day and month in either order.
_SHAPES = (
    (r"\d{4}(?P<s>[-/.])\d{1,2}[-/.]\d{1,2}", "%Y{s}%m{s}%d"),
    (r"\d{1,2}(?P<s>[-/.]|\. )\d{1,2}(?P=s)(?P<year>\d{4}|\d\d)", "{a}{s}{b}{s}{year}"),
    (r"\d{1,2}(?P<s>[- /]?|\. ?)[a-z]{3}(?P<t>[- /]?|, )(?P<year>\d{4}|\d\d)", "%d{s}%b{t}{year}"),
    (r"[a-z]{3}(?P<s> +|-)\d{1,2}(?P<t>,? |-)\d{4}", "%b{s}%d{t}%Y"),
    (r"[a-z]{3}(?P<s>[- /]|(?=19\d\d|20\d\d))(?P<year>\d{4}|\d\d)", "%b{s}{year}"),
    (r"(?:19|20)\d\d(?P<s>[-/Mm])\d{1,2}", "%Y{s}%m"),
    (r"\d{1,2}(?P<s>[-/])(?:19|20)\d\d", "%m{s}%Y"),
    (r"\d{4}(?P<s>[- ])[a-z]{3}", "%Y{s}%b"),
    (r"\d{4}(?P<s>[- ])[a-z]{3}[- ]\d{1,2}", "%Y{s}%b{s}%d"),
    (r"\d{4}\. \d{1,2}\. \d{1,2}(?P<s>\.?)", "%Y. %m. %d{s}"),
    (r"(?:19|20)\d\d[01]\d[0-3]\d", "%Y%m%d"),
    (r"\d{4}年\d{1,2}月\d{1,2}日", "%Y年%m月%d日"),
    (r"\d{4}年\d{1,2}月", "%Y年%m月"),
    (r"\d{4}-W\d\d-\d", "%G-W%V-%u"),
)

DayFormat = tuple[str | None, str]
"""The order of day and month (None if that does not arise), and a format for `strptime`."""


def day_formats(examples: list[str]) -> list[DayFormat]:
    """The formats that some cells, without their clocks, could be in."""
    if all(re.fullmatch(_EVERYDAY_WORD, cell) for cell in examples):
        return []  # "Set 10" is not an Italian September
    return list(dict.fromkeys(form for cell in examples[:8] for form in _formats(plain_day(cell))))


def plain_day(cell: str) -> str:
    """With no weekday, the month in three letters of English, and periods as their first day."""
    if not re.search(r"[^\W\d_]", cell):
        return cell[:10] if re.fullmatch(r"\d{4}-\d\d-\d\d/[\d-]{10}", cell) else cell
    if quarter := re.fullmatch(_QUARTER, cell):
        return f"{quarter[1] or quarter[4]}-{3 * int(quarter[2] or quarter[3]) - 2}"
    if week := re.fullmatch(r"(\d{4})[- ]?W(\d\d)", cell):
        return f"{week[1]}-W{week[2]}-1"
    cell = re.sub(rf"{_WEEKDAY}|(?<=\d)(?:st|nd|rd|th|er)\b|\bde ", "", cell)
    return re.sub(r"([^\W\d_]{3,})\.?", lambda word: _MONTHS.get(word[1].lower(), "?"), cell)


def _formats(cell: str) -> list[DayFormat]:
    for shape, template in _SHAPES:
        if found := re.fullmatch(shape, cell):
            parts = found.groupdict()
            parts["year"] = "%y" if len(parts.get("year", "")) == 2 else "%Y"
            if "{a}" not in template:
                return [(None, template.format(**parts))]
            year_first = [("ymd", "%y{s}%m{s}%d".format(**parts))]
            return [
                ("dmy", template.format(a="%d", b="%m", **parts)),
                ("mdy", template.format(a="%m", b="%d", **parts)),
                *(year_first if re.fullmatch(r"\d\d\D\d\d\D\d\d", cell) else ()),
            ]
    return []


def read_days(plain: pd.Index, pattern: str, first_year: int = 1950) -> np.ndarray:
    plain = plain.where(~plain.isin(["now", "today"]))  # pandas would look at the clock
    days = pd.to_datetime(plain, format=pattern, errors="coerce").as_unit("us")
    for shift, wrong in ((-100, days.year >= first_year + 100), (100, days.year < first_year)):
        if "%y" in pattern and wrong.any():
            days = days.where(~wrong, days + pd.DateOffset(years=shift))
    return days.to_numpy()


def likeliest_first_year(days: np.ndarray) -> int:
    """Two-digit years make the shortest run that they can, as near as it gets to 2000."""
    digits = np.unique(pd.DatetimeIndex(days).dropna().year % 100)
    gaps = np.diff(digits, prepend=digits[-1] - 100)
    first, length = digits[gaps.argmax()], 100 - gaps.max()
    first += 1900 if first + length / 2 >= 50 else 2000
    return int(first - (99 - length) // 2)


def spread(distinct: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each row's date or clock from its code; NaT for code -1."""
    return np.append(distinct, np.array("NaT", distinct.dtype))[codes]


def month_number(word: str) -> float:
    """From 1, for a month's name in any of the languages; else NaN."""
    order = [names[:3] for names in _MONTH_NAMES]
    return order.index(month) + 1 if (month := _MONTHS.get(word.lower().rstrip("."))) else np.nan
