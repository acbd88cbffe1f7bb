import numpy as np
import pytest

from regdash.charts import groups
from regdash.charts.figure import FLAGGED, MODEL, REFERENCE, RIVAL, faded
from tests.analysis.inputs import (
    held_out,
    mae_interval,
    margin,
    missing_by,
    model_of,
    near,
    rivals,
    sloped,
)
from tests.charts.parts import END, layout, padded, points, rules, stroke, titles, traces

SHOP, KIND = ("shop", None), ("kind", None)


def names(chart, side="yaxis"):
    return layout(chart)[side]["ticktext"]


def test_each_segment_has_a_dot_and_its_interval():
    errors = np.array([1, -3] * 6 + [4, 9] * 5)
    model = model_of(missing_by(errors, shop=["z"] * 12 + ["<a>"] * 10))
    chart = groups.by_segment(model, SHOP, "mae")
    (dots,) = traces(chart)
    assert (points(dots), names(chart)) == ([(2, 0), (6.5, 1)], ["z", "&lt;a&gt;"])
    low, high = np.transpose([mae_interval(errors[:12]), mae_interval(errors[12:])])
    assert dots["error_x"]["array"] == near(high - [2, 6.5])
    assert dots["error_x"]["arrayminus"] == near([2, 6.5] - low)
    assert dots["text"] == ["z<br>MAE 2.000", "&lt;a&gt;<br>MAE 6.500"]
    assert dots["marker"] == {"color": MODEL, "size": 10}
    assert rules(chart) == [("x", pytest.approx(89 / 22), REFERENCE, "dash")]
    assert (chart.title, titles(chart)) == ("MAE by segment", ("MAE", None))
    assert (layout(chart)["xaxis"]["showgrid"], layout(chart)["height"]) == (True, 170)


@pytest.mark.parametrize(("key", "ticks"), [("mae", ""), ("mape", ",.3~%"), ("mse", "")])
def test_a_ranking_grows_with_its_rows_and_shows_percentages(key, ticks):
    chart = groups.by_segment(model_of(missing_by([1] * 5, shop=list("abcde"))), SHOP, key)
    assert (layout(chart)["height"], layout(chart)["xaxis"]["tickformat"]) == (220, ticks)
    assert traces(chart)[0]["text"][0].endswith("50.00&#37;" if ticks else "1.000")


def test_a_fit_s_segments_are_set_against_its_cross_validated_score():
    columns = sloped() | {"shop": ["a", "b"] * 30}
    chart = groups.by_segment(model_of(columns, fit="x", time="t"), SHOP, "mae")
    assert rules(chart)[0][1] == pytest.approx(np.abs(columns["y"] - held_out(columns)).mean())


@pytest.mark.parametrize(
    ("misses", "values", "labels"),
    [
        ([1, 9, 1, 1, 1], [9, 1], ["shop = b", "all other rows"]),
        ([1, 5, 1, 9, 1], [9, 5, 2], ["shop = d", "shop = b", "all rows outside the first"]),
    ],
)
def test_weak_segments_stand_in_red_above_the_rest(misses, values, labels):
    chart = groups.weak_segment(model_of(missing_by(misses * 60, shop=list("abcde") * 60)))
    (dots,) = traces(chart)
    assert (dots["x"], names(chart), rules(chart)) == (near(values), labels, [])
    assert dots["marker"]["color"] == [FLAGGED] * (len(values) - 1) + [MODEL]
    assert (titles(chart)[0], layout(chart)["xaxis"]["rangemode"]) == ("MAE", "tozero")


def test_no_weak_segment_no_chart():
    assert groups.weak_segment(model_of(missing_by([1] * 100, shop=list("ab") * 50))) is None


@pytest.fixture(scope="module")
def crossed():
    """Shops a and b by kinds u, v and w. Shop b has 9 rows of kind v, and none of w."""
    counts = [12, 10, 10, 10, 9]
    cells = {"shop": np.repeat(list("aaabb"), counts), "kind": np.repeat(list("uvwuv"), counts)}
    errors = np.repeat([1, -2, 3, 4, 5], counts)
    return model_of(missing_by(errors, np.resize([10, 14], 51), **cells))


def test_heat_map(crossed):
    chart = groups.heat_map(crossed, SHOP, KIND, "bias")
    (cells,) = traces(chart)
    assert cells["z"] == [[1, 2, 3], [4, None, None]]
    assert cells["text"] == [["1.00", "-2.00", "3.00"], ["4.00", "", ""]]
    assert cells["customdata"][0][1] == "shop = a, kind = v: Bias -2.000, 10 rows"
    assert cells["customdata"][1][1:] == ["shop = b, kind = v: Bias 5.000, 9 rows", ""]
    assert (names(chart, "xaxis"), names(chart)) == (list("uvw"), list("ab"))
    assert [layout(chart)[side]["range"] for side in ("xaxis", "yaxis")] == [
        [-0.5, 2.5],
        [1.5, -0.5],
    ]
    assert (titles(chart), layout(chart)["height"]) == (("kind", "shop"), 182)
    assert [stop for stop, _ in cells["colorscale"]] == [0, 1]
    assert (cells["showscale"], cells["xgap"], cells["ygap"]) == (False, 2, 2)


