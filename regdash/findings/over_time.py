"""Faults that show in time order: lagging, drift and autocorrelation."""

import numpy as np
import pandas as pd

from regdash.findings.finding import ALPHA, MIN_SHARE, CheckInput, Finding, direction
from regdash.formatting import brief, counted, percent
from regdash.metrics.losses import ABSOLUTE_ERROR
from regdash.metrics.pairs import Floats, Pairs
from regdash.stats.drift import PERIODS, Change, strongest_change
from regdash.stats.sampling import MIN_PERIODS
from regdash.stats.timeline import Timeline, skill_against, totals_by_code
from regdash.table.conditions import label_of

MIN_AUTOCORRELATION = 0.2
MIN_GROWTH = 1.4


def untimed(scored: CheckInput) -> str | None:
    """Why the checks over time cannot run, if they cannot."""
    if scored.timeline is None:
        return "It takes a time column."
    periods = totals_by_code(scored.timeline.periods(PERIODS), PERIODS)[0]
    if np.count_nonzero(periods) < MIN_PERIODS or len(scored.sample) < 20:
        return f"It takes 20 rows at {MIN_PERIODS} or more times."
    return None


def lagging(scored: CheckInput, timeline: Timeline) -> Finding:
    pairs = scored.pairs
    previous = timeline.previous_actual(pairs)
    if previous is None or (skill := skill_against(pairs, previous, ABSOLUTE_ERROR)) is None:
        return Finding(
            "lagging", "not_checked", "It takes one actual value for each time in each series."
        )
    copying = skill_against(
        Pairs(previous, pairs.predicted, pairs.weight).take(known := ~np.isnan(previous)),
        pairs.actual[known],
        ABSOLUTE_ERROR,
    )
    if copying is None or copying.value < 0.6 or skill.value > 0.1 or skill.rows < 15:
        return Finding("lagging", "ok", "The forecast does more than repeat the last actual value.")
    return Finding(
        "lagging",
        "problem" if skill.value < 0.02 else "note",
        "The forecast mostly repeats the last actual value: it is "
        f"{brief((1 - copying.value) * skill.baseline_score)} from that on average, but "
        f"{brief((1 - skill.value) * skill.baseline_score)} from the value it is meant to predict.",
        f"Simply repeating the last value would miss by {brief(skill.baseline_score)}. "
        "A high R² says little here.",
        "Check that the predictions are not shifted by one step, and try modelling the changes.",
        chart="over_time",
        summary="they mostly repeat the last actual value",
        share=0.9,
    )


def drift(scored: CheckInput, timeline: Timeline, residual: Floats) -> tuple[Finding, Floats]:
    """Takes residuals in units of the RMSE, and also returns them less any drifting bias."""
    rmse, weight = scored.calibration.rmse, scored.pairs.relative_weight
    periods = timeline.periods(PERIODS)
    used = np.flatnonzero(totals_by_code(periods, PERIODS)[0])

    def change_in(values: Floats) -> Change:
        sizes, sums = totals_by_code(periods, PERIODS, values, weight)
        return strongest_change(sums[used] / sizes[used], sizes[used])

    def in_step_with_values(growth: Change) -> bool:
        """Whether errors merely keep their size relative to values that grow or shrink."""
        predicted = scored.pairs.predicted
        if predicted.min() <= 0:
            return False
        relative = change_in(np.abs(residual) / (predicted / predicted.max()).clip(1e-9))
        same_way = (relative.late > relative.early) == (growth.late > growth.early)
        return not (same_way and relative.p_value < 0.05)

    def when(change: Change) -> tuple[str, str]:
        if change.step_at is None:
            return "at the start", "by the end"
        moment = timeline.values[periods == used[change.step_at]].min()
        return f"before about {time_label(timeline, moment)}", "after"

    def finding(headline: str, summary: str, share: float) -> Finding:
        return Finding(
            "drift",
            "problem",
            headline,
            f"The change across {counted(len(used), 'period')} is too large for chance, and "
            f"accounts for about {percent(share)} of the MSE.",
            "Find what changed in the data, and retrain on recent rows.",
            chart="rolling",
            summary=summary,
            share=share,
        )

    shift = change_in(residual)
    if shift.p_value < ALPHA and shift.variance >= MIN_SHARE:
        path = np.zeros(PERIODS + 1)  # the last is for rows without a time
        path[used] = shift.path
        early, late = (
            f"{brief(abs(end) * rmse)} {direction(end)}" for end in (shift.early, shift.late)
        )
        headline = (
            f"The bias drifts: predictions run {early} {when(shift)[0]} and {late} "
            f"{when(shift)[1]}."
        )
        return finding(headline, "their bias drifts over time", shift.variance), residual - path[
            periods
        ]
    misses = np.abs(residual)
    growth = change_in(misses)
    low, high = sorted(
        (max(growth.early, growth.path.mean() / 10), max(growth.late, growth.path.mean() / 10))
    )
    if growth.p_value < ALPHA and high >= MIN_GROWTH * low and not in_step_with_values(growth):
        ends = (high, low) if growth.early > growth.late else (low, high)
        verb = "shrink" if growth.early > growth.late else "grow"
        early, late = (brief(end * rmse) for end in ends)
        headline = (
            f"Errors {verb} over time: about {early} {when(growth)[0]} and {late} "
            f"{when(growth)[1]}."
        )
        share = float(1 - low**2 / np.mean(growth.path**2))
        return finding(headline, f"their errors {verb} over time", max(share, MIN_SHARE)), residual
    return Finding("drift", "ok", "Bias and error size show no clear change over time."), residual


def autocorrelation(timeline: Timeline, residual: Floats) -> Finding:
    rows, lag = timeline.nearest_horizon
    if rows is not None:
        timeline, residual = timeline.take(rows), residual[rows]
    found = timeline.autocorrelation(residual, range(lag, lag + 1))
    if not found or found[0].pairs < 15:
        why = (
            "Forecasts from one cutoff rightly share their errors, and there are few consecutive "
            "cutoffs."
        )
        return Finding(
            "autocorrelation",
            "not_checked",
            why if rows is not None else "There are too few consecutive times.",
        )
    value, error = found[0].value, found[0].error
    where = "" if rows is None else " at the shortest horizon"
    before = "the one before" if lag == 1 else f"the one {lag} steps before"
    if abs(value) < MIN_AUTOCORRELATION or error.p_value(value) >= ALPHA:
        return Finding(
            "autocorrelation",
            "ok",
            f"Errors do not clearly persist (correlation {value:z.2f}{where}).",
        )
    kind = "persist" if value > 0 else "alternate"
    return Finding(
        "autocorrelation",
        "problem",
        f"Errors {kind}: each has a correlation of {value:.2f} with {before}{where}.",
        f"Measured on {found[0].pairs:,} pairs within series, with bias and drift removed. Earlier "
        f"errors would predict about {percent(value**2)} of the variance of these.",
        "Add lagged values or recent errors as features, or model the residuals over time.",
        chart="autocorrelation",
        summary=f"their errors {kind} from one step to the next",
        share=value**2,
    )


def time_label(timeline: Timeline, moment: float) -> str:
    return label_of(pd.Timestamp(round(moment), unit="s") if timeline.dated else float(moment))
