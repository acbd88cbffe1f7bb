"""Run the checks in order, so that each root cause is given once and without its symptoms."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from regdash.findings import over_time, patterns, remarks, scale, values
from regdash.findings.finding import CHECKS, CheckInput, Finding
from regdash.stats.sampling import MIN_ROWS
from regdash.stats.weak_segments import WeakSegment

Found = dict[str, Finding]
_STATUS_ORDER = ("problem", "note", "ok", "not_checked")
_PATTERNS = ("bias", "slope", "curvature")


def diagnose(
    scored: CheckInput, weak_segments: Callable[[], list[WeakSegment] | None] = lambda: None
) -> list[Finding]:
    """A finding for every check, and any remarks, most important first."""
    found: Found = {}
    skipped = _run_checks(scored, weak_segments, found)
    findings = [found.get(name) or Finding(name, "not_checked", skipped) for name in CHECKS]
    if not any(_is_problem(found, name) for name in ("placeholders", "scale_mismatch")):
        findings += remarks.remarks(scored)
    return by_importance(findings)


def by_importance(findings: list[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda finding: (_STATUS_ORDER.index(finding.status), -finding.share)
    )


def _is_problem(found: Found, name: str) -> bool:
    return name in found and found[name].status == "problem"


def _fold(found: Found, symptom: str, cause: str) -> None:
    if found[symptom].status in ("problem", "note"):
        why = (
            f"The finding “{CHECKS[cause]}” would account for this. Check again once it is mended."
        )
        found[symptom] = Finding(symptom, "not_checked", why)


def _run_checks(
    scored: CheckInput, weak_segments: Callable[[], list[WeakSegment] | None], found: Found
) -> str:
    """Fill in `found`, and return the reason for any check that was not reached."""
    for check in (values.placeholders, scale.scale_mismatch):
        finding = check(scored)
        found[finding.id] = finding
        if finding.status == "problem":
            return f"The finding “{CHECKS[finding.id]}” has to be mended first."
    if len(scored.sample) < MIN_ROWS:
        return f"It takes {MIN_ROWS} rows."
    if _only_rounding(scored):
        return "There are no errors to examine."

    found["outliers"], apart = values.outliers(scored)
    offset = float(scored.pairs.residual[apart].sum()) / len(scored.sample)
    scored = scored.without(apart) if len(apart) else scored
    if _only_rounding(scored):
        return "There are no errors apart from the outliers."
    if why_no_interval := scored.sample.sampling.why_no_interval:
        return why_no_interval
    if scored.pairs.actual_range[0] == scored.pairs.actual_range[1]:
        found["bias"] = patterns.bias(scored)
        return "The actual values do not vary."
    for check in (
        patterns.baseline,
        patterns.bias,
        patterns.slope,
        patterns.curvature,
        patterns.uneven_spread,
    ):
        finding = check(scored)
        found[finding.id] = finding
    # Trimming a long tail leaves the rest looking biased the other way.
    if 0.4 < -offset / (scored.score("bias") or np.inf) < 4:
        for name in ("baseline", *_PATTERNS):
            _fold(found, name, "outliers")
    _fold_patterns(scored, found)
    segments = weak_segments()
    found["weak_segment"] = remarks.weak_segment(segments)
    if segments and not segments[0].larger_values:
        _fold_into_segment(scored, segments[0], len(apart), found)
    reason = over_time.untimed(scored) or ""
    if not reason:
        _check_over_time(scored, found)
    if len(apart):
        _say_that_outliers_are_left_out(found)
    return reason


def _say_that_outliers_are_left_out(found: Found) -> None:
    rest = 1 - found["outliers"].share
    for name, finding in found.items():
        if finding.evidence and name not in ("outliers", "weak_segment"):
            evidence = f"{finding.evidence} The outliers are left out of this."
            found[name] = replace(finding, evidence=evidence, share=finding.share * rest)


def _only_rounding(scored: CheckInput) -> bool:
    return (
        not scored.score("rmse") or (scored.score("smape") or 0) < 1e-14 or scored.score("r2") == 1
    )


def _fold_patterns(scored: CheckInput, found: Found) -> None:
    fit = scored.calibration
    r2, problems = scored.score("r2"), [name for name in _PATTERNS if _is_problem(found, name)]
    if found["baseline"].status in ("problem", "note") and r2 is not None:
        # Is there a useful model underneath, once the patterns are corrected?
        corrected = 1 - (1 - r2) * (1 - fit.shares.sum())
        if problems and corrected > patterns.MAX_USELESS_R2 + 8 / len(scored.sample):
            _fold(found, "baseline", max(problems, key=lambda name: found[name].share))
        elif problems and (r2 <= 0 or _is_problem(found, "baseline")):
            if set(problems) != {"bias"} or _is_problem(found, "baseline"):
                found["baseline"] = replace(found["baseline"], status="problem", share=1)
                _fold(found, "slope", "baseline")
            return
    if {"bias", "slope"} <= set(problems):
        # Predictions off by a factor are off on average too.
        offset = fit.coefficients[0] * fit.rmse
        if abs(offset - (fit.slope - 1) * fit.centre) < 0.35 * abs(offset):
            found["slope"] = replace(
                found["slope"], share=found["slope"].share + found["bias"].share
            )
            _fold(found, "bias", "slope")
    if "curvature" in problems:
        # A missed curve rarely averages out, or lies level.
        for name in ("bias", "slope"):
            if found[name].share < found["curvature"].share:
                _fold(found, name, "curvature")


def _fold_into_segment(
    scored: CheckInput, segment: WeakSegment, outliers: int, found: Found
) -> None:
    overall = scored.score("bias") or 0
    from_segment = segment.bias * segment.rows / (len(scored.sample) + outliers)
    if abs(overall - from_segment) < 0.35 * abs(overall):
        _fold(found, "bias", "weak_segment")
    if outliers > segment.rows / 4 and segment.squared_error_share > 0.9 * found["outliers"].share:
        _fold(found, "outliers", "weak_segment")


def _check_over_time(scored: CheckInput, found: Found) -> None:
    timeline, fit, pairs = scored.timeline, scored.calibration, scored.pairs
    assert timeline is not None
    found["lagging"] = over_time.lagging(scored, timeline)
    residual = pairs.residual / fit.rmse
    found["drift"], steady = over_time.drift(scored, timeline, residual)
    shaped = [name for name in ("slope", "curvature") if _is_problem(found, name)]
    if shaped:
        pattern = fit.pattern(pairs.predicted, first=1) / fit.rmse
        remaining, levelled = over_time.drift(scored, timeline, residual - pattern)
        # Where predictions trend with time, one fault shows as both; the better fit is the cause.
        shaped_share = sum(found[name].share for name in shaped)
        if remaining.status != "problem" and found["drift"].share > 1.1 * shaped_share:
            for name in shaped:
                _fold(found, name, "drift")
        else:
            steady = levelled
            if remaining.status != "problem":
                _fold(found, "drift", shaped[0])
    drifting_bias = _is_problem(found, "drift") and not np.array_equal(steady, residual)
    # A bias that drifts away from zero has a mean too, worth up to three times its drift.
    if drifting_bias and found["bias"].share < 3.5 * found["drift"].share:
        _fold(found, "bias", "drift")
    found["autocorrelation"] = over_time.autocorrelation(timeline, steady)
    if _is_problem(found, "lagging"):
        for name in ("autocorrelation", "slope"):
            _fold(found, name, "lagging")
