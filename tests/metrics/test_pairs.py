import math

import numpy as np
import pytest

from regdash.metrics import terms
from regdash.metrics.pairs import BLOCK_ROWS, Ordered, Pairs, blocks, unit_for


def test_blocks_cover_each_row_once():
    assert list(blocks(7, 3)) == [slice(0, 3), slice(3, 6), slice(6, 7)]
    assert list(blocks(0)) == []


@pytest.mark.parametrize("value", [0, 2e-50, -3, 9e49, math.inf])
def test_ordinary_values_keep_their_unit(value):
    assert unit_for(value, 0) == 1


@pytest.mark.parametrize("value", [5e-324, 1e-200, 1e-50, 1e50, -1e200, 1.7e308])
def test_extreme_values_get_the_power_of_two_just_below(value):
    unit = unit_for(0, value)
    assert math.log2(unit).is_integer()
    assert 1 <= abs(value) / unit < 2


@pytest.mark.parametrize(
    ("weight", "expected"),
    [
        (None, [10, 10, 15, 20, 25, 30, 40, 40]),
        ([0.1, 0.1, 0.1, 0.1], [10, 10, 15, 20, 25, 30, 40, 40]),
        ([4, 1, 3, 2], [10, 15, 20, 25, 30, 30, 40, 40]),
    ],
)
def test_quantiles_take_the_midpoint_between_two_values(weight, expected):
    ordered = Ordered(np.array([30.0, 10, 40, 20]), weight and np.array(weight))
    assert ordered.quantiles([0, 0.1, 0.25, 0.3, 0.5, 0.6, 0.9, 1]).tolist() == expected


def test_a_midpoint_does_not_overflow():
    assert Ordered(np.array([1.5e308, 1.7e308]), None).quantiles([0.5]) == pytest.approx([1.6e308])


def test_weights_and_taking_rows():
    pairs = Pairs(np.array([1.0, 5, 3]), np.array([2.0, 1, 7]), np.array([1.0, 2, 3]), 4)
    assert (pairs.actual_range, pairs.predicted_range, pairs.total_weight) == ((1, 5), (1, 7), 6)
    assert pairs.relative_weight.tolist() == [0.5, 1, 1.5]
    assert pairs.average(pairs.residual) == pytest.approx(-5 / 6)
    part = pairs.take(np.array([2, 1]))
    assert (part.residual.tolist(), part.weight.tolist(), part.predictors) == ([-4, 4], [3, 2], 4)


def test_means_span_blocks():
    actual, predicted, weight, previous = np.random.default_rng(0).random((4, BLOCK_ROWS + 5))
    pairs = Pairs(actual, predicted, weight, previous=previous)
    expected = np.average([actual - predicted, abs(actual - previous)], axis=1, weights=weight)
    assert pairs.means([terms.error, terms.naive_error]) == pytest.approx(expected)


def test_a_mean_is_computed_once():
    pairs, calls = Pairs(np.ones(3), np.ones(3)), []

    def term(block):
        calls.append(block.rows)
        return block.actual

    assert [pairs.mean(term), pairs.mean(term), *pairs.means([term])] == [1, 1, 1]
    assert calls == [slice(0, 3)]
