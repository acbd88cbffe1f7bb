"""Bring other ways of quoting to the usual one, line for line."""

import re

from regdash.data import dialect
from regdash.data.table import ReadLog

# Inside a quoted cell that goes on after it, unlike the cell "C:\data\".
_ESCAPED_QUOTE = re.compile(
    rb'"(?<![^,;\t|\n]")[^"\n]*+(?<=\\)"(?:[^",;\t|\r\n]|[^"\n]++(?<![,;\t| ])"[,;\t|\r\n])'
)
_WRAPPED_LINE = re.compile(rb'^"((?:[^"\n]|"")*+)"(?=\r?$)', re.MULTILINE)


def with_usual_quotes(data: bytes, log: ReadLog) -> bytes:
    if b"\\" in data and _ESCAPED_QUOTE.search(data):
        log.assumptions.append("A backslash escapes a quotation mark, as Spark writes it.")
        data = re.sub(rb'\\([\\"])', lambda found: found[1].replace(b'"', b'""'), data)
    if _rows_are_wrapped(dialect.opening_lines(data)):
        log.notes.append("Whole rows stand in quotation marks, which are taken off.")
        data = _unwrapped(data)
    return data


def _unwrapped(data: bytes) -> bytes:
    return _WRAPPED_LINE.sub(lambda found: found[1].replace(b'""', b'"'), data)


def _rows_are_wrapped(lines: list[bytes]) -> bool:
    """As a spreadsheet saves a file that it opened all in one column."""
    wrapped = [index for index, line in enumerate(lines) if _WRAPPED_LINE.match(line)]
    if not wrapped:
        return False
    _, head = dialect.best_split([_unwrapped(line).decode() for line in lines])
    complete = (row for row in head.body if head.numeric[row, head.number_columns].all())
    rows = {head.numbers[row] - 1 for row in complete}
    return dialect.is_fully_named(head) and not rows.isdisjoint(wrapped)
