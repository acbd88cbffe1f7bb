"""Guide: what each metric means, and which to use."""

from contextlib import suppress

import streamlit as st

from regdash.errors import InputError
from regdash.formatting import brief
from regdash.lab import advice
from regdash.metrics import METRICS, Metric
from regdash.ui import elements, header, share, widgets
from regdash.ui.elements import prose
from regdash.ui.session import current


def show() -> None:
    session, analysis = current(), None
    with suppress(InputError):  # the guide is just as useful without data
        analysis = session.analysis()
    with st.container(horizontal=True, vertical_alignment="center"):
        prose("Which metric should I use?", "verdict")
        share.controls(analysis)
    general, particular = st.columns(2, gap="medium")
    with general:
        elements.table(advice.GENERAL_ADVICE)
    model = header.chosen_model(analysis) if analysis else None
    if analysis and model:
        with particular.container(border=True, gap="xsmall"):
            prose(f"For your data ({header.data_name(session, analysis)})", "title")
            header.cautions(session, analysis, model)
            elements.bullets(
                advice.advice_for(
                    model.pairs,
                    "mase" in model.metrics and model.metrics["mase"].value is not None,
                )
            )

    st.subheader("The metrics", anchor=False)
    labels = {key: metric.label for key, metric in METRICS.items()}
    key = widgets.select(
        "Metric",
        "guide.metric",
        list(labels),
        widget=st.pills,
        format_func=labels.get,
        required=True,
        label_visibility="collapsed",
    )
    _describe(METRICS[key])


def _describe(metric: Metric) -> None:
    left, right = st.container(border=True).columns(2, gap="medium")
    with left:
        prose(f"{metric.label}: {metric.name}", "title")
        prose(metric.meaning)
        st.latex(metric.latex)
        best = "none" if metric.ideal is None else brief(metric.ideal)
        prose(f"Units: {metric.unit} · Range: {metric.range} · Best value: {best}")
        prose(
            "y is the actual value, ŷ the prediction, ȳ the mean, n the number of rows and k of "
            "predictors.",
            "quiet",
        )
    with right:
        elements.bullets([f"Strength: {metric.strength}", f"Weakness: {metric.weakness}"])
        prose("A worked example", "title")
        pairs = advice.EXAMPLE
        elements.table(
            [
                [label, *map(brief, values)]
                for label, values in (
                    ("Actual", pairs.actual),
                    ("Predicted", pairs.predicted),
                    ("Error", pairs.residual),
                )
            ]
        )
        prose(f"{metric.label} = {advice.worked_example(metric.key)}")


if __name__ == "__main__":
    show()
