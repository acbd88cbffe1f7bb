import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.optimize import linprog
from statsmodels.stats.outliers_influence import variance_inflation_factor

import regdash
from regdash import InputError
from regdash.stats.fit import fit_linear, unfit_reason
from regdash.stats.least_squares import absolute_line
from regdash.stats.sampling import Sampling
from tests.stats import textbook
from tests.stats.tables import dataset_of, table_of

PREDICTORS = ["a", "b", "kind"]


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    a = rng.normal(1000, 3, 150)
    frame = pd.DataFrame(
        {
            "a": a,
            "b": a + rng.normal(size=150),
            "kind": rng.choice(list("xyz"), 150),
            "w": rng.uniform(1, 5, 150),
        }
    )
    return frame.assign(y=2 * a - frame.b + 3 * (frame.kind == "z") + rng.normal(size=150))


def design(frame):
    return sm.add_constant(
        pd.get_dummies(frame[PREDICTORS], drop_first=True, dtype=float)
    ).to_numpy()


@pytest.mark.parametrize("weight", [None, "w"])
def test_agrees_with_statsmodels(weight, frame):
    analysis = regdash.analyze(frame, "y", fit=PREDICTORS, weight=weight)
    root = np.sqrt(frame.w.to_numpy()) if weight else np.ones(len(frame))
    theirs = sm.WLS(frame.y.to_numpy(), design(frame), root**2).fit()
    influence = (
        sm.OLS(frame.y.to_numpy() * root, design(frame) * root[:, None]).fit().get_influence()
    )
    ours, solved = analysis.fit.coefficients, analysis.fit.solved
    assert [c.name for c in ours] == ["intercept", "a", "b", "kind = y", "kind = z"]
    assert [c.value for c in ours] == pytest.approx(theirs.params)
    assert [c.standard_error for c in ours] == pytest.approx(theirs.bse)
    assert [c.low for c in ours] == pytest.approx(theirs.conf_int()[:, 0])
    assert analysis.models[0].estimates["adjusted_r2"].value == pytest.approx(theirs.rsquared_adj)
    assert solved.leverage == pytest.approx(influence.hat_matrix_diag)
    assert solved.studentised == pytest.approx(influence.resid_studentized_external)
    assert solved.cooks_distance == pytest.approx(influence.cooks_distance[0])
    if not weight:
        assert [c.vif for c in ours[1:]] == pytest.approx(
            [variance_inflation_factor(design(frame), k) for k in range(1, 5)]
        )


def test_an_ill_conditioned_polynomial_is_recovered():
    x = np.arange(21.0)
    frame = pd.DataFrame({f"x{power}": x**power for power in range(1, 6)})
    fit = regdash.analyze(frame.assign(y=1 + frame.sum(axis=1)), "y", fit=list(frame)).fit
    assert fit.solved.coefficients == pytest.approx(np.ones(6), rel=1e-7)


def test_held_out_predictions_come_from_other_clusters(frame):
    frame["site"] = np.arange(150) % 15
    solved = regdash.analyze(frame, "y", fit=PREDICTORS, cluster="site").fit.solved
    assert frame.assign(fold=solved.folds).groupby("site").fold.nunique().max() == 1
    own = solved.folds == 2
    theirs = sm.OLS(frame.y[~own], design(frame)[~own]).fit()
    assert solved.held_out[own] == pytest.approx(theirs.predict(design(frame)[own]))


def test_folds_are_spans_of_time(frame):
    frame["date"] = pd.date_range("2024", periods=150)[::-1]
    assert (
        regdash.analyze(frame, "y", fit="a").fit.solved.folds.tolist()
        == np.repeat([4, 3, 2, 1, 0], 30).tolist()
    )


def test_overfitting_shows_and_in_sample_scores_get_no_interval():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 21))).add_prefix("x")
    model = regdash.analyze(noise, "x0", fit=list(noise)[1:]).models[0]
    assert model.estimates["r2"].value > 0.3 > 0 > model.cross_validated["r2"].value
    assert model.estimates["rmse"].low is None
    assert {"overfitting", "baseline"} <= {
        f.id for f in model.findings if f.status in ("problem", "note")
    }


def test_missing_rows_are_counted_and_setting_aside_refits(frame):
    frame.loc[0, "a"], frame.loc[1, "kind"] = None, None
    analysis = regdash.analyze(frame, "y", fit=PREDICTORS, set_aside=[3])
    assert "no value of a (row 1)" in analysis.notes[0]
    assert analysis.fit.solved.coefficients == pytest.approx(
        regdash.analyze(frame[3:], "y", fit=PREDICTORS).fit.solved.coefficients
    )


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (lambda f: 7, "“extra” never varies"),
        (lambda f: f.a - 2 * f.b, "“extra” can be worked out exactly from “a” and “b”"),
        (lambda f: f.kind.str.upper(), "“extra” can be worked out exactly from “kind”"),
        (lambda f: "r" + f.index.astype(str), "“extra” looks like an id"),
    ],
)
def test_unusable_predictors_are_named(column, message, frame):
    with pytest.raises(InputError, match=message):
        regdash.analyze(frame.assign(extra=column), "y", fit=[*PREDICTORS, "extra"])


