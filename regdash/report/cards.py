"""The headline cards and the sentences that go with them."""

from dataclasses import dataclass

from regdash.analysis import Analysis, ModelAnalysis
from regdash.data.conditions import label_for
from regdash.findings.finding import direction
from regdash.formatting import counted, listed, percent, places, quoted
from regdash.metrics import METRICS, Metric
from regdash.metrics.formulas import Estimate
from regdash.stats.comparison import PairedTest
from regdash.stats.intervals import DOMINATED
from regdash.stats.sampling import MIN_ROWS

HEADLINE = ("rmse", "mae", "mse", "r2", "mape", "rmsle", "adjusted_r2", "bias")
DERIVED_COLUMN = (
    "This column seems to be worked out from the actual value or the error, so even a perfect "
    "model would show a pattern against it."
)
INTERVALS_COVER = (
    "Intervals cover the luck of which rows were sampled, not of retraining the model."
)


@dataclass(frozen=True)
class Card:
    label: str
    value: str
    detail: str
    help: str


def interval(metric: Metric, found: Estimate, digits: int = 3) -> str:
    """The two ends, with the digits that it takes to tell them apart; empty if there are none."""
    if found.low is None or found.high is None:
        return ""
    while (
        digits < 8
        and found.low < found.high
        and metric.show(found.low, digits) == metric.show(found.high, digits)
    ):
        digits += 1
    return f"{metric.show(found.low, digits)} to {metric.show(found.high, digits)}"


def with_interval(metric: Metric, found: Estimate) -> str:
    ends = interval(metric, found)
    return metric.show(found.value) + (f" ({ends})" if ends else "")


def remark(key: str, found: Estimate) -> str:
    """What the sign of a value means, where that is not plain."""
    if key == "r2" and (found.value or 0) < 0:
        return "worse than the mean"
    spans_zero = found.low is not None and found.high is not None and found.low <= 0 <= found.high
    return direction(found.value) if key == "bias" and found.value and not spans_zero else ""


def cards(model: ModelAnalysis) -> list[Card]:
    return [_card(model, METRICS[key]) for key in HEADLINE]


def _card(model: ModelAnalysis, metric: Metric) -> Card:
    found, held_out = model.estimates[metric.key], (model.cross_validated or {}).get(metric.key)
    value, label, details = metric.show(found.value), metric.label, [remark(metric.key, found)]
    if found.value is None:
        details = [found.note or ""]
    elif model.rows.fit:
        label += ", in-sample"
        if metric.key == "bias":
            value = "0"  # exactly so, but for rounding
        details = [f"held out: {with_interval(metric, held_out)}" if held_out else ""]
    else:
        ends = interval(metric, found)
        withheld = "a few rows decide it" if DOMINATED in (found.note or "") else "no interval"
        details.append(
            f"95%: {ends}"
            if ends
            else "too few rows for an interval"
            if len(model) < MIN_ROWS
            else withheld
        )
        if "zero actuals" in (found.note or ""):
            zeros = int((model.rows.sample.pairs.actual == 0).sum())
            details.append(f"without {counted(zeros, 'zero')}")
    method = (held_out or found).method
    explanation = [
        f"{metric.name}. {metric.meaning}",
        f"$${metric.latex}$$",
        f"Best value: {metric.ideal:g}. {found.note or ''}",
        f"The 95% interval is based on {method}. {INTERVALS_COVER}" if method else "",
    ]
    return Card(
        label, value, " · ".join(filter(None, details)), "\n\n".join(filter(None, explanation))
    )


def scope(analysis: Analysis, model: ModelAnalysis) -> str:
    """Which columns and rows the figures are about."""
    settings, total = (
        analysis.settings,
        len(model) + sum(len(part.numbers) for part in model.rows.dataset.left_out),
    )
    rows = counted(total) if total == len(model) else f"{len(model):,} of {counted(total)}"
    actual = quoted(settings.actual or "")
    what = f"{quoted(model.name)} against {actual}"
    if settings.fit:
        what = f"a linear fit of {actual} on {listed(map(quoted, settings.fit), most=3)}"
    return f"{rows}: {what}" + (
        f", weighted by {quoted(settings.weight)}" if settings.weight else ""
    )


def restrictions(analysis: Analysis) -> list[str]:
    """The user's own narrowing of the rows, which every page and output repeats."""
    settings, said = analysis.settings, []
    if settings.filter:
        said.append(f"Only rows where {label_for(settings.filter)}.")
    if settings.set_aside:
        where = places(analysis.table.log.row_word, settings.set_aside, most=5)
        said.append(f"{counted(len(settings.set_aside))} set aside ({where}).")
    return said


def interval_method(model: ModelAnalysis) -> str:
    methods = dict.fromkeys(
        e.method for e in (model.cross_validated or model.estimates).values() if e.method
    )
    return (
        f"95% intervals are based on {' or '.join(filter(None, methods))}. {INTERVALS_COVER}"
        if methods
        else ""
    )


def comparison_verdict(pair: PairedTest) -> str:
    label, metric = METRICS[pair.metric].label, METRICS[pair.metric]
    if pair.difference is None:
        return f"{quoted(pair.a)} and {quoted(pair.b)} share no rows, so they cannot be compared."
    if pair.difference == 0:
        return f"They have the same {label}."
    sign, ahead = (1, pair.b) if pair.difference > 0 else (-1, pair.a)
    size = metric.show(abs(pair.difference), 3)
    if pair.low is None or pair.high is None:
        return (
            f"{quoted(ahead)} has the lower {label}, by {size}, on "
            f"{counted(pair.rows, 'shared row')}: too little to tell them apart."
        )
    low, high = sorted((sign * pair.low, sign * pair.high))
    gap = f"by {size} (95% interval {interval(metric, Estimate(None, low, high), 2)})"
    if pair.winner:
        return f"{quoted(ahead)} is better on {label}, {gap}."
    caution = " With this many comparisons, a gap of that size can be chance." if low > 0 else ""
    return f"These data cannot tell them apart on {label}: {quoted(ahead)} is ahead {gap}.{caution}"


def leaderboard_verdict(analysis: Analysis) -> str:
    board = analysis.leaderboard
    first, *rest = board.scores
    if not rest or board.rows < MIN_ROWS:
        return "The models share too few rows to be ranked."
    beaten = {
        name
        for c in analysis.comparisons
        if c.metric == "rmse" and c.winner == first
        for name in (c.a, c.b)
    }
    if level := [name for name in rest if name not in beaten]:
        return (
            f"{quoted(first)} has the lowest RMSE, but these data cannot tell it apart from "
            f"{listed(map(quoted, level), most=3)}."
        )
    return (
        f"{quoted(first)} has the lowest RMSE, and is clearly better than "
        f"{'every other model' if len(rest) > 1 else quoted(rest[0])}."
    )


def decomposition_sentence(model: ModelAnalysis) -> str:
    gain = model.residuals.decomposition.rmse_gain
    if gain is None:
        return "There are too few errors to test a recalibration on."
    if gain < 0.005:
        return "Recalibrating would not help: on held-out rows it gains nothing."
    return f"Recalibrating would cut RMSE by {percent(gain)}, measured on held-out rows."
