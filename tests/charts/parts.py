"""Read the parts of a chart."""

from tests.analysis.inputs import near

END = "<extra></extra>"


def traces(chart):
    return chart.figure["data"]


def layout(chart):
    return chart.figure["layout"]


def titles(chart):
    return tuple(layout(chart)[side].get("title", {}).get("text") for side in ("xaxis", "yaxis"))


def points(trace):
    return list(zip(trace["x"], trace["y"], strict=True))


def stroke(trace):
    return trace["line"]["color"], trace["line"]["dash"], trace["line"]["width"]


def rules(chart):
    """For each line across the plot: the axis that it crosses, where, its colour and its dash."""
    return [
        (side, shape[side + "0"], *stroke(shape)[:2])
        for shape in layout(chart).get("shapes", [])
        for side in ["y" if "xref" in shape else "x"]
    ]


def padded(low, high):
    """The range of an axis that shows these values, with 4% to spare at each end."""
    return near([low - 0.04 * (high - low), high + 0.04 * (high - low)])
