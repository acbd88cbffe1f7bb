"""Compare: which model is better, and whether the data can tell."""

import streamlit as st

from regdash.report.topics import View
from regdash.ui import header, rows, sections, unusable, widgets


def show() -> None:
    analysis, _ = header.start(one_model=False)
    if len(analysis.models) < 2:
        unusable.needs(
            "Comparing takes two models. Pick more predicted columns in the sidebar, or add a "
            "second file under More settings.",
            "diabetes",
        )
        return
    with st.spinner("Comparing the models"):
        names = [model.name for model in analysis.ranked]
        a = widgets.stored("compare.a", names)
        rivals = [name for name in names if name != a]
        b = widgets.stored("compare.b", rivals)

        def pickers() -> None:
            with st.container(horizontal=True):
                widgets.select("Model", "compare.a", names, width=260)
                widgets.select("Against", "compare.b", rivals, width=260)

        sections.show("Compare", View(analysis, analysis[a], (a, b)), {"Head to head": pickers})
    tests = analysis.tests_between(a, b)
    if tests[0].rows and len(deciding := analysis.head_to_head(a, b).deciding_rows):
        rows.listing(analysis[tests[-1].ahead], deciding[: rows.LISTED_ROWS])


if __name__ == "__main__":
    show()
