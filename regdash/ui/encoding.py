"""The note on a file that is not in Unicode, with the means to correct it."""

import streamlit as st

from regdash.formatting import printable, quoted
from regdash.table.options import ENCODINGS
from regdash.table.plan import ReadPlan
from regdash.ui.elements import prose
from regdash.ui.session import Session
from regdash.ui.widgets import controlled


def control(session: Session, plan: ReadPlan) -> None:
    """Each encoding is offered with the file's first non-ASCII line as it would read."""
    if not plan.legacy_line or plan.encoding is None:
        return
    words = {codec: word for word, codec in ENCODINGS.items() if not codec.startswith("utf")}
    previews = {codec: printable(plan.legacy_line.decode(codec, "replace"))[:40] for codec in words}
    with st.container(horizontal=True, vertical_alignment="center"):
        prose(
            f"Read as {words[plan.encoding]}, the file says {quoted(previews[plan.encoding])}. "
            "If letters look wrong, pick the encoding that shows them right.",
            "quiet" if plan.options.encoding else "caution",
        )
        controlled(
            st.selectbox,
            "Encoding of the file",
            "encoding beside the note",
            plan.encoding,
            lambda codec: session.reread(encoding=codec),
            options=list(words),
            format_func=lambda codec: f"{words[codec]}: {previews[codec]}",
            label_visibility="collapsed",
            width=340,
        )
