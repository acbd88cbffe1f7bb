"""One bar: where the squared error comes from."""

from regdash.analysis import ModelAnalysis
from regdash.charts.figure import FLAGGED, REFERENCE, Chart, faded, figure, literal
from regdash.formatting import percent

# Narrower parts are named only in the caption.
_ROOM_FOR_A_NAME = 0.12


def error_sources(model: ModelAnalysis) -> Chart | None:
    if len(sources := model.error_sources) < 2:
        return None
    colours = [
        *(faded(FLAGGED, 0.75 - 0.12 * k) for k in range(len(sources) - 1)),
        faded(REFERENCE, 0.35),
    ]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": [share],
            "y": [0],
            "marker": {"color": colour, "line": {"color": faded(REFERENCE, 0.6), "width": 1}},
            "text": [
                f"{literal(label, 30)}: {literal(percent(share))}"
                if share >= _ROOM_FOR_A_NAME
                else literal(percent(share))
            ],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "hovertemplate": f"{literal(label)}: %{{x:.0%}}<extra></extra>",
        }
        for (label, share), colour in zip(sources, colours, strict=True)
    ]
    hidden = {"visible": False, "fixedrange": True}
    parts = "; ".join(f"{label}, {percent(share)}" for label, share in sources)
    return Chart(
        "Where the error comes from",
        f"Shares of the squared error: {parts}.",
        figure(
            traces,
            hidden | {"range": [0, 1]},
            hidden,
            52,
            barmode="stack",
            bargap=0,
            margin=dict.fromkeys("lrtb", 4),
        ),
    )
