"""The tables that the text and HTML reports both hold, each with its title and caption."""

from dataclasses import dataclass

from regdash.analysis import Analysis, ModelAnalysis
from regdash.findings import CHECKS, Finding
from regdash.formatting import counted
from regdash.report import cards, tables


@dataclass(frozen=True)
class Section:
    title: str
    rows: tables.Rows
    caption: str = ""


def shown_findings(model: ModelAnalysis) -> list[Finding]:
    return [finding for finding in model.findings if finding.status in ("problem", "note")]


def checked_and_fine(model: ModelAnalysis) -> str:
    fine = [CHECKS[finding.id].lower() for finding in model.findings if finding.status == "ok"]
    said = f"These checks passed: {'; '.join(fine)}." if fine else ""
    curve = next(finding for finding in model.findings if finding.id == "curvature")
    if len(fine) <= 3 and curve.status == "not_checked":
        said += f" The other checks were not run. {curve.headline}"
    return said.strip()


def model_sections(analysis: Analysis, model: ModelAnalysis) -> list[Section]:
    found = [
        Section("With and without the rows set aside", tables.with_and_without(analysis, model)),
        Section(
            "Coefficients",
            tables.coefficients(analysis),
            tables.fit_caption(analysis) if analysis.fit else "",
        ),
        Section("Training and test rows", tables.segments(model.segments.split)),
        Section("Weak segments", tables.weak_segments(model)),
        Section("Against simple forecasts", tables.skill(model)),
        Section("Prediction intervals", tables.coverage(model)),
    ]
    return [section for section in found if section.rows]


def comparison_section(analysis: Analysis) -> Section:
    rows = counted(analysis.leaderboard.rows, "shared row")
    caption = " ".join([f"On {rows}, with 95% intervals.", *tables.unranked(analysis)])
    return Section("Models compared", tables.leaderboard(analysis), caption)


def top_two(analysis: Analysis) -> list[str]:
    leaders = set(list(analysis.leaderboard.scores)[:2])
    return [cards.comparison_verdict(c) for c in analysis.comparisons if {c.a, c.b} == leaders]
