"""Write docs/metrics.md from the metric catalog. Run: python scripts/write_metrics_page.py"""

from pathlib import Path

from regdash.metrics import METRICS

PAGE = Path(__file__).parent.parent / "docs" / "metrics.md"
OPENING = """# Metrics

The residual is actual minus predicted, so a positive one means the prediction was too low. In the
formulas, y is the actual value, ŷ the prediction, ȳ the mean, n the number of rows and k the number
of predictors. With weights, every mean and sum is weighted, and n counts the rows whose weight is
not zero. Percentages are fractions in Python and JSON.

A metric that is undefined for the data has no value and gives the reason; nothing is clipped and no
small constant is added. MAPE leaves out rows whose actual value is zero, and says how many.

`scripts/write_metrics_page.py` writes this page from `regdash/metrics/catalog.py`.
"""


def page():
    sections = [
        f"## {metric.label}\n\n{metric.name}. {metric.meaning}\n\n```math\n{metric.latex}\n```\n\n"
        f"- Key: `{metric.key}`. Unit: {metric.unit}. Range: {metric.range}."
        + ("" if metric.ideal is None else f" Best: {metric.ideal:g}.")
        + f"\n- Strength: {metric.strength}\n- Weakness: {metric.weakness}\n"
        for metric in METRICS.values()
    ]
    return "\n".join([OPENING, *sections])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
