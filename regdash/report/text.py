"""The report for a terminal."""

import textwrap

from regdash.analysis import Analysis, ModelAnalysis
from regdash.formatting import printable
from regdash.metrics.report import text_table
from regdash.report import cards, sections, tables

_WIDTH = 100


def _wrapped(text: str, first: str = "") -> str:
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _section(section: sections.Section) -> str:
    rows = [[" ".join(cell.split("\n")) for cell in row] for row in section.rows]
    return "\n".join(filter(None, [section.title, text_table(rows), _wrapped(section.caption)]))


def as_text(analysis: Analysis) -> str:
    analysis.compute_ahead()
    parts = [f"regdash report on {analysis.table.name}"]
    parts += [_wrapped(said, "! ") for said in (*cards.restrictions(analysis), *analysis.doubts)]
    if len(analysis.models) > 1:
        parts += [
            _wrapped(cards.leaderboard_verdict(analysis)),
            _section(sections.comparison_section(analysis)),
        ]
        parts += map(_wrapped, sections.top_two(analysis))
    for model in analysis.models:
        parts += _model(analysis, model)
    log = [*tables.assumptions(analysis), *analysis.notes]
    parts.append("\n".join(["How this file was read", *(f"- {said}" for said in log)]))
    return printable("\n\n".join(filter(None, parts))) + "\n"


def _model(analysis: Analysis, model: ModelAnalysis) -> list[str]:
    scope = cards.scope(analysis, model)
    parts = [f"{scope}\n{'=' * min(len(scope), _WIDTH)}", _wrapped(model.verdict)]
    for finding in sections.shown_findings(model):
        label = f"{finding.status.capitalize()}: ".ljust(9)
        details = (_wrapped(said, " " * 9) for said in (finding.evidence, finding.advice) if said)
        parts.append("\n".join([_wrapped(finding.headline, label), *details]))
    metrics = sections.Section(
        "", tables.metrics(model, meanings=False), cards.interval_method(model)
    )
    return [
        *parts,
        _wrapped(sections.checked_and_fine(model)),
        *map(_section, [metrics, *sections.model_sections(analysis, model)]),
    ]
