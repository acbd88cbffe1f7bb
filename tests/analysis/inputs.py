"""Small analyses with every role given, and the textbook intervals to hold them against."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import regdash
from regdash.metrics.pairs import Pairs
from regdash.stats.sampling import Sample
from regdash.stats.shared_rows import ModelSample

DAY = 86_400


def analysis_of(columns, predicted="p", actual="y", **roles):
    roles = {"time": False, "model": False, "series": False, "cutoff": False} | roles
    return regdash.analyze(
        pd.DataFrame(columns), actual, None if "fit" in roles else predicted, **roles
    )


def model_of(columns, predicted="p", actual="y", **roles):
    return analysis_of(columns, predicted, actual, **roles).models[0]


def missing_by(errors, predicted=None, **columns):
    """Columns in which `y` is `p` plus the errors. By default `p` is 1, 2, 3 and so on."""
    p = np.arange(1.0, len(errors) + 1) if predicted is None else np.asarray(predicted, float)
    return {"y": p + errors, "p": p, **columns}


def rivals(**errors):
    """An analysis of one model for each list of errors. NaN leaves a row without a prediction."""
    y = np.arange(1.0, len(next(iter(errors.values()))) + 1)
    return analysis_of({"y": y} | {name: y - own for name, own in errors.items()}, list(errors))


def model_sample(name, errors, actual=0.0, observations=None, weight=None):
    actual = actual + np.zeros(len(errors))
    pairs = Pairs(actual, actual - errors, None if weight is None else np.array(weight, float))
    observations = range(len(errors)) if observations is None else observations
    return ModelSample(name, Sample.independent(pairs), np.array(observations))


def noise(count, seed=0):
    return np.random.RandomState(seed).normal(size=count)


def days(count):
    return pd.date_range("2024-01-01", periods=count, freq="D")


def sloped(count=60):
    """Columns to fit on: `y` is 3 + 2x with noise, and `t` counts the rows."""
    x = noise(count, 1)
    return {"y": 3 + 2 * x + noise(count), "x": x, "t": np.arange(count)}


def held_out(columns):
    """Each fifth of the rows of `sloped`, predicted by a line through the rest."""
    x, y, fold = columns["x"], columns["y"], columns["t"] * 5 // len(columns["t"])
    lines = [np.polyfit(x[fold != k], y[fold != k], 1) for k in range(5)]
    return np.concatenate([np.polyval(line, x[fold == k]) for k, line in enumerate(lines)])


def margin(values):
    """Half the width of the 95% t interval for a mean, along the last axis."""
    return stats.t.ppf(0.975, np.shape(values)[-1] - 1) * stats.sem(values, axis=-1)


def mae_interval(errors):
    """The t interval on the log scale."""
    mae, reach = np.abs(errors).mean(axis=-1), margin(np.abs(errors))
    return mae * np.exp(-reach / mae), mae * np.exp(reach / mae)


def rmse(errors):
    return np.sqrt(np.mean(np.square(errors)))


def near(expected):
    """Equal to any sequence of about these numbers, with NaN in the same places."""
    return pytest.approx(np.asarray(expected, float), nan_ok=True)


def scores(groups, key):
    return [group.estimates[key].value for group in groups]
