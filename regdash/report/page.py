"""The report as one self-contained HTML page."""

import base64
import html
import json
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import jinja2
import numpy as np

from regdash.analysis import Analysis, ModelAnalysis
from regdash.charts import evidence, figure, groups, over_time, residuals
from regdash.charts.figure import Chart
from regdash.formatting import counted
from regdash.report import cards, sections, tables

WORST_ROWS = 10
MODELS_IN_DETAIL = 12
MODELS_WITH_CHARTS = 3
# With Plotly's own script, this keeps the file under 5.5 MB.
_CHART_BYTES = 430_000


class Html(str):
    """A page that a notebook shows in a frame of its own."""

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(self)}" '
            'style="width:100%;height:900px;border:0"></iframe>'
        )


def rows_included(analysis: Analysis) -> str:
    """What of the user's data a report holds."""
    shown = (
        "the actual, predicted and time columns"
        if analysis.settings.time
        else "the actual and predicted columns"
    )
    return (
        f"The report lists each model's {counted(WORST_ROWS, 'worst row')} and holds the points of "
        f"its charts (every row up to 3,000, then the most extreme), with {shown} only. Segment "
        "names and notes can quote other values."
    )


def _encoded(value: Any) -> Any:
    """NumPy arrays in the binary form that Plotly reads."""
    if isinstance(value, np.generic):
        return value.item()
    array = np.ascontiguousarray(value, "<f8" if value.dtype.kind != "u" else value.dtype)
    spec = {"dtype": array.dtype.str[1:], "bdata": base64.b64encode(array.tobytes()).decode()}
    return spec | ({"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {})


@dataclass
class _Figures:
    """The page's figures as JSON, for as long as there is room."""

    specs: list[str] = field(default_factory=list)

    def add(self, chart: Chart | None) -> int | None:
        if chart is None:
            return None
        spec = json.dumps(chart.figure, default=_encoded, separators=(",", ":")).replace(
            "<", "\\u003c"
        )
        if sum(map(len, self.specs)) + len(spec) > _CHART_BYTES:
            return None
        self.specs.append(spec)
        return len(self.specs) - 1


def _further_charts(model: ModelAnalysis) -> list[Chart | None]:
    """Those that findings point to, beyond the main three, and those of time and of a fit."""
    names = [finding.chart for finding in sections.shown_findings(model) if finding.chart]
    names += ["over_time", "rolling"] if model.over_time else []
    charts = [
        evidence.CHARTS[name](model)
        for name in dict.fromkeys(names)
        if name not in evidence.MAIN_CHARTS
    ]
    charts += [over_time.by_horizon(model)] if model.over_time else []
    return charts + ([residuals.influence(model)] if model.rows.fit else [])


def as_html(analysis: Analysis) -> Html:
    analysis.compute_ahead()
    several, figures = len(analysis.models) > 1, _Figures()
    order = (
        [*analysis.leaderboard.scores, *analysis.leaderboard.unranked]
        if several
        else [analysis.models[0].name]
    )
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    page = environment.from_string(
        files("regdash.report").joinpath("page.html").read_text("utf-8")
    ).render(
        analysis=analysis,
        models=[analysis[name] for name in order[:MODELS_IN_DETAIL]],
        charted=MODELS_WITH_CHARTS,
        ranking=[groups.leaderboard(analysis, key) for key in ("rmse", "mae")] if several else [],
        main_charts=lambda model: [evidence.CHARTS[name](model) for name in evidence.MAIN_CHARTS],
        further_charts=_further_charts,
        worst=lambda model: tables.worst_rows(model, model.residuals.worst[:WORST_ROWS]),
        figures=figures,
        config=figure.CONFIG,
        cards=cards,
        tables=tables,
        sections=sections,
        plotly=files("plotly").joinpath("package_data/plotly.min.js").read_text("utf-8"),
    )
    return Html(page)
