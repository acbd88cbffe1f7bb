"""Cutting a column into segments."""

import numpy as np
import pandas as pd
import pytest

from regdash.stats.segments import cut
from regdash.table.conditions import Condition
from tests.stats.tables import table_of


def cut_of(cells, rows=None, **options):
    table = table_of({"x": cells, "other": np.arange(len(cells)) / 3})
    return cut(table, "x", np.arange(len(cells)) if rows is None else np.array(rows), **options)


def labels(found):
    return [condition.range_label for condition in found.conditions]


def test_categories_come_commonest_first():
    found = cut_of(["c", "b", None, "a", "b", "b", "a"], most=3)
    assert (labels(found), found.ordered) == (["b", "a", "c", "missing"], False)
    assert (found.codes.tolist(), found.edges) == ([2, 0, 3, 1, 0, 0, 1], None)


def test_the_rarest_categories_are_merged():
    found = cut_of(["c", "b", None, "a", "b", "b", "a", "d"], most=3)
    assert labels(found) == ["b", "a", "all others", "missing"]
    assert found.codes.tolist() == [2, 0, 3, 1, 0, 0, 1, 2]
    assert found.conditions[2].values == ("b", "a")


@pytest.mark.parametrize(("count", "last"), [(24, "k23"), (25, "all others")])
def test_there_are_at_most_24_categories(count, last):
    assert labels(cut_of([f"k{n}" for n in range(count)]))[23:] == [last, "missing"]


def test_a_few_numbers_are_categories_in_order():
    found = cut_of([10, 7, 10, 2.5, 99], rows=[0, 1, 2, 3])
    assert (labels(found), found.ordered) == (["2.5", "7", "10", "missing"], True)
    assert found.codes.tolist() == [2, 1, 2, 0]


@pytest.mark.parametrize(
    ("count", "most", "ranges"), [(12, 24, False), (13, 24, True), (5, 5, False), (6, 5, True)]
)
def test_many_numbers_become_ranges(count, most, ranges):
    assert (cut_of(range(count), most=most).edges is not None) == ranges


def test_ranges_hold_equal_counts():
    found = cut_of([*range(16), None], bins=4)
    assert labels(found) == ["below 4", "4 to 8", "8 to 12", "12 and up", "missing"]
    assert (found.codes.tolist(), found.ordered) == ([*np.repeat(range(4), 4), 4], True)
    assert cut_of(range(16)).edges.tolist() == [2, 4, 6, 8, 10, 12, 14]


def test_one_range_holds_everything():
    found = cut_of(range(16), bins=1)
    assert (found.codes.tolist(), found.conditions[0].low) == ([0] * 16, -np.inf)


@pytest.mark.parametrize(
    ("edges", "rounded"),
    [
        ([1.2345], [1.2345]),
        ([1.2345, 5.3456], [1, 5]),
        ([1.2345, 5.1456], [1.2, 5.1]),
        ([1.2345, 1.3456, 57.891, 1234.5], [1.23, 1.35, 60, 1200]),
        ([-1234.5, -57.891, -1.3456, -1.2345], [-1200, -60, -1.35, -1.23]),
    ],
)
def test_edges_are_rounded_to_suit_their_nearest_neighbour(edges, rounded):
    values = np.add.outer([edges[0] - 1, *edges], np.arange(8) / 1000).ravel()
    assert cut_of(values, bins=len(edges) + 1).edges.tolist() == rounded


@pytest.mark.parametrize(
    ("step", "grain"),
    [("6h", "D"), ("5h", "h"), ("15min", "h"), ("15s", "min"), ("250ms", "s"), ("1ms", "ms")],
)
def test_dates_are_cut_at_round_times(step, grain):
    dates = pd.date_range("2024-03-01 07:23:41.3723", periods=16, freq=step)
    found = cut_of(dates, bins=4)
    expected = [date.timestamp() for date in dates[4::4].round(grain)]
    assert found.edges == pytest.approx(expected, rel=0, abs=1e-5)
    assert labels(found)[0].startswith("before 2024-03-0")


def test_parts_of_dates():
    found = cut_of(pd.to_datetime(["2024-03-08", None, "2024-03-04"]), part="weekday")
    assert (labels(found), found.ordered) == (["Monday", "Friday", "missing"], True)
    assert (found.codes.tolist(), found.conditions[0].part) == ([1, 2, 0], "weekday")


@pytest.mark.parametrize(
    ("part", "values", "label"),
    [
        ("hour", "6 7 8 9 10", "hour of t is 6 to 10"),
        ("weekday", "Monday Tuesday Wednesday", "weekday of t is Monday to Wednesday"),
        ("hour", "1 2 4", "hour of t = 1, 2, 4"),
        (None, "6 7 8", "t = 6, 7, 8"),
    ],
)
def test_parts_of_dates_in_a_row_read_as_a_stretch(part, values, label):
    assert Condition("t", tuple(values.split()), part=part).label == label
