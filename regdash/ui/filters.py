"""Narrow the whole dashboard to a segment."""

import numpy as np
import streamlit as st

from regdash.stats.segments import cut
from regdash.table.conditions import Condition
from regdash.table.table import Table
from regdash.ui.session import Session
from regdash.ui.widgets import controlled


def narrow(session: Session, conditions: tuple[Condition, ...]) -> None:
    session.choose(filter=tuple(dict.fromkeys(session.chosen.filter + conditions)))


def controls(session: Session, table: Table) -> None:
    column = st.selectbox(
        "Filter by",
        table.columns,
        None,
        placeholder="Choose a column",
        key=f"filter column#{session.generation}",
    )
    if column is None:
        return

    def offered() -> list[Condition]:
        segments = cut(table, column, np.arange(len(table)), most=500)
        return [segments.conditions[code] for code in np.flatnonzero(np.bincount(segments.codes))]

    def choose(index: int | None) -> None:
        others = tuple(
            condition for condition in session.chosen.filter if condition.column != column
        )
        session.choose(filter=others if index is None else (*others, conditions[index]))

    conditions: list[Condition] = session.keep("filter choices", (table, column), offered)
    controlled(
        st.selectbox,
        "Keep only",
        f"filter value {column}",
        next(
            (index for index, found in enumerate(conditions) if found in session.chosen.filter),
            None,
        ),
        choose,
        options=range(len(conditions)),
        format_func=lambda index: conditions[index].range_label,
        index=None,
        placeholder="All rows",
    )
