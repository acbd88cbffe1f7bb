"""Lines over time, of a size that a chart can draw."""

from dataclasses import dataclass

import numpy as np

from regdash.metrics.pairs import Floats
from regdash.stats.groups import by_group
from regdash.stats.sampling import Sample
from regdash.stats.timeline import Timeline

BUCKETS = 700


@dataclass(frozen=True, eq=False)
class Path:
    times: Floats
    values: Floats
    """NaN marks a gap in time."""
    averaged: bool
    thinned: bool


def path(timeline: Timeline, values: Floats) -> Path:
    """The mean at each time. A long line keeps the highest and lowest point of each stretch."""
    stamp = timeline.stamp + 1
    counts = np.bincount(stamp)[1:]
    present = np.flatnonzero(counts)
    times, means = (
        timeline.times[present],
        np.bincount(stamp, values)[1:][present] / counts[present],
    )
    gaps = np.flatnonzero(
        np.diff(times) > max(5 * timeline.step, np.ptp(times) / 50 if len(times) else 0)
    )
    breaks = times[gaps] / 2 + times[gaps + 1] / 2 if len(gaps) < len(times) / 10 else times[:0]
    if thinned := len(means) > 2 * BUCKETS:
        width = -(-len(means) // BUCKETS)
        stretches = np.pad(means, (0, -len(means) % width), mode="edge").reshape(-1, width)
        starts = np.arange(len(stretches)) * width
        kept = np.unique([starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)])
        times, means = times[kept], means[kept]
    places = np.searchsorted(times, breaks)
    return Path(
        np.insert(times, places, breaks),
        np.insert(means, places, np.nan),
        bool(counts.max(initial=0) > 1),
        thinned,
    )


@dataclass(frozen=True, eq=False)
class Rolling:
    times: Floats
    mae: Floats
    bias: Floats
    window: int
    """About how many time stamps each point covers."""


def rolling(sample: Sample, timeline: Timeline) -> Rolling:
    """MAE and bias in a centred window a tenth as long as the whole."""
    groups = by_group(
        sample, timeline.periods(200), ["mae", "bias"], timeline.values, intervals=False
    )
    if not groups:
        return Rolling(np.empty(0), np.empty(0), np.empty(0), 0)
    window = np.ones(len(groups) // 20 * 2 + 1)
    weight = np.array([group.weight for group in groups])
    mae, bias = (
        np.convolve(weight * [group.estimates[key].value or 0 for group in groups], window, "same")
        / np.convolve(weight, window, "same")
        for key in ("mae", "bias")
    )
    stamps = round(len(window) * max(1, len(timeline.times) / 200))
    return Rolling(np.array([group.centre for group in groups]), mae, bias, stamps)
