"""The least that a drag must cost: a component reports, and one card answers."""

import streamlit as st

SCRIPT = """export default function ({ parentElement, setStateValue }) {
  parentElement.querySelector("button").onkeydown = () => setStateValue("value", Math.random());
}"""


@st.fragment
def show():
    point = st.components.v2.component(
        "point", html='<button data-testid="lab-point">point</button>', js=SCRIPT
    )
    st.metric("Value", point(key="point", on_value_change=lambda: None).value or 0)


show()
