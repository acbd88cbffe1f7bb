"""One model's errors over time."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from regdash.analysis.rows import ScoredRows
from regdash.columns.bounds import Bounds, bounds_of
from regdash.memo import lazy, remembered
from regdash.metrics.formulas import Estimate
from regdash.metrics.losses import Loss
from regdash.metrics.pairs import Floats, Integers
from regdash.stats.cloud import EXTREME_MARKERS, Cloud, axis_for, cloud
from regdash.stats.groups import Group, bin_codes, by_group, equal_count_edges
from regdash.stats.intervals import estimate, share_of
from regdash.stats.paths import Path, Rolling, path, rolling
from regdash.stats.sampling import Sample
from regdash.stats.skill import Skill, skill_against
from regdash.stats.tails import costliest
from regdash.stats.timeline import Autocorrelation, Timeline
from regdash.table.conditions import label_of

MAX_LAG = 30


@dataclass(frozen=True)
class Coverage:
    bounds: Bounds
    rows: int
    share: Estimate
    width: float
    crossed: int
    """Rows whose lower bound is above their upper one."""


@dataclass(frozen=True, eq=False)
class TimeSeries:
    """The rows in view: all series together, or one."""

    sample: Sample
    timeline: Timeline
    loss: Loss
    naive: Callable[[int | None], Floats | None]
    """The naive forecasts of all series, by season."""
    rows: Integers | None

    @lazy
    def paths(self) -> tuple[Path, Path]:
        pairs = self.sample.pairs
        return path(self.timeline, pairs.actual), path(self.timeline, pairs.predicted)

    @lazy
    def residuals(self) -> Cloud:
        times, pairs = self.timeline.values, self.sample.pairs
        axes = axis_for(times[~np.isnan(times)], full=True), axis_for(pairs.residual, include=0)
        return cloud(times, pairs.residual, *axes, costliest(pairs, EXTREME_MARKERS))

    @lazy
    def rolling(self) -> Rolling:
        return rolling(self.sample, self.timeline, self.loss)

    @lazy
    def autocorrelation(self) -> list[Autocorrelation]:
        pairs, timeline = self.sample.pairs, self.timeline
        lags = range(1, min(MAX_LAG, len(timeline.times) // 3) + 1)
        return timeline.autocorrelation(pairs.residual / pairs.error_unit, lags)

    def _naive(self, season: int | None = None) -> Floats | None:
        every = self.naive(season)
        return every if every is None or self.rows is None else every[self.rows]

    @lazy
    def mase(self) -> Estimate:
        pairs = replace(self.sample.pairs, previous=self._naive())
        return estimate(replace(self.sample, pairs=pairs), ["mase"])["mase"]

    @remembered
    def skill(self, season: int | None) -> Skill | None:
        """Against the last known value, or with a season the last at that point of it."""
        return skill_against(self.sample.pairs, self._naive(season), self.loss)

    @lazy
    def by_horizon(self) -> list[Group]:
        horizon = self.timeline.horizon
        if horizon is None:
            return []
        distinct = np.unique(horizon[np.isfinite(horizon)])
        edges = distinct[1:] if len(distinct) <= 60 else equal_count_edges(horizon, 40)
        return by_group(self.sample, bin_codes(horizon, edges), [self.loss.key], horizon)


@dataclass(frozen=True, eq=False)
class OverTime:
    rows: ScoredRows
    timeline: Timeline
    loss: Loss

    @lazy
    def series(self) -> dict[str, int]:
        """Series by name, those with the most squared error first; at most 500."""
        codes, pairs = self.timeline.series, self.rows.held_out.pairs
        if codes is None:
            return {}
        cost = np.bincount(codes, np.square(pairs.residual / pairs.error_unit) + 1e-300)
        worst = np.argsort(-cost)[: min(500, np.count_nonzero(cost))]
        a_row = np.empty(len(cost), np.intp)
        a_row[codes] = np.arange(len(codes))
        columns = [self.rows.labels(name, a_row[worst]) for name in self.rows.settings.series or ()]
        labels = (" / ".join(map(label_of, row)) for row in zip(*columns, strict=True))
        return dict(zip(labels, worst.tolist(), strict=True))

    @remembered
    def of(self, series: str | None) -> TimeSeries:
        if series is None:
            return TimeSeries(self.rows.held_out, self.timeline, self.loss, self.rows.naive, None)
        rows = np.flatnonzero(self.timeline.series == self.series[series])
        return TimeSeries(
            self.rows.held_out.take(rows),
            self.timeline.take(rows),
            self.loss,
            self.rows.naive,
            rows,
        )


def coverage(rows: ScoredRows) -> list[Coverage]:
    """How often the file's own prediction intervals hold the actual value."""
    found = []
    for bounds in bounds_of(rows.table, rows.dataset.column or ""):
        lower, upper = rows.column(bounds.lower), rows.column(bounds.upper)
        if not len(known := np.flatnonzero(np.isfinite(lower) & np.isfinite(upper))):
            continue
        sample, lower, upper = rows.sample.take(known), lower[known], upper[known]
        share = share_of((lower <= sample.pairs.actual) & (sample.pairs.actual <= upper), sample)
        width = sample.pairs.average(np.maximum(upper - lower, 0))
        found.append(Coverage(bounds, len(known), share, width, int((lower > upper).sum())))
    return found
