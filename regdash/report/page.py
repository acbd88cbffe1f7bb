"""The report as one self-contained HTML page."""

import base64
import html
import json
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from regdash.charts.figure import CONFIG, Chart
from regdash.report.document import Chapter, Document, Drawing, Figures, FindingBox
from regdash.stats.cloud import MAX_MARKERS

# With Plotly's own script, this keeps the file near 5 MB.
_CHART_BYTES = 430_000
# The most points in a chart, tried in turn until the charts fit.
_MARKERS = (MAX_MARKERS, 1500, 500)


class Html(str):
    """A page that a notebook shows in a frame of its own."""

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(self)}" '
            'style="width:100%;height:900px;border:0"></iframe>'
        )


def _encoded(value: Any) -> Any:
    """NumPy arrays in the binary form that Plotly reads."""
    if isinstance(value, np.generic):
        return value.item()
    array = np.ascontiguousarray(value, "<f8" if value.dtype.kind != "u" else value.dtype)
    spec = {"dtype": array.dtype.str[1:], "bdata": base64.b64encode(array.tobytes()).decode()}
    return spec | ({"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {})


def _as_json(chart: Chart) -> str:
    spec = json.dumps(chart.figure, default=_encoded, separators=(",", ":"))
    return spec.replace("<", "\\u003c")


def _charts(chapter: Chapter) -> dict[Drawing, Chart]:
    """Each chart in the first place that calls for it."""
    charts: dict[str, tuple[Drawing, Chart]] = {}
    for block in (block for section in chapter.sections for block in section.blocks):
        drawings = block.drawings if isinstance(block, Figures) else []
        if isinstance(block, FindingBox) and block.drawing:
            drawings = [block.drawing]
        for drawing in drawings:
            if chart := drawing():
                charts.setdefault(chart.title, (drawing, chart))
    return dict(charts.values())


def as_html(document: Document) -> Html:
    whole = {key: chart for part in document.chapters for key, chart in _charts(part).items()}
    for most in _MARKERS:
        charts = {drawing: chart.thinned(most) for drawing, chart in whole.items()}
        specs = {drawing: _as_json(chart) for drawing, chart in charts.items()}
        if sum(map(len, specs.values())) <= _CHART_BYTES:
            break
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = files("regdash.report").joinpath("page.html").read_text("utf-8")
    page = environment.from_string(template).render(
        document=document,
        kind=lambda block: type(block).__name__,
        charts=charts,
        places={drawing: place for place, drawing in enumerate(specs)},
        specs=specs.values(),
        config=CONFIG,
        plotly=files("plotly").joinpath("package_data/plotly.min.js").read_text("utf-8"),
    )
    return Html(page)
