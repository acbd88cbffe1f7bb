"""The Python interface against scikit-learn, pandas, SciPy and statsmodels."""

import io
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.stats import bootstrap
from sklearn import metrics as sklearn_metrics

import regdash
from benchmarks.inputs import file
from benchmarks.timing import best, heading, row, seconds
from regdash import metrics
from regdash.data.read import read_source

SEVEN = {
    "mse": "mean_squared_error",
    "rmse": "root_mean_squared_error",
    "mae": "mean_absolute_error",
    "mape": "mean_absolute_percentage_error",
    "r2": "r2_score",
    "rmsle": "root_mean_squared_log_error",
    "max_error": "max_error",
}


def compare(label, ours, peer, theirs, repeats=3):
    mine, other = best(ours, repeats), best(theirs, repeats)
    row(label, seconds(mine), f"{peer}: {seconds(other)}", f"{mine / other:.2g}")


def each_function(module, *values):
    return [getattr(module, name)(*values) for name in SEVEN.values()]


def fit_diagnostics(frame):
    analysis = regdash.analyze(frame, "y", fit=list(frame)[:-1])
    return (
        analysis.fit.coefficients,
        analysis.fit.solved.cooks_distance,
        analysis.fit.solved.studentised,
    )


def statsmodels_diagnostics(frame):
    result = sm.OLS(frame["y"], sm.add_constant(frame.iloc[:, :-1])).fit()
    influence = result.get_influence()
    return (
        result.bse,
        influence.hat_matrix_diag,
        influence.resid_studentized_internal,
        influence.cooks_distance,
    )


def main():
    rng = np.random.default_rng(0)
    heading("Work", "regdash", "Peer", "Time against the peer")
    for rows in (100, 1_000_000):
        actual = rng.uniform(10, 100, rows)
        predicted = actual + rng.normal(size=rows)
        theirs = partial(each_function, sklearn_metrics, actual, predicted)
        together = partial(metrics.scores, actual, predicted, metrics=SEVEN)
        compare(f"Seven metrics in one call, {rows:,} rows", together, "scikit-learn", theirs, 30)
        compare(
            f"Seven metrics in seven calls, {rows:,} rows",
            partial(each_function, metrics, actual, predicted),
            "scikit-learn",
            theirs,
            30,
        )

    for shape, options in (
        ("plain", {}),
        ("two columns", {}),
        ("text-heavy", {}),
        ("decimal comma", {"sep": ";", "decimal": ","}),
    ):
        path = file(shape, 1_000_000)
        compare(
            f"Read 1,000,000 rows, {shape}",
            partial(read_source, path),
            "`read_csv`",
            partial(pd.read_csv, path, **options),
            5,
        )

    content = file("plain", 1_000_000).read_bytes()
    compare(
        "Read 1,000,000 rows, plain, from an upload",
        partial(read_source, content),
        "`read_csv`",
        lambda: pd.read_csv(io.BytesIO(content)),
        5,
    )

    table = read_source({"actual": actual, "predicted": predicted})
    compare(
        "All intervals, 1,000,000 rows",
        lambda: regdash.analyze(table).models[0].estimates,
        "one SciPy bootstrap of RMSE",
        lambda: bootstrap(
            [(actual - predicted) ** 2],
            lambda squares, axis: squares.mean(axis) ** 0.5,
            n_resamples=1000,
            batch=20,
            method="percentile",
        ),
        2,
    )
    frame = pd.DataFrame(rng.normal(size=(1_000_000, 20))).add_prefix("x")
    frame["y"] = frame.sum(axis=1) + rng.normal(size=len(frame))
    compare(
        "Fit with diagnostics, 1,000,000 × 20",
        partial(fit_diagnostics, frame),
        "statsmodels",
        partial(statsmodels_diagnostics, frame),
    )
