"""The shape of the errors: their quantiles, their tolerance curve and the rows that stand apart."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regdash.metrics import terms
from regdash.metrics.pairs import Floats, Integers, Pairs, quantiles
from regdash.stats.cloud import largest
from regdash.stats.sampling import spread_over


def error_shares(pairs: Pairs, rows: Integers) -> Floats:
    """Each row's share of the total squared error."""
    total = pairs.mean(terms.squared_error) * pairs.total_weight
    weight = 1 if pairs.weight is None else pairs.weight[rows]
    return weight * np.square(pairs.residual[rows] / pairs.error_unit) / (total or 1)


def costliest(pairs: Pairs, count: int) -> Integers:
    """The rows that add most to the squared error, worst first."""
    misses = np.abs(pairs.residual)
    return largest(misses if pairs.weight is None else misses * np.sqrt(pairs.weight), count)


def standing_apart(pairs: Pairs, alpha: float) -> Integers:
    """The rows whose errors are too large for the tail that the other errors trace out.

    Heavy tails are common and are no fault, so the yardstick adapts to them: past a high
    quantile, the square root of an error is taken to fall off exponentially, at a rate measured
    on the rows just below the suspects. That fits tails as heavy as Student's t(5).
    """
    count = len(pairs)
    some = spread_over(count, 20_000)
    # Measure from a line through the medians of the outer thirds, which outliers cannot tilt.
    order = some[np.argsort(pairs.predicted[some])]
    thirds = order[: len(order) // 3], order[-(len(order) // 3) :]
    (x0, y0), (x1, y1) = (
        (np.median(pairs.predicted[t]), np.median(pairs.residual[t])) for t in thirds
    )
    levelled = pairs.residual
    if x1 > x0 and count >= 100:
        limits = pairs.predicted[order[[len(order) // 50, -1 - len(order) // 50]]]
        levelled = levelled - (pairs.predicted.clip(*limits) - x0) * ((y1 - y0) / (x1 - x0))
    size = np.abs(levelled - np.median(levelled[some]))
    ordered = np.sort(size)[::-1]

    found = 0
    for depth in {max(count // 10, min(count // 2, 20)), count // 2}:
        roots = np.sqrt(ordered[: depth + 1])
        suspects = max(1, depth // (4 if depth < count // 2 or count < 40 else 5))
        ranks = np.unique(np.geomspace(1, suspects, 60).round().astype(int))
        excess = roots - roots[-1]
        below = np.cumsum(excess[::-1])[::-1]
        # The mean excess, with the suspects counted as no larger than the row after them.
        rate = (below[ranks] + ranks * excess[ranks]) / (depth - ranks)
        with np.errstate(all="ignore"):
            gap = ranks * (excess[ranks - 1] - excess[ranks])
            chance = (1 + gap / (rate * (depth - ranks))) ** -(depth - ranks).astype(float)
            reach = depth * (1 + excess[ranks - 1] / (rate * (depth - ranks))) ** -(
                depth - ranks
            ).astype(float)
            chance = np.minimum(chance, special.gammainc(ranks, reach))
        # Counts and ratings leave gaps between errors too, so a crowd must stand further off.
        apart = ordered[ranks - 1] > np.where(ranks > 10, 1.6, 1.1) * ordered[ranks]
        clear = (chance * ranks < alpha) & (rate > 0) & apart
        found = max(found, int(ranks[clear].max(initial=0)))
    return largest(size, found) if found else np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class QQ:
    """Ordered residuals against those of a normal distribution with the same middle half."""

    scores: Floats
    residuals: Floats
    expected: Floats
    low: Floats
    high: Floats


def quantile_plot(pairs: Pairs) -> QQ:
    count, ordered = len(pairs), np.sort(pairs.residual)
    ends = np.arange(min(count, 100))
    middle = special.ndtr(np.linspace(-5, 5, 400)) * (count - 1)
    ranks = np.unique(np.concatenate([ends, count - 1 - ends, middle.round().astype(int)]))
    scores = special.ndtri((ranks + 0.625) / (count + 0.25))
    first, centre, third = np.quantile(ordered[spread_over(count, 100_000)], [0.25, 0.5, 0.75])
    scale = (third - first) / 1.349
    low, high = (
        centre + scale * special.ndtri(special.betaincinv(ranks + 1, count - ranks, level))
        for level in (0.025, 0.975)
    )
    return QQ(scores, ordered[ranks], centre + scale * scores, low, high)


def miss_sizes(pairs: Pairs, relative: bool) -> Floats:
    """Absolute errors, or errors as fractions of the actual. Any miss of a zero is infinite."""
    misses = np.abs(pairs.residual)
    if not relative:
        return misses
    with np.errstate(all="ignore"):
        return np.where(misses == 0, 0, misses / np.abs(pairs.actual))


def share_within(pairs: Pairs, tolerance: float, relative: bool) -> float:
    # 1.1 - 1.0 is a hair over 0.1 in binary, and is still within 0.1.
    return pairs.average(miss_sizes(pairs, relative) <= tolerance * (1 + 1e-9))


def tolerance_curve(pairs: Pairs, relative: bool = False) -> tuple[Floats, Floats]:
    """Tolerances, and the share of rows within each."""
    steps = min(len(pairs), 200)
    shares = np.arange(1, steps + 1) / steps
    sizes = quantiles(miss_sizes(pairs, relative), pairs.weight, shares - 1e-9)
    finite = np.isfinite(sizes)
    return np.append(0, sizes[finite]), np.append(0, shares[finite])
