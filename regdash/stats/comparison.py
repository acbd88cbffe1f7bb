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
class Entrant:
    name: str
    sample: Sample
    observations: Integers


@dataclass(frozen=True)
class Comparison:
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


def _same_rows(entrants: list[Entrant]) -> bool:
    return all(
        np.array_equal(other.observations, entrants[0].observations) for other in entrants[1:]
    )


def shared_rows(entrants: list[Entrant]) -> list[Integers]:
    """For each entrant, its rows for the observations that all have, in one order."""
    if _same_rows(entrants):
        return [np.arange(len(entrant.sample)) for entrant in entrants]
    size = max(int(entrant.observations.max()) for entrant in entrants) + 1
    places = np.full((len(entrants), size), -1, np.int32)
    for place, entrant in zip(places, entrants, strict=True):
        place[entrant.observations] = np.arange(len(entrant.observations))
    return list(places[:, (places >= 0).all(axis=0)])


def on_shared_rows(entrants: list[Entrant]) -> list[Sample]:
    if _same_rows(entrants):
        return [entrant.sample for entrant in entrants]
    return [e.sample.take(rows) for e, rows in zip(entrants, shared_rows(entrants), strict=True)]


def leaderboard(entrants: list[Entrant]) -> Leaderboard:
    ranked, unranked = list(entrants), {}
    if not _same_rows(entrants):
        by_size = sorted(entrants, key=lambda entrant: -len(entrant.sample))
        ranked, needed = by_size[:1], max(MIN_ROWS, len(by_size[0].sample) / 4)
        for entrant in by_size[1:]:
            if (shared := len(shared_rows([*ranked, entrant])[0])) >= needed:
                ranked.append(entrant)
            else:
                unranked[entrant.name] = shared
    samples = on_shared_rows(ranked)
    scores = {e.name: estimate(sample, RANKED) for e, sample in zip(ranked, samples, strict=True)}
    pairs = samples[0].pairs
    mean = np.full(len(pairs), pairs.mean(terms.actual) * pairs.actual_unit)
    baseline = estimate(
        Sample(Pairs(pairs.actual, mean, pairs.weight), samples[0].sampling), COMPARED
    )
    order = sorted(scores, key=lambda name: scores[name]["rmse"].value or 0)
    return Leaderboard(len(pairs), {name: scores[name] for name in order}, baseline, unranked)


def compare_all(entrants: list[Entrant]) -> list[Comparison]:
    """Every pair on RMSE and MAE. Overlapping intervals prove nothing; paired differences do."""
    if len(entrants) < 2:
        return []
    batches = [entrants] if _same_rows(entrants) else map(list, combinations(entrants, 2))
    found = [comparison for batch in batches for comparison in _paired(batch)]
    tested = sorted((c.p_value, index) for index, c in enumerate(found) if c.p_value is not None)
    for rank, (p_value, index) in enumerate(tested):
        if p_value * (len(tested) - rank) >= 1 - CONFIDENCE:
            break
        pair = found[index]
        found[index] = replace(pair, winner=pair.a if (pair.difference or 0) < 0 else pair.b)
    return found


def _paired(entrants: list[Entrant]) -> list[Comparison]:
    samples = on_shared_rows(entrants)
    count, rows = len(entrants), len(samples[0])
    duels = [(i, j, metric) for i, j in combinations(range(count), 2) for metric in COMPARED]
    results = [Comparison(entrants[i].name, entrants[j].name, key, rows) for i, j, key in duels]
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

    obstacle = samples[0].sampling.obstacle
    covariance = None if obstacle else samples[0].sampling.covariance(influence)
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
        results[index] = replace(results[index], difference=difference, note=obstacle)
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
class Duel:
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


def duel(a: Entrant, b: Entrant) -> Duel:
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
    return Duel(
        a_closer=pairs.average(misses[0] < misses[1]),
        b_closer=pairs.average(misses[0] > misses[1]),
        centres=np.array([group.centre for group in groups]),
        mae_gaps=[group.estimates["bias"] for group in groups],
        curves=[tolerance_curve(sample.pairs) for sample in (first, second)],
        deciding_rows=deciding,
    )
