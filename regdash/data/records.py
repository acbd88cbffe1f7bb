"""Read tables that carry their own types: Parquet, JSON and JSON Lines."""

import json
from typing import Any

import pandas as pd
import pyarrow as pa

from regdash.data.dates import ISO
from regdash.data.frames import plain_frame
from regdash.data.limits import check_shape, check_unpacked_bytes
from regdash.data.table import ReadLog
from regdash.errors import InputError

_NO_TABLE = (
    'The JSON holds no table. It should be a list of records: [{"actual": 1, "predicted": 2}].'
)


def read_parquet(data: bytes, log: ReadLog) -> pd.DataFrame:
    import pyarrow.parquet as pq

    try:
        about = pq.read_metadata(pa.BufferReader(data))
        check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        check_unpacked_bytes(sum(group.total_byte_size for group in groups))
        # As dictionaries, repeated strings cannot swell past what the file states.
        text = [c.path for c in about.schema if c.physical_type == "BYTE_ARRAY"]
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=text).read()
        frame = table.to_pandas(date_as_object=False)
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise InputError(f"The Parquet file cannot be read ({error}). Export it again.") from None
    log.assumptions.append("The file is Parquet.")
    return plain_frame(frame, log)


def read_json(data: bytes, start: int, log: ReadLog) -> pd.DataFrame:
    """What comes before `start` is comment. Blank lines replace it, to keep the line numbers."""
    data = b"\n" * data.count(b"\n", 0, start) + data[start:].rstrip().removesuffix(b"```")
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return _read_json_lines(data, log)
        raise _invalid(error.lineno, error) from None
    except (RecursionError, ValueError):
        raise InputError(_NO_TABLE) from None
    log.assumptions.append("The file is JSON.")
    return plain_frame(_as_frame(document), log)


def _read_json_lines(data: bytes, log: ReadLog) -> pd.DataFrame:
    check_shape(data.count(b"\n"), 1)
    rows, numbers, decode = [], [], json.JSONDecoder().decode
    for number, line in enumerate(data.splitlines(), 1):
        if line.strip():
            try:
                rows.append(decode(line.decode()))
            except (RecursionError, ValueError) as error:
                raise _invalid(number, error) from None
            numbers.append(number)
    log.row_word = "line"
    log.assumptions.append("The file is JSON Lines.")
    return plain_frame(_as_frame(rows), log).set_axis(numbers)


def _invalid(line: int, error: Exception) -> InputError:
    problem = getattr(error, "msg", "too large or too deeply nested")
    return InputError(
        f"Line {line} is not valid JSON ({problem}). Mend it or export the file again."
    )


def _as_frame(document: Any) -> pd.DataFrame:
    if isinstance(document, list):
        if all(isinstance(row, dict) for row in document):
            check_shape(len(document), len(set().union(*document)))
            nested = any(isinstance(cell, dict) for row in document[:100] for cell in row.values())
            return pd.json_normalize(document) if nested else pd.DataFrame(document)
        if all(isinstance(row, list) for row in document):
            check_shape(len(document), max(map(len, document)))
            if all(isinstance(cell, str) for cell in document[0]):
                return _with_names(document[1:], document[0])
            return pd.DataFrame(document)
        raise InputError(_NO_TABLE)
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if {"columns", "data"} <= set(lists):
        return _with_names(lists["data"], lists["columns"])
    if tables := [rows for rows in lists.values() if isinstance(rows[0], dict)]:
        return _as_frame(max(tables, key=len))
    if len(set(map(len, lists.values()))) > 1:
        lengths = ", ".join(f"{key}: {len(values)}" for key, values in list(lists.items())[:8])
        raise InputError(f"The JSON's lists differ in length ({lengths}). Make them match.")
    columns = {key: value for key, value in document.items() if isinstance(value, dict)}
    if columns and all(map(str.isdecimal, columns)):  # keyed by row
        return _as_frame(list(columns.values()))
    frame = pd.DataFrame(lists or columns or [document])
    if (
        columns
        and not lists
        and frame.index.astype("str").str.fullmatch(rf"\d{{12,13}}|{ISO}").all()
    ):
        frame.index.name = "date"  # pandas keys rows by their time, in milliseconds or as text
    return frame


def _with_names(rows: list[Any], names: list[Any]) -> pd.DataFrame:
    if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
        raise InputError(f"Each row of the JSON needs {len(names)} values, one for each column.")
    return pd.DataFrame(rows, columns=list(map(str, names)))
