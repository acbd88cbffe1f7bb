"""Compare: which model is better, and whether the data can tell."""

import streamlit as st

from regdash.analysis import Analysis
from regdash.charts import groups
from regdash.formatting import counted, percent, quoted
from regdash.report import cards, sections
from regdash.stats.comparison import COMPARED
from regdash.stats.sampling import MIN_ROWS
from regdash.ui import elements, header, rows, unusable, widgets
from regdash.ui.elements import prose


def show() -> None:
    analysis, _ = header.start(one_model=False)
    if len(analysis.models) < 2:
        unusable.needs(
            "Comparing takes two models. Pick more predicted columns in the sidebar, or add a "
            "second file under More settings.",
            "diabetes",
        )
        return
    verdict = st.empty()
    with st.spinner("Comparing the models"):
        board, section = analysis.leaderboard, sections.comparison_section(analysis)
        elements.table(section.rows)
        prose(section.caption, "quiet")
        if len(board.scores) > 1 and board.rows >= MIN_ROWS:
            grid = elements.chart_grid(2)
            for key in COMPARED:
                elements.chart(groups.leaderboard(analysis, key), f"ranking {key}", grid)
        prose(cards.leaderboard_verdict(analysis), "verdict", verdict)
        _head_to_head(analysis, [*board.scores, *board.unranked])


def _head_to_head(analysis: Analysis, names: list[str]) -> None:
    st.subheader("Head to head", anchor=False)
    with st.container(horizontal=True):
        a = widgets.select("Model", "compare.a", names, width=260)
        b = widgets.select("Against", "compare.b", [name for name in names if name != a], width=260)
    pairs = [pair for pair in analysis.comparisons if {pair.a, pair.b} == {a, b}]
    elements.bullets(list(dict.fromkeys(map(cards.comparison_verdict, pairs))))
    if not pairs[0].rows:
        return
    duel = analysis.duel(a, b)
    prose(
        f"On {counted(pairs[0].rows, 'shared row')}, {quoted(a)} is closer on "
        f"{percent(duel.a_closer)} and {quoted(b)} on {percent(duel.b_closer)}. Verdicts allow for "
        "the number of models and metrics compared, and for any time or cluster column.",
        "quiet",
    )
    grid = elements.chart_grid(2)
    elements.chart(groups.error_curves(analysis, a, b), "curves", grid)
    elements.chart(groups.where_each_wins(analysis, a, b), "wins", grid)
    if len(duel.deciding_rows):
        by_rmse, by_mae = (pair.a if (pair.difference or 0) < 0 else pair.b for pair in pairs)
        prose(
            f"RMSE and MAE disagree: {quoted(by_mae)} is closer on average, but {quoted(by_rmse)} "
            f"is ahead on RMSE because of the {counted(len(duel.deciding_rows))} below.",
            "caution",
        )
        rows.listing(analysis[by_mae], duel.deciding_rows[: rows.LISTED_ROWS])


if __name__ == "__main__":
    show()
