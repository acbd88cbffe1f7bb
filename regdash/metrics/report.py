"""A few headline metrics as a text table."""

from collections.abc import Sequence
from typing import Any

from regdash.formatting import number
from regdash.metrics.catalog import METRICS
from regdash.metrics.functions import evaluate
from regdash.metrics.inputs import checked_pairs


def regression_report(y_true: Any, y_pred: Any, sample_weight: Any = None) -> str:
    """Tabulate R2, MAE, MSE, RMSE and MAPE, with a line for any that needs explaining.

    >>> print(regression_report([3, -0.5, 2, 7], [2.5, 0, 2, 8]))
    Metric     Score  Range
    ------  --------  -------
    R2        0.9486  (-∞, 1]
    MAE       0.5000  [0, ∞)
    MSE       0.3750  [0, ∞)
    RMSE      0.6124  [0, ∞)
    MAPE    32.7381%  [0, ∞)
    """
    pairs = checked_pairs(y_true, y_pred, sample_weight)
    rows, notes = [("Metric", "Score", "Range")], []
    for key, estimate in evaluate(pairs, ("r2", "mae", "mse", "rmse", "mape")).items():
        rows.append((key.upper(), _score(estimate.value, METRICS[key].unit), METRICS[key].range))
        if estimate.note:
            notes.append(f"{key.upper()}: {estimate.note}")
        elif key == "r2" and (estimate.value or 0) < 0:
            notes.append("R2: Below 0 means worse than predicting the mean.")
    return "\n".join([text_table(rows, right=[1]), *notes])


def _score(value: float | None, unit: str) -> str:
    if value is None:
        return "undefined"
    value, suffix = (100 * value, "%") if unit == "percent" else (value, "")
    fits_four_decimals = value == 0 or 5e-5 <= abs(value) < 1e15
    return (f"{value:.4f}" if fits_four_decimals else number(value)) + suffix


def text_table(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> str:
    """Align rows of text under the first, with the columns in `right` flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if index in right else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in [rows[0], ["-" * width for width in widths], *rows[1:]]
    )
