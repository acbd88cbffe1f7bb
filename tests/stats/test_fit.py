import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from statsmodels.stats.outliers_influence import variance_inflation_factor

import regdash
from regdash import InputError
from regdash.stats.least_squares import absolute_line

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
