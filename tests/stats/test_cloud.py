import numpy as np
import pytest

import regdash
from regdash.stats.cloud import largest


@pytest.fixture(scope="module")
def model():
    rng = np.random.default_rng(0)
    predicted = rng.normal(100, 10, 300_000)
    actual = predicted + rng.normal(size=len(predicted))
    actual[123_456] = 1e9
    actual[777] = predicted[777] = 160  # right, but far from every other row
    return regdash.analyze(
        {"actual": actual, "predicted": predicted, "t": np.arange(len(actual))}
    ).models[0]


def test_unusual_rows_are_markers_and_flatten_nothing(model):
    for cloud in (
        model.residuals.against_actual(False, False),
        model.residuals.against_predicted(False, False),
    ):
        assert {123_456, 777} <= set(cloud.markers)
        assert len(cloud.markers) < 2000
        assert cloud.y_axis.high < 200
        assert cloud.density.sum() + cloud.off_scale == 300_000


def test_the_full_range_can_be_asked_for(model):
    assert model.residuals.against_actual(True, True).y_axis.high == 1e9


def test_a_box_selects_rows_that_are_not_drawn(model):
    pairs = model.residuals.pairs
    expected = (pairs.predicted >= 99) & (pairs.predicted <= 101) & (np.abs(pairs.residual) <= 1)
    selected = model.residuals.against_predicted(False, False).within((99, 101), (1, -1))
    assert selected.tolist() == np.flatnonzero(expected).tolist()


def test_the_histogram_accounts_for_every_row(model):
    found = model.residuals.distribution(False)
    assert (found.counts.sum(), found.below, found.above) == (299_999, 0, 1)


def test_lines_over_time_keep_spikes(model):
    actual, _ = model.over_time.of(None).paths
    assert (actual.values.max(), len(actual.values) <= 1400) == (1e9, True)


@pytest.mark.parametrize(
    "values",
    [np.random.default_rng(0).random(100_000), np.arange(100_000) % 2.0, np.zeros(100_000)],
)
def test_largest(values):
    assert values[largest(values, 300)].tolist() == np.sort(values)[::-1][:300].tolist()
