import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from regdash.stats.drift import PERIODS, strongest_change

TIME = np.arange(PERIODS)
NOISE = np.random.default_rng(0).normal(size=20)


@pytest.mark.parametrize(
    ("means", "step_at"),
    [
        (5 + 0.5 * TIME + NOISE, None),
        (5 - 6 * (TIME >= 7) + NOISE, 7),
        (9 * (TIME >= 2) + NOISE, 2),
        (9 * (TIME >= 18) + NOISE, 18),
        (TIME + np.sin(TIME / 2), None),  # wandering about the trend, as persistent as is allowed
        (TIME + (-1) ** TIME, None),  # alternating, which earns no narrower error
    ],
)
def test_a_change_is_a_weighted_regression_with_a_corrected_p_value(means, step_at):
    sizes = 10.0 + TIME % 3
    shape = TIME if step_at is None else np.greater_equal(TIME, step_at)
    theirs = sm.WLS(means, sm.add_constant(shape * 1.0), sizes).fit()
    left = theirs.wresid
    persistence = np.clip(left[1:] @ left[:-1] / theirs.ssr + 0.1, 0, 0.7)
    t = abs(theirs.tvalues[1]) * ((1 - persistence) / (1 + persistence)) ** 0.5
    tries = 2 if step_at is None else 2 * 17  # half for the trend, half shared among the steps

    found = strongest_change(means, sizes)
    assert found.step_at == step_at
    assert found.path == pytest.approx(theirs.fittedvalues)
    assert (found.early, found.late) == pytest.approx(theirs.fittedvalues[[0, -1]])
    assert found.variance == pytest.approx(theirs.ess / sizes.sum())
    assert found.p_value == pytest.approx(tries * 2 * stats.t.sf(t, 18), rel=1e-6, abs=0)


@pytest.mark.parametrize("period", [0, 19])
def test_one_period_at_an_end_is_no_step(period):
    assert strongest_change(NOISE + 50 * (period == TIME), np.ones(20)).p_value > 0.003


def test_without_evidence_the_largest_change_is_kept():
    found = strongest_change(np.array([0.0, 9, -9, 0, 10, -8, 9, -7]), np.ones(8))
    assert (found.p_value, found.step_at) == (1, 2)


def test_exact_paths():
    flat = strongest_change(np.zeros(8), np.ones(8))
    assert (flat.p_value, flat.variance) == (1, 0)
    step = strongest_change(np.repeat([1.0, 5], 4), np.ones(8))
    assert (step.p_value, step.step_at, step.early, step.late, step.variance) == (0, 4, 1, 5, 4)
