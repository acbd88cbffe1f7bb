"""One visitor's data and choices. Nothing here is shared with another session or kept on disk."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from regdash import links
from regdash.analysis import Analysis
from regdash.data.examples import DEFAULT_EXAMPLE, EXAMPLES, example_table
from regdash.data.join import join, likely_key
from regdash.data.read import read_bytes
from regdash.data.roles import Roles, resolve
from regdash.data.settings import Settings
from regdash.data.table import Progress, ReadOptions, Table
from regdash.errors import InputError
from regdash.lab.lessons import FREE_PLAY, starting_scene
from regdash.lab.scene import History
from regdash.ui import server

UPLOAD, PASTE, SERVED, LINK, AWAITED = "upload", "paste", "served", "link", "awaited"
_LARGE_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class File:
    data: bytes
    name: str


@dataclass
class Session:
    source: str = DEFAULT_EXAMPLE
    """An example's key, or where the user's own data came from."""
    files: dict[str, File] = field(default_factory=dict)
    second_file: File | None = None
    join_key: tuple[str, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    chosen: Settings = EXAMPLES[DEFAULT_EXAMPLE].settings
    view: dict[str, Any] = field(default_factory=dict)
    """The options of each page, under names that links keep."""
    lab: History = field(default_factory=lambda: History(starting_scene(FREE_PLAY)))
    linked: links.Shared | None = None
    message: str | None = None
    """Shown once, at the top of the page."""
    _kept: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def keep(self, name: str, inputs: Any, compute: Callable[[], Any]) -> Any:
        """Hold one result, or the message of its InputError, for as long as its inputs stay."""
        if name not in self._kept or self._kept[name][0] != inputs:
            self._kept.pop(name, None)
            try:
                self._kept[name] = inputs, compute()
            except InputError as error:
                self._kept[name] = inputs, InputError(str(error))
        result = self._kept[name][1]
        if isinstance(result, InputError):
            raise InputError(str(result))
        return result

    def switch_to(self, source: str) -> None:
        """Show other data. Every choice that was about the old data goes with it."""
        answers_link = self.source == AWAITED and source in (UPLOAD, PASTE)
        self.source = source
        self._forget_results()
        if answers_link:
            return
        self.options, self.join_key, self.second_file = ReadOptions(), (), None
        self.chosen = EXAMPLES[source].settings if source in EXAMPLES else Settings()
        self.view = {name: value for name, value in self.view.items() if name.startswith("lab.")}
        if source in (LINK, AWAITED) and (shared := self.linked):
            self.apply(shared)

    def _forget_results(self) -> None:
        large = any(
            isinstance(kept, Table) and len(kept) > _LARGE_ROWS for _, kept in self._kept.values()
        )
        self._kept.clear()
        if large:  # collection after each run is turned off, and old runs' frames can hold on
            gc.collect()

    def receive(self, source: str, file: File | None) -> None:
        self.files.pop(source, None)
        if file:
            self.files[source] = file
            self.switch_to(source)
        elif self.source == source:
            self.switch_to(next(iter(self.files), DEFAULT_EXAMPLE))

    def apply(self, shared: links.Shared) -> None:
        self.view = dict(shared.view)
        if shared.example or shared.rows or shared.needs_file:
            self.source = shared.example or (LINK if shared.rows else AWAITED)
            self.chosen, self.options, self.join_key = (
                shared.settings,
                shared.options,
                shared.join_key,
            )

    def choose(self, **changes: Any) -> None:
        self.chosen = replace(self.chosen, **changes)

    def reread(self, **changes: Any) -> None:
        """Reading the file another way can change its columns, so they are guessed afresh."""
        self.options = replace(self.options, **changes)
        if not changes.keys() <= {"decimal", "date_order"}:
            self.chosen = Settings()

    def first_table(self, progress: Progress = lambda fraction: None) -> Table:
        if self.source in EXAMPLES:
            return example_table(self.source)
        if self.source == AWAITED:
            raise InputError(
                "This link holds settings but no data. Upload the file that it was made with, and "
                "they will be applied to it."
            )
        if self.source == LINK:
            assert self.linked and self.linked.rows
            rows = self.linked.rows
            return self.keep("table", LINK, lambda: links.unpack_rows(rows))
        file = self.files[self.source]
        return self.keep(
            "table",
            (file, self.options),
            lambda: read_bytes(file.data, file.name, self.options, progress),
        )

    def second_table(self) -> Table | None:
        file = self.second_file
        return self.keep("second", file, lambda: read_bytes(file.data, file.name)) if file else None

    def key(self) -> tuple[str, ...]:
        other = self.second_table()
        return (self.join_key or likely_key(self.first_table(), other)) if other else ()

    def table(self) -> Table:
        table, other, key = self.first_table(), self.second_table(), self.key()
        if other is None:
            if self.join_key:
                raise InputError(
                    "This link joins two files. Upload the second under More settings, in the "
                    "sidebar."
                )
            return table
        return self.keep("joined", (table, other, key), lambda: join(table, other, key))

    def roles(self) -> Roles:
        table = self.table()
        return self.keep("roles", (table, self.chosen), lambda: resolve(table, self.chosen))

    def analysis(self) -> Analysis:
        table, roles = self.table(), self.roles()
        return self.keep("analysis", roles, lambda: Analysis(table, self.chosen, roles))


def current() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = session = Session()
        if server.startup_file:
            session.receive(SERVED, File(*server.startup_file))
        try:
            session.linked = links.opened(st.query_params)
        except InputError as error:
            session.message = str(error)
        if shared := session.linked:
            session.apply(shared)
            if session.source == AWAITED and SERVED in session.files:
                session.source = SERVED
            session.lab = History(shared.scene or session.lab.scene)
    return st.session_state["session"]
