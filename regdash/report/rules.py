"""Rules that models must meet, for a pipeline to pass or fail on."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from regdash.errors import InputError
from regdash.formatting import quoted
from regdash.metrics import METRICS

_NUMBER = r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*"


@dataclass(frozen=True)
class Rule:
    text: str
    kind: Literal["<=", ">=", "no-problems", "better", "not-worse"]
    key: str = ""
    limit: float | None = None
    """A bound on the metric, or the margin as a fraction."""


def parse_rule(text: str) -> Rule:
    """
    >>> parse_rule("MAPE <= 12%").limit, parse_rule("not-worse:2%").limit
    (0.12, 0.02)
    """
    plain = text.strip().lower()
    for kind in ("no-problems", "better", "not-worse"):
        if plain == kind:
            return Rule(text, kind)
    if (found := re.fullmatch(rf"not-worse:\s*{_NUMBER}%", plain)) and float(found[1]) >= 0:
        return Rule(text, "not-worse", limit=float(found[1]) / 100)
    if (found := re.fullmatch(rf"(\w+)\s*([<>])=\s*{_NUMBER}(%?)", plain)) and math.isfinite(
        float(found[3])
    ):
        key, limit = found[1], float(found[3]) / (100 if found[4] else 1)
        if key not in METRICS:
            raise InputError(
                f"The rule {quoted(text)} names no metric. The keys are {', '.join(METRICS)}."
            )
        if found[4] and "data units" in METRICS[key].unit:
            raise InputError(f"In the rule {quoted(text)}, give the limit in the data's units.")
        # Read as a fraction, mape<=10 would let an error of 1,000% pass.
        if METRICS[key].unit == "percent" and not found[4] and abs(limit) > 1:
            raise InputError(f"In the rule {quoted(text)}, write {found[3]}% or a fraction.")
        return Rule(text, "<=" if found[2] == "<" else ">=", key, limit)
    raise InputError(
        f"The rule {quoted(text)} should be like mae<=5, r2>=0.8, no-problems, better, not-worse "
        "or not-worse:2%."
    )