@pytest.mark.parametrize("seed", range(20))
def test_the_least_absolute_line_is_optimal(seed):
    rng = np.random.default_rng(seed)
    count = rng.integers(3, 30)
    x, y = rng.uniform(0, 20, (2, count)).round(seed % 2)
    equations = np.column_stack([np.ones(count), x, np.eye(count), -np.eye(count)])
    best = linprog(
        [0, 0, *[1] * (2 * count)],
        A_eq=equations,
        b_eq=y,
        bounds=[(None, None)] * 2 + [(0, None)] * (2 * count),
    )
    intercept, slope = absolute_line(x, y)
    assert np.abs(y - intercept - slope * x).sum() == pytest.approx(best.fun, abs=1e-6)


def test_filtering_on_a_predictor_fits_without_it(frame):
    analysis = regdash.analyze(frame, "y", fit=PREDICTORS, filter="kind=z")
    assert [c.name for c in analysis.fit.coefficients] == ["intercept", "a", "b"]
    assert "leaves out “kind”" in analysis.notes[-1]


def fitted(frame, columns, rows=None, **ties):
    table = table_of(frame)
    dataset = dataset_of(table, "y", rows)
    return fit_linear(table, tuple(columns), dataset, Sampling(len(dataset.pairs), **ties))


@pytest.mark.parametrize("tie", ["cluster", "period"])
def test_errors_follow_clusters_and_time(tie, frame):
    codes, x = np.arange(150) // 10, design(frame)
    frame["y"] += 3 * np.sin(codes / 2)
    theirs = sm.OLS(frame.y.to_numpy(), x).fit()
    influence = 150 * np.linalg.pinv(x) * theirs.resid * (150 / 145) ** 0.5
    variance, degrees = (
        textbook.between_clusters(influence, codes)
        if tie == "cluster"
        else textbook.over_time(influence, codes, 4)
    )
    sizes = np.maximum(variance, textbook.between_rows(influence)[0]).diagonal() ** 0.5
    ours = fitted(frame, PREDICTORS, **{tie: codes}).coefficients
    assert (
        pytest.approx(np.array(stats.t.interval(0.95, degrees, theirs.params, sizes)))
        == np.array([(c.low, c.high) for c in ours]).T
    )


def test_too_few_clusters_leave_the_classical_errors(frame):
    fit = fitted(frame, PREDICTORS, cluster=np.arange(150) % 3)
    assert fit.errors[0].method == "independent rows with even spread"
    assert (fit.folds, fit.baselines) == ("3 folds of whole clusters", {"kind": "x"})
    assert fit.coefficients[0].vif is None


def test_a_date_is_a_slope_per_day_on_the_rows_in_use():
    frame = {"day": pd.date_range("1970-01-01", periods=5, freq="2D"), "y": [99, 7, 13, 19, 25]}
    found = fitted(frame, ["day"], rows=np.arange(1, 5)).coefficients
    assert {c.name: c.value for c in found} == pytest.approx({"intercept": 1, "day (days)": 3})


def test_a_level_on_unused_rows_gets_no_term():
    frame = {"kind": list("abbcc"), "y": [9, 1, 2, 4, 5]}
    found = fitted(frame, ["kind"], rows=np.arange(1, 5)).coefficients
    assert {c.name: c.value for c in found} == pytest.approx({"intercept": 1.5, "kind = c": 3})


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("x", [2, 2, None], "never varies"),
        ("x", ["a", "a", None], "never varies"),
        ("x", [1, 2, 3], None),
        ("id", [1, 2, None], "looks like an id"),
        ("id", [1, 2, 2], None),
        ("id", [1, 2, 3.5], None),
        ("id", pd.date_range("2024", periods=3), None),
        ("x", list("ab"), None),
        ("x", list("abcabc"), None),
        ("x", [*"abcab", None], "looks like an id: nearly every row has its own value"),
        ("x", [f"k{n}" for n in range(50)] * 2, None),
        ("x", [f"k{n}" for n in range(51)] * 2, "has 51 categories, over the limit of 50"),
    ],
)
def test_which_columns_can_be_predictors(name, cells, reason):
    assert unfit_reason(name, pd.Series(cells)) == reason


@pytest.mark.parametrize(
    ("last", "message"),
    [(7, "300 terms and an intercept needs 302 rows"), (8, "301 terms, over the limit of 300")],
)
def test_the_limit_on_terms(last, message):
    levels = dict.fromkeys("abcdef", 50) | {"g": last}
    frame = {name: [f"k{row % count}" for row in range(100)] for name, count in levels.items()}
    with pytest.raises(InputError, match=message):
        fitted(frame | {"y": range(100)}, levels)


def test_the_rows_needed_to_fit_and_to_cross_validate(frame):
    with pytest.raises(InputError, match="needs 4 rows, and there are 3"):
        fitted(frame[:3], "ab")
    assert not fitted(frame[:4], "ab").can_cross_validate
    assert fitted(frame[:5], "ab").can_cross_validate
    assert not fitted(frame[:8], "ab", cluster=np.arange(8) // 6).can_cross_validate
