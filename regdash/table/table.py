"""A table that has been read, with the log of how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from regdash.errors import InputError
from regdash.formatting import listed, quoted
from regdash.memo import lazy, remembered
from regdash.metrics.pairs import Floats, Integers
from regdash.table.numbers import as_text, numbers_in_text
from regdash.table.plan import ReadPlan

# Digits that mean something in a label and nothing in a number: 007, 1.10, or too many to hold.
_LABEL_DIGITS = r"0\d+|\d+\.\d*[1-9]0+|\d{16,}"


@dataclass(frozen=True, eq=False)
class LeftOut:
    reason: str
    numbers: Integers
    """Line or row numbers in the source."""


@dataclass(frozen=True, eq=False)
class ReadLog:
    """The plan in words, and what turned up in applying it."""

    assumptions: Sequence[str] = ()
    """Routine facts, such as the separator."""
    notes: Sequence[str] = ()
    """Things out of the ordinary that were settled."""
    doubts: Sequence[str] = ()
    """Things that could be read two ways."""
    left_out: Sequence[LeftOut] = ()

    def __add__(self, other: "ReadLog") -> "ReadLog":
        return ReadLog(**{name: [*own, *vars(other)[name]] for name, own in vars(self).items()})


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_date(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of numbers, dates or text, indexed by each row's number in the source."""

    name: str
    frame: pd.DataFrame
    plan: ReadPlan
    log: ReadLog = field(default_factory=ReadLog)
    unreadable: Mapping[str, pd.Series] = field(default_factory=dict)
    """For number and date columns, the cells that held something else, by source number."""
    written: Mapping[str, pd.Series] = field(default_factory=dict)
    """For the same columns, the cells whose value would not give their spelling back."""
    copies: frozenset[str] = frozenset()
    """Columns of a second file that only repeat the first's."""
    runs: tuple[str, ...] = ()
    """If it was made from several files: the actual column, and then each one's predictions."""

    @property
    def row_word(self) -> str:
        return self.plan.row_word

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
    def partly_numeric(self) -> set[str]:
        """Columns left as text, though many of their cells are numbers: 12, 15, TBD, TBD."""
        return {column.name for column in self.plan.columns if column.partly_numeric}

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
        if name not in self.written or not is_date(self.frame[name]):
            return None
        return Table(
            self.name, self.written[name].reindex(self.frame.index).to_frame(name), self.plan
        )

    def spelled(self, name: str, rows: Integers | slice = slice(None)) -> pd.Series:
        """A column's cells as text, if any is written otherwise than its value; else as it is."""
        cells = self.frame[name].iloc[rows]
        sources = [found[name] for found in (self.written, self.unreadable) if name in found]
        if not sources:
            return cells
        text = as_text(sources[0].reindex(cells.index))
        for rest in (*sources[1:], cells):
            blank = text.index[text.isna()]
            text = text.fillna(as_text(rest.reindex(blank)))
        return text

    @remembered
    def labels(self, name: str) -> pd.Series:
        """A column as what tells its rows' groups apart: 1.1 from 1.10, and 12a from 12b."""
        cells = self.frame[name]
        parts = [self.unreadable[name]] if name in self.unreadable else []
        if is_numeric(cells) and name in self.written:
            written = self.written[name].astype("str")
            parts.append(written[written.str.fullmatch(_LABEL_DIGITS)])
        if not sum(map(len, parts)):
            return cells
        text = pd.concat(parts).reindex(cells.index)
        return text.fillna(as_text(cells[text.isna()]))

    def numbers(self, name: str) -> Floats:
        """A column as float64, with NaN wherever it holds no number."""
        column = self.frame[name]
        return column.to_numpy(np.float64) if is_numeric(column) else self._numbers_in_text(name)

    @remembered
    def _numbers_in_text(self, name: str) -> Floats:
        written = self.as_written(name)
        if written:
            return written.numbers(name)
        return numbers_in_text(self.frame[name].astype("str"), self.plan.decimal or ".")

    @remembered
    def codes(self, name: str) -> tuple[Integers, pd.Index]:
        """A column's distinct labels, and for each row the position of its own (-1 if none)."""
        codes, values = pd.factorize(self.labels(name))
        return codes.astype(np.int32), pd.Index(np.asarray(values))

    def joint_codes(self, names: tuple[str, ...]) -> Integers:
        """A code from 0 for each combination of the columns' values; missing is a value too."""
        joint = self.codes(names[0])[0] + 1
        for name in names[1:]:
            codes, values = self.codes(name)
            joint = pd.factorize(joint.astype(np.int64) * (len(values) + 1) + codes)[0]
        return joint
