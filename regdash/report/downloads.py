"""CSV files that are safe to open in a spreadsheet."""

import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from regdash.analysis import Analysis, ModelAnalysis
from regdash.report import sentences

_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"


def as_csv(frame: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run gets a leading apostrophe. Numbers are left alone."""
    columns = []
    for _, cells in frame.items():
        if cells.dtype.kind == "M":
            whole_days = (cells.dropna() == cells.dropna().dt.normalize()).all()
            columns.append(pa.array(cells).cast(pa.date32()) if whole_days else pa.array(cells))
        elif cells.dtype.kind in "iufb":
            columns.append(pa.array(cells))
        else:
            columns.append(pa.array(cells.astype("str").str.replace(_FORMULA, r"'\1", regex=True)))
    names = [re.sub(_FORMULA, r"'\1", name) for name in frame.columns]
    # The byte-order mark is what makes Excel read the file as UTF-8.
    output = io.BytesIO()
    output.write(b"\xef\xbb\xbf")
    pyarrow.csv.write_csv(pa.table(columns, names), output)
    return output.getvalue()


def metrics_csv(analysis: Analysis) -> bytes:
    narrowed = " ".join(sentences.restrictions(analysis))
    rows = [
        (
            model.name,
            key,
            kind,
            found.value,
            found.low,
            found.high,
            len(model),
            found.method,
            f"{found.note or ''} {narrowed}".strip(),
        )
        for model in analysis.models
        for kind, estimates in (
            ("in-sample" if analysis.fit else "as given", model.metrics),
            ("cross-validated", model.cross_validated or {}),
        )
        for key, found in estimates.items()
    ]
    frame = pd.DataFrame(
        rows,
        columns=[
            "model",
            "metric",
            "predictions",
            "value",
            "low",
            "high",
            "rows",
            "method",
            "note",
        ],
    )
    return as_csv(frame.astype(dict.fromkeys(["value", "low", "high"], float)))


def rows_csv(model: ModelAnalysis) -> bytes:
    """The rows that the model is scored on, with their residuals."""
    listing = model.residuals.listing(np.arange(len(model)))
    for name, odd in model.table.log.unreadable.items():
        if len(odd := odd[odd.index.isin(listing.iloc[:, 0])]):
            written = listing.iloc[:, 0].map(odd)
            listing.insert(
                len(listing.columns), f"{name} (as written)", written, allow_duplicates=True
            )
    return as_csv(listing)


def left_out_csv(analysis: Analysis) -> bytes:
    return as_csv(left_out(analysis))


def left_out(analysis: Analysis, most: int | None = None) -> pd.DataFrame:
    """Each row that was left out, with its cause; with `most`, that many for each cause."""
    log = analysis.table.log
    parts = [("all", part) for part in log.left_out]
    parts += [(data.name, part) for data in analysis.datasets for part in data.left_out]
    frames = [
        pd.DataFrame({log.row_word: part.numbers[:most], "cause": part.reason, "model": name})
        for name, part in parts
    ]
    return pd.concat(frames).sort_values(log.row_word, kind="stable") if frames else pd.DataFrame()
