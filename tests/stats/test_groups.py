import numpy as np
import pytest

from regdash.metrics.formulas import Estimate
from regdash.metrics.pairs import Pairs
from regdash.stats.groups import bin_codes, by_group, equal_count_edges, members, trend
from regdash.stats.intervals import estimate
from regdash.stats.sampling import Sample, Sampling


def sample_of(errors, weight=None):
    return Sample.independent(Pairs(np.array(errors, float), np.zeros(len(errors)), weight))


@pytest.mark.parametrize(("rows", "last"), [(0, 2), (9, 2), (9, 127), (9, 128), (140_000, 300)])
def test_members(rows, last):
    codes = np.resize([last, -1, 0, last], rows)
    found = dict(members(codes))
    assert list(found) == ([0, last] if rows else [])
    assert all(np.array_equal(own, np.flatnonzero(codes == code)) for code, own in found.items())


@pytest.mark.parametrize("factor", [1, 1e200])
def test_groups_are_weighted_and_share_the_squared_error(factor):
    sample = sample_of(np.array([1, -3, 2, 8]) * factor, np.array([3.0, 1, 4, 0.5]))
    along = np.array([10.0, 30, 5, 7])
    groups = by_group(sample, np.array([2, 2, 0, -1]), ["mae"], along)
    assert [(g.code, g.rows, g.centre) for g in groups] == [(0, 1, 5), (2, 2, pytest.approx(15))]
    assert [g.estimates["mae"].value / factor for g in groups] == pytest.approx([2, 1.5])
    assert [g.squared_error_share for g in groups] == pytest.approx([16 / 60, 12 / 60])


def test_a_perfect_model_has_no_error_to_share():
    (group,) = by_group(sample_of([0, 0]), np.array([0, 0]), ["mae"])
    assert (group.squared_error_share, group.centre) == (0, 0)


def test_intervals_keep_the_clusters_and_can_be_left_out():
    rows = np.arange(40)
    sample = Sample(sample_of(rows).pairs, Sampling(40, cluster=rows // 4))
    found = by_group(sample, rows % 2, ["mae"])[1].estimates
    assert found == estimate(sample.take(rows[1::2]), ["mae"])
    assert found["mae"].method == "10 clusters"
    assert by_group(sample, rows % 2, ["mae"], intervals=False)[1].estimates["mae"] == Estimate(20)


@pytest.mark.parametrize(
    ("values", "count", "edges"),
    [
        (range(12, 0, -1), 4, [4, 7, 10]),
        ([np.nan, 1, 2, 3, 4, np.inf, np.nan], 2, [3]),
        ([0] * 9 + [5, 6, 7], 4, [5]),
        ([1] + [5] * 9 + [6, 7], 4, [5]),
        ([3, 3, 3], 4, []),
        ([np.nan], 4, []),
    ],
)
def test_equal_count_edges(values, count, edges):
    assert equal_count_edges(np.array(values, float), count).tolist() == edges


def test_a_bin_holds_its_lower_edge():
    values = np.tile([0.9, 1, np.nan, 4.9, 5, 7, -np.inf], 10_000)
    assert np.array_equal(bin_codes(values, np.array([1, 5])), [0, 1, -1, 1, 2, 2, 0] * 10_000)


@pytest.mark.parametrize(("rows", "bins"), [(10, 2), (100, 4), (400, 8), (3000, 20)])
def test_a_trend_has_as_many_bins_as_the_rows_support(rows, bins):
    along = np.arange(rows, dtype=float)
    groups = trend(sample_of(2 * along), along, ["bias"])
    centres = along.reshape(bins, -1).mean(axis=1)
    assert [g.centre for g in groups] == pytest.approx(centres)
    assert [g.estimates["bias"].value for g in groups] == pytest.approx(2 * centres)
