"""How a file is read: everything that was settled from a sample, before the rows are parsed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from regdash.table.options import ReadOptions

Format = Literal["text", "workbook", "Parquet", "JSON", "JSON Lines", "data frame", "link"]
SettledBy = Literal["its cells", "the file", "an option", "a guess", "nothing"]


@dataclass(frozen=True)
class Dialect:
    """How lines of text come apart into cells."""

    separator: str
    backslash_escapes: bool = False
    wrapped_rows: bool = False
    """Whole rows stand in quotes, as a spreadsheet saves a file that it opened in one column."""
    split_stamps: bool = False
    """The space between a date and its clock is no separator."""
    cuts: tuple[int, ...] = ()
    """For a printed table, the character positions at which its columns part."""


@dataclass(frozen=True)
class Layout:
    """Where the table starts. Rows go by their number in the source."""

    first_row: int
    header_rows: tuple[int, ...] = ()
    header: tuple[str, ...] = ()
    """The header's cells as written, by which a repeat of it is known."""
    skipped: Sequence[int] = ()
    row_names: bool = False
    """Each row starts with a cell that has no heading."""
    may_be_data: bool = False
    """The header is a run of numbers."""


@dataclass(frozen=True)
class NumberFormat:
    decimal: str = "."
    whole: bool = False
    unit: str = ""
    percent: float | None = None
    """What 1% is read as, if there are percentages."""
    dash_is_zero: bool = False


@dataclass(frozen=True)
class DateFormat:
    patterns: tuple[str, ...]
    """For `strptime`, and without the clock."""
    order: str | None = None
    clock_to_the_end: tuple[str, str] | None = None
    """A pattern and its replacement, for cells whose clock or zone stands elsewhere."""
    first_year: int = 1950
    """Two-digit years lie in the hundred from this one."""


@dataclass(frozen=True)
class CountedDates:
    """Numbers that stand for dates: 20240131 and its like, or a count from some day."""

    number: NumberFormat
    unit: Literal["digits", "D", "s", "ms", "us", "ns"]
    parts: int = 0
    """For digits: how many of year, month, day, hour, minute and second they give."""


@dataclass(frozen=True)
class Durations:
    """1:30 and `0 days 00:01:30`, both read as 90."""


Parser = NumberFormat | DateFormat | CountedDates | Durations | None
"""None leaves a column as it is: text, or the numbers or dates that a typed format gives."""


@dataclass(frozen=True)
class ColumnPlan:
    name: str
    parser: Parser = None
    settled_by: SettledBy = "its cells"
    """Of the decimal mark or the order of day and month. A column that is blank throughout the
    sample is settled by nothing, and waits for its own cells."""
    example: str = ""
    """A cell that shows the mark or the order, or the doubt about it."""
    keeps_text: bool = False
    """The values alone would not give the spelling back."""
    repetitive: bool = False
    """Its text is worth storing as categories."""
    partly_numeric: bool = False
    """It stays text, but holds enough numbers to be scored."""


@dataclass(frozen=True)
class ReadPlan:
    format: Format
    options: ReadOptions = field(default_factory=ReadOptions)
    row_word: Literal["row", "line"] = "row"
    encoding: str | None = None
    legacy_line: bytes = b""
    """For an encoding other than Unicode, the first line that shows whether it is right."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    hidden_sheets: tuple[str, ...] = ()
    hidden_rows: Sequence[int] = ()
    merged_cells: bool = False
    nested_columns: tuple[str, ...] = ()
    """Left out, as each cell holds a list."""
    dialect: Dialect | None = None
    layout: Layout | None = None
    """None for formats that name their columns themselves."""
    headings: tuple[str, ...] = ()
    """Each column's name as written; empty where it has none."""
    numbered: bool = False
    """A data frame's columns are known only by their positions."""
    decimal: str | None = None
    columns: tuple[ColumnPlan, ...] = ()

    @property
    def has_header(self) -> bool:
        return any(self.headings) and not self.numbered
