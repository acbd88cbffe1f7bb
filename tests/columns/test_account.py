"""Every column has a role and a reason, and every doubtful guess can be seen and changed."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd
import pytest

import regdash
from regdash.columns.edits import with_role
from regdash.table.settings import Role
from tests.columns.test_roles import ROWS, table


def answered(analysis, label):
    (changes,) = (p.answers[label] for p in analysis.roles.prompts if label in p.answers)
    return regdash.Analysis(analysis.table, replace(analysis.settings, **changes))


def mixed():
    frame = table("#id,=y,~pred,<pred_lower,>pred_upper,<q10,-error,*area,=size,~size_pred")
    frame[["size", "size_pred"]] *= 9
    return frame.assign(
        pred_sd=np.linspace(1, 2, ROWS),
        day=pd.date_range("2024", periods=ROWS),
        fold=np.arange(ROWS) % 5,
        note="x",
        band=np.where(frame.error.abs() > 3, "far", "near"),
    )


def test_every_column_has_a_role_and_a_reason():
    columns = regdash.analyze(mixed()).to_dict()["columns"]
    assert {column["name"]: column["role"] for column in columns} == {
        "id": "id", "y": "actual", "pred": "predicted", "pred_lower": "bound",
        "pred_upper": "bound", "q10": "quantile", "error": "derived", "area": "feature",
        "size": "other_target", "size_pred": "other_target", "pred_sd": "spread", "day": "time",
        "fold": "fold", "note": "unused", "band": "derived",
    }  # fmt: skip
    assert all(column["why"].endswith(".") for column in columns)


@pytest.mark.parametrize("role", get_args(Role))
def test_any_role_can_be_given(role):
    before = regdash.analyze(mixed().assign(k=np.arange(ROWS) % 3 + 1))
    after = regdash.Analysis(before.table, with_role(before.settings, "k", role))
    assert {column.name: column.role for column in after.columns}["k"] == role


def test_a_role_can_be_taken_away():
    before = regdash.analyze(mixed())
    after = regdash.Analysis(before.table, with_role(before.settings, "day", "unused"))
    assert (before.settings.time, after.settings.time, after.settings.predicted) == (
        "day",
        None,
        ("pred",),
    )


@pytest.mark.parametrize(
    "column", ["+yesterday_reading", "+baseline_sbp", "*forecast_points", "?budget"]
)
def test_what_could_be_a_model_is_named_and_one_click_from_being_scored(column):
    analysis = regdash.analyze(table(f"=actual,~prediction,{column}"))
    assert analysis.cautions == [f"Not scored, though it could be a prediction: “{column[1:]}”."]
    assert answered(analysis, f"Score “{column[1:]}”").settings.predicted == (
        "prediction",
        column[1:],
    )


def test_a_model_known_only_by_its_values_is_named():
    analysis = regdash.analyze(table("=actual,~ridge,~Alpha"))
    assert analysis.cautions == ["Scored as a model, though that is a guess: “Alpha”."]
    assert answered(analysis, "Drop “Alpha”").settings.predicted == ("ridge",)


def test_a_doubtful_actual_is_asked_about():
    analysis = regdash.analyze(table("=alpha,~beta"))
    assert not answered(analysis, "Yes").doubts
    (changes,) = (p.answers["No, use “beta”"] for p in analysis.roles.prompts)
    swapped = regdash.analyze(table("=alpha,~beta"), **changes).settings
    assert (swapped.actual, swapped.predicted) == ("beta", ("alpha",))


def test_a_flag_is_not_ranked():
    frame = table("=observed,~pred_mean") / 50
    assert regdash.analyze(
        frame.assign(pred_covered=np.arange(ROWS) % 9 > 0).astype(float)
    ).settings.predicted == ("pred_mean",)


def test_an_actual_that_is_often_pending():
    frame = table("=sales,+budget,~sales forecast").astype({"sales": object})
    frame.loc[:40, "sales"] = "TBD"
    assert regdash.analyze(frame.to_csv().encode()).settings.actual == "sales"


def test_another_prediction_is_never_the_actual():
    assert (
        regdash.analyze(table("*area,=price,~pred_a,~pred_b"), predicted="pred_a").settings.actual
        == "price"
    )


def test_a_model_with_mostly_empty_cells():
    frame = table("=y,~Ridge,~Wave Net")
    frame.loc[20:, "Wave Net"] = np.nan
    assert regdash.analyze(frame).settings.predicted == ("Ridge", "Wave Net")


@pytest.mark.parametrize(
    "header", ["=goals{0},~proj_goals{0}", "=G{0} (observed),~G{0}", "=true_{0},~pred_{0}"]
)
def test_pairs_go_by_their_numbers(header):
    frame = table(header.format(1)).join(table(header.format(2)) + 1)
    for actual, predicted in (frame.columns[:2], frame.columns[2:]):
        assert regdash.analyze(frame, actual).settings.predicted == (predicted,)
