"""The sidebar: the data, then its columns."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from regdash.data import names
from regdash.data.examples import EXAMPLES
from regdash.data.roles import Roles
from regdash.data.settings import NO_COLUMN, Settings
from regdash.data.table import DECIMALS, SEPARATORS, Table
from regdash.errors import InputError
from regdash.ui import filters
from regdash.ui.elements import prose
from regdash.ui.session import AWAITED, LINK, PASTE, UPLOAD, File, Session
from regdash.ui.widgets import controlled

_SLOW_BYTES = 30 * 2**20
_ROLES = {
    "time": ("Time", "Puts rows in order, so that intervals allow for errors that persist."),
    "cutoff": ("Cutoff or horizon", "When each forecast was made, or how far ahead it looks."),
    "cluster": ("Cluster", "Rows of one cluster, such as a patient or a site, count as related."),
    "weight": ("Weight", "Rows count in proportion to it."),
    "model": ("Model", "For a long table, with one row for each model and observation."),
}


def show(session: Session, progress_place: Any) -> None:
    _sources(session)
    table = roles = None
    # The page reports any error; here it only means that there is less to offer.
    with suppress(InputError):
        table = _read(session, progress_place)
        table = session.table()
        roles = session.roles()
    if table and len(sheets := table.account.sheets) > 1:
        controlled(
            st.selectbox,
            "Sheet",
            "sheet",
            table.account.sheet,
            lambda name: session.reread(sheet=name),
            options=sheets,
        )
    if table and roles:
        _columns(session, table, roles)
    # Closed panels stay empty, which spares the browser drawing their widgets on every change.
    with (more := st.expander("More settings", key="more", on_change="rerun")):
        with st.container():
            if more.open and table and roles:
                _more(session, table, roles.settings)
                filters.controls(session, table)
        _second_file(session)
    if session.source in session.files:
        with (reading := st.expander("Reading options", key="reading", on_change="rerun")):
            if reading.open:
                _reading(session)


def _read(session: Session, place: Any) -> Table:
    file = session.files.get(session.source)
    if not file or len(file.data) < _SLOW_BYTES:
        with place, st.spinner("Reading the file"):
            return session.first_table()
    shown = 0.0

    def progress(fraction: float) -> None:
        nonlocal shown
        if fraction - shown >= 0.1:
            place.progress(shown := min(fraction, 1.0), "Reading the file")

    try:
        with st.spinner("Reading the file"):
            return session.first_table(progress)
    finally:
        place.empty()


def _uploader(label: str, key: str, receive: Callable[[File | None], None], help: str) -> None:
    def changed() -> None:
        upload = st.session_state[key]
        receive(None if upload is None else File(upload.getvalue(), upload.name))

    # Streamlit copies the widget's value on every run. The session has the bytes, so empty it.
    if held := st.session_state.get(key):
        held.truncate(0)
    st.file_uploader(label, key=key, on_change=changed, help=help)


def _sources(session: Session) -> None:
    _uploader(
        "Upload actual and predicted values",
        "upload",
        lambda file: session.receive(UPLOAD, file),
        "CSV or other delimited text, Excel, OpenDocument, Parquet or JSON. The file stays in "
        "this session's memory.",
    )

    def pasted() -> None:
        text, st.session_state["paste box"] = st.session_state["pasted"], False
        # The byte-order mark states the encoding, which would otherwise be guessed.
        session.receive(
            PASTE, File(text.encode("utf-8-sig"), "Pasted cells") if text.strip() else None
        )

    with (
        st.popover(
            "Paste cells",
            icon=":material/content_paste:",
            width="stretch",
            key="paste box",
            on_change="rerun",
        ),
        st.form("paste", border=False),
    ):
        st.text_area(
            "Cells copied from a spreadsheet",
            key="pasted",
            height=180,
            placeholder="actual\tpredicted\n3\t2.5\n7\t8",
        )
        st.form_submit_button("Use these cells", on_click=pasted, type="primary")

    labels = {source: file.name for source, file in session.files.items()}
    if session.linked and session.linked.rows:
        labels[LINK] = "Data from the link"
    if session.source == AWAITED:
        labels[AWAITED] = "Waiting for your file"
    labels |= {key: f"Example: {example.title}" for key, example in EXAMPLES.items()}
    controlled(
        st.selectbox,
        "Data",
        "source",
        session.source,
        session.switch_to,
        options=list(labels),
        format_func=labels.get,
    )
    if example := EXAMPLES.get(session.source):
        prose(example.about, "quiet")


def _columns(session: Session, table: Table, roles: Roles) -> None:
    settings = roles.settings
    in_use = {settings.actual, *(settings.predicted or ()), *table.numeric_columns}
    choices = [
        name
        for name in table.columns
        if name in in_use or (name in table.text_columns and names.names_a_role(name))
    ]
    choices += [name for name in table.text_columns if name not in choices]

    def choose_actual(name: str) -> None:
        # Guessed predictions follow the actual: each target has its own.
        session.choose(actual=name, fit=tuple(column for column in settings.fit if column != name))

    controlled(
        st.selectbox,
        "Actual",
        "actual",
        settings.actual,
        choose_actual,
        options=choices,
        placeholder="Choose a column",
    )
    if settings.fit:
        _fit_picker(session, table, settings, "Predictors of the linear fit")
    else:
        controlled(
            st.multiselect,
            "Predicted",
            "predicted",
            list(dict.fromkeys(settings.predicted or ())),
            lambda picked: session.choose(actual=settings.actual, predicted=tuple(picked)),
            options=choices,
            placeholder="Choose one or more columns",
            wrap=True,
        )


def _fit_picker(session: Session, table: Table, settings: Settings, label: str) -> None:
    controlled(
        st.multiselect,
        label,
        "fit",
        list(settings.fit),
        lambda picked: session.choose(actual=settings.actual, fit=tuple(picked), predicted=None),
        options=[name for name in table.columns if name != settings.actual or name in settings.fit],
        help="Least squares with an intercept, in place of predicted columns.",
        wrap=True,
    )


def _more(session: Session, table: Table, settings: Settings) -> None:
    for role, (label, meaning) in _ROLES.items():
        if role == "cutoff" and not settings.time:
            continue
        value, ordered = getattr(settings, role) or NO_COLUMN, role in ("time", "cutoff", "weight")
        controlled(
            st.selectbox,
            label,
            role,
            value,
            lambda name, role=role: session.choose(**{role: name}),  # type: ignore[misc]
            options=[
                NO_COLUMN,
                *(
                    n
                    for n in table.columns
                    if n == value or not (ordered and n in table.text_columns)
                ),
            ],
            format_func=lambda name: name or "(none)",
            help=meaning,
        )
    if settings.time:
        controlled(
            st.multiselect,
            "Series",
            "series",
            list(settings.series or ()),
            lambda picked: session.choose(series=tuple(picked)),
            options=table.columns,
            help="The columns that tell apart several time series in one file.",
            wrap=True,
        )
    if not settings.fit:
        count = settings.predictors
        controlled(
            st.number_input,
            "Number of predictors",
            "predictors",
            count if count is not None and 0 <= count < 10**9 else None,
            lambda count: session.choose(predictors=count),
            min_value=0,
            value=None,
            step=1,
            placeholder="For adjusted R²",
        )
        _fit_picker(session, table, settings, "Fit a linear model on")


def _second_file(session: Session) -> None:
    def receive(file: File | None) -> None:
        awaited = file and session.join_key and session.second_file is None
        session.second_file = file
        if not awaited:
            session.join_key = ()
            session.choose(predicted=None)

    _uploader(
        "Predictions in a second file", "second", receive, "Joined to the first file on a key."
    )
    with suppress(InputError):
        if other := session.second_table():
            _key_pickers(session, session.first_table(), other)


def _key_pickers(session: Session, table: Table, other: Table) -> None:
    def choose(key: list[str]) -> None:
        session.join_key = tuple(key)

    shared = [name for name in table.columns if name in other.columns]
    differently_named = [
        f"{ours}={theirs}"
        for ours in [name for name in table.columns if name not in shared][:30]
        for theirs in [name for name in other.columns if name not in shared][:30]
    ]
    options = list(dict.fromkeys([*session.key(), *shared, *differently_named]))
    controlled(
        st.multiselect,
        "Join on",
        "key",
        list(dict.fromkeys(session.key())),
        choose,
        options=options,
        help="The columns that identify a row in both files.",
    )


def _reading(session: Session) -> None:
    pickers = {
        "separator": ("Separator", {mark: word for word, mark in SEPARATORS.items()}),
        "decimal": ("Decimal mark", {mark: word for word, mark in DECIMALS.items()}),
        "date_order": ("Date order", {"dmy": "day first", "mdy": "month first"}),
    }
    for option, (label, words) in pickers.items():
        controlled(
            st.selectbox,
            label,
            option,
            getattr(session.options, option) or "",
            lambda value, option=option: session.reread(**{option: value or None}),  # type: ignore[misc]
            options=["", *words],
            format_func=({"": "automatic"} | words).get,
        )
    header = session.options.header
    controlled(
        st.number_input,
        "Header row",
        "header",
        header and min(header, 10**9),
        lambda line: session.reread(header=line),
        min_value=0,
        value=None,
        step=1,
        placeholder="automatic",
        help="The line that holds the column names, or 0 if there is none.",
    )
