"""Models side by side, on the rows that they share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from regdash.metrics import terms
from regdash.metrics.formulas import Estimate
from regdash.metrics.losses import Loss
from regdash.metrics.pairs import Floats, Integers, Pairs
from regdash.stats.intervals import estimate
from regdash.stats.sampling import CONFIDENCE, MIN_ROWS, Sample


@dataclass(frozen=True, eq=False)
class ModelSample:
    name: str
    sample: Sample
    observations: Integers


@dataclass(frozen=True)
class PairedTest:
    a: str
    b: str
    metric: str
    rows: int
    difference: float | None = None
    """a minus b, so negative favours a."""
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    winner: str | None = None
    """Set only if the difference survives Holm's correction for all the comparisons made."""
    note: str | None = None

    @property
    def ahead(self) -> str:
        return self.a if (self.difference or 0) < 0 else self.b


@dataclass(frozen=True, eq=False)
class Leaderboard:
    rows: int
    scores: dict[str, dict[str, Estimate]]
    """By model, the best on the first loss first."""
    baseline: dict[str, Estimate]
    """Of always predicting the mean of these rows."""
    unranked: dict[str, int]
    """Models that share too few rows with the rest, and how many they share."""
    by_series: bool = False
    """The baseline is each series' own mean."""

    @property
    def baseline_name(self) -> str:
        return (
            "Predicting each series' own mean" if self.by_series else "Always predicting the mean"
        )


def _same_rows(models: list[ModelSample]) -> bool:
    return all(np.array_equal(other.observations, models[0].observations) for other in models[1:])


def shared_rows(models: list[ModelSample]) -> list[Integers]:
    """For each model, its rows for the observations that all have, in one order."""
    if _same_rows(models):
        return [np.arange(len(model.sample)) for model in models]
    size = max(int(model.observations.max()) for model in models) + 1
    places = np.full((len(models), size), -1, np.int32)
    for place, model in zip(places, models, strict=True):
        place[model.observations] = np.arange(len(model.observations))
    return list(places[:, (places >= 0).all(axis=0)])


def on_shared_rows(models: list[ModelSample]) -> list[Sample]:
    if _same_rows(models):
        return [model.sample for model in models]
    return [e.sample.take(rows) for e, rows in zip(models, shared_rows(models), strict=True)]


def leaderboard(models: list[ModelSample], losses: Sequence[Loss]) -> Leaderboard:
    ranked, unranked = list(models), {}
    if not _same_rows(models):
        by_size = sorted(models, key=lambda model: -len(model.sample))
        ranked, needed = by_size[:1], max(MIN_ROWS, len(by_size[0].sample) / 4)
        for model in by_size[1:]:
            if (shared := len(shared_rows([*ranked, model])[0])) >= needed:
                ranked.append(model)
            else:
                unranked[model.name] = shared
    samples = on_shared_rows(ranked)
    keys = [loss.key for loss in losses]
    scores = {
        model.name: estimate(
            sample, [*keys, "r2" if sample.pairs.series is None else "r2_within", "bias"]
        )
        for model, sample in zip(ranked, samples, strict=True)
    }
    pairs = samples[0].pairs
    mean = np.full(len(pairs), pairs.mean(terms.actual) * pairs.actual_unit)
    mean = mean if pairs.series is None else pairs.series_means[pairs.series]
    baseline = estimate(Sample(Pairs(pairs.actual, mean, pairs.weight), samples[0].sampling), keys)
    order = sorted(scores, key=lambda name: scores[name][keys[0]].value or 0)
    return Leaderboard(
        len(pairs),
        {name: scores[name] for name in order},
        baseline,
        unranked,
        pairs.series is not None,
    )


def compare_all(models: list[ModelSample], losses: Sequence[Loss]) -> list[PairedTest]:
    """Every pair on every loss. Overlapping intervals prove nothing; paired differences do."""
    if len(models) < 2:
        return []
    batches = [models] if _same_rows(models) else map(list, combinations(models, 2))
    found = [test for batch in batches for test in _paired(batch, losses)]
    tested = sorted((c.p_value, index) for index, c in enumerate(found) if c.p_value is not None)
    for rank, (p_value, index) in enumerate(tested):
        if p_value * (len(tested) - rank) >= 1 - CONFIDENCE:
            break
        found[index] = replace(found[index], winner=found[index].ahead)
    return found


def _paired(models: list[ModelSample], losses: Sequence[Loss]) -> list[PairedTest]:
    samples = on_shared_rows(models)
    sampling, count = samples[0].sampling, len(models)
    scored = [(loss, sample.pairs) for loss in losses for sample in samples]

    def influence(rows: slice) -> Floats:
        values = np.empty((len(scored), rows.stop - rows.start))
        for row, (loss, pairs) in zip(values, scored, strict=True):
            np.subtract(loss.per_row(pairs, rows), pairs.mean(loss.term), out=row)
        return values

    covariance = None if sampling.why_no_interval else sampling.covariance(influence)

    def test(i: int, j: int, place: int, loss: Loss) -> PairedTest:
        result = PairedTest(models[i].name, models[j].name, loss.key, sampling.rows)
        if not sampling.rows:
            return replace(result, note="They share no rows.")
        gradient = np.zeros((len(losses), count))
        difference, gradient[place, [i, j]] = _difference(loss, samples[i].pairs, samples[j].pairs)
        if covariance is None:
            return replace(result, difference=difference, note=sampling.why_no_interval)
        error = covariance.error(gradient.ravel())
        return replace(
            result,
            difference=difference,
            low=difference - error.margin(),
            high=difference + error.margin(),
            p_value=error.p_value(difference),
        )

    return [
        test(i, j, place, loss)
        for i, j in combinations(range(count), 2)
        for place, loss in enumerate(losses)
    ]


def _difference(loss: Loss, first: Pairs, second: Pairs) -> tuple[float, Floats]:
    """One score minus the other, and how that moves with each mean loss."""
    a, b = loss.score(first), loss.score(second)
    units = np.array([loss.of_mean(pairs, 1.0) for pairs in (first, second)])
    # A difference of roots is that of the means over the roots' sum, as Diebold and Mariano test.
    slopes = units / ((a + b) or 1) * units if loss.rooted else units
    return a - b if abs(a - b) > 1e-9 * (a + b) else 0.0, slopes * (1, -1)
