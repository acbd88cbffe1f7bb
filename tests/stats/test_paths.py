import numpy as np
import pandas as pd
import pytest

from regdash.metrics.losses import ABSOLUTE_ERROR, SQUARED_ERROR
from regdash.stats.paths import path, rolling
from regdash.stats.timeline import Timeline
from tests.analysis.inputs import model_sample, near, noise


def timeline(times, stamp=None):
    stamp = range(len(times)) if stamp is None else stamp
    return Timeline(np.array(stamp, int), np.array(times, float), dated=False)


def breaks(times):
    found = path(timeline(times), np.ones(len(times)))
    assert (np.diff(found.times) > 0).all()
    return found.times[np.isnan(found.values)].tolist()


def test_a_path_is_the_mean_at_each_time_that_has_rows():
    found = path(timeline([10, 20, 30], [2, 0, 2, -1]), np.array([1.0, 5, 2, 99]))
    assert (list(found.times), list(found.values)) == ([10, 30], [5, 1.5])
    assert (found.averaged, found.thinned) == (True, False)
    assert not path(timeline([10, 20]), np.ones(2)).averaged


def test_a_path_without_rows_is_empty():
    found = path(timeline([10, 20], [-1]), np.ones(1))
    assert (len(found.times), found.averaged) == (0, False)


def test_a_gap_of_more_than_five_steps_breaks_the_line():
    assert breaks([*range(1, 22, 2), 31]) == []
    assert breaks([*range(1, 22, 2), 32]) == [26.5]


def test_a_gap_must_also_be_over_a_fiftieth_of_the_whole():
    assert breaks([*range(491), 500]) == []
    assert breaks([*range(490), 499]) == [494]


def test_a_line_with_gaps_at_a_tenth_of_its_points_is_left_whole():
    assert breaks([*range(9), 20]) == []
    assert breaks([*range(10), 20]) == [14.5]
    assert breaks([0, 1, 2, 20]) == []


@pytest.mark.parametrize(
    ("count", "width"), [(1400, 1), (1401, 3), (2100, 3), (2101, 4), (3497, 5)]
)
def test_a_long_line_keeps_each_part_s_highest_and_lowest_point(count, width):
    values = pd.Series(noise(count) + 10)
    parts = values.groupby(values.index // width)
    kept = sorted({*parts.idxmin(), *parts.idxmax()})
    found = path(timeline(range(count)), values.to_numpy())
    assert (found.times.tolist(), found.values.tolist()) == (kept, values[kept].tolist())
    assert found.thinned == (width > 1)


@pytest.mark.parametrize(("count", "window"), [(19, 1), (20, 3), (39, 3), (40, 5), (60, 7)])
def test_the_rolling_window_is_centred_and_about_a_tenth_of_the_whole(count, window):
    errors = pd.Series(noise(count))
    found = rolling(
        model_sample("", errors.to_numpy()).sample, timeline(range(count)), SQUARED_ERROR
    )
    bias, mse = (v.rolling(window, 1, center=True).mean() for v in (errors, errors**2))
    assert (found.window, found.times.tolist()) == (window, list(range(count)))
    assert (found.bias, found.score) == (near(bias), near(mse**0.5))


def test_many_times_are_rolled_in_200_periods():
    errors = noise(1000)
    found = rolling(model_sample("", errors).sample, timeline(range(1000)), ABSOLUTE_ERROR)
    assert (found.window, found.times.tolist()) == (105, list(range(2, 1000, 5)))
    assert found.score[[0, 10]] == near([np.abs(errors[:55]).mean(), np.abs(errors[:105]).mean()])


def test_the_window_s_length_is_rounded():
    found = rolling(model_sample("", noise(250)).sample, timeline(range(250)), ABSOLUTE_ERROR)
    assert found.window == 26
    found = rolling(model_sample("", noise(255)).sample, timeline(range(255)), ABSOLUTE_ERROR)
    assert found.window == 27


def test_rolling_follows_the_weights_and_skips_empty_times():
    sample = model_sample("", [1, -3, 5], weight=[3, 1, 1]).sample
    found = rolling(sample, timeline([10, 20, 30], [0, 0, 2]), ABSOLUTE_ERROR)
    assert (found.times, found.score) == (near([10, 30]), near([1.5, 5]))
    assert found.bias == near([0, 5])
