"""A model against a simple forecast, on the rows that both have."""

from dataclasses import dataclass, replace

import numpy as np

from regdash.metrics.losses import Loss
from regdash.metrics.pairs import Floats, Pairs
from regdash.stats.comparison import gaps
from regdash.stats.sampling import Sample
from regdash.stats.shared_rows import ModelSample

_ROWS_TESTED = 200_000


@dataclass(frozen=True)
class Skill:
    """The share of the simple forecast's score that the model saves."""

    value: float
    rows: int
    baseline_score: float


def _on_shared_rows(
    sample: Sample, baseline: Floats, most: int | None = None
) -> tuple[Sample, Sample]:
    rows = np.flatnonzero(~np.isnan(baseline))
    rows = rows[:: 1 + len(rows) // most] if most else rows
    ours = sample.take(rows)
    return ours, replace(ours, pairs=Pairs(ours.pairs.actual, baseline[rows], ours.pairs.weight))


def skill_against(pairs: Pairs, baseline: Floats | None, loss: Loss) -> Skill | None:
    if baseline is None or np.isnan(baseline).all():
        return None
    ours, theirs = _on_shared_rows(Sample.independent(pairs), baseline)
    score = loss.score(theirs.pairs)
    return Skill(1 - loss.score(ours.pairs) / score, len(ours), score) if score else None


def p_value_against(sample: Sample, baseline: Floats, loss: Loss) -> float | None:
    both = _on_shared_rows(sample, baseline, _ROWS_TESTED)
    models = [ModelSample("", part, np.arange(len(part))) for part in both]
    return gaps(models, [loss])[0].test.p_value
