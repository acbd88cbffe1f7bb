"""What a user can override about how a file is read."""

from dataclasses import dataclass, replace

from regdash.errors import InputError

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
    """Overrides of the plan. What is left as None is worked out from the file."""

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

    def for_another_file(self) -> "ReadOptions":
        """The sheet and the header line are places in one file. The rest hold for any."""
        return replace(self, sheet=None, header=None)
