"""Draw a cloud of points: every row as a marker, or a density with the unusual rows on top."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from regdash.charts.figure import (
    FLAGGED,
    HOVER_NUMBER,
    MODEL,
    Chart,
    Spec,
    as_dates,
    axis,
    dots,
    faded,
    figure,
    literal,
)
from regdash.formatting import counted, exact
from regdash.metrics.pairs import Integers
from regdash.stats.cloud import GRID, Cloud

RESIDUAL = "← too high   Residual   too low →"


@dataclass(frozen=True)
class Labels:
    x: str
    y: str
    row_word: str
    numbers: Callable[[Integers], Integers]
    dated: bool = False


def scatter(
    title: str, caption: str, cloud: Cloud, labels: Labels, overlays: list[Spec], **layout: Any
) -> Chart:
    redraw = partial(scatter, title, caption, labels=labels, overlays=overlays, **layout)
    traces = [*_density(cloud, labels), *_markers(cloud, labels), *overlays]
    if cloud.density is not None:
        rows = counted(int(cloud.density.sum()) + cloud.off_scale)
        caption += f" Shading shows all {rows}; the most extreme are drawn as points."
    if cloud.off_scale:
        caption += f" Off the scale, as a red diamond at the edge: {counted(cloud.off_scale)}."
    across, up = (
        view.with_gutters if cloud.off_scale else view for view in (cloud.x_axis, cloud.y_axis)
    )
    x, y = axis(labels.x, across, dated=labels.dated), axis(labels.y, up)
    return Chart(title, caption, figure(traces, x, y, **layout), cloud, redraw)


def _density(cloud: Cloud, labels: Labels) -> list[Spec]:
    if cloud.density is None:
        return []
    edges = cloud.x_axis.edges(GRID)
    shade = (cloud.density / max(cloud.density.max(), 1)) ** 0.4
    scale = [[0, faded(MODEL, 0)], [0.003, faded(MODEL, 0.18)], [1, faded(MODEL, 1)]]
    return [
        {
            "type": "heatmap",
            "x": as_dates(edges) if labels.dated else edges,
            "y": cloud.y_axis.edges(GRID),
            "z": np.ceil(255 * shade).astype(np.uint8),
            "zmin": 0,
            "zmax": 255,
            "colorscale": scale,
            "showscale": False,
            "hoverinfo": "skip",
        }
    ]


def _markers(cloud: Cloud, labels: Labels) -> list[Spec]:
    x, y = cloud.x[cloud.markers], cloud.y[cloud.markers]
    numbers = labels.numbers(cloud.markers).astype(np.uint32)
    beyond = cloud.x_axis.outside(x) | cloud.y_axis.outside(y)
    few = len(x) <= 200
    heading = f"<b>{labels.row_word.capitalize()} %{{customdata}}</b><br>"
    x_name, y_name = literal(labels.x), literal("Residual" if labels.y == RESIDUAL else labels.y)
    x_value = "%{x}" if labels.dated else f"%{{x:{HOVER_NUMBER}}}"
    places = cloud.x_axis.placed(x)

    def trace(rows: np.ndarray, colour: str, hover: str, size: float) -> Spec:
        across = as_dates(places[rows]) if labels.dated else places[rows]
        return dots(
            across,
            cloud.y_axis.placed(y[rows]),
            colour,
            heading + hover,
            size,
            customdata=numbers[rows],
        )

    traces = [
        trace(
            ~beyond,
            faded(MODEL, 0.8 if few else 0.5),
            f"{x_name}: {x_value}<br>{y_name}: %{{y:{HOVER_NUMBER}}}",
            7 if few else 4.5,
        )
    ]
    if beyond.any():
        pinned = trace(beyond, FLAGGED, "", 9 if beyond.sum() < 30 else 6)
        pinned["marker"]["symbol"] = "diamond"
        shown = as_dates(x[beyond]) if labels.dated else map(exact, x[beyond])
        pinned["hovertemplate"] = (
            f"{heading}{x_name}: %{{text}}<br>{y_name}: %{{hovertext}}<br>(off the "
            "scale)<extra></extra>"
        )
        pinned |= {"text": list(shown), "hovertext": list(map(exact, y[beyond]))}
        traces.append(pinned)
    return traces
