from dataclasses import replace

import numpy as np
import pytest

from regdash.charts import scatter
from regdash.charts.figure import FLAGGED, MODEL, faded
from regdash.stats.cloud import Axis, cloud
from tests.analysis.inputs import DAY, near
from tests.charts.parts import END, layout, padded, points, titles, traces

LABELS = scatter.Labels("<x>", "y%", "line", lambda rows: rows + 100)
HEADING = "<b>Line %{customdata}</b><br>"


def drawn(x, y, labels=LABELS, right=80, overlays=(), **options):
    x, y = np.array(x, float), np.array(y, float)
    found = cloud(x, y, Axis(0, right), Axis(0, 160), np.arange(1))
    return scatter.scatter("Title", "Caption.", found, labels, list(overlays), **options)


def test_each_row_is_a_marker_that_tells_its_number():
    chart = drawn([1, np.nan, 3], [4, 5, 6], overlays=[{"on": "top"}], height=99)
    markers, overlay = traces(chart)
    assert (points(markers), list(markers["customdata"])) == ([(1, 4), (3, 6)], [100, 102])
    hover = "&lt;x&gt;: %{x:,.8~g}<br>y&#37;: %{y:,.8~g}"
    assert markers["hovertemplate"] == HEADING + hover + END
    assert (chart.title, chart.caption, overlay) == ("Title", "Caption.", {"on": "top"})
    assert (titles(chart), layout(chart)["height"]) == (("&lt;x&gt;", "y&#37;"), 99)
    assert layout(chart)["xaxis"]["range"] == padded(0, 80)
    assert layout(chart)["yaxis"]["range"] == padded(0, 160)


@pytest.mark.parametrize(
    ("name", "hover"), [(scatter.RESIDUAL, "Residual"), ("a", "a"), ("誤差", "誤差")]
)
def test_the_residual_s_arrows_stay_out_of_the_hover_text(name, hover):
    assert f"<br>{hover}: " in traces(drawn([1], [1], replace(LABELS, y=name)))[0]["hovertemplate"]


@pytest.mark.parametrize(("rows", "opacity", "size"), [(200, 0.8, 7), (201, 0.5, 4.5)])
def test_many_markers_are_smaller_and_fainter(rows, opacity, size):
    (markers,) = traces(drawn([1] * rows, [1] * rows))
    assert markers["marker"] == {"color": faded(MODEL, opacity), "size": size}


def test_rows_off_the_scale_are_pinned_to_the_edge_and_tell_their_true_values():
    chart = drawn([1, 1234.5, 3, -7], [4, 5, -6, 999])
    inside, pinned = traces(chart)
    assert points(inside) == [(1, 4)]
    assert np.ravel(points(pinned)) == pytest.approx([85.6, 5, 3, -11.2, -5.6, 171.2])
    assert layout(chart)["xaxis"]["range"][1] > 85.6
    assert (pinned["text"], pinned["hovertext"]) == (["1,234.5", "3", "-7"], ["5", "-6", "999"])
    assert list(pinned["customdata"]) == [101, 102, 103]
    hover = "&lt;x&gt;: %{text}<br>y&#37;: %{hovertext}<br>(off the scale)"
    assert pinned["hovertemplate"] == HEADING + hover + END
    assert chart.caption == "Caption. Off the scale, as a red diamond at the edge: 3 rows."


@pytest.mark.parametrize(("rows", "size"), [(29, 9), (30, 6), (31, 6)])
def test_many_diamonds_are_smaller(rows, size):
    pinned = traces(drawn([99] * rows, [1] * rows))[1]
    assert pinned["marker"] == {"color": FLAGGED, "size": size, "symbol": "diamond"}


def test_dates_go_across():
    chart = drawn([DAY, 90 * DAY] * 2, [1, 2] * 2, replace(LABELS, dated=True), 80 * DAY)
    inside, pinned = traces(chart)
    assert (points(inside)[0], points(pinned)[0]) == (("1970-01-02", 1), ("1970-03-27T14:24", 2))
    assert (pinned["text"][0], layout(chart)["xaxis"]["type"]) == ("1970-04-01", "date")
    assert ": %{x}<br>" in inside["hovertemplate"]
    assert traces(chart.thinned(1))[0]["x"][:2] == ["1970-01-01", "1970-01-02"]


def test_thinning_shades_the_crowd_under_the_worst_and_the_lonely_rows():
    x, y = [2.5] * 320 + [10.5] * 10 + [70.5], [9] * 320 + [41] * 10 + [101]
    chart = drawn(x, y, overlays=[{"on": "top"}]).thinned(30)
    shading, markers, overlay = traces(chart)
    expected = np.zeros((80, 80))
    # 255 times the share of the fullest cell, to the power of 0.4, rounded up.
    expected[4, 2], expected[20, 10], expected[50, 70] = 255, 64, 26
    assert np.array_equal(shading["z"], expected)
    assert (shading["x"], shading["y"]) == (near(range(81)), near(range(0, 161, 2)))
    assert (shading["zmin"], shading["zmax"], shading["showscale"]) == (0, 255, False)
    stops = [(0, 0), (0.003, 0.18), (1, 1)]
    assert shading["colorscale"] == [[at, faded(MODEL, opacity)] for at, opacity in stops]
    assert (points(markers), overlay) == ([(2.5, 9), (70.5, 101)], {"on": "top"})
    assert list(markers["customdata"]) == [100, 430]
    assert chart.caption.startswith("Caption. Shading shows all 331 rows;")


@pytest.mark.parametrize(("x", "darkest"), [([1, 2], 255), ([98, 99], 0)])
def test_shading_of_single_rows_and_of_none(x, darkest):
    assert traces(drawn(x, [1, 1]).thinned(1))[0]["z"].max() == darkest
