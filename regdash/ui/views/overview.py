"""Overview: the verdict, the cards, three charts, then the findings and every metric."""

import weakref

import streamlit as st

from regdash.analysis import Analysis, ModelAnalysis
from regdash.charts import evidence, residuals
from regdash.findings import CHECKS, Finding
from regdash.formatting import counted
from regdash.report import cards, downloads, sections, tables
from regdash.ui import elements, header, rows, widgets
from regdash.ui.elements import prose


def show() -> None:
    analysis, model = header.start()
    # The verdict needs every check, so it is filled in after the cards and charts are out.
    verdict = st.empty()
    if "findings" not in vars(model):
        prose("Looking for faults…", "verdict", verdict)
        model.compute_headlines()
    elements.cards(cards.cards(model))
    _charts(model)
    prose(model.verdict, "verdict", verdict)

    if compared := tables.with_and_without(analysis, model):
        st.subheader("With and without the rows set aside", anchor=False)
        elements.table(compared)
    _findings(model)
    if analysis.fit:
        st.subheader("Coefficients", anchor=False)
        elements.table(tables.coefficients(analysis))
        prose(tables.fit_caption(analysis), "quiet")
    st.subheader("All metrics", anchor=False)
    elements.table(tables.metrics(model))
    prose(cards.interval_method(model), "quiet")
    _reading(analysis)


def _charts(model: ModelAnalysis) -> None:
    grid = elements.chart_grid(3)
    with st.container(horizontal=True, vertical_alignment="center"):
        allowed = model.residuals.allows_log
        log = (
            widgets.toggle(
                "Log axes",
                "overview.log",
                disabled=not allowed,
                help=None if allowed else "Needs all values above zero.",
            )
            and allowed
        )
        full = widgets.toggle(
            "Full range", "overview.full", help="Stretch the axes to take in the wildest values."
        )
        if not elements.on_phone():
            prose("Drag a box around points to list their rows.", "quiet")
    selections = [
        rows.selectable(residuals.predicted_vs_actual(model, log, full), "actual", model, grid),
        rows.selectable(residuals.residuals(model, log, full), "residuals", model, grid),
    ]
    elements.chart(residuals.distribution(model, full), "distribution", grid)
    rows.selected(model, selections)


def _findings(model: ModelAnalysis) -> None:
    st.subheader("Findings", anchor=False)
    found = sections.shown_findings(model)
    checks = [finding for finding in model.findings if finding.id in CHECKS]
    ran = sum(finding.status != "not_checked" for finding in checks)
    if not any(finding.status == "problem" for finding in found):
        prose(f"Nothing found that needs mending. {sections.checked_and_fine(model)}")
    for finding in found:
        _finding(model, finding)
    with st.expander(f"What was checked ({ran} of {len(checks)})"):
        words = {"problem": "Problem", "note": "Note", "ok": "Fine", "not_checked": "Not checked"}
        elements.table(
            [
                ["Check", "Result", "Detail"],
                *([CHECKS[f.id], words[f.status], f.headline] for f in checks),
            ]
        )


def _finding(model: ModelAnalysis, finding: Finding) -> None:
    chart = evidence.chart_for(finding, model)
    box = st.container(border=True)
    text, picture = box.columns([3, 2], gap="medium") if chart else (box, box)
    with text.container(gap="xsmall"):
        st.badge(
            finding.status.capitalize(), color="red" if finding.status == "problem" else "gray"
        )
        prose(finding.headline, "title")
        if finding.evidence:
            prose(finding.evidence)
        prose(f"What to try: {finding.advice}")
        if 0 < len(finding.rows) < len(model):
            st.button(
                f"Set aside {counted(len(finding.rows))}",
                f"aside {finding.id}",
                on_click=rows.set_aside,
                args=(finding.rows,),
            )
    if chart:
        chart.figure["layout"]["height"] = min(chart.figure["layout"]["height"], 230)
        elements.chart(chart, f"finding {finding.id}", picture)


def _reading(analysis: Analysis) -> None:
    st.subheader("How this file was read", anchor=False)
    elements.bullets([*tables.assumptions(analysis), *analysis.notes])
    details = st.expander("Preview, and each row left out", key="account", on_change="rerun")
    if details.open:
        with details:
            elements.preview(analysis.table.frame)
            analysis = weakref.proxy(analysis)  # the download must not keep the data alive
            if len(left_out := downloads.left_out(analysis, most=200)):
                st.dataframe(left_out.head(2000), hide_index=True)
                st.download_button(
                    "Every row left out (CSV)",
                    lambda: downloads.left_out_csv(analysis),
                    "regdash-left-out.csv",
                    "text/csv",
                    on_click="ignore",
                )
            else:
                prose("No row was left out.")


if __name__ == "__main__":
    show()
