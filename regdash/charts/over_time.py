"""The charts of one model over time."""

from statistics import median
from typing import Any

from regdash.analysis import ModelAnalysis
from regdash.analysis.over_time import TimeSeries
from regdash.charts.figure import (
    ABSOLUTE,
    MODEL,
    REFERENCE,
    TREND,
    Chart,
    as_dates,
    axis,
    band,
    figure,
    line,
    mae_by_group,
    rule,
)
from regdash.charts.scatter import RESIDUAL, Labels, scatter
from regdash.formatting import counted
from regdash.metrics.pairs import Floats, Integers
from regdash.stats.cloud import axis_for

_HOVER = "%{x}: %{y:,.6~g}"


def _stretch(model: ModelAnalysis, series: str | None) -> TimeSeries:
    assert model.over_time
    return model.over_time.stretch(series)


def _times(stretch: TimeSeries, times: Floats) -> Any:
    return as_dates(times) if stretch.timeline.dated else times


def _time_axis(model: ModelAnalysis, stretch: TimeSeries) -> dict[str, Any]:
    timeline = stretch.timeline
    spec = axis(model.rows.settings.time or "", dated=timeline.dated, separatethousands=False)
    few = not timeline.dated and len(timeline.times) <= 8
    return spec | ({"tickvals": timeline.times} if few else {})


def over_time(model: ModelAnalysis, series: str | None = None) -> Chart:
    stretch, actual_name = _stretch(model, series), model.rows.settings.actual or ""
    actual, predicted = stretch.paths
    traces = [
        line(_times(stretch, path.times), path.values, colour, name, width=1.6, hover=_HOVER)
        | {"mode": "lines+markers" if len(path.times) < 40 else "lines"}
        for path, colour, name in ((actual, REFERENCE, actual_name), (predicted, MODEL, model.name))
    ]
    caption = "A good forecast turns when the actual values do, not a step later."
    caption += " Rows that share a time are averaged." * actual.averaged
    caption += " Each stretch keeps its highest and lowest point." * actual.thinned
    known = [path.values[path.values == path.values] for path in (actual, predicted)]
    view = axis_for(*known)
    if any(view.outside(values).any() for values in known):
        caption += " Spikes run off the scale; double-click to see them whole."
    return Chart(
        "Actual and predicted over time",
        caption,
        figure(traces, _time_axis(model, stretch), axis(actual_name, view)),
    )


def residuals_over_time(model: ModelAnalysis, series: str | None = None) -> Chart:
    stretch = _stretch(model, series)

    def numbers(rows: Integers) -> Integers:
        return model.rows.numbers(rows if stretch.rows is None else stretch.rows[rows])

    labels = Labels(
        model.rows.settings.time or "",
        RESIDUAL,
        model.rows.table.log.row_word,
        numbers,
        stretch.timeline.dated,
    )
    chart = scatter(
        "Residuals over time",
        "Long runs on one side of zero are errors that persist.",
        stretch.residuals,
        labels,
        [],
        shapes=[rule(y=0)],
    )
    chart.figure["layout"]["xaxis"] |= _time_axis(model, stretch)
    return chart


def rolling(model: ModelAnalysis, series: str | None = None) -> Chart:
    stretch = _stretch(model, series)
    found, times = stretch.rolling, _times(stretch, stretch.rolling.times)
    mode = {"mode": "lines+markers" if len(times) < 20 else "lines"}
    traces = [
        line(times, found.mae, ABSOLUTE, "MAE", hover=_HOVER) | mode,
        line(times, found.bias, TREND, "Bias (above 0: too low)", hover=_HOVER) | mode,
    ]
    return Chart(
        "Rolling error and bias",
        f"Each point covers {counted(found.window, 'time step')}. Both lines should stay level, "
        "with bias near zero.",
        figure(traces, _time_axis(model, stretch), axis("Error"), shapes=[rule(y=0)]),
    )


def autocorrelation(model: ModelAnalysis, series: str | None = None) -> Chart | None:
    stretch = _stretch(model, series)
    if not (found := stretch.autocorrelation):
        return None
    lags, margin = [a.lag for a in found], min(median(a.error.margin() for a in found), 1)
    bars = {
        "type": "bar",
        "x": lags,
        "y": [a.value for a in found],
        "marker": {"color": MODEL},
        "width": 0.5,
    }
    bars["hovertemplate"] = "Lag %{x}: %{y:.2f}<extra></extra>"
    caption = (
        "How much an error resembles the one some steps before. Bars in the grey band could "
        "be chance."
    )
    if stretch.timeline.horizon is not None:
        caption += " Forecasts h steps ahead rightly correlate up to lag h − 1."
    traces = [band([lags[0] - 0.5, lags[-1] + 0.5], [-margin] * 2, [margin] * 2, REFERENCE), bars]
    x = axis("Lag, in time steps", dtick=1 if len(lags) < 8 else 5)
    return Chart(
        "Autocorrelation of the errors",
        caption,
        figure(traces, x, axis("Correlation", autorangeoptions={"include": [-0.25, 0.25]})),
    )


def by_horizon(model: ModelAnalysis, series: str | None = None) -> Chart | None:
    stretch = _stretch(model, series)
    if len(groups := stretch.by_horizon) < 2:
        return None
    points = mae_by_group(groups, ABSOLUTE, "%{x}: MAE %{y:,.4~g}", 7)
    title = "Steps ahead" if stretch.timeline.horizon_in_steps else model.rows.settings.cutoff or ""
    return Chart(
        "Error by horizon",
        "MAE with 95% intervals. Errors usually grow the further ahead the forecast looks.",
        figure([points], axis(title), axis("MAE", rangemode="tozero")),
    )
