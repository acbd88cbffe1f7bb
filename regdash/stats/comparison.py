"""Paired tests between models, each on the rows that its two share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from regdash.metrics.losses import Loss
from regdash.metrics.pairs import Floats
from regdash.stats.sampling import Covariance, StandardError
from regdash.stats.shared_rows import ModelSample, on_shared_rows, same_rows

ALPHAS = (0.045, 0.005)
"""Of the 5% chance of a false winner, the parts for the deciding loss and the second opinion."""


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
    """Set exactly when the intervals leave out a tie."""
    note: str | None = None
    ratio: float | None = None
    """a's score over b's."""
    ratio_low: float | None = None
    ratio_high: float | None = None

    @property
    def ahead(self) -> str:
        return self.a if (self.difference or 0) < 0 else self.b

    def starting_with(self, name: str) -> "PairedTest":
        if name == self.a:
            return self
        difference, low, high = (v and -v for v in (self.difference, self.high, self.low))
        ratios = (self.ratio, self.ratio_high, self.ratio_low)
        ratio, least, most = (v if v is None else 1 / v if v else np.inf for v in ratios)
        return replace(
            self, a=self.b, b=self.a, difference=difference, low=low, high=high,
            ratio=ratio, ratio_low=least, ratio_high=most,
        )  # fmt: skip


@dataclass(frozen=True, eq=False)
class Gap:
    """A test before its level is known, which depends on the others made with it."""

    test: PairedTest
    loss: Loss
    error: StandardError | None = None
    """Of the difference."""
    relative_errors: tuple[float, float] = (0, 0)
    """Of each mean loss, as a share of it."""
    means: tuple[float, float] = (0, 0)
    """The mean losses, in the units of `error`."""

    def judged(self, alpha: float) -> PairedTest:
        test = self.test
        if self.error is None or test.difference is None:
            return test
        margin = self.error.margin(alpha)
        low, high = (end ** (0.5 if self.loss.rooted else 1) for end in self._fieller(alpha))
        return replace(
            test,
            low=test.difference - margin,
            high=test.difference + margin,
            winner=test.ahead if abs(test.difference) > margin else None,
            ratio_low=low,
            ratio_high=high,
        )

    def _fieller(self, alpha: float) -> tuple[float, float]:
        """The ratios r for which a - r b could be zero. They hold 1 just if a - b could be."""
        assert self.error
        if not self.test.difference or not all(self.means):
            ratio = 1.0 if self.test.ratio is None else self.test.ratio ** (1 + self.loss.rooted)
            return ratio, ratio
        t, (a, b) = (
            replace(self.error, size=1).margin(alpha),
            np.divide(self.means, sum(self.means)),
        )
        aa, bb = (t * np.multiply((a, b), self.relative_errors)) ** 2
        ab = (aa + bb - (t * self.error.size / sum(self.means)) ** 2) / 2
        square, middle, constant = b * b - bb, a * b - ab, a * a - aa
        reach = middle + max(middle**2 - square * constant, 0) ** 0.5
        low = max(constant / reach, 0) if reach > 0 else 0
        return float(low), float(reach / square if square > 0 else np.inf)


def compare_all(
    models: list[ModelSample], losses: Sequence[Loss], baseline: str | None = None
) -> list[PairedTest]:
    """Every pair, or each model against a baseline, on every loss."""
    wanted = [
        (b, a) if models[a].name == baseline else (a, b)
        for a, b in combinations(range(len(models)), 2)
        if baseline in (None, models[a].name, models[b].name)
    ]
    if wanted and same_rows(models):
        found = gaps(models, losses, wanted)
    else:
        found = [gap for a, b in wanted for gap in gaps([models[a], models[b]], losses)]
    levels = {
        loss.key: holm_level([gap.test.p_value for gap in found if gap.loss == loss], alpha)
        for loss, alpha in zip(losses, ALPHAS, strict=False)
    }
    return [gap.judged(levels[gap.loss.key]) for gap in found]


def holm_level(p_values: Sequence[float | None], alpha: float) -> float:
    """The level at which Holm's procedure stops. A clear result frees its share for the rest."""
    ordered = sorted(p for p in p_values if p is not None)
    for passed, p_value in enumerate(ordered):
        if p_value >= (level := alpha / (len(ordered) - passed)):
            return level
    return alpha


def gaps(
    models: list[ModelSample], losses: Sequence[Loss], wanted: Sequence[tuple[int, int]] = ((0, 1),)
) -> list[Gap]:
    """Overlapping intervals prove nothing; paired differences do."""
    samples = on_shared_rows(models)
    sampling, count = samples[0].sampling, len(models)
    scored = [(loss, sample.pairs) for loss in losses for sample in samples]

    def influence(rows: slice) -> Floats:
        values = np.empty((len(scored), rows.stop - rows.start))
        for row, (loss, pairs) in zip(values, scored, strict=True):
            np.subtract(loss.per_row(pairs, rows), pairs.mean(loss.term), out=row)
        return values

    covariance = None if sampling.why_no_interval else sampling.covariance(influence)

    def gap(i: int, j: int, place: int, loss: Loss) -> Gap:
        test = PairedTest(models[i].name, models[j].name, loss.key, sampling.rows)
        sides = [samples[i].pairs, samples[j].pairs]
        if not sampling.rows:
            return Gap(replace(test, note="They share no rows."), loss)
        if why := loss.metric.formula.undefined(sides[0]):
            return Gap(replace(test, note=why), loss)
        a, b = map(loss.score, sides)
        difference = a - b if abs(a - b) > 1e-9 * (a + b) else 0.0
        test = replace(test, difference=difference, ratio=a / b if b else np.inf if a else 1.0)
        if covariance is None:
            return Gap(replace(test, note=sampling.why_no_interval), loss)
        units = np.array([loss.of_mean(pairs, 1.0) for pairs in sides])
        # A difference of roots is that of the means over the roots' sum, as in Diebold-Mariano.
        slopes = units / ((a + b) or 1) * units if loss.rooted else units
        directions = np.zeros((2, len(scored)))
        directions[(0, 1), (place * count + i, place * count + j)] = slopes
        means = slopes * [pairs.mean(loss.term) for pairs in sides]
        return _with_errors(test, loss, covariance, directions, means)

    return [gap(i, j, place, loss) for i, j in wanted for place, loss in enumerate(losses)]


def _with_errors(
    test: PairedTest, loss: Loss, covariance: Covariance, directions: Floats, means: Floats
) -> Gap:
    error = covariance.error(directions[0] - directions[1])
    a, b = (
        covariance.error(way).size / (mean or 1)
        for way, mean in zip(directions, means, strict=True)
    )
    test = replace(test, p_value=error.p_value(test.difference or 0))
    return Gap(test, loss, error, (a, b), (means[0], means[1]))
