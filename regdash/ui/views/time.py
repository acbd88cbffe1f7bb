"""Time: is the model getting worse, and does it beat a naive forecast?"""

import streamlit as st

from regdash.analysis import ModelAnalysis
from regdash.charts import over_time
from regdash.metrics import METRICS
from regdash.report import cards, tables
from regdash.ui import elements, header, rows, unusable, widgets
from regdash.ui.elements import prose

_TIME_CHECKS = ("lagging", "drift", "autocorrelation", "narrow_intervals")


def show() -> None:
    _, model = header.start()
    if model.over_time is None:
        unusable.needs(
            "This page needs a time column. If the file has one, pick it under More settings in "
            "the sidebar.",
            "co2",
        )
        _coverage(model)
        return
    verdict = st.container(gap="xsmall")
    series = None
    if names := list(model.over_time.series):
        label = "Series, those with the most error first"
        series = (
            widgets.select(
                label,
                "time.series",
                ["", *names],
                format_func=lambda name: name or "All series",
                width=360,
            )
            or None
        )
    with st.spinner("Following the errors over time"):
        elements.chart(over_time.over_time(model, series), "over time")
        grid, stretch = elements.chart_grid(2), model.over_time.stretch(series)
        chart = over_time.residuals_over_time(model, series)
        picked = rows.selectable(
            chart, "residuals over time", model, grid, stretch.timeline.dated, stretch.rows
        )
        elements.chart(over_time.rolling(model, series), "rolling", grid)
        rows.selected(model, [picked])
        with verdict:
            _verdict(model)
        grid = elements.chart_grid(2)
        elements.chart(over_time.autocorrelation(model, series), "autocorrelation", grid)
        elements.chart(over_time.by_horizon(model, series), "horizon", grid)
        _skill(model, series)
    _coverage(model)


def _verdict(model: ModelAnalysis) -> None:
    found = [finding for finding in model.findings if finding.id in _TIME_CHECKS]
    problems = [finding for finding in found if finding.status == "problem"]
    if problems:
        prose(problems[0].headline, "verdict")
    elif any(finding.status == "ok" for finding in found):
        prose("No fault was found over time.", "verdict")
    else:
        prose("The checks over time could not be run.", "verdict")
    ran = [finding for finding in found if finding.status != "not_checked"]
    rest = [finding for finding in ran or found if finding not in problems[:1]]
    prose(" ".join(dict.fromkeys(finding.headline for finding in rest)), "quiet")


def _skill(model: ModelAnalysis, series: str | None) -> None:
    assert model.over_time
    stretch = model.over_time.stretch(series)
    st.subheader("Against simple forecasts", anchor=False)
    mase = stretch.mase
    if mase.value is None:
        prose(
            f"MASE is undefined. {mase.note} If the file holds several series, pick their column "
            "under More settings."
        )
        return
    prose(
        f"MASE is {cards.with_interval(METRICS['mase'], mase)}; below 1 beats repeating the "
        f"previous value. {mase.note}"
    )
    season = widgets.amount(
        "Steps in a season (0 for none)",
        "time.season",
        stretch.timeline.season or 0,
        0,
        9999,
        st.number_input,
        width=240,
    )
    elements.table(tables.skill(model, series, season))
    if stretch.timeline.horizon is not None:
        prose(
            "These simple forecasts see actual values from after the cutoff, which the model "
            "could not.",
            "quiet",
        )


def _coverage(model: ModelAnalysis) -> None:
    if model.coverage:
        st.subheader("Prediction intervals", anchor=False)
        elements.table(tables.coverage(model))


if __name__ == "__main__":
    show()
