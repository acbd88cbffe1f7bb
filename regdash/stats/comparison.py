"""Models side by side, on the rows that they share."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from regdash.metrics import terms
from regdash.metrics.formulas import Estimate
from regdash.metrics.pairs import Floats, Integers, Pairs
from regdash.stats.cloud import largest
from regdash.stats.groups import bin_codes, by_group, equal_count_edges
from regdash.stats.intervals import estimate
from regdash.stats.sampling import CONFIDENCE, MIN_ROWS, Sample
from regdash.stats.tails import tolerance_curve

COMPARED = ("rmse", "mae")
RANKED = ("rmse", "mae", "r2", "bias")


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


@dataclass(frozen=True, eq=False)
class Leaderboard:
    rows: int
    scores: dict[str, dict[str, Estimate]]
    """By model, best RMSE first."""
    baseline: dict[str, Estimate]
    """Of always predicting the mean of these rows."""
    unranked: dict[str, int]
    """Models that share too few rows with the rest, and how many they share."""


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


def leaderboard(models: list[ModelSample]) -> Leaderboard:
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
    scores = {e.name: estimate(sample, RANKED) for e, sample in zip(ranked, samples, strict=True)}
    pairs = samples[0].pairs
    mean = np.full(len(pairs), pairs.mean(terms.actual) * pairs.actual_unit)
    baseline = estimate(
        Sample(Pairs(pairs.actual, mean, pairs.weight), samples[0].sampling), COMPARED
    )
    order = sorted(scores, key=lambda name: scores[name]["rmse"].value or 0)
    return Leaderboard(len(pairs), {name: scores[name] for name in order}, baseline, unranked)


def compare_all(models: list[ModelSample]) -> list[PairedTest]:
    """Every pair on RMSE and MAE. Overlapping intervals prove nothing; paired differences do."""
    if len(models) < 2:
        return []
    batches = [models] if _same_rows(models) else map(list, combinations(models, 2))
    found = [comparison for batch in batches for comparison in _paired(batch)]
    tested = sorted((c.p_value, index) for index, c in enumerate(found) if c.p_value is not None)
    for rank, (p_value, index) in enumerate(tested):
        if p_value * (len(tested) - rank) >= 1 - CONFIDENCE:
            break
        pair = found[index]
        found[index] = replace(pair, winner=pair.a if (pair.difference or 0) < 0 else pair.b)
    return found


def _paired(models: list[ModelSample]) -> list[PairedTest]:
    samples = on_shared_rows(models)
    count, rows = len(models), len(samples[0])
    duels = [(i, j, metric) for i, j in combinations(range(count), 2) for metric in COMPARED]
    results = [PairedTest(models[i].name, models[j].name, key, rows) for i, j, key in duels]
    if not rows:
        return [replace(result, note="They share no rows.") for result in results]
    units = np.array([sample.pairs.error_unit for sample in samples])
    means = np.array(
        [[s.pairs.mean(t) for s in samples] for t in (terms.squared_error, terms.absolute_error)]
    )

    def influence(part: slice) -> Floats:
        values = np.empty((2, count, part.stop - part.start))
        for miss, sample in zip(values[1], samples, strict=True):
            np.subtract(sample.pairs.actual[part], sample.pairs.predicted[part], out=miss)
        np.abs(values[1] / units[:, None] if (units != 1).any() else values[1], out=values[1])
        np.square(values[1], out=values[0])
        values -= means[:, :, None]
        return values.reshape(2 * count, -1)

    why_no_interval = samples[0].sampling.why_no_interval
    covariance = None if why_no_interval else samples[0].sampling.covariance(influence)
    for index, (i, j, metric) in enumerate(duels):
        gradient = np.zeros((2, count))
        if metric == "mae":
            a, b = means[1, [i, j]] * units[[i, j]]
            gradient[1, [i, j]] = units[i], -units[j]
        else:
            # The difference of the MSEs over the sum of the RMSEs: the Diebold-Mariano statistic.
            a, b = np.sqrt(means[0, [i, j]]) * units[[i, j]]
            gradient[0, [i, j]] = units[[i, j]] / ((a + b) or 1) * units[[i, j]] * (1, -1)
        difference = float(a - b) if abs(a - b) > 1e-9 * (a + b) else 0.0
        results[index] = replace(results[index], difference=difference, note=why_no_interval)
        if covariance:
            error = covariance.error(gradient.ravel())
            results[index] = replace(
                results[index],
                low=difference - error.margin(),
                high=difference + error.margin(),
                p_value=error.p_value(difference),
            )
    return results


@dataclass(frozen=True, eq=False)
class HeadToHead:
    """Where each of two models does better."""

    a_closer: float
    b_closer: float
    centres: Floats
    """Bins of the two predictions' average, which favours neither."""
    mae_gaps: list[Estimate]
    """In each bin, a's MAE minus b's."""
    curves: list[tuple[Floats, Floats]]
    """Each one's tolerance curve."""
    deciding_rows: Integers
    """If RMSE and MAE disagree: the fewest rows without which they would agree, as positions among
    the rows of the model that MAE favours."""


def duel(a: ModelSample, b: ModelSample) -> HeadToHead:
    first, second = on_shared_rows([a, b])
    pairs, unit = first.pairs, max(first.pairs.error_unit, second.pairs.error_unit)
    misses = np.abs(pairs.residual), np.abs(second.pairs.residual)
    along = pairs.predicted / 2 + second.pairs.predicted / 2
    edges = equal_count_edges(along, int(np.clip(len(pairs) // 40, 1, 10)))
    # The bias of one model's misses as a prediction of the other's is their gap in MAE.
    gaps = Sample(Pairs(*misses, pairs.weight), first.sampling)
    groups = by_group(gaps, bin_codes(along, edges), ["bias"], along)

    excess = np.square(misses[0] / unit) - np.square(misses[1] / unit)
    excess *= 1 if pairs.relative_weight is None else pairs.relative_weight
    deciding: Integers = np.empty(0, np.intp)
    if np.sign(total := excess.sum()) * np.sign(gaps.pairs.mean(terms.error)) < 0:
        worst = largest(excess * np.sign(total), max(1, len(pairs) // 2))
        enough = np.cumsum(excess[worst] * np.sign(total)) >= abs(total)
        deciding = shared_rows([a, b])[int(total < 0)][worst[: int(enough.argmax()) + 1]]
    return HeadToHead(
        a_closer=pairs.average(misses[0] < misses[1]),
        b_closer=pairs.average(misses[0] > misses[1]),
        centres=np.array([group.centre for group in groups]),
        mae_gaps=[group.estimates["bias"] for group in groups],
        curves=[tolerance_curve(sample.pairs) for sample in (first, second)],
        deciding_rows=deciding,
    )
