"""Lab: drag points or plant outliers, and watch the metrics."""

from dataclasses import replace

import streamlit as st

from regdash import links
from regdash.analysis import Analysis
from regdash.charts import experiment as charts
from regdash.charts.scatter import Labels
from regdash.errors import InputError
from regdash.formatting import counted, percent
from regdash.lab import experiment
from regdash.lab.lessons import FREE_PLAY, LESSONS, Lesson, start_of, starting_scene
from regdash.lab.metric_pictures import NUMERALS
from regdash.lab.scene import MAX_POINTS, MIN_POINTS, History
from regdash.metrics import METRICS
from regdash.metrics.functions import evaluate
from regdash.metrics.pairs import Pairs
from regdash.ui import board, elements, header, share, widgets
from regdash.ui.elements import prose
from regdash.ui.session import Session, current

_AT_SCALE = "scale"
_MODES = {"score": "Score fixed predictions", "refit": "Refit the line"}


@st.fragment
def show() -> None:
    session = current()
    at_scale = widgets.stored("lab.at_scale", [False, True])
    uses_data = at_scale and widgets.stored("lab.loaded", [False, True])
    analysis, problem = None, None
    if uses_data:
        try:
            analysis = session.analysis()
        except InputError as error:
            problem = str(error)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(key="lessons"):
            _lesson_picker(session, at_scale)
        share.controls(analysis, lab=True)
    if at_scale:
        _at_scale(session, analysis, problem)
    else:
        _drag(session.lab)
    if not board.is_dragging() and not problem:
        _keep_address(session, analysis)


def _keep_address(session: Session, analysis: Analysis | None) -> None:
    shared = share.view_of(session, analysis, lab=True)
    if shared.needs_file:  # nothing about an upload goes in the address unasked
        shared = replace(share.view_of(session, None, lab=True), needs_file=True)
    wanted = links.parameters(shared)
    if st.query_params.to_dict() != wanted and len(wanted["s"]) < links.MAX_URL_BYTES:
        st.query_params.from_dict(wanted)


def _lesson_picker(session: Session, at_scale: bool) -> None:
    def choose(key: str) -> None:
        session.view |= {"lab.at_scale": key == _AT_SCALE, "lab.answer": False}
        if key not in (_AT_SCALE, session.lab.scene.lesson):
            session.lab.move_to(starting_scene(key))

    labels = {key: lesson.label for key, lesson in LESSONS.items()} | {_AT_SCALE: "At scale"}
    widgets.controlled(
        st.pills,
        "Lesson",
        "lesson",
        _AT_SCALE if at_scale else session.lab.scene.lesson,
        choose,
        options=list(labels),
        format_func=labels.get,
        required=True,
        label_visibility="collapsed",
        wrap=True,
    )


def _cards(
    now: Pairs,
    start: Pairs,
    keys: tuple[str, ...],
    captions: dict[str, str],
    since: str,
    subject: str = "",
) -> None:
    grid, before = elements.card_grid("lab-cards"), evaluate(start, keys)
    for key, found in evaluate(now, keys).items():
        metric, old = METRICS[key], before[key].value
        change = None if found.value is None or old is None else found.value - old
        moved = change is not None and abs(change) > 1e-9 * abs(old or 0)
        grid.metric(
            metric.label + (subject and f", {subject}"),
            metric.show(found.value),
            f"{'+' * (change > 0)}{metric.show(change, 3)}" if moved and change else None,
            delta_color="off" if metric.ideal is None else "normal" if metric.ideal else "inverse",
            delta_description=found.note or captions.get(key) or (since if moved else "no change"),
            help=metric.meaning,
            border=True,
        )


def _drag(history: History) -> None:
    scene, lesson = history.scene, LESSONS[history.scene.lesson]
    picture = lesson.picture(scene)
    task = lesson.task
    if scene.lesson == FREE_PLAY and scene.mode == "refit":
        task = (
            "Both lines are refitted as you drag. Pull a point away, and see which one chases it."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None, key="task"):
            if lesson.question:
                prose(lesson.question, "title")
            prose(task)
        if lesson.knob:
            _knob(history, lesson)
        reveal = widgets.toggle("Show the answer", "lab.answer") if lesson.question else False
    start = lesson.picture(starting_scene(scene.lesson, scene.mode)).pairs
    _cards(picture.pairs, start, lesson.cards, picture.captions, "from the start", picture.subject)
    board.draw(history, picture, compact=reveal)
    # Below the board, as its length changes with the numbers.
    if reveal:
        prose(picture.answer(), "caution")
    else:
        st.empty()
    _tools(history)


