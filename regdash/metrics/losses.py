"""Scores that are the mean of a per-row loss, and so can rank, test and find weak rows."""

from dataclasses import dataclass
from typing import Any

from regdash.metrics.catalog import METRICS, Metric
from regdash.metrics.pairs import Block, Floats, Pairs, Term


@dataclass(frozen=True)
class Loss:
    metric: Metric
    rewards: str
    """What a model must predict to make it least."""
    rooted: bool = False
    """The score is the root of the mean loss, as RMSE is."""

    @property
    def key(self) -> str:
        return self.metric.key

    @property
    def label(self) -> str:
        return self.metric.label

    @property
    def term(self) -> Term:
        (term,) = self.metric.formula.terms
        return term

    def per_row(self, pairs: Pairs, rows: slice = slice(None)) -> Floats:
        """In the units that `pairs` picks to stay in range. `of_mean` undoes them."""
        return self.term(Block(pairs, rows))

    def of_mean(self, pairs: Pairs, mean: Any) -> Any:
        """The score for a mean, or an array of means, of these pairs' `per_row` values."""
        return self.metric.formula.combine(pairs, mean)

    def score(self, pairs: Pairs) -> float:
        return float(self.of_mean(pairs, pairs.mean(self.term)))


SQUARED_ERROR = Loss(METRICS["rmse"], "the mean", rooted=True)
ABSOLUTE_ERROR = Loss(METRICS["mae"], "the median")


@dataclass(frozen=True)
class Scoring:
    """The losses that an analysis judges by."""

    deciding: Loss = SQUARED_ERROR
    """Ranks the models."""
    diagnostic: Loss = ABSOLUTE_ERROR
    """Finds weak segments, follows errors over time, and is a second opinion on the ranking."""

    @property
    def losses(self) -> tuple[Loss, ...]:
        return tuple(dict.fromkeys((self.deciding, self.diagnostic)))
