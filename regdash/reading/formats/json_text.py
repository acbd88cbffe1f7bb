"""Open JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from regdash.errors import InputError
from regdash.reading.cells import Cells
from regdash.reading.dates.written import ISO
from regdash.reading.formats.frames import open_frame
from regdash.reading.limits import Limits
from regdash.table.plan import ReadPlan

# Any comment lines or Markdown fence, then the start of an object or of a list of rows.
JSON_START = re.compile(
    rb'(?:\s*+(?:#|//|```).*+)*+\s*+(\{\s*["}]|\[\s*(?:[{\]]|\[\s*(?:"|[^\]]*,)))'
)
# What Python takes for an object or a list, and for one more value in it.
_CONTAINER_BYTES, _VALUE_BYTES = 120, 40
_HALF_A_PAIR = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")
_NO_TABLE = (
    'The JSON holds no table. It should be a list of records: [{"actual": 1, "predicted": 2}].'
)


def open_json(data: bytes, start: int, plan: ReadPlan, limits: Limits) -> Cells:
    """What comes before `start` is comment."""
    containers = data.count(b"{") + data.count(b"[")
    limits.check_expanded(containers * _CONTAINER_BYTES + data.count(b",") * _VALUE_BYTES)
    first_line = data.count(b"\n", 0, start) + 1
    text = data[start:].rstrip().removesuffix(b"```").decode().rstrip()
    text = _HALF_A_PAIR.sub(lambda found: found[1] or "?", text) if "\\u" in text else text
    decoder, line = json.JSONDecoder(), first_line
    try:
        document, end = decoder.raw_decode(text)
        if end == len(text):
            return open_frame(_as_frame(document, limits), replace(plan, format="JSON"), limits)
        rows = {}
        for line, record in enumerate(text.split("\n"), first_line):
            if record.strip():
                rows[line] = decoder.decode(record)
        frame = _as_frame(list(rows.values()), limits)
        numbers = list(rows)[len(rows) - len(frame) :]  # the first line can be a header
        return open_frame(
            frame, replace(plan, format="JSON Lines", row_word="line"), limits, numbers
        )
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {line + error.lineno - 1} is not valid JSON ({error.msg}). Fix it or export "
            "the file again."
        ) from None
    except InputError:
        raise
    except (RecursionError, ValueError, OverflowError):
        raise InputError(_NO_TABLE) from None


def _as_frame(document: Any, limits: Limits) -> pd.DataFrame:
    if isinstance(document, list):
        return _from_rows(document, limits)
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if {"columns", "data"} <= set(lists):
        return _with_names(lists["data"], lists["columns"])
    if tables := [rows for rows in lists.values() if isinstance(rows[0], dict)]:
        return _from_rows(max(tables, key=len), limits)
    if len(set(map(len, lists.values()))) > 1:
        lengths = ", ".join(f"{key}: {len(values)}" for key, values in list(lists.items())[:8])
        raise InputError(f"The JSON's lists differ in length ({lengths}). Make them match.")
    columns = {key: value for key, value in document.items() if isinstance(value, dict)}
    if lists or not columns:
        return pd.DataFrame(lists or [document], dtype=object)
    if all(map(str.isdecimal, columns)):  # keyed by row
        return _from_rows(list(columns.values()), limits)
    limits.check_shape(len(set().union(*columns.values())), len(columns))
    frame = pd.DataFrame(columns, dtype=object)
    if frame.index.astype("str").str.fullmatch(rf"\d{{12,13}}|{ISO}").all():
        frame.index.name = "date"  # pandas keys rows by their time, in milliseconds or as text
    return frame


def _from_rows(rows: list[Any], limits: Limits) -> pd.DataFrame:
    if all(isinstance(row, dict) for row in rows):
        if any(isinstance(cell, dict) for row in rows[:100] for cell in row.values()):
            rows = [dict(_flattened(row)) for row in rows]
        names = dict.fromkeys(name for row in rows for name in row)
        limits.check_shape(len(rows), len(names))
        return pd.DataFrame(rows, columns=list(names), dtype=object)
    if not all(isinstance(row, list) for row in rows):
        raise InputError(_NO_TABLE)
    limits.check_shape(len(rows), max(map(len, rows)))
    if all(isinstance(cell, str) for cell in rows[0]):
        return _with_names(rows[1:], rows[0])
    return pd.DataFrame(rows, dtype=object)


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _with_names(rows: list[Any], names: list[Any]) -> pd.DataFrame:
    if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
        raise InputError(f"Each row of the JSON needs {len(names)} values, one for each column.")
    return pd.DataFrame(rows, columns=list(map(str, names)), dtype=object)
