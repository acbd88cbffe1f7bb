"""Where a model that is ahead overall does worse than its rival."""

from collections.abc import Sequence

import numpy as np

from regdash.metrics.losses import Loss
from regdash.stats.comparison import PairedTest, gaps
from regdash.stats.head_to_head import excess_loss
from regdash.stats.sampling import CONFIDENCE
from regdash.stats.segments import Cut
from regdash.stats.shared_rows import ModelSample
from regdash.table.conditions import Condition

_LEAST_ROWS, _MOST_TESTED, _MOST_SHOWN = 20, 8, 3


def losing_segments(
    leader: ModelSample, rival: ModelSample, cuts: Sequence[Cut], loss: Loss
) -> list[tuple[Condition, PairedTest]]:
    """Both models and every cut are on the same rows. Tests allow for every segment looked at."""
    excess = excess_loss(loss, leader.sample.pairs, rival.sample.pairs)[0]
    weight = leader.sample.pairs.relative_weight
    excess = excess if weight is None else excess * weight
    candidates = []
    for cut in cuts:
        sizes, sums, squares = (np.bincount(cut.codes, w) for w in (None, excess, excess**2))
        candidates += [
            (sums[code] / (squares[code] ** 0.5 or 1), cut, code)
            for code in np.flatnonzero(sizes >= _LEAST_ROWS)
        ]
    found = []
    for evidence, cut, code in sorted(candidates, key=lambda c: -c[0])[:_MOST_TESTED]:
        if evidence > 1:
            rows = np.flatnonzero(cut.codes == code)
            (gap,) = gaps([leader.take(rows), rival.take(rows)], [loss])
            test = gap.judged((1 - CONFIDENCE) / len(candidates))
            found += [(cut.conditions[code], test)] * (test.winner == rival.name)
    return found[:_MOST_SHOWN]
