from dataclasses import replace

import numpy as np
import pytest

import regdash
from regdash.analysis import rows
from regdash.columns.column import Prompt
from regdash.metrics.losses import ABSOLUTE_ERROR, SQUARED_ERROR, Scoring
from regdash.report import tables
from regdash.table.table import LeftOut, ReadLog
from tests.analysis.inputs import analysis_of, missing_by, noise, rivals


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
    assert [test.metric for test in analysis.tests_between("a", "b")] == ["mae", "rmse"]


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
    for pair in ("ab", "ba"):
        found = [(t.a, t.b, t.metric, t.difference) for t in three.tests_between(*pair)]
        assert found == [("a", "b", "rmse", 1), ("a", "b", "mae", 2)]
    assert [three.head_to_head(*pair).a_closer for pair in ("ab", "ba")] == [0.25, 0.75]
    assert three.head_to_head("a", "b") is three.head_to_head("a", "b")


def test_rows_set_aside_can_be_put_back():
    analysis = analysis_of(missing_by([1, 1, 7, 99], k=[0, 0, 0, 1]), set_aside=[3], filter="k=0")
    assert analysis.best.estimates["mae"].value == 1
    assert analysis.with_all_rows.best.estimates["mae"].value == 3
    assert analysis.with_all_rows.with_all_rows is None


def test_notes_give_doubts_first_and_account_for_every_row():
    plain = rivals(a=[1, np.nan, 1, np.nan], b=[1] * 4)
    log = ReadLog(notes=["note"], doubts=["doubt"], left_out=[LeftOut("why", [7])])
    roles = replace(plain.roles, prompts=[Prompt("a caution"), Prompt("a question", is_doubt=True)])
    analysis = regdash.Analysis(replace(plain.table, log=log), plain.settings, roles)
    assert analysis.doubts == ["doubt", "a question"]
    assert analysis.notes[:4] == [
        *analysis.doubts,
        "note",
        "1 row not read as data: why (row 7).",
    ]
    left_out, caution = analysis.notes[4:]
    assert left_out.startswith("2 rows left out for a: ")
    assert analysis.cautions == [caution] == ["a caution"]


def test_only_a_guessed_model_column_is_noted():
    columns = {"y": [1, 2, 3] * 2, "p": range(6), "m": list("aaabbb"), "id": [1, 2, 3] * 2}
    chosen = analysis_of(columns, model="m")
    assert chosen.notes == []
    guessed = analysis_of(columns | {"m": ["ridge"] * 3 + ["lasso"] * 3}, model=None)
    assert "models by “m”" in guessed.notes[0]


def test_cautions_name_a_fixed_predictor_and_the_rows_held_out():
    columns = {"y": noise(12), "x": noise(12, 1), "k": [0, 1] * 6}
    (fixed,) = analysis_of(columns, fit=["x", "k"], filter="k=1").cautions
    assert "leaves out “k”" in fixed
    (held_out,) = analysis_of(missing_by([1] * 4, part=["train", "test"] * 2)).cautions
    assert held_out.startswith("Scored on the rows where “part” is “test”")


def test_computing_ahead_fills_in_every_model(monkeypatch):
    monkeypatch.setattr(rows, "_ROWS_WORTH_THREADS", 1)
    analysis = rivals(a=[1, 2], b=[2, 1])
    analysis.compute_ahead()
    assert all({"findings", "metrics"} <= set(vars(model)) for model in analysis.models)
