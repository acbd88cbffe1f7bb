"""One model's score in each fold of a cross-validation."""

from dataclasses import dataclass

import numpy as np

from regdash.analysis.rows import ScoredRows
from regdash.metrics.formulas import Estimate
from regdash.metrics.losses import Loss
from regdash.stats.groups import by_group
from regdash.table.conditions import label_of

MOST_FOLDS = 100
_APART = 1.3


@dataclass(frozen=True)
class Fold:
    label: str
    rows: int
    score: Estimate
    stands_apart: bool


def folds(rows: ScoredRows, loss: Loss) -> list[Fold]:
    """Empty if there are so many that each row is nearly its own."""
    if not (column := rows.settings.fold):
        return []
    codes, labels = rows.table.codes(column)
    if len(labels) > MOST_FOLDS:
        return []
    groups = by_group(rows.held_out, rows.dataset.pick(codes), [loss.key])
    # By length first, so that Fold10 follows Fold9.
    groups.sort(key=lambda group: (len(label_of(labels[group.code])), labels[group.code]))
    scores = [group.estimates[loss.key] for group in groups]
    values = sorted(score.value or 0 for score in scores)

    def stands_apart(score: Estimate) -> bool:
        """Far above the usual fold, and by its own interval above all of the others."""
        if len(values) < 3 or score.value is None or score.low is None:
            return False
        return bool(score.low > values[-2] and score.value > _APART * np.median(values[:-1]))

    return [
        Fold(label_of(labels[group.code]), group.rows, score, stands_apart(score))
        for group, score in zip(groups, scores, strict=True)
    ]