def test_darker_is_further_from_the_ideal(crossed):
    # The actual values have a variance of 4 in each cell, so 1 - R² is a quarter of the MSE.
    assert traces(groups.heat_map(crossed, SHOP, KIND, "r2"))[0]["z"][0] == near([0.25, 1, 2.25])


def test_a_heat_map_escapes_names_and_leaves_undefined_scores_blank():
    long = "x" * 99
    model = model_of({"y": [1] * 10, "p": range(10), "shop": ["<a>"] * 10, long: ["u"] * 10})
    chart = groups.heat_map(model, SHOP, (long, None), "r2")
    (cells,) = traces(chart)
    assert (cells["z"], cells["text"], len(titles(chart)[0])) == ([[None]], [[""]], 52)
    assert cells["customdata"][0][0].startswith("shop = &lt;a&gt;, ")


def test_the_leaderboard_has_the_best_model_on_top():
    analysis = rivals(a=[3, 3, 3, 3], b=[0, 0, 0, 4], c=[1.5] * 4)
    for key, values, baseline in (("rmse", [1.5, 2, 3], 1.25**0.5), ("mae", [1.5, 1, 3], 1)):
        chart = groups.leaderboard(analysis, key)
        assert (names(chart), layout(chart)["yaxis"]["range"]) == (list("cba"), [2.5, -0.5])
        assert points(traces(chart)[0]) == list(zip(values, range(3), strict=True))
        assert rules(chart) == [("x", pytest.approx(baseline), REFERENCE, "dash")]
        assert chart.caption.endswith(f"scores {baseline:.3f} (the dashed line).")


@pytest.mark.parametrize(("worst", "in_view"), [(0, False), (1, False), (1.25, True)])
def test_a_baseline_far_behind_is_off_the_scale(worst, in_view):
    # The baseline's MAE is 1.5.
    chart = groups.leaderboard(rivals(a=[0] * 6, b=[worst] * 6), "mae")
    assert (bool(rules(chart)), "off the scale" not in chart.caption) == (in_view, in_view)


def test_exact_models_leave_any_baseline_off_the_scale():
    assert rules(groups.leaderboard(rivals(a=[0, 0], b=[0, 0]), "mae")) == []


def test_an_interval_can_bring_the_baseline_into_view():
    # The baseline's MAE is 3. That of b is 1.75, with an interval that passes 2.
    assert rules(groups.leaderboard(rivals(a=[0] * 12, b=[0.5, 3] * 6), "mae"))


def test_error_curves():
    sizes = np.arange(101)
    chart = groups.error_curves(rivals(a=-sizes[1:], b=2 * sizes[1:]).rivals("b", "a"))
    assert [(t["name"], t["x"], t["y"], stroke(t)) for t in traces(chart)] == [
        ("b", near(2 * sizes), near(sizes / 100), (MODEL, "solid", 2)),
        ("a", near(sizes), near(sizes / 100), (RIVAL, "dash", 2)),
    ]
    assert titles(chart) == ("Size of error", "Share of rows")
    assert layout(chart)["xaxis"]["range"] == padded(0, 196)


def test_the_first_model_s_wins_are_above_zero():
    sizes = np.random.RandomState(0).uniform(0.1, 0.4, 40)
    a, b = np.r_[sizes, 2 * sizes, sizes], np.r_[3 * sizes, sizes, sizes]
    long = "<" + "x" * 99
    chart = groups.where_each_wins(rivals(**{"a": a, long: b}).rivals("a", long))
    centres = (np.arange(1, 121) - (a + b) / 2).reshape(3, 40).mean(axis=1)
    first, second = traces(chart)
    assert (first["x"], first["y"]) == (near(centres[::2]), near([2 * sizes.mean(), 0]))
    assert (second["x"], second["y"]) == (near(centres[1:2]), near([-sizes.mean()]))
    assert first["error_y"]["array"] == near([margin(2 * sizes), 0])
    assert second["error_y"]["arrayminus"] == near([margin(sizes)])
    assert first["marker"] == {"color": MODEL, "size": 9, "symbol": "circle"}
    assert second["marker"] == {"color": RIVAL, "size": 9, "symbol": "square"}
    assert second["error_y"]["color"] == faded(RIVAL, 0.8)
    assert (first["name"], layout(chart)["showlegend"]) == ("a is closer", True)
    assert second["name"] == f"&lt;{'x' * 18}…{'x' * 10} is closer"
    assert first["hovertemplate"] == "MAE gap %{y:,.3~g} near %{x:,.4~g}" + END
    assert titles(chart) == ("Average of the two predictions", "Gap in MAE")
    assert rules(chart) == [("y", 0, REFERENCE, "dash")]


def test_a_missed_signal_among_many_categories_shows_the_extremes():
    kind = np.arange(900) % 30
    errors = np.random.default_rng(0).normal(kind / 10, 0.1)
    model = model_of(missing_by(errors, kind=[f"k{k}" for k in kind]))
    chart = groups.of_segments(model, model.segments.most_biased(("kind", None)), "bias")
    assert traces(chart)[0]["x"] == pytest.approx([0, 0.1, 0.2, 2.7, 2.8, 2.9], abs=0.06)
