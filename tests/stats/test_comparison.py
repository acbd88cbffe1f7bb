from functools import partial

import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.stattools import diebold_mariano_test

import regdash
from benchmarks import simulations
from regdash.report import sentences


@pytest.fixture
def frame():
    rng = np.random.default_rng(3)
    actual = rng.normal(0, 5, 300)
    return pd.DataFrame(
        {"y": actual, "a": actual + rng.normal(0, 1, 300), "b": actual + rng.normal(0, 1.1, 300)}
    )


def analyzed(frame):
    return regdash.analyze(frame, "y", list(frame)[1:])


@pytest.mark.parametrize(("index", "criterion"), [(0, "mse"), (1, "mae")])
def test_agrees_with_diebold_mariano(index, criterion, frame):
    theirs = diebold_mariano_test(
        frame.y, frame.a, frame.b, lags=0, criterion=criterion, harvey_adj=True
    )
    assert analyzed(frame).comparisons[index].p_value == pytest.approx(theirs.pvalue)


@pytest.mark.parametrize("models", [2, 6])
def test_equal_models_rarely_get_a_winner(models):
    assert (
        simulations.rate(partial(simulations.false_winner, "normal", 200, models), 200)[0] <= 0.07
    )


def test_a_clear_winner_on_shared_rows(frame):
    frame["b"] += 2
    frame.loc[:49, "a"] = np.nan
    analysis = analyzed(frame)
    pair = analysis.comparisons[1]
    shared = frame.dropna()
    assert (pair.rows, pair.winner, analysis.leaderboard.rows) == (250, "a", 250)
    assert pair.difference == pytest.approx(
        (shared.y - shared.a).abs().mean() - (shared.y - shared.b).abs().mean()
    )


def test_identical_models_have_no_winner(frame):
    assert [pair.winner for pair in analyzed(frame.assign(b=frame.a)).comparisons] == [None, None]


def test_models_without_shared_rows_are_not_ranked(frame):
    frame.loc[:99, "a"], frame.loc[100:, "b"] = np.nan, np.nan
    analysis = analyzed(frame)
    assert analysis.leaderboard.unranked == {"b": 0}
    assert "share no rows" in sentences.comparison_verdict(analysis.comparisons[0])


def test_the_rows_that_make_rmse_and_mae_disagree(frame):
    frame["b"] = frame.y + 1.5
    frame.loc[7, "a"] += 60
    for order in (("a", "b"), ("b", "a")):
        assert analyzed(frame).head_to_head(*order).deciding_rows.tolist() == [7]
