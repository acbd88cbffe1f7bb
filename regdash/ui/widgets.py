"""Widgets whose values live in the Session, so that they outlast page changes and enter links."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from regdash.formatting import told_apart
from regdash.ui.session import current

T = TypeVar("T")
_UNSET = object()


def controlled(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: T,
    change: Callable[[Any], Any],
    /,
    **options: Any,
) -> T:
    """Draw a widget showing `value`, and call `change` with what the user makes of it."""
    session = current()
    generation, key = session.generation, f"{key}#{session.generation}"

    def changed() -> None:
        if session.generation == generation:
            change(st.session_state[key])

    # On every run, since a run that is cut short may never tell the browser.
    st.session_state[key] = value
    widget(label, key=key, on_change=changed, **options)
    return value


def named(names: Sequence[str], most: int = 30) -> dict[str, Any]:
    """A picker's options for users' names, which stay distinguishable in a narrow box."""
    short = told_apart(names, most)
    return {"options": names, "format_func": lambda name: short.get(name, name) or "(none)"}


def _of_view(widget: Callable[..., Any], label: str, name: str, value: T, **options: Any) -> T:
    view = current().view
    return controlled(
        widget, label, f"view.{name}", value, lambda new: view.update({name: new}), **options
    )


def stored(name: str, choices: Sequence[T], default: Any = _UNSET) -> T:
    """A page option, if it is among the choices: a link or an earlier file may have set it."""
    value = current().view.get(name, default)
    fallback = choices[0] if default is _UNSET else default
    return next((choice for choice in choices if choice == value), fallback)


def select(
    label: str,
    name: str,
    choices: Sequence[T],
    default: Any = _UNSET,
    widget: Callable[..., Any] | None = None,
    **options: Any,
) -> T:
    return _of_view(
        widget or st.selectbox,
        label,
        name,
        stored(name, choices, default),
        options=choices,
        **options,
    )


def buttons(label: str, name: str, choices: dict[T, str], **options: Any) -> T:
    return select(
        label,
        name,
        list(choices),
        widget=st.segmented_control,
        format_func=choices.get,
        required=True,
        **options,
    )


def toggle(label: str, name: str, **options: Any) -> bool:
    return _of_view(st.toggle, label, name, stored(name, [False, True]), **options)


def stored_amount(name: str, default: T, low: Any, high: Any) -> T:
    value = current().view.get(name)
    return type(low)(value) if isinstance(value, int | float) and low <= value <= high else default


def amount(
    label: str,
    name: str,
    default: T,
    low: Any,
    high: Any,
    widget: Callable[..., Any] | None = None,
    **options: Any,
) -> T:
    value = stored_amount(name, default, low, high)
    return _of_view(
        widget or st.slider, label, name, value, min_value=low, max_value=high, **options
    )
