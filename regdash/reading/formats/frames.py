"""Bring a data frame from any source down to columns of numbers, dates and text."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from regdash.reading.cells import Cells, Column
from regdash.reading.limits import Limits
from regdash.table.cell_bytes import strings
from regdash.table.numbers import TWO_WAYS
from regdash.table.plan import ReadPlan

_NUMBER_KINDS = ("floating", "integer", "mixed-integer-float", "decimal")
_EXACT_IN_A_FLOAT = 2**53


def open_frame(frame: pd.DataFrame, plan: ReadPlan, limits: Limits, rows: Any = None) -> Cells:
    """A meaningful index is kept as columns. Rows are numbered from 1, unless `rows` says how."""
    limits.check_shape(*frame.shape)
    unnamed = isinstance(frame.columns, pd.RangeIndex)
    if any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
        repeats_columns = set(frame.index.names) <= set(frame.columns)
        frame = frame.reset_index(drop=repeats_columns, allow_duplicates=True)
    headings = tuple(
        cell_text(" ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label))
        for label in frame.columns
    )
    return Cells.in_one_piece(
        replace(plan, headings=headings, numbered=unnamed),
        pd.RangeIndex(1, len(frame) + 1) if rows is None else pd.Index(rows),
        [plain_column(column) for _, column in frame.items()],
    )


def plain_column(column: pd.Series) -> Column:
    if isinstance(column.dtype, pd.ArrowDtype):
        column = pa.array(column.array).to_pandas(date_as_object=False, integer_object_nulls=True)
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        if infer_dtype(dtype.categories) != "string":
            return plain_column(column.astype(object))
        codes = column.cat.codes.to_numpy()
        labels = plain_column(pd.Series(dtype.categories))
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), labels)
    if isinstance(dtype, pd.PeriodDtype):
        return plain_column(column.dt.to_timestamp())
    if isinstance(dtype, pd.StringDtype) and dtype.storage == "pyarrow":
        return strings(column)
    kind = infer_dtype(column, skipna=True)
    if kind in _NUMBER_KINDS:
        return _numbers(column, whole=kind == "integer")
    if dtype.kind == "M" or kind in ("datetime", "datetime64", "date"):
        dates = pd.to_datetime(column, utc=True, errors="coerce")
        return dates.dt.tz_localize(None).to_numpy("datetime64[us]")
    if dtype.kind == "m" or kind == "timedelta":
        return pd.to_timedelta(column, errors="coerce").dt.total_seconds().to_numpy()
    return _text(column)


def _numbers(column: pd.Series, whole: bool) -> Column:
    if column.dtype.kind in "iu" and not column.hasnans:
        return column.to_numpy()
    known = column.dropna()
    if whole and len(known) and max(int(known.max()), -int(known.min())) > _EXACT_IN_A_FLOAT:
        return _text(column)  # a float would change such an id
    try:
        return (
            column.to_numpy(np.int64)
            if whole and len(known) == len(column)
            else column.to_numpy(float, na_value=np.nan)
        )
    except (OverflowError, ValueError):
        return _text(column)


def _text(column: pd.Series) -> Column:
    cells = column.to_numpy(object, na_value=None)
    return strings([None if cell is None else cell_text(cell) for cell in cells])


def cell_text(cell: Any) -> str:
    """A typed cell as text that reads back as the same value."""
    if isinstance(cell, np.ndarray):
        cell = cell.tolist()
    if not isinstance(cell, float):
        text = str(cell)
        # Half of a surrogate pair, which JSON and file names can hold, is no text.
        return text if text.isascii() else text.encode(errors="replace").decode()
    text = repr(float(cell)).removesuffix(".0")
    return text + "0" if re.fullmatch(TWO_WAYS, text) else text
