import numpy as np
import pytest
import statsmodels.api as sm

from regdash.stats.cloud import Axis
from tests.analysis.inputs import held_out, missing_by, model_of, near, noise, scores, sloped


def residuals_of(columns, **roles):
    return model_of(columns, **roles).residuals


def test_the_worst_rows_come_first():
    columns = missing_by([1, -5, 3, 4], w=[36, 1, 1, 1])
    plain = residuals_of(columns)
    assert list(plain.worst) == [1, 3, 2, 0]
    assert list(plain.worst_among(np.array([0, 2, 3]), 2)) == [3, 2]
    assert list(residuals_of(columns, weight="w").worst) == [0, 1, 3, 2]


@pytest.mark.parametrize(("lowest", "allowed"), [(0.5, True), (0, False), (-0.5, False)])
def test_a_log_scale_needs_positive_values(lowest, allowed):
    for y, p in (([lowest, 3], [2, 4]), ([2, 4], [lowest, 3])):
        assert residuals_of({"y": y, "p": p}).allows_log == allowed


def test_clouds_and_their_axes():
    found = residuals_of(missing_by([2, 5, 3], [10, 20, 30], size=[7, np.inf, 9]))
    actual, residual = found.against_actual(True, False), found.against_predicted(False, False)
    assert (list(actual.x), list(actual.y)) == ([10, 20, 30], [12, 25, 33])
    assert actual.x_axis == actual.y_axis == Axis(10, 33, log=True)
    assert (residual.x_axis, residual.y_axis) == (Axis(10, 30), Axis(0, 5))
    other, trend = found.against_column("size")
    assert (other.x, other.y, trend) == (near([7, np.nan, 9]), near([2, 5, 3]), [])
    assert (other.x_axis, list(other.markers)) == (Axis(7, 9), [0, 2])


def test_wild_values_are_in_view_only_on_request():
    found = residuals_of(missing_by([1, 2, 3, 4, 900], [1, 2, 3, 4, 500], size=range(5)))
    for full, across, up in ((False, 4, 4), (True, 500, 900)):
        cloud = found.against_predicted(False, full)
        assert (cloud.x_axis.high, cloud.y_axis.high) == (across, up)
        assert found.distribution(full).edges[-1] == up
    assert found.against_column("size")[0].y_axis.high == 4


@pytest.mark.parametrize(("rows", "bins"), [(19, 0), (20, 2), (21, 2)])
def test_a_trend_takes_twenty_rows(rows, bins):
    found = residuals_of(missing_by(np.arange(rows)))
    assert len(found.trend) == len(found.spread) == bins
    assert found.calibration_curve is found.trend


def test_a_fit_s_trend_is_its_own_and_its_calibration_and_spread_are_held_out():
    columns = sloped()
    found, y = residuals_of(columns, fit="x", time="t"), columns["y"]

    def thirds(values, predicted):
        return near(values[np.argsort(predicted)].reshape(3, 20).mean(axis=1))

    own, fresh = np.polyval(np.polyfit(columns["x"], y, 1), columns["x"]), held_out(columns)
    assert scores(found.trend, "bias") == thirds(y - own, own)
    assert scores(found.calibration_curve, "bias") == thirds(y - fresh, fresh)
    assert [group.centre for group in found.spread] == thirds(fresh, fresh)
    bias = np.mean(y - fresh) ** 2 / np.mean((y - fresh) ** 2)
    assert found.decomposition.bias == pytest.approx(bias)


def test_spread_leaves_out_the_trend():
    found = residuals_of(missing_by([4, 6] * 5 + [-4, -10] * 5, [10] * 10 + [20] * 10))
    assert scores(found.trend, "bias") == near([5, -7])
    assert scores(found.spread, "mae") == near([1, 3])


def test_tolerances_and_quantiles():
    found = residuals_of({"y": [10, 100], "p": [8, 105]})
    assert [list(found.tolerance_curve(relative)[0]) for relative in (False, True)] == [
        [0, 2, 5],
        [0, 0.05, 0.2],
    ]
    assert [found.share_within(0.1, relative) for relative in (False, True)] == [0, 0.5]
    assert list(found.quantile_plot.residuals) == [-5, 2]


def test_a_fit_s_influential_rows_come_first():
    columns = sloped(12)
    columns["x"][0], columns["y"][0] = 60, 123
    found, fit = residuals_of(columns, fit="x"), sm.OLS(columns["y"], sm.add_constant(columns["x"]))
    theirs = fit.fit().get_influence()
    order = np.argsort(-theirs.cooks_distance[0])
    assert list(found.influential) == list(found.influence.worst) == list(order)
    assert found.influence.x_axis == Axis(0, pytest.approx(theirs.hat_matrix_diag[0]))
    listing = found.listing(order)
    assert listing["fitted"].tolist() == near(fit.fit().fittedvalues[order])
    assert listing["leverage"].tolist() == near(theirs.hat_matrix_diag[order])
    studentised = theirs.resid_studentized_external[order]
    assert listing["studentised residual"].tolist() == near(studentised)
    assert listing["Cook's distance"].tolist() == near(theirs.cooks_distance[0][order])


def test_a_listing_leads_with_the_errors_and_then_the_scored_columns():
    found = residuals_of({"k": list("abcd"), "z": noise(4)} | missing_by([np.nan, 1, -3, 0]))
    assert list(found.listing(np.array([1, 0]), ["k", "y"]).to_dict("list").items()) == [
        ("row", [3, 2]),
        ("residual", [-3, 1]),
        ("share of squared error", near([0.9, 0.1])),
        ("y", [0, 3]),
        ("p", [3, 2]),
        ("k", ["c", "b"]),
    ]
    assert list(found.listing(np.arange(1)))[3:] == ["y", "p", "k", "z"]
    assert list(found.listing(np.arange(1), []))[3:] == ["y", "p"]


def test_the_user_s_columns_keep_their_names():
    listing = residuals_of(missing_by([1, 2], residual=[8, 9])).listing(np.arange(2))
    assert (listing["residual"].tolist(), listing.iloc[:, 1].tolist()) == ([8, 9], [1, 2])
