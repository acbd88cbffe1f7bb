"""What is said when a metric has no value, or one that needs explaining."""

import math

import numpy as np
import pytest

from regdash.metrics import MetricWarning, adjusted_r2_score, r2_score, regression_report, scores
from regdash.metrics.formulas import Estimate
from regdash.metrics.functions import evaluate
from regdash.metrics.inputs import checked_pairs
from regdash.metrics.pairs import Pairs
from regdash.metrics.report import text_table


def found(key, *arguments, **options):
    return evaluate(checked_pairs(*arguments, **options), [key])[key]


@pytest.mark.parametrize(
    ("key", "actual", "predicted", "predictors", "reason"),
    [
        ("r2", [3, 3], [1, 2], None, "The actual values do not vary."),
        ("explained_variance", [3, 3], [1, 2], None, "The actual values do not vary."),
        ("correlation", [3, 3], [1, 2], None, "The actual values do not vary."),
        ("correlation", [1, 2], [3, 3], None, "The predictions do not vary."),
        ("adjusted_r2", [3, 3, 3], [1, 2, 3], 1, "The actual values do not vary."),
        ("adjusted_r2", [1, 2, 3], [1, 2, 4], None, "Needs the number of predictors."),
        ("adjusted_r2", [1, 2, 3], [1, 2, 4], 2, "Needs more than 3 rows."),
        ("adjusted_r2", [1, 2, 3], [1, 2, 4], 5, "Needs more than 6 rows."),
        ("rmsle", [-1, 2], [1, 2], None, "Needs all values above -1."),
        ("rmsle", [1, 2], [-3, 2], None, "Needs all values above -1."),
        ("rmsle_plain", [1, 2], [0, 2], None, "Needs all values above 0."),
        ("mape", [0, 0], [1, 2], None, "Every actual value is zero."),
        ("mase", [1, 2], [1, 2], None, "Needs one actual value for each time in each series."),
        ("rss", [1e200], [0], None, "Too large for a 64-bit number."),
        ("rss", [2.0**-600, 0], [0, 0], None, "Too small for a 64-bit number."),
    ],
)
def test_reasons(key, actual, predicted, predictors, reason):
    assert found(key, actual, predicted, predictors=predictors) == Estimate(None, note=reason)


@pytest.mark.parametrize(
    ("key", "actual", "predicted", "value"),
    [
        ("rmsle", [-0.5], [0], math.log(2)),
        ("wape", [0, -2], [1, -2], 0.5),
        ("wape", [0, 1], [1, 1], 1),
        ("mse", [1, 2], [1, 2], 0),
        ("r2", [1, 3], [2, 2], 0),
        ("tss", [0.1, 0.1, 0.1], [1, 2, 3], 0),
    ],
)
def test_values_at_the_edge_of_being_undefined(key, actual, predicted, value):
    assert found(key, actual, predicted) == Estimate(pytest.approx(value, rel=1e-12, abs=0))


def test_mape_counts_rows_and_not_weights_in_its_note():
    note = "On 2 of 3 rows: zero actuals are left out."
    arguments = [0, -10, 20], [1, -11, 10]
    assert found("mape", *arguments) == Estimate(pytest.approx(0.3), note=note)
    assert found("mape", *arguments, [5, 3, 1]) == Estimate(pytest.approx(0.2), note=note)
    assert found("mape", *arguments, [1e-30, 1, 1]).note == note


def test_mase_says_how_it_is_scaled():
    def mase(*previous):
        pairs = Pairs(np.array([1.0, 2]), np.array([2.0, 4]), previous=np.array(previous))
        return evaluate(pairs, ["mase"])["mase"]

    assert mase(np.nan, 4) == Estimate(1.0, note="Scaled on these rows, not on the training data.")
    assert mase(np.nan, 2) == Estimate(None, note="No actual value differs from the one before it.")


def test_warnings_name_the_metric_and_point_at_the_caller():
    with pytest.warns(MetricWarning) as caught:
        r2_score([1, 1], [1, 2])
        scores([0, 1], [1, 2], metrics=["mape"])
    assert [(str(warning.message), warning.filename) for warning in caught] == [
        ("R² is undefined. The actual values do not vary.", __file__),
        ("MAPE. On 1 of 2 rows: zero actuals are left out.", __file__),
    ]


def test_the_first_unknown_metric_is_named():
    with pytest.raises(ValueError, match=r"Unknown metric 'auc'\. Choose from: rmse, mae, "):
        scores([1], [1], metrics=["mae", "auc", "f1"])


@pytest.mark.parametrize("predictors", [-1, 1.5])
def test_predictors_must_be_a_count(predictors):
    with pytest.raises(ValueError, match="whole number"):
        adjusted_r2_score([1, 2, 3], [1, 2, 3], predictors=predictors)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1], [1, 2]), "y_true has 1 values but y_pred has 2"),
        (([1, 2], [1, 2], [1]), "sample_weight has 1 values but y_true has 2"),
        (([1], [1], [1, 2]), "sample_weight has 2 values but y_true has 1"),
        (([1, 2], [1, 2], [1, np.inf]), "must be finite"),
        (([1, 2], [1, 2], [1, np.nan]), "must be finite"),
        (([1, 2], [1, 2], [1, -0.5]), "not negative"),
        (([1, 2], [1, -np.inf]), "y_pred holds NaN or infinity"),
        (([[[1]]], [1]), "y_true must be one column"),
        ((np.empty((2, 0)), [1]), "y_true must be one column"),
        (([1], [{}]), "y_pred must hold numbers only"),
        (([1], np.array([1], "timedelta64[s]")), "y_pred must hold real numbers"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        checked_pairs(*arguments)


def test_the_report_gives_reasons_below_its_table():
    assert regression_report([0, 0], [1, -1]).splitlines() == [
        "Metric      Score  Range",
        "------  ---------  -------",
        "R2      undefined  (-∞, 1]",
        "MAE        1.0000  [0, ∞)",
        "MSE        1.0000  [0, ∞)",
        "RMSE       1.0000  [0, ∞)",
        "MAPE    undefined  [0, ∞)",
        "R2: The actual values do not vary.",
        "MAPE: Every actual value is zero.",
    ]


@pytest.mark.parametrize(
    ("predicted", "notes"),
    [
        ([1, 2.5], []),
        ([2, 2], []),
        ([2, 1.9], ["R2: Below 0 means worse than predicting the mean."]),
    ],
)
def test_the_report_explains_only_a_negative_r2(predicted, notes):
    assert regression_report([1, 3], predicted).splitlines()[7:] == notes


@pytest.mark.parametrize(
    ("miss", "text"),
    [
        (0, "0.0000"),
        (4.9e-5, "4.900×10⁻⁵"),
        (5e-5, "0.0001"),
        (9e14, "900000000000000.0000"),
        (1e15, "1.000×10¹⁵"),
        (2e15, "2.000×10¹⁵"),
    ],
)
def test_the_report_leaves_four_decimals_where_they_would_mislead(miss, text):
    assert regression_report([0], [miss]).splitlines()[3].split()[:2] == ["MAE", text]


def test_text_tables_are_flush_left_by_default():
    assert text_table([("a", "bb"), ("ccc", "d")]) == "a    bb\n---  --\nccc  d"
