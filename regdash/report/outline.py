"""The topics of a report in order, each with the page of the dashboard that it appears on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from regdash.analysis import Analysis
from regdash.report import sentences, topics
from regdash.report.document import Block, Chapter, Document, Paragraph, Section
from regdash.report.topics import View

MODELS_WITH_CHARTS = 3
LIVE = None
"""In place of a page: the dashboard draws this topic itself, with controls among its parts."""


@dataclass(frozen=True)
class Topic:
    title: str
    page: str | None
    blocks: Callable[[View], Iterable[Block]]
    """Yields nothing where the topic does not apply."""


COMPARISON = (
    Topic("", "Compare", topics.leaderboard),
    Topic("Head to head", "Compare", topics.head_to_head),
)
EACH_MODEL = (
    Topic("", LIVE, topics.summary),
    Topic("With and without the rows set aside", "Overview", topics.with_and_without),
    Topic("Findings", "Overview", topics.findings),
    Topic("Coefficients", "Overview", topics.coefficients),
    Topic("Training and test rows", "Segments", topics.split),
    Topic("Weak segments", LIVE, topics.weak_segments),
    Topic("Over time", LIVE, topics.time_charts),
    Topic("Against simple forecasts", "Time", topics.simple_forecasts),
    Topic("Prediction intervals", "Time", topics.prediction_intervals),
    Topic("Worst rows", LIVE, topics.worst_rows),
    Topic("All metrics", "Overview", topics.all_metrics),
)
THE_FILE = (
    Topic("Columns", "Overview", topics.columns),
    Topic("How this file was read", "Overview", topics.reading),
)


def _sections(outline: Iterable[Topic], view: View) -> list[Section]:
    found = (Section(topic.title, list(topic.blocks(view))) for topic in outline)
    return [section for section in found if section.blocks]


def on_page(page: str, view: View) -> Sequence[Section]:
    return _sections((t for t in (*COMPARISON, *EACH_MODEL, *THE_FILE) if t.page == page), view)


def document(analysis: Analysis) -> Document:
    analysis.compute_ahead()
    models, best = analysis.ranked, View(analysis, analysis.ranked[0])
    cautions = (*sentences.restrictions(analysis), *analysis.doubts, *analysis.cautions)
    opening = [Section("", [Paragraph(said, "caution") for said in cautions])]
    chapters = [Chapter("", opening + _sections(COMPARISON, best))]
    for rank, model in enumerate(models):
        view = View(analysis, model, charted=rank < MODELS_WITH_CHARTS, explained=rank == 0)
        chapters.append(Chapter(model.name if models[1:] else "", _sections(EACH_MODEL, view)))
    chapters.append(Chapter("The file", _sections(THE_FILE, best)))
    return Document(analysis.table.name, chapters)
