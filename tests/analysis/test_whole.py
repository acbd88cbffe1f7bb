import numpy as np
import pytest

import regdash
from regdash.metrics.losses import ABSOLUTE_ERROR, SQUARED_ERROR, Scoring
from regdash.report import tables
from tests.analysis.inputs import rivals


def names(models):
    return [model.name for model in models]


@pytest.fixture(scope="module")
def three():
    """By RMSE the order is c, b, a (1.5, 2, 3), and by MAE it is b, c, a (1, 1.5, 3)."""
    return rivals(a=[3] * 12, c=[1.5] * 12, b=[0, 0, 0, 4] * 3)


def test_the_best_model_comes_first(three):
    assert (three.best.name, names(three.ranked)) == ("c", list("cba"))
    assert (names(three.models), three["b"]) == (list("acb"), three.models[2])


def test_the_best_model_comes_first_in_the_json_and_the_table(three):
    board = three.to_dict()["leaderboard"]["models"]
    found = [(model["name"], model["metrics"]["rmse"]["value"]) for model in board]
    assert found == [("c", 1.5), ("b", 2), ("a", 3)]
    ranks = [row[:2] for row in tables.leaderboard(three)[1:4]]
    assert ranks == [["1", "c"], ["2", "b"], ["3", "a"]]


def test_the_deciding_loss_sets_the_order(three):
    scoring = Scoring(ABSOLUTE_ERROR, SQUARED_ERROR)
    analysis = regdash.Analysis(three.table, three.settings, scoring=scoring)
    assert (analysis.best.name, names(analysis.ranked)) == ("b", list("bca"))
    assert [test.metric for test in analysis.rivals("a", "b").tests] == ["mae", "rmse"]


def test_models_are_ranked_on_shared_rows():
    analysis = rivals(skips=[2] * 12 + [np.nan], tries=[1] * 12 + [90])
    assert (analysis.best.name, names(analysis.ranked)) == ("tries", ["tries", "skips"])


def test_a_model_with_too_few_rows_comes_last_and_one_with_none_is_dropped():
    analysis = rivals(few=[0] * 3 + [np.nan] * 9, a=[2] * 12, b=[1] * 12, none=[np.nan] * 12)
    assert (analysis.best.name, names(analysis.ranked)) == ("b", ["b", "a", "few"])


def test_a_single_model():
    analysis = rivals(a=[1, 2])
    assert (analysis.ranked, analysis.comparisons, analysis.fit) == ([analysis.best], [], None)
    assert repr(analysis) == "<Analysis of “a” against “y”, 2 rows>"


def test_a_pair_is_found_in_either_order(three):
    for pair, sign in (("ab", 1), ("ba", -1)):
        found = [(t.a + t.b, t.metric, t.difference) for t in three.rivals(*pair).tests]
        assert found == [(pair, "rmse", sign), (pair, "mae", 2 * sign)]
    assert [three.rivals(*pair).head_to_head.a_closer for pair in ("ab", "ba")] == [0.25, 0.75]