def _knob(history: History, lesson: Lesson) -> None:
    key = history.scene.lesson

    def turn(knob: int) -> None:
        fresh = starting_scene(key, knob=knob)
        history.move_to(fresh if lesson.data_sets else replace(history.scene, knob=knob))

    st.markdown(lesson.knob, width="content")
    widgets.controlled(
        st.segmented_control,
        lesson.knob,
        f"knob {key}",
        history.scene.knob,
        turn,
        options=range(lesson.knob_steps),
        format_func=lambda step: NUMERALS[step] if lesson.data_sets else str(step),
        required=True,
        label_visibility="collapsed",
    )


def _tools(history: History) -> None:
    scene = history.scene
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if scene.lesson == FREE_PLAY:
            widgets.controlled(
                st.segmented_control,
                "Mode",
                "mode",
                scene.mode,
                lambda mode: history.move_to(replace(history.scene, mode=mode)),
                options=list(_MODES),
                format_func=_MODES.get,
                required=True,
                label_visibility="collapsed",
            )
        else:
            refitting = scene.mode == "refit"
            st.badge(
                "Refitting as you drag" if refitting else "Scoring fixed predictions", color="gray"
            )
        st.space("stretch")
        count = len(scene.points)
        st.button(
            "Add point",
            disabled=count >= MAX_POINTS,
            on_click=lambda: history.move_to(history.scene.with_point_added()),
            help="Or double-click the plot.",
        )
        st.button(
            "Remove point",
            disabled=count <= MIN_POINTS,
            on_click=lambda: history.move_to(history.scene.with_point_removed()),
            help="Removes the ringed point. Or press Delete.",
        )
        st.button("Undo", disabled=not history.past, on_click=history.undo)
        st.button("Reset", on_click=lambda: history.move_to(start_of(scene)))


def _at_scale(session: Session, analysis: Analysis | None, problem: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        loaded = widgets.buttons(
            "Rows",
            "lab.loaded",
            {False: "Simulated data", True: "The loaded data"},
            label_visibility="collapsed",
        )
        refit = widgets.buttons("Mode", "lab.mode", _MODES, label_visibility="collapsed") == "refit"
    if problem:
        st.info(elements.literal(problem))
        return
    model = header.chosen_model(analysis) if analysis else None
    pairs = model.pairs if model else None
    most = min(len(pairs), experiment.ROW_CHOICES[-1]) if pairs else experiment.ROW_CHOICES[-1]
    sizes = [*(size for size in experiment.ROW_CHOICES if size < most), most]
    with st.grid(4, min_column_width=150, gap="medium"):
        rows = (
            widgets.select(
                "Rows",
                f"lab.rows{' loaded' * loaded}",
                sizes,
                most if loaded else 200,
                widget=st.select_slider,
                format_func="{:,}".format,
            )
            if len(sizes) > 1
            else most
        )
        if loaded:
            noise = widgets.amount(
                "Added noise, in RMSEs", "lab.added_noise", 0.0, 0.0, 3.0, step=0.25
            )
        else:
            noise = widgets.amount(
                "Noise (standard deviation)", "lab.noise", 2.0, 0.5, 10.0, step=0.5
            )
        outliers = widgets.amount("Outliers", "lab.outliers", 5, 0, 100)
        size = widgets.amount("Their size, in RMSEs", "lab.size", 12, 0, experiment.MAX_SIZE)
    trial = experiment.experiment(pairs, rows, noise, outliers, size, refit)
    keys = LESSONS[FREE_PLAY].cards
    _cards(trial.after, trial.before, keys, {}, "from outliers", "least squares" * refit)
    absolute, squared = map(percent, trial.outlier_shares)
    prose(
        f"{counted(trial.outliers, 'outlier')} in {counted(len(trial.x))}: {absolute} of the "
        f"absolute error, and {squared} of the squared error.",
        "title",
    )
    labels = Labels("Input", "Actual", "row", lambda picked: picked + 1)
    if analysis and model:
        labels = Labels(
            model.name,
            analysis.settings.actual or "",
            analysis.table.row_word,
            lambda picked: model.numbers(trial.source_rows[picked]),
        )
    grid = elements.chart_grid(2)
    elements.chart(charts.planted(trial, labels), "planted", grid)
    elements.chart(charts.growth(trial), "growth", grid)
    if analysis and model:
        prose(
            f"This is an unweighted copy of {header.data_name(session, analysis)}. Changes stay "
            "in the lab.",
            "quiet",
        )
        header.cautions(session, analysis, model)


if __name__ == "__main__":
    show()
