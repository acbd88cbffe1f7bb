"""What a check is given, what it returns, and the thresholds that all checks share."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from regdash.formatting import places
from regdash.memo import lazy
from regdash.metrics.functions import score
from regdash.metrics.pairs import Floats, Integers, Pairs
from regdash.stats.calibration import Calibration
from regdash.stats.sampling import Sample
from regdash.stats.timeline import Timeline

Status = Literal["problem", "note", "ok", "not_checked"]

# Each check's id and what it looks for, in the order that root causes are sought.
CHECKS = {
    "placeholders": "Missing-value codes",
    "scale_mismatch": "Different units or scales",
    "outliers": "Outliers",
    "baseline": "Skill against the mean",
    "bias": "Bias",
    "slope": "Timid or extreme predictions",
    "curvature": "A missed curve",
    "uneven_spread": "Uneven spread",
    "weak_segment": "Weak segments",
    "lagging": "Repeating the last value",
    "drift": "Drift over time",
    "autocorrelation": "Errors that persist",
}

# Ten checks can raise a problem by chance, and share a 5% allowance. Skewed errors in small
# samples make tests overshoot, so each takes somewhat less than its tenth.
ALPHA = 0.003
# A pattern matters when it makes up this much of the MSE.
MIN_SHARE = 0.04


@dataclass(frozen=True, eq=False)
class Finding:
    id: str
    status: Status
    headline: str
    evidence: str = ""
    advice: str = ""
    chart: str | None = None
    summary: str = ""
    """A clause for the verdict."""
    share: float = 0
    """Roughly how much of the MSE is at stake; orders the findings."""
    rows: Integers = field(default_factory=lambda: np.empty(0, np.intp))
    """The rows at fault, by their number in the source."""


@dataclass(frozen=True, eq=False)
class CheckInput:
    """The rows under examination."""

    sample: Sample
    numbers: Callable[[Integers], Integers] = lambda rows: rows + 1
    """From positions in the sample to numbers in the source."""
    row_word: str = "row"
    timeline: Timeline | None = None
    fitted: bool = False
    """The predictions are cross-validated ones from a least-squares fit."""
    predictors: dict[str, Floats] = field(default_factory=dict)
    """The fit's numeric predictors."""

    @property
    def pairs(self) -> Pairs:
        return self.sample.pairs

    @lazy
    def calibration(self) -> Calibration:
        return Calibration(self.sample)

    def score(self, key: str) -> float | None:
        return score(self.pairs, key)

    def where(self, rows: Integers) -> str:
        return places(self.row_word, self.numbers(rows), most=6)

    def without(self, rows: Integers) -> "CheckInput":
        kept, numbers = np.delete(np.arange(len(self.sample)), rows), self.numbers
        return replace(
            self,
            sample=self.sample.take(kept),
            numbers=lambda positions: numbers(kept[positions]),
            timeline=self.timeline and self.timeline.take(kept),
        )


def direction(residual: float) -> str:
    return "too low" if residual > 0 else "too high"
