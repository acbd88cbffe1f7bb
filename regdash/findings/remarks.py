"""Weak segments, and things worth knowing before trusting the numbers."""

from collections.abc import Iterator

import numpy as np

from regdash.findings.finding import CheckInput, Finding, direction
from regdash.formatting import brief, counted, percent
from regdash.metrics import METRICS
from regdash.metrics.formulas import Estimate
from regdash.stats.weak_segments import WeakSegment


def weak_segment(segments: list[WeakSegment] | None) -> Finding:
    if segments is None:
        return Finding(
            "weak_segment",
            "not_checked",
            "It takes 100 rows, and columns other than ids to segment by.",
        )
    if not segments:
        return Finding("weak_segment", "ok", "No weak segment was confirmed.")
    worst = segments[0]
    evidence = (
        f"Those {counted(worst.rows)} hold {percent(worst.squared_error_share)} of the "
        "squared error."
    )
    if abs(worst.bias) > worst.score / 2:
        evidence += f" Their predictions run {brief(abs(worst.bias))} {direction(worst.bias)}."
    evidence += " The segment was found on half of the rows and confirmed on the other half."
    return Finding(
        "weak_segment",
        "note" if worst.larger_values else "problem",
        f"Errors are larger where {worst.label}: {worst.loss.label} {brief(worst.score)}, against "
        f"{brief(worst.score_elsewhere)} elsewhere."
        + (" The size of the values there accounts for that." if worst.larger_values else ""),
        evidence,
        "Compare segments by a relative metric, such as WAPE."
        if worst.larger_values
        else "Look at what sets these rows apart, and give the model features or data for it.",
        chart="weak_segment",
        summary=f"their errors are larger where {worst.label}",
        share=0.005 if worst.larger_values else worst.squared_error_share * (1 - worst.ratio**-2),
    )


def remarks(scored: CheckInput) -> Iterator[Finding]:
    pairs, r2 = scored.pairs, scored.score("r2")
    if len(pairs) > 2 and pairs.predicted_range[0] == pairs.predicted_range[1]:
        yield Finding(
            "constant_predictions",
            "note",
            f"Every prediction is the same: {brief(pairs.predicted[0])}.",
            advice="Check the predicted column, and that the model was trained.",
            share=0.5,
        )
    if len(pairs) > 2 and (exact := _exactness(scored, r2)):
        yield Finding(
            "exact_predictions",
            "note",
            exact,
            advice="Check that the actual value did not leak into the features, and that these "
            "are not the training rows.",
            share=0.5,
        )
    mape, wape = scored.score("mape"), scored.score("wape")
    if mape is not None and wape is not None and len(pairs) > 2:
        zeros = len(pairs) - np.count_nonzero(pairs.actual)
        negative = np.count_nonzero(pairs.actual < 0) / len(pairs)
        if 0.01 < negative < 0.99 and pairs.actual_range[1] > 0:
            cause = "the actual values cross zero"
        elif zeros > len(pairs) / 20:
            cause = (
                f"it leaves out the {percent(zeros / len(pairs))} of rows whose actual "
                "value is zero"
            )
        elif mape > 2 * wape:
            cause = "actual values near zero inflate it"
        else:
            return
        yield Finding(
            "mape_unreliable",
            "note",
            f"MAPE ({percent(mape, 3)}) is unreliable here: {cause}.",
            advice="Use MAE or RMSE." if negative else f"Use WAPE ({percent(wape, 3)}) or MAE.",
        )


def _exactness(scored: CheckInput, r2: float | None) -> str | None:
    pairs = scored.pairs
    hits = len(pairs) - np.count_nonzero(pairs.residual)
    if hits == len(pairs):
        return "Every prediction equals its actual value exactly."
    if r2 is not None and r2 > 1 - 1e-8:
        return "The predictions match the actual values almost exactly."
    # Whole numbers and zeros are easy to hit; long decimals are not.
    if hits > len(pairs) / 4 and len(pairs) >= 20:
        values = pairs.actual[pairs.residual == 0][:2000]
        if (
            len(np.unique(values)) > 0.8 * len(values)
            and (values % 1 != 0).mean() > 0.8
            and (scored.score("mae") or 0) > 20 * np.diff(np.unique(values)).min()
        ):
            return (
                f"{percent(hits / len(pairs))} of the predictions equal their actual value exactly."
            )
    return None


def narrow_intervals(promised: float | None, share: Estimate) -> Iterator[Finding]:
    """For the prediction intervals that come in the file."""
    if promised and share.high is not None and share.high < promised - 0.03:
        yield Finding(
            "narrow_intervals",
            "problem",
            f"The {percent(promised)} prediction intervals hold only {percent(share.value)} of "
            "the actual values.",
            advice="Check how the bounds were made, and widen them on held-out errors.",
            summary=f"their {percent(promised)} intervals hold only {percent(share.value)} of "
            "the values",
            share=0.02,
        )


def overfitting(in_sample: dict[str, Estimate], held_out: dict[str, Estimate]) -> Iterator[Finding]:
    own, fresh = in_sample["rmse"].value, held_out["rmse"].value
    if own and fresh and fresh > 1.15 * own and (in_sample["r2"].value or 0) < 1 - 1e-12:
        r2 = [METRICS["r2"].show(found["r2"].value, 3) for found in (in_sample, held_out)]
        yield Finding(
            "overfitting",
            "note",
            f"The fit does worse on rows it has not seen: RMSE {brief(fresh)}, against "
            f"{brief(own)} on its own.",
            f"R² is {r2[0]} in-sample and {r2[1]} cross-validated.",
            "Use fewer predictors or more rows, and quote the cross-validated scores.",
            share=1 - (own / fresh) ** 2,
        )
