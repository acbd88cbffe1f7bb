"""Where each of two models does better."""

from dataclasses import dataclass

import numpy as np

from regdash.metrics.formulas import Estimate
from regdash.metrics.losses import Loss, Scoring
from regdash.metrics.pairs import Floats, Integers, Pairs
from regdash.stats.cloud import largest
from regdash.stats.groups import bin_codes, by_group, equal_count_edges
from regdash.stats.sampling import Sample
from regdash.stats.shared_rows import ModelSample, on_shared_rows, shared_rows
from regdash.stats.tails import tolerance_curve

_CLEAR_GAP = 1.05


@dataclass(frozen=True, eq=False)
class HeadToHead:
    a_closer: float
    b_closer: float
    centres: Floats
    """Bins of the two predictions' average, which favours neither."""
    gaps: list[Estimate]
    """In each bin, a's mean diagnostic loss minus b's."""
    curves: list[tuple[Floats, Floats]]
    """Each one's tolerance curve."""
    deciding_rows: Integers
    """The fewest rows without which the other model would be ahead, as positions among the rows
    of the one that is behind. Empty unless they are few, or the second opinion disagrees."""


def head_to_head(a: ModelSample, b: ModelSample, scoring: Scoring) -> HeadToHead:
    first, second = on_shared_rows([a, b])
    pairs = first.pairs
    along = pairs.predicted / 2 + second.pairs.predicted / 2
    edges = equal_count_edges(along, int(np.clip(len(pairs) // 40, 1, 10)))
    gap, unit = excess_loss(scoring.diagnostic, pairs, second.pairs)
    # A mean is the bias of predicting zero.
    gaps = Sample(Pairs(gap * unit, np.zeros(len(gap)), pairs.weight), first.sampling)
    groups = by_group(gaps, bin_codes(along, edges), ["bias"], along)
    misses = np.abs(pairs.residual), np.abs(second.pairs.residual)
    behind, rows = _deciding_rows(pairs, second.pairs, scoring)
    return HeadToHead(
        a_closer=pairs.average(misses[0] < misses[1]),
        b_closer=pairs.average(misses[0] > misses[1]),
        centres=np.array([group.centre for group in groups]),
        gaps=[group.estimates["bias"] for group in groups],
        curves=[tolerance_curve(sample.pairs) for sample in (first, second)],
        deciding_rows=shared_rows([a, b])[behind][rows],
    )


def _deciding_rows(first: Pairs, second: Pairs, scoring: Scoring) -> tuple[int, Integers]:
    """Which model is behind, and the rows that put it there."""
    weight = 1 if first.relative_weight is None else first.relative_weight
    excess, other = (excess_loss(loss, first, second)[0] * weight for loss in scoring.losses)
    total, scores = excess.sum(), [scoring.deciding.score(pairs) for pairs in (first, second)]
    disagree = np.sign(total) * np.sign(other.sum()) < 0
    # Any row or two can tip a near tie.
    clear = max(scores) > _CLEAR_GAP * min(scores) and len(excess) >= 30
    most = max(1, len(excess) // (2 if disagree else 100)) * bool(disagree or clear)
    worst = largest(excess * np.sign(total), max(1, most))[:most]
    enough = np.cumsum(excess[worst] * np.sign(total)) >= abs(total)
    return int(total < 0), worst[: int(enough.argmax()) + 1 if enough.any() else 0]


def excess_loss(loss: Loss, first: Pairs, second: Pairs) -> tuple[Floats, float]:
    """Each row's loss under one model minus that under the other, and the unit that it is in."""
    units = np.array([loss.of_mean(pairs, 1.0) for pairs in (first, second)])
    scales = (units / units.max()) ** (1 + loss.rooted)
    return loss.per_row(first) * scales[0] - loss.per_row(second) * scales[1], units.max()
