import numpy as np
import pandas as pd
import pytest

from regdash.stats import weak_segments
from tests.analysis.inputs import (
    analysis_of,
    held_out,
    missing_by,
    model_of,
    near,
    noise,
    scores,
    sloped,
)


def segments_of(columns, **roles):
    return model_of(columns, **roles).segments


@pytest.fixture
def search(monkeypatch):
    """Makes `weak` give back what the search would be asked."""
    monkeypatch.setattr(weak_segments, "find_weak_segments", lambda *inputs: inputs)


def test_searchable_columns_come_first_and_derived_ones_last():
    errors = noise(40)
    others = {"twice": 2 * errors, "who": [f"n{k}" for k in range(40)], "shop": list("ab") * 20}
    found = segments_of(missing_by(errors, **others, age=noise(40, 1)))
    assert (found.columns, found.derived) == (["shop", "age", "who", "twice"], {"twice"})


def test_a_search_takes_a_hundred_rows_and_a_column():
    for rows, expected in ((99, None), (100, []), (101, [])):
        assert (
            segments_of(missing_by([1] * rows, shop=np.resize(["a", "b"], rows))).weak == expected
        )
    assert segments_of(missing_by([1] * 100)).weak is None


@pytest.mark.parametrize(
    ("step", "span", "parts"),
    [
        ("1D", "28D", ["weekday"]),
        ("1D", "40D", ["weekday"]),
        ("1D", "27D", []),
        ("86401s", "40D", []),
        ("1h", "28D", ["weekday", "hour"]),
        ("1h", "7D", ["hour"]),
        ("30min", "7D", ["hour"]),
        ("1h", "167h", []),
        ("3601s", "8D", []),
    ],
)
def test_weekday_and_hour_are_searched_once_they_have_come_round_enough(step, span, parts, search):
    start = pd.Timestamp("2024-01-01")
    times = pd.date_range(start, periods=10, freq=step).append(
        pd.DatetimeIndex([start + pd.Timedelta(span)])
    )
    columns = missing_by([1] * 110, day=times.repeat(10), shop=list("ab") * 55)
    asked = segments_of(columns, time="day").weak[1]
    assert asked == [("shop", None), *(("day", part) for part in parts)]


def test_the_search_uses_held_out_rows_and_no_parts_of_plain_numbers(search):
    columns = sloped(100)
    found = segments_of(columns | {"t": columns["t"] * 40_000}, fit="x", time="t")
    _, asked, sample, _, loss, alpha = found.weak
    assert (asked, loss.key, alpha) == ([("x", None)], "mae", 0.003)
    assert sample.pairs.predicted == near(held_out(columns))


def parts_of(columns, **roles):
    analysis = analysis_of(columns, **roles)
    return analysis.parts(analysis.best)


def test_a_split_needs_both_kinds_of_row():
    columns = missing_by([1, -1, 1, 1, -7], part=["train"] * 3 + ["test"] * 2)
    conditions, groups = zip(*parts_of(columns), strict=True)
    assert [condition.range_label for condition in conditions] == ["train", "test"]
    assert (scores(groups, "rmse"), scores(groups, "mae")) == ([1, 5], [1, 4])
    assert list(groups[0].estimates) == ["rmse", "mae", "r2"]
    assert parts_of(columns, filter="part=test") == []
    assert parts_of(missing_by([1, 2])) == []


def test_categories_come_largest_first_and_numbers_in_order():
    columns = missing_by([1, 2, 4, np.nan], shop=list("abba"), size=[3, 9, 9, 1])
    found = segments_of(columns | {"day": pd.to_datetime(["2024-03-01"] + ["2025-01-01"] * 3)})
    for axis, expected in {
        ("shop", None): [("b", 3), ("a", 1)],
        ("size", None): [("3", 1), ("9", 3)],
        ("day", "month"): [("January", 3), ("March", 1)],
    }.items():
        by = found.by(axis, ("mae",))
        assert [(c.range_label, group.estimates["mae"].value) for c, group in by] == expected


def test_lists_and_grids_have_limits():
    found = segments_of(
        missing_by([1] * 240, size=range(240), shop=[f"s{k}" for k in range(30)] * 8)
    )
    size, shop = ("size", None), ("shop", None)
    assert [len(found.by(axis, ("mae",))) for axis in (shop, size)] == [24, 8]
    grid = found.grid(shop, size, "mae")
    assert (len(grid.rows), len(grid.columns)) == (12, 6)
    square = found.grid(shop, shop, "mae")
    assert list(square.cells) == [(k, k) for k in range(12)]


def test_a_grid_holds_the_cells_that_have_rows():
    columns = {"shop": ["a"] * 12 + ["b"] * 2, "size": [1] * 11 + [2, 2, np.nan]}
    grid = segments_of(missing_by([1] * 11 + [2, 3, 4], **columns)).grid(
        ("shop", None), ("size", None), "mae"
    )
    assert [c.range_label for c in (*grid.rows, *grid.columns)] == ["a", "b", "1", "2", "missing"]
    found = {place: group.estimates["mae"].value for place, group in grid.cells.items()}
    assert found == {(0, 0): 1, (0, 1): 2, (1, 1): 3, (1, 2): 4}
    assert grid.cells[0, 0].estimates["mae"].low is None
