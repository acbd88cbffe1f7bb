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
    rule,
    score_by_group,
)
from regdash.charts.scatter import RESIDUAL, Labels, scatter
from regdash.formatting import counted
from regdash.metrics.pairs import Floats, Integers
from regdash.stats.cloud import axis_for

_HOVER = "%{x}: %{y:,.6~g}"


def _series(model: ModelAnalysis, series: str | None) -> TimeSeries:
    assert model.over_time
    return model.over_time.of(series)


def _times(shown: TimeSeries, times: Floats) -> Any:
    return as_dates(times) if shown.timeline.dated else times


def _time_axis(model: ModelAnalysis, shown: TimeSeries) -> dict[str, Any]:
    timeline = shown.timeline
    spec = axis(model.settings.time or "", dated=timeline.dated, separatethousands=False)
    few = not timeline.dated and len(timeline.times) <= 8
    return spec | ({"tickvals": timeline.times} if few else {})


def over_time(model: ModelAnalysis, series: str | None = None) -> Chart:
    shown, actual_name = _series(model, series), model.actual_name
    actual, predicted = shown.paths
    traces = [
        line(_times(shown, path.times), path.values, colour, name, width=1.6, hover=_HOVER)
        | {"mode": "lines+markers" if len(path.times) < 40 else "lines"}
        for path, colour, name in ((actual, REFERENCE, actual_name), (predicted, MODEL, model.name))
    ]
    caption = "A good forecast turns when the actual values do, not a step later."
    caption += " Rows that share a time are averaged." * actual.averaged
    caption += " Each part of the line keeps its highest and lowest point." * actual.thinned
    known = [path.values[path.values == path.values] for path in (actual, predicted)]
    view = axis_for(*known)
    if any(view.outside(values).any() for values in known):
        caption += " Spikes run off the scale; double-click to see them whole."
    return Chart(
        "Actual and predicted over time",
        caption,
        figure(traces, _time_axis(model, shown), axis(actual_name, view)),
    )


def residuals_over_time(model: ModelAnalysis, series: str | None = None) -> Chart:
    shown = _series(model, series)

    def numbers(rows: Integers) -> Integers:
        return model.numbers(rows if shown.rows is None else shown.rows[rows])

    labels = Labels(
        model.settings.time or "",
        RESIDUAL,
        model.table.row_word,
        numbers,
        shown.timeline.dated,
    )
    chart = scatter(
        "Residuals over time",
        "Long runs on one side of zero are errors that persist.",
        shown.residuals,
        labels,
        [],
        shapes=[rule(y=0)],
    )
    chart.figure["layout"]["xaxis"] |= _time_axis(model, shown)
    return chart


def rolling(model: ModelAnalysis, series: str | None = None) -> Chart:
    shown = _series(model, series)
    found, times = shown.rolling, _times(shown, shown.rolling.times)
    mode = {"mode": "lines+markers" if len(times) < 20 else "lines"}
    traces = [
        line(times, found.score, ABSOLUTE, shown.loss.label, hover=_HOVER) | mode,
        line(times, found.bias, TREND, "Bias (above 0: too low)", hover=_HOVER) | mode,
    ]
    return Chart(
        "Rolling error and bias",
        f"Each point covers {counted(found.window, 'time step')}. Both lines should stay level, "
        "with bias near zero.",
        figure(traces, _time_axis(model, shown), axis("Error"), shapes=[rule(y=0)]),
    )


def autocorrelation(model: ModelAnalysis, series: str | None = None) -> Chart | None:
    shown = _series(model, series)
    if not (found := shown.autocorrelation):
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
    if shown.timeline.horizon is not None:
        caption += " Forecasts h steps ahead rightly correlate up to lag h − 1."
    traces = [band([lags[0] - 0.5, lags[-1] + 0.5], [-margin] * 2, [margin] * 2, REFERENCE), bars]
    x = axis("Lag, in time steps", dtick=1 if len(lags) < 8 else 5)
    return Chart(
        "Autocorrelation of the errors",
        caption,
        figure(traces, x, axis("Correlation", autorangeoptions={"include": [-0.25, 0.25]})),
    )


def by_horizon(model: ModelAnalysis, series: str | None = None) -> Chart | None:
    shown = _series(model, series)
    if len(groups := shown.by_horizon) < 2:
        return None
    loss = shown.loss
    points = score_by_group(groups, loss.key, ABSOLUTE, f"%{{x}}: {loss.label} %{{y:,.4~g}}", 7)
    title = "Steps ahead" if shown.timeline.horizon_in_steps else model.settings.cutoff or ""
    return Chart(
        "Error by horizon",
        f"{loss.label} with 95% intervals. Errors usually grow the further ahead the "
        "forecast looks.",
        figure([points], axis(title), axis(loss.label, rangemode="tozero")),
    )
