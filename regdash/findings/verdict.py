"""The diagnosis in one sentence."""

from regdash.findings.finding import Finding
from regdash.formatting import brief, percent
from regdash.metrics.formulas import Estimate
from regdash.stats.sampling import MIN_ROWS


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
    if mae == 0 or r2 == 1:
        return f"{subject} match the actual values {'exactly' if mae == 0 else 'but for rounding'}."
    quality = f"{subject} miss by {brief(mae)} on average"
    if r2 is not None and not (problems and problems[0].id == "baseline"):
        if r2 > 0:
            quality += f" and explain {percent(r2) if r2 >= 0.01 else 'under 1%'} of the variation"
        else:
            quality += f" and do {'worse' if r2 < -0.005 else 'no better'} than predicting the mean"
    if problems:
        lead = ", but" if (r2 or 0) > 0 and problems[0].id != "baseline" else ":"
        lead = f"; the largest of {len(problems)} problems is that" if problems[1:] else lead
        return f"{quality}{lead} {problems[0].summary}."
    status = {finding.id: finding.status for finding in findings}
    if status["bias"] == status["baseline"] == "not_checked":
        few = rows < MIN_ROWS
        return (
            f"{quality}; {'there are too few rows to check' if few else 'few checks could be run'}."
        )
    if status["baseline"] == "note" and (r2 or 0) > 0:
        return f"{quality}, which is not clearly better than predicting the mean."
    return f"{quality}; the checks found no fault{' beyond that' if (r2 or 1) <= 0 else ''}."
