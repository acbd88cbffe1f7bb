"""Bring a data frame from any source down to columns of numbers, dates and text."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from regdash.data.layout import unique_names
from regdash.data.limits import check_shape
from regdash.data.numbers import TWO_WAYS
from regdash.data.table import ReadLog

_NUMBER_KINDS = ("floating", "integer", "mixed-integer-float", "decimal")


def plain_frame(frame: pd.DataFrame, log: ReadLog) -> pd.DataFrame:
    """Name the columns with text, keep a meaningful index as columns, number the rows from 1."""
    check_shape(*frame.shape)
    log.has_header = not isinstance(frame.columns, pd.RangeIndex)
    if any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex):
        repeats_columns = set(frame.index.names) <= set(frame.columns)
        frame = frame.reset_index(drop=repeats_columns, allow_duplicates=True)
    labels = [
        " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)
        for label in frame.columns
    ]
    names = unique_names(labels, log)
    columns = {name: plain_column(frame.iloc[:, index]).array for index, name in enumerate(names)}
    return pd.DataFrame(columns, index=pd.RangeIndex(1, len(frame) + 1), copy=False)


def plain_column(column: pd.Series) -> pd.Series:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        if infer_dtype(dtype.categories) == "string":
            return column
        return plain_column(column.astype(object))
    if dtype.kind in "iuf":
        return column if isinstance(dtype, np.dtype) and dtype.kind != "f" else column.astype(float)
    if isinstance(dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    kind = infer_dtype(column, skipna=True)
    if kind in _NUMBER_KINDS:
        return (
            column.astype("Float64" if kind != "decimal" else object).fillna(np.nan).astype(float)
        )
    if dtype.kind == "M" or kind in ("datetime", "datetime64", "date"):
        dates = pd.to_datetime(column, utc=True, errors="coerce")
        return dates.dt.tz_localize(None).astype("datetime64[us]")
    if kind in ("string", "boolean"):
        return column.astype("str")
    return column.astype(object).map(cell_text, na_action="ignore").astype("str")


def cell_text(cell: Any) -> str:
    """A typed cell as text that reads back as the same value."""
    if isinstance(cell, np.ndarray):
        cell = cell.tolist()
    if not isinstance(cell, float):
        return str(cell)
    text = repr(float(cell)).removesuffix(".0")
    return text + "0" if re.fullmatch(TWO_WAYS, text) else text
