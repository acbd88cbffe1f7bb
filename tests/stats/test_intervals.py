from functools import partial

import numpy as np
import pytest
from scipy import stats

import regdash
from benchmarks import simulations
from regdash.metrics import METRICS, scores


@pytest.fixture
def frame():
    return simulations.table(np.random.default_rng(0), 400)


def estimates(frame, **roles):
    return regdash.analyze(frame, predictors=2, **roles).models[0].estimates


@pytest.mark.parametrize(
    ("noise", "rows"), [("normal", 200), ("AR(1) 0.8", 1000), ("clustered", 1000)]
)
def test_coverage(noise, rows):
    covered = simulations.rate(partial(simulations.covers, noise, rows), 250)
    assert ((covered > 0.9) & (covered < 0.99)).all()


def test_bias_has_the_textbook_t_interval(frame):
    found = estimates(frame)["bias"]
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(frame.actual - frame.predicted, 0).confidence_interval()
    )


@pytest.mark.parametrize(
    "key", [key for key, metric in METRICS.items() if metric.has_interval and key != "mase"]
)
def test_weighted_intervals_are_as_wide_as_a_bootstrap(key, frame):
    rng = np.random.default_rng(1)
    frame["w"] = rng.uniform(0.2, 3, len(frame))
    columns = frame.to_numpy().T
    draws = [
        scores(*columns[:, rng.integers(0, 400, 400)], metrics=[key], predictors=2)[key]
        for _ in range(600)
    ]
    found = estimates(frame, weight="w")[key]
    assert found.low < found.value < found.high
    assert found.high - found.low == pytest.approx(
        np.ptp(np.quantile(draws, [0.025, 0.975])), rel=0.2
    )


@pytest.mark.parametrize("factor", [1e-12, 1e200])
def test_intervals_scale_with_the_data(factor, frame):
    plain, scaled = estimates(frame), estimates(frame * factor)
    assert scaled["rmse"].high / factor == pytest.approx(plain["rmse"].high)
    assert scaled["r2"].low == pytest.approx(plain["r2"].low)


def test_row_order_does_not_matter_with_a_time_column(frame):
    frame["date"] = np.datetime64("2024-01-01") + np.arange(400) // 2 * np.timedelta64(1, "D")
    ordered, shuffled = (
        estimates(frame)["mae"],
        estimates(frame.sample(frac=1, random_state=0))["mae"],
    )
    assert "time order" in ordered.method
    assert shuffled.low == pytest.approx(ordered.low)


def test_no_false_precision(frame):
    assert "Too few rows" in estimates(frame[:9])["mae"].note
    assert (
        "Too few clusters"
        in estimates(frame.assign(site=np.arange(400) % 3), cluster="site")["mae"].note
    )
    frame.loc[0, "actual"] += 100
    found = estimates(frame)
    assert (found["rmse"].low, "a few rows" in found["rmse"].note) == (None, True)
    assert found["median_ae"].low is not None
