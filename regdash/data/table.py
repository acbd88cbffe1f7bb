"""A table that has been read, with the log of how."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from regdash.data.numbers import parse_numbers
from regdash.errors import InputError
from regdash.formatting import listed, quoted
from regdash.memo import lazy, remembered
from regdash.metrics.pairs import Floats, Integers

Progress = Callable[[float], Any]

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
ENCODINGS = {
    "UTF-8": "utf_8",
    "UTF-16LE": "utf_16_le",
    **{f"Windows-{page}": f"cp{page}" for page in range(1250, 1258)},
    "GB18030": "gb18030",
    "Big5": "cp950",
    "Shift-JIS": "cp932",
    "EUC-KR": "cp949",
    "Macintosh": "mac_roman",
}


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for the reader. What is left as None is worked out from the file."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    """The line or row that holds the column names; 0 if there is none."""
    date_order: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        choices = {"separator": SEPARATORS, "decimal": DECIMALS, "encoding": ENCODINGS}
        for name, symbols in choices.items():
            given = getattr(self, name)
            spellings = {word.lower(): symbol for word, symbol in symbols.items()} | {r"\t": "\t"}
            symbol = spellings.get(str(given).lower(), given)
            if given is not None and symbol not in symbols.values():
                raise InputError(
                    f"The {name} cannot be {given!r}. Use one of: {', '.join(symbols)}."
                )
            object.__setattr__(self, name, symbol)
        if self.date_order not in (None, *DATE_ORDERS):
            raise InputError("The date order must be dmy, mdy or ymd: day, month or year first.")
        if self.header is not None and self.header < 0:
            raise InputError("The header must be a line number, or 0 for a file without one.")


@dataclass(frozen=True, eq=False)
class LeftOut:
    reason: str
    numbers: Integers
    """Line or row numbers in the source."""


@dataclass
class ReadLog:
    """Everything that the reader assumed, changed or left out. Each step adds to it."""

    row_word: str = "row"
    assumptions: list[str] = field(default_factory=list)
    """Routine facts, such as the separator."""
    notes: list[str] = field(default_factory=list)
    """Things out of the ordinary that were settled."""
    doubts: list[str] = field(default_factory=list)
    """Things that could be read two ways."""
    left_out: list[LeftOut] = field(default_factory=list)
    unreadable: dict[str, pd.Series] = field(default_factory=dict)
    """For number and date columns, the cells that held something else, by source number."""
    dates_as_written: dict[str, pd.Series] = field(default_factory=dict)
    """What columns held before they became dates, so that a filter can say 202401 or 1990q1."""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    decimal: str | None = None
    separator: str | None = None
    has_header: bool = True

    def leave_out(self, reason: str, numbers: Any) -> None:
        if len(numbers):
            self.left_out.append(LeftOut(reason, np.asarray(numbers)))


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_date(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


def some_cells(column: pd.Series) -> pd.Series:
    """A few dozen of the filled cells, from all over the column, as text."""
    cells = column.iloc[:: max(1, len(column) // 60)].dropna()
    return (cells if len(cells) > 20 else column.dropna().iloc[:60]).astype("str")


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of numbers, dates or text, indexed by each row's number in the source."""

    name: str
    frame: pd.DataFrame
    log: ReadLog

    def __len__(self) -> int:
        return len(self.frame)

    @lazy
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    @lazy
    def numeric_columns(self) -> list[str]:
        return [name for name, dtype in self.frame.dtypes.items() if dtype.kind in "iuf"]

    @lazy
    def date_columns(self) -> list[str]:
        return [name for name, dtype in self.frame.dtypes.items() if dtype.kind == "M"]

    @lazy
    def text_columns(self) -> list[str]:
        typed = {*self.numeric_columns, *self.date_columns}
        return [name for name in self.columns if name not in typed]

    @lazy
    def sample(self) -> pd.DataFrame:
        """A couple of thousand rows from all over the table, the same on every run."""
        if len(self) <= 2000:
            return self.frame
        return self.frame.iloc[np.sort(np.random.default_rng(0).choice(len(self), 2000, False))]

    def find(self, name: str, role: str) -> str:
        """The column that a user means by `name`, forgiving case and outer spaces."""
        if name in self.frame.columns:
            return name
        alike = [column for column in self.columns if column.casefold() == name.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
        raise InputError(
            f"There is no column {quoted(name)} to use as {role}. "
            f"The columns are {listed(map(quoted, self.columns), most=20)}."
        )

    @remembered
    def as_written(self, name: str) -> "Table | None":
        """A column of dates as the source spells it, in a table of its own."""
        cells = self.log.dates_as_written.get(name)
        return None if cells is None else Table(self.name, cells.to_frame(name), ReadLog())

    def numbers(self, name: str) -> Floats:
        """A column as float64, with NaN wherever it holds no number."""
        column = self.frame[name]
        if is_numeric(column):
            return column.to_numpy(np.float64)
        return self._numbers_in_text(name)

    @remembered
    def _numbers_in_text(self, name: str) -> Floats:
        return parse_numbers(self.frame[name].astype("str"), self.log.decimal).values

    @remembered
    def codes(self, name: str) -> tuple[Integers, pd.Index]:
        """A column's distinct values, and for each row the position of its own (-1 if none)."""
        column = self.frame[name]
        if len(odd := self.log.unreadable.get(name, ())):
            column = column.astype(object).fillna(odd.astype(object))
        codes, values = pd.factorize(column)
        return codes.astype(np.int32), pd.Index(np.asarray(values))

    def joint_codes(self, names: tuple[str, ...]) -> Integers:
        """A code from 0 for each combination of the columns' values; missing is a value too."""
        joint = self.codes(names[0])[0] + 1
        for name in names[1:]:
            codes, values = self.codes(name)
            joint = pd.factorize(joint.astype(np.int64) * (len(values) + 1) + codes)[0]
        return joint
