"""The sentences that go with the cards, tables and charts."""

from collections import Counter

from regdash.analysis import Analysis, ModelAnalysis
from regdash.findings import CHECKS
from regdash.formatting import counted, listed, number, percent, places, quoted
from regdash.metrics import METRICS
from regdash.metrics.formulas import Estimate
from regdash.report.cards import INTERVALS_COVER, interval
from regdash.stats.comparison import PairedTest
from regdash.stats.fit import Fit
from regdash.stats.sampling import MIN_ROWS
from regdash.table.conditions import label_for
from regdash.table.settings import OPTIONAL_ROLES

DERIVED_COLUMN = (
    "This column seems to be worked out from the actual value or the error, so even a perfect "
    "model would show a pattern against it."
)
SEGMENT_SEARCH = (
    "Single columns and pairs are searched on half of the rows, and confirmed on the other half."
)
_TIME_CHECKS = ("naive", "lagging", "drift", "autocorrelation", "narrow_intervals")


def scope(analysis: Analysis, model: ModelAnalysis) -> str:
    """Which columns and rows the figures are about."""
    settings, total = (
        analysis.settings,
        len(model) + sum(len(part.numbers) for part in model.left_out),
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
        where = places(analysis.table.row_word, settings.set_aside, most=5)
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
    board, loss = analysis.leaderboard, analysis.scoring.deciding
    first, *rest = board.scores
    if not rest or board.rows < MIN_ROWS:
        return "The models share too few rows to be ranked."
    beaten = {
        name
        for c in analysis.comparisons
        if c.metric == loss.key and c.winner == first
        for name in (c.a, c.b)
    }
    if level := [name for name in rest if name not in beaten]:
        return (
            f"{quoted(first)} has the lowest {loss.label}, but these data cannot tell it apart "
            f"from {listed(map(quoted, level), most=3)}."
        )
    return (
        f"{quoted(first)} has the lowest {loss.label}, and is clearly better than "
        f"{'every other model' if len(rest) > 1 else quoted(rest[0])}."
    )


def decomposition_sentence(model: ModelAnalysis) -> str:
    gain = model.residuals.decomposition.rmse_gain
    if gain is None:
        return "There are too few errors to test a recalibration on."
    if gain < 0.005:
        return "Recalibrating would not help: on held-out rows it gains nothing."
    return f"Recalibrating would cut RMSE by {percent(gain)}, measured on held-out rows."


def unranked(analysis: Analysis) -> list[str]:
    return [
        f"{quoted(name)} is not ranked: it shares {counted(rows) if rows else 'no rows'} with "
        "the others."
        for name, rows in analysis.leaderboard.unranked.items()
    ]


def fit_caption(fit: Fit) -> str:
    baselines = listed(f"{name} = {level}" for name, level in fit.baselines.items())
    return (
        f"Least squares, with a residual standard deviation of {number(fit.solved.residual_sd)}. "
        f"Standard errors are based on {fit.errors[-1].method}. "
        + (f"Categories are measured against {baselines}. " if baselines else "")
        + "A VIF above 10 means that other predictors nearly duplicate this one. "
        + (
            f"Cross-validation uses {fit.folds}."
            if fit.can_cross_validate
            else "There are too few rows to cross-validate."
        )
    )


def assumptions(analysis: Analysis) -> list[str]:
    """The routine facts of the reading, then each column's role and whether it was guessed."""
    settings, said = analysis.settings, list(analysis.table.log.assumptions)
    for role in ("actual", "predicted", "fit", *OPTIONAL_ROLES, "series"):
        if names := settings.model_columns if role == "model" else getattr(settings, role):
            columns = listed(map(quoted, [names] if isinstance(names, str) else names), most=12)
            said.append(
                f"{'Predictors' if role == 'fit' else role.capitalize()}: "
                f"{columns}{' (guessed)' * (role in analysis.roles.guessed)}."
            )
    return said


def checked_and_fine(model: ModelAnalysis) -> str:
    fine = [CHECKS[finding.id].lower() for finding in model.findings if finding.status == "ok"]
    said = f"These checks passed: {'; '.join(fine)}." if fine else ""
    if unclear := [CHECKS[found.id].lower() for found in model.findings if found.inconclusive]:
        said += f" These could not tell: {'; '.join(unclear)}."
    elif len(fine) <= 3:
        skipped = Counter(
            found.headline for found in model.findings if found.status == "not_checked"
        )
        said += "".join(
            f" The other checks were not run. {why}" for why, _ in skipped.most_common(1)
        )
    return said.strip()


def time_verdict(model: ModelAnalysis) -> tuple[str, str]:
    """The answer, and what the other checks over time found."""
    found = [finding for finding in model.findings if finding.id in _TIME_CHECKS]
    problems = [finding for finding in found if finding.status == "problem"]
    if problems:
        answer = problems[0].headline
    elif any(finding.status == "ok" for finding in found):
        answer = "No fault was found over time."
    elif any(finding.inconclusive for finding in found):
        answer = "There are too few times to tell."
    else:
        answer = "The checks over time could not be run."
    ran = [finding for finding in found if finding.status != "not_checked" or finding.inconclusive]
    rest = [finding for finding in ran or found if finding not in problems[:1]]
    return answer, " ".join(dict.fromkeys(finding.headline for finding in rest))


def who_is_closer(analysis: Analysis, a: str, b: str) -> str:
    pair, rows = analysis.head_to_head(a, b), analysis.tests_between(a, b)[0].rows
    return (
        f"On {counted(rows, 'shared row')}, {quoted(a)} is closer on {percent(pair.a_closer)} and "
        f"{quoted(b)} on {percent(pair.b_closer)}. Verdicts allow for the number of models and "
        "metrics compared, and for any time or cluster column."
    )


def disagreement(analysis: Analysis, a: str, b: str) -> str:
    """Empty unless the two losses favour different models."""
    if not len(rows := analysis.head_to_head(a, b).deciding_rows):
        return ""
    first, second = (loss.label for loss in analysis.scoring.losses)
    by_first, by_second = (test.ahead for test in analysis.tests_between(a, b))
    where = places(analysis.table.row_word, analysis[by_second].numbers(rows), most=5)
    return (
        f"{first} and {second} disagree: {quoted(by_second)} is ahead on {second}, but "
        f"{quoted(by_first)} is ahead on {first} because of {counted(len(rows))} ({where})."
    )
