"""The diagnosis in one sentence."""

from regdash.findings.finding import Finding
from regdash.formatting import brief, counted, percent
from regdash.metrics.formulas import Estimate


def verdict(
    scores: dict[str, Estimate],
    findings: list[Finding],
    rows: int,
    subject: str = "The predictions",
) -> str:
    problems = [finding for finding in findings if finding.status == "problem"]
    if problems and problems[0].id in ("placeholders", "scale_mismatch"):
        return f"These scores cannot be trusted yet: {problems[0].summary}."
    mae, r2 = scores["mae"].value, scores["r2"].value
    if mae == 0:
        return f"{subject} match the actual values exactly."
    quality = f"{subject} miss by {brief(mae)} on average"
    if r2 is not None and not (problems and problems[0].id == "baseline"):
        if r2 > 0:
            quality += f" and explain {percent(r2) if r2 >= 0.01 else 'under 1%'} of the variation"
        else:
            quality += f" and do {'worse' if r2 < -0.005 else 'no better'} than predicting the mean"
    if problems:
        others = f" (1 of {len(problems)} problems)" if len(problems) > 1 else ""
        return f"{quality}; {problems[0].summary}{others}."
    status = {finding.id: finding.status for finding in findings}
    if (
        status["curvature"] == status["bias"] == "not_checked"
        and status["baseline"] == "not_checked"
    ):
        return (
            f"{quality}; {counted(rows)} like {'this' if rows == 1 else 'these'} cannot show more."
        )
    if status["baseline"] == "note" and (r2 or 0) > 0:
        return f"{quality}, which is not clearly better than predicting the mean."
    return f"{quality}; the checks found no fault{' beyond that' if (r2 or 1) <= 0 else ''}."
