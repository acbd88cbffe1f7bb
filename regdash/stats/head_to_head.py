"""Where each of two models does better."""

from dataclasses import dataclass

import numpy as np

from regdash.metrics.formulas import Estimate
from regdash.metrics.losses import Loss, Scoring
from regdash.metrics.pairs import Floats, Integers, Pairs
from regdash.stats.cloud import largest
from regdash.stats.comparison import ModelSample, on_shared_rows, shared_rows
from regdash.stats.groups import bin_codes, by_group, equal_count_edges
from regdash.stats.sampling import Sample
from regdash.stats.tails import tolerance_curve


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
    """If the two losses disagree: the fewest rows without which they would agree, as positions
    among the rows of the model that the diagnostic loss favours."""


def head_to_head(a: ModelSample, b: ModelSample, scoring: Scoring) -> HeadToHead:
    first, second = on_shared_rows([a, b])
    pairs, weight = first.pairs, first.pairs.relative_weight
    along = pairs.predicted / 2 + second.pairs.predicted / 2
    edges = equal_count_edges(along, int(np.clip(len(pairs) // 40, 1, 10)))
    gap, unit = _excess(scoring.diagnostic, pairs, second.pairs)
    # A mean is the bias of predicting zero.
    gaps = Sample(Pairs(gap * unit, np.zeros(len(gap)), pairs.weight), first.sampling)
    groups = by_group(gaps, bin_codes(along, edges), ["bias"], along)

    excess = _excess(scoring.deciding, pairs, second.pairs)[0] * (1 if weight is None else weight)
    deciding: Integers = np.empty(0, np.intp)
    if np.sign(total := excess.sum()) * np.sign(pairs.average(gap)) < 0:
        worst = largest(excess * np.sign(total), max(1, len(pairs) // 2))
        enough = np.cumsum(excess[worst] * np.sign(total)) >= abs(total)
        deciding = shared_rows([a, b])[int(total < 0)][worst[: int(enough.argmax()) + 1]]
    misses = np.abs(pairs.residual), np.abs(second.pairs.residual)
    return HeadToHead(
        a_closer=pairs.average(misses[0] < misses[1]),
        b_closer=pairs.average(misses[0] > misses[1]),
        centres=np.array([group.centre for group in groups]),
        gaps=[group.estimates["bias"] for group in groups],
        curves=[tolerance_curve(sample.pairs) for sample in (first, second)],
        deciding_rows=deciding,
    )


def _excess(loss: Loss, first: Pairs, second: Pairs) -> tuple[Floats, float]:
    """Each row's loss under one model minus that under the other, and the unit that it is in."""
    units = np.array([loss.of_mean(pairs, 1.0) for pairs in (first, second)])
    scales = (units / units.max()) ** (1 + loss.rooted)
    return loss.per_row(first) * scales[0] - loss.per_row(second) * scales[1], units.max()
