from statistics import median

import numpy as np
import pandas as pd
import pytest

from regdash.charts import over_time
from regdash.charts.figure import ABSOLUTE, MODEL, REFERENCE, TREND
from regdash.charts.scatter import RESIDUAL
from tests.analysis.inputs import days, mae_interval, missing_by, model_of, near, noise
from tests.charts.parts import END, layout, padded, points, rules, stroke, titles, traces

DATES = ["2024-01-01", "2024-01-02", "2024-01-03"]
ZERO = [("y", 0, REFERENCE, "dash")]


def timed(errors, t=None, **roles):
    return model_of(missing_by(errors, t=range(len(errors)) if t is None else t), time="t", **roles)


@pytest.fixture(scope="module")
def panel():
    columns = {"day": days(3).repeat(2), "shop": ["a", "b"] * 3}
    columns = missing_by([1, 3, -2, -4, 0, 6], [10, 20, 30, 40, 50, 60], **columns)
    return model_of(columns, time="day", series="shop")


def test_one_series_over_time(panel):
    chart = over_time.over_time(panel, "b")
    assert [(t["name"], t["x"], t["y"], stroke(t)) for t in traces(chart)] == [
        ("y", DATES, near([23, 36, 66]), (REFERENCE, "solid", 1.6)),
        ("p", DATES, near([20, 40, 60]), (MODEL, "solid", 1.6)),
    ]
    x, y = layout(chart)["xaxis"], layout(chart)["yaxis"]
    assert (titles(chart), x["type"], y["range"]) == (("day", "y"), "date", padded(20, 66))
    assert "tickvals" not in x
    assert chart.caption.endswith("not a step later.")


def test_all_series_are_averaged(panel):
    chart = over_time.over_time(panel)
    assert [list(trace["y"]) for trace in traces(chart)] == [[17, 32, 58], [15, 35, 55]]
    assert chart.caption.endswith("later. Rows that share a time are averaged.")


def test_thinning_and_spikes_are_owned_up_to():
    assert over_time.over_time(timed([1] * 1401)).caption.endswith("highest and lowest point.")
    # The gap in time puts a NaN in each line, which must not reach the range.
    chart = over_time.over_time(timed([0] * 5 + [9000] + [0] * 6, [*range(11), 50]))
    assert "later. Spikes run off the scale" in chart.caption
    assert layout(chart)["yaxis"]["range"] == padded(1, 12)


@pytest.mark.parametrize(("count", "ticks"), [(7, True), (8, True), (9, False)])
def test_a_few_years_get_a_tick_each_and_no_comma(count, ticks):
    years = list(range(2001, 2001 + count))
    chart = over_time.over_time(timed([1] * count, years))
    x = layout(chart)["xaxis"]
    assert (list(x.get("tickvals", [])), x["separatethousands"]) == (years * ticks, False)
    assert list(traces(chart)[0]["x"]) == years


@pytest.mark.parametrize(("draw", "limit"), [(over_time.over_time, 40), (over_time.rolling, 20)])
def test_short_lines_have_markers(draw, limit):
    modes = [[t["mode"] for t in traces(draw(timed([1] * (limit + more))))] for more in (-1, 0, 1)]
    assert modes == [["lines+markers"] * 2, ["lines"] * 2, ["lines"] * 2]


def test_residuals_over_time_keep_their_row_numbers(panel):
    chart = over_time.residuals_over_time(panel, "b")
    (rows,) = traces(chart)
    assert (rows["x"], list(rows["y"]), list(rows["customdata"])) == (DATES, [3, -4, 6], [2, 4, 6])
    assert (titles(chart), rules(chart)) == (("day", RESIDUAL), ZERO)
    assert rows["hovertemplate"].startswith("<b>Row %{customdata}</b><br>day: ")
    assert list(traces(over_time.residuals_over_time(panel))[0]["customdata"]) == [1, 2, 3, 4, 5, 6]
    x = layout(over_time.residuals_over_time(timed([1, 2], [5, 7])))["xaxis"]
    assert (list(x["tickvals"]), x["range"]) == ([5, 7], padded(5, 7))


def test_rolling_error_and_bias(panel):
    chart = over_time.rolling(panel, "a")
    assert [(t["name"], t["x"], t["y"], stroke(t)[0]) for t in traces(chart)] == [
        ("MAE", DATES, near([1, 2, 0]), ABSOLUTE),
        ("Bias (above 0: too low)", DATES, near([1, -2, 0]), TREND),
    ]
    assert (titles(chart), rules(chart)) == (("day", "Error"), ZERO)
    assert "covers 1 time step." in chart.caption
    assert "covers 5 time steps." in over_time.rolling(timed([1] * 40)).caption


@pytest.mark.parametrize(("count", "lags", "tick"), [(21, 7, 1), (24, 8, 5), (27, 9, 5)])
def test_autocorrelation_bars_and_their_band(count, lags, tick):
    model = timed(noise(count))
    chart, found = over_time.autocorrelation(model), model.over_time.of(None).autocorrelation
    band, bars = traces(chart)
    reach = median(lag.error.margin() for lag in found)
    assert points(bars) == [(lag + 1, found[lag].value) for lag in range(lags)]
    assert points(band) == [(0.5, -reach), (lags + 0.5, -reach), (lags + 0.5, reach), (0.5, reach)]
    assert (bars["marker"]["color"], bars["width"], stroke(band)[0]) == (MODEL, 0.5, REFERENCE)
    assert titles(chart) == ("Lag, in time steps", "Correlation")
    assert layout(chart)["xaxis"]["dtick"] == tick
    assert layout(chart)["yaxis"]["autorangeoptions"] == {"include": [-0.25, 0.25]}
    assert chart.caption.endswith("be chance.")


def test_the_band_stops_at_a_correlation_of_one():
    columns = missing_by([1, 1, -2] * 10, t=[1, 2, 3] * 10, shop=np.repeat(list("abcdefghij"), 3))
    band, _ = traces(over_time.autocorrelation(model_of(columns, time="t", series="shop")))
    assert band["y"] == [-1, -1, 1, 1]


def test_too_little_to_draw(panel):
    assert over_time.autocorrelation(panel) is over_time.by_horizon(panel) is None
    one_horizon = model_of(missing_by([1, 2], t=[5, 6], made=[4, 5]), time="t", cutoff="made")
    assert over_time.by_horizon(one_horizon) is None


@pytest.mark.parametrize(
    ("cutoff", "title"), [("made", "Steps ahead"), ("lead_hours", "lead_hours")]
)
def test_error_by_horizon(cutoff, title):
    errors, ahead = noise(20) * ([1, 3] * 10), np.array([1, 4] * 10)
    made = {"made": days(20) - pd.to_timedelta(ahead, unit="D"), "lead_hours": ahead}
    model = model_of(missing_by(errors, day=days(20), **made), time="day", cutoff=cutoff)
    chart, errors = over_time.by_horizon(model), errors.reshape(10, 2).T
    (dots,) = traces(chart)
    assert (dots["x"], dots["y"]) == ([1, 4], near(np.abs(errors).mean(axis=1)))
    assert np.add(dots["y"], dots["error_y"]["array"]) == near(mae_interval(errors)[1])
    assert dots["marker"] == {"color": ABSOLUTE, "size": 7}
    assert dots["hovertemplate"] == "%{x}: MAE %{y:,.4~g}" + END
    assert (titles(chart), layout(chart)["yaxis"]["rangemode"]) == ((title, "MAE"), "tozero")
    assert over_time.autocorrelation(model).caption.endswith("up to lag h − 1.")
