import numpy as np
import pytest

from regdash.metrics.losses import Scoring
from regdash.stats.head_to_head import head_to_head
from tests.analysis.inputs import margin, model_sample, near, noise


def between(a, b, **shared):
    return head_to_head(model_sample("a", a, **shared), model_sample("b", b, **shared), Scoring())


def test_who_is_closer_leaves_ties_to_neither():
    a, b = [1, -1, 2, -5], [-3, 2, -2, 4]
    found, weighted = between(a, b), between(a, b, weight=[1, 1, 2, 4])
    assert (found.a_closer, found.b_closer) == (0.5, 0.25)
    assert (weighted.a_closer, weighted.b_closer) == (0.25, 0.5)
    assert (found.gaps[0].value, weighted.gaps[0].value) == (-0.5, 0.125)
    assert [list(sizes) for sizes, _ in found.curves] == [[0, 1, 1, 2, 5], [0, 2, 2, 3, 4]]


@pytest.mark.parametrize(("rows", "bins"), [(39, 1), (79, 1), (80, 2), (400, 10), (440, 10)])
@pytest.mark.parametrize("scale", [1, 1e100])
def test_gaps_in_bins_of_the_average_prediction(rows, bins, scale):
    actual, a, b = noise(rows), noise(rows, 1), 5 * noise(rows, 2)
    found, average = between(a * scale, b * scale, actual=actual * scale), actual - (a + b) / 2
    order = np.argsort(average).reshape(bins, -1)
    gaps = (np.abs(a) - np.abs(b))[order]
    assert found.centres / scale == near(average[order].mean(axis=1))
    assert [gap.value / scale for gap in found.gaps] == near(gaps.mean(axis=1))
    assert [gap.high / scale for gap in found.gaps] == near(gaps.mean(axis=1) + margin(gaps))


@pytest.mark.parametrize(
    ("spiky", "rows"),
    [
        ([0] * 7 + [5], []),  # the better on both losses
        ([3] * 8, []),  # the worse on both
        ([0] * 6 + [8, 8], []),  # level on MAE
        ([0] * 6 + [4, 4], []),  # level on RMSE
        ([0] * 6 + [4, 6], [7]),
        ([0] * 6 + [7, 8], [7, 6]),
        ([0] * 5 + [2, 8, 4], [6]),
        ([0] * 4 + [2, 2, 4, 5], [7]),
    ],
)
@pytest.mark.parametrize("scale", [1, 2.0**300])
def test_the_fewest_rows_that_make_the_losses_disagree(spiky, rows, scale):
    spiky, steady = np.array(spiky) * scale, np.full(8, 2 * scale)
    assert between(spiky, steady).deciding_rows.tolist() == rows
    assert between(steady, spiky).deciding_rows.tolist() == rows


def test_rows_that_bring_the_models_level_are_enough():
    # Without the 5, both have a squared error of 20.
    assert between([0, 0, 0, 2, 4, 5], [2] * 6).deciding_rows.tolist() == [5]


def test_up_to_half_of_the_rows_can_decide():
    spiky, steady = [0, 0, 0, 12, 11.5, 11], [2, 2, 2, 10, 10, 10]
    assert between(spiky, steady).deciding_rows.tolist() == [3, 4, 5]


def test_weights_choose_the_deciding_rows():
    found = between([0, 6, 5], [2] * 3, weight=[12, 1, 3])
    assert found.deciding_rows.tolist() == [2]


def test_deciding_rows_are_counted_among_those_of_the_spiky_model():
    spiky = model_sample("spiky", [1, 1, 0, 0, 0, 7])
    steady = model_sample("steady", [2] * 4, observations=range(2, 6))
    for pair in ((spiky, steady), (steady, spiky)):
        assert head_to_head(*pair, Scoring()).deciding_rows.tolist() == [5]
