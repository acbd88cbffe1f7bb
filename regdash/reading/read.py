"""The one way in: a path, bytes or a data frame becomes a Table. Content decides, not the name."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from regdash.errors import InputError
from regdash.reading.apply import Progress, apply_plan
from regdash.reading.assemble import assemble
from regdash.reading.cells import Cells
from regdash.reading.detect import detect_columns
from regdash.reading.files import file_bytes, unpacked
from regdash.reading.formats.delimited import open_delimited
from regdash.reading.formats.encoding import as_utf8
from regdash.reading.formats.frames import cell_text, open_frame
from regdash.reading.formats.json_text import JSON_START, open_json
from regdash.reading.formats.parquet import is_parquet, open_parquet
from regdash.reading.formats.sheets import open_sheet, sheet_names
from regdash.reading.limits import Limits
from regdash.table.names import unique_names
from regdash.table.options import ReadOptions
from regdash.table.plan import ReadPlan
from regdash.table.table import Table

_AUTOMATIC = ReadOptions()
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_source(source: Any, options: ReadOptions = _AUTOMATIC) -> Table:
    """Read a path, bytes, an open file, or anything that pandas makes a data frame of."""
    if isinstance(source, Table):
        return source
    limits = Limits.from_environment()
    if isinstance(source, str | os.PathLike):
        return read_bytes(file_bytes(Path(source), limits), Path(source).name, options)
    if hasattr(source, "read"):
        source = source.read(limits.bytes + 1)
        source = cell_text(source).encode() if isinstance(source, str) else source
    if isinstance(source, bytes | bytearray | memoryview):
        return read_bytes(bytes(source), "data", options)
    return _read(open_frame(_as_frame(source), ReadPlan("data frame", options), limits), "data")


def read_runs(source: Any, options: ReadOptions = _AUTOMATIC) -> list[Table]:
    """A table for each of a list of paths or data frames; any other source is one table."""
    kinds = str | os.PathLike | pd.DataFrame | Table
    if not (
        isinstance(source, list | tuple) and source and all(isinstance(s, kinds) for s in source)
    ):
        return [read_source(source, options)]
    tables = [read_source(each, options) for each in source]
    names = [table.name for table in tables]
    for index, each in enumerate(source):
        if isinstance(each, pd.DataFrame):
            tables[index] = replace(tables[index], name=f"run {index + 1}")
        elif names.count(names[index]) > 1 and not isinstance(each, Table):  # old/a.csv, new/a.csv
            tables[index] = replace(tables[index], name="/".join(Path(each).parts[-2:]))
    return tables


def read_bytes(
    data: bytes,
    name: str,
    options: ReadOptions = _AUTOMATIC,
    progress: Progress = lambda fraction: None,
    limits: Limits | None = None,
) -> Table:
    limits = (limits or Limits.from_environment()).for_file(len(data))
    return _read(_opened(data, ReadPlan("text", options), limits), cell_text(name), progress)


def sheets_in(data: bytes, limits: Limits) -> tuple[str, ...]:
    """A workbook's sheets, even if none of them can be read as a table."""
    content = unpacked(data, limits := limits.for_file(len(data)))
    is_workbook = isinstance(content, bytes) and content.startswith(_WORKBOOK)
    return sheet_names(content, limits) if is_workbook else ()  # type: ignore[arg-type]


def _as_frame(source: Any) -> pd.DataFrame:
    try:
        if hasattr(source, "to_pandas"):
            return source.to_pandas()
        if isinstance(source, dict) and all(isinstance(cells, list) for cells in source.values()):
            # As objects, or pandas would stop at text that Arrow cannot hold.
            return pd.DataFrame({cell_text(k): cells for k, cells in source.items()}, dtype=object)
        return pd.DataFrame(source)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"The data cannot be made into a table: {error}") from None


def _opened(data: bytes, plan: ReadPlan, limits: Limits) -> Cells:
    content = unpacked(data, limits)
    if isinstance(content, dict):
        return open_parquet(content, plan, limits)
    if is_parquet(content):
        return open_parquet({"": content}, plan, limits)
    if content.startswith(_WORKBOOK):
        return open_sheet(content, plan, limits)
    text, plan = as_utf8(content, plan)
    if found := JSON_START.match(text):
        return open_json(text, found.start(1), plan, limits)
    return open_delimited(text, plan, limits)


def _read(cells: Cells, name: str, progress: Progress = lambda fraction: None) -> Table:
    if not cells.sample:
        raise InputError("The table has no columns. Export it again with its data.")
    sample = dict(zip(unique_names(cells.plan.headings), cells.sample, strict=True))
    plan = detect_columns(sample, cells.plan)
    plan, whole = apply_plan(cells, plan, progress)
    return assemble(name, whole, plan)
