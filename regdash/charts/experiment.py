"""The charts of the lab's experiment at scale."""

import numpy as np

from regdash.charts.figure import (
    ABSOLUTE,
    FLAGGED,
    MODEL,
    REFERENCE,
    SQUARED,
    TREND,
    Chart,
    axis,
    dots,
    figure,
    line,
    rule,
)
from regdash.charts.scatter import Labels, scatter
from regdash.lab.experiment import Experiment
from regdash.metrics import METRICS

_HEIGHT = 270  # to fit a projector below the controls and the cards


def planted(trial: Experiment, labels: Labels) -> Chart:
    ends = np.array([trial.cloud.x_axis.low, trial.cloud.x_axis.high])
    if trial.refit:
        styles = ((SQUARED, "Least squares", "solid"), (ABSOLUTE, "Least absolute", "dash"))
        lines = [
            line(ends, intercept + slope * ends, colour, name, dash=dash, width=3)
            for (intercept, slope), (colour, name, dash) in zip(trial.lines, styles, strict=True)
        ]
    else:
        lines = [line(ends, ends, REFERENCE, "Fixed predictions", dash="dash")]
    marked = dots(
        trial.cloud.x_axis.placed(trial.x[trial.planted]),
        trial.after.actual[trial.planted],
        FLAGGED,
        "Planted outlier",
    )
    caption = (
        "Only the least-squares line chases the outliers."
        if trial.refit
        else "The predictions stay put; only their scores change."
    )
    return scatter(
        "The rows, with outliers in red",
        caption,
        trial.cloud,
        labels,
        [marked, *lines],
        height=_HEIGHT,
    )


def growth(trial: Experiment) -> Chart:
    sizes, multiples = trial.growth
    traces = [
        line(
            sizes,
            multiples[key],
            colour,
            METRICS[key].label,
            dash=dash,
            width=3,
            hover="%{y:.3~g} times",
        )
        for key, colour, dash in (
            ("mse", SQUARED, "solid"),
            ("rmse", MODEL, "dash"),
            ("mae", ABSOLUTE, "solid"),
        )
    ]
    return Chart(
        "As the outliers grow",
        "Each metric as a multiple of its value without outliers. The amber line is the "
        "present size.",
        figure(
            traces,
            axis("Size of each outlier, in RMSEs"),
            axis("Multiple", rangemode="tozero"),
            _HEIGHT,
            shapes=[rule(x=trial.size, colour=TREND, dash="dot")],
        ),
    )
