"""Whether each model meets each rule, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from regdash.analysis import Analysis, ModelAnalysis
from regdash.errors import InputError
from regdash.formatting import percent, quoted
from regdash.metrics import METRICS
from regdash.report.comparison import comparison_verdict
from regdash.report.rules import Rule


@dataclass(frozen=True)
class Requirement:
    rule: str
    model: str
    holds: bool
    """False too where it cannot be checked."""
    why: str
    target: str


def requirements(analysis: Analysis, rules: Sequence[Rule]) -> list[Requirement]:
    """For every model but the baseline: of each target, where all have the same models."""
    if not rules:
        return []
    relative = next((rule for rule in rules if rule.kind in ("better", "not-worse")), None)
    if relative and not analysis.baseline:
        raise InputError(f"The rule {quoted(relative.text)} needs a baseline. Name that model.")
    if analysis.models == [analysis.baseline]:
        raise InputError("The baseline is the only model, so no rule has anything to apply to.")
    targets = {
        label: own
        for label, own in analysis.targets.items()
        if own is analysis or analysis.settings.target or not analysis.baseline
    }
    found = []
    for label, own in targets.items():
        scored = {model.name: model for model in own.models}
        for name in (data.name for data in own.datasets):
            if own.baseline and name == own.baseline.name:
                continue
            for rule in rules:
                holds, why = (
                    _check(rule, own, scored[name])
                    if name in scored
                    else (False, "It has no usable rows.")
                )
                found.append(Requirement(rule.text, name, holds, why, label))
    return found


def _check(rule: Rule, analysis: Analysis, model: ModelAnalysis) -> tuple[bool, str]:
    if rule.kind == "no-problems":
        problems = [found.headline for found in model.findings if found.status == "problem"]
        return not problems, " ".join(problems) or model.verdict
    if rule.kind in ("<=", ">="):
        return _within_limit(rule, model)
    assert analysis.baseline
    test = analysis.rivals(model.name, analysis.baseline.name).tests[0]
    why = comparison_verdict(test)
    if test.rows < len(analysis.baseline):
        why += f" That is on {test.rows:,} of the baseline's {len(analysis.baseline):,} rows."
    if test.ratio_high is None:
        return False, why
    if rule.kind == "better":
        return test.winner == model.name, why
    if rule.limit is None:
        return test.winner != analysis.baseline.name, why
    if test.ratio_high > 1 + rule.limit:
        return False, f"{why} It could be more than {percent(rule.limit)} worse."
    return True, why


def _within_limit(rule: Rule, model: ModelAnalysis) -> tuple[bool, str]:
    metric, found = METRICS[rule.key], (model.metrics | (model.cross_validated or {})).get(rule.key)
    assert rule.limit is not None
    if found is None or found.value is None:
        return False, f"{metric.label} is undefined here. {found.note if found else ''}".strip()
    holds = found.value <= rule.limit if rule.kind == "<=" else found.value >= rule.limit
    return bool(holds), f"{metric.label} is {metric.show(found.value)}."
