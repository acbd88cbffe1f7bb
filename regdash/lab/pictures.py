"""The picture for each lesson, with an answer that quotes the scene's live numbers."""

from dataclasses import replace

import numpy as np

from regdash.formatting import brief, counted, number, percent
from regdash.lab.picture import (
    Colour,
    Line,
    Panel,
    Picture,
    bar,
    curves,
    score,
    share_bars,
    shares,
    shown,
    thumbnail,
)
from regdash.lab.scene import HIGH, LOW, MAX_POINTS, Scene
from regdash.metrics import terms
from regdash.metrics.pairs import Floats, Pairs
from regdash.metrics.pairs import Term as RowTerm
from regdash.stats.least_squares import LeastSquares, Term, absolute_line, squares_line

_ABSOLUTE: tuple[str, Colour, RowTerm] = (
    "Absolute error (sticks)",
    "absolute",
    terms.absolute_error,
)
_SQUARED: tuple[str, Colour, RowTerm] = ("Squared error (squares)", "squared", terms.squared_error)
_FIXED = Line("Fixed predictions", "reference", sticks=True, squares=True)

MAX_JUNK = 8
# A draw on which adjusted R² is not lucky, from a stream that never changes.
_JUNK = np.random.RandomState(84).normal(size=(MAX_JUNK, MAX_POINTS))
_RIVAL_OFFSET = 1.5

# Anscombe, "Graphs in Statistical Analysis", The American Statistician 27 (1973).
_X = (10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5)
ANSCOMBE = tuple(
    tuple(zip(x, y, strict=True))
    for x, y in (
        (_X, (8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68)),
        (_X, (9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74)),
        (_X, (7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73)),
        (
            (*[8] * 7, 19, 8, 8, 8),
            (6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89),
        ),
    )
)
NUMERALS = ("I", "II", "III", "IV")


def _least_squares(x: Floats, y: Floats) -> Line:
    return Line("Least squares", "squared", *squares_line(x, y), sticks=True, squares=True)


def _scored(scene: Scene, line: Line) -> Pairs:
    return Pairs(scene.y, line.at(scene.x))


def outlier(scene: Scene) -> Picture:
    x, y, moved, refit = scene.x, scene.y, scene.selected, scene.mode == "refit"
    lines = (
        [
            _least_squares(x, y),
            Line("Least absolute", "absolute", *absolute_line(x, y), dashed=True),
        ]
        if refit
        else [_FIXED]
    )
    pairs = _scored(scene, lines[0])
    others = np.arange(len(x)) != moved
    anchor = (_least_squares(x[others], y[others]) if refit else _FIXED).at(x)[moved]
    error = float(y[moved] - anchor)

    def with_error(size: float) -> Pairs:
        actual = np.where(others, y, anchor + size)
        return Pairs(actual, (_least_squares(x, actual) if refit else _FIXED).at(x))

    def panels() -> list[Panel]:
        colours: dict[str, Colour] = {"mse": "squared", "rmse": "model", "mae": "absolute"}
        what = "distance from the others' line" if refit else "error"
        label = f"The ringed point's {what}: {error:.1f}"
        grid = np.linspace(-16, 16, 17 if refit else 33)
        return [
            share_bars(scene, pairs, [_ABSOLUTE, _SQUARED]),
            curves(
                "As that point moves",
                label,
                grid,
                with_error,
                colours,
                (0, 16),
                dict.fromkeys(colours, error),
            ),
        ]

    def answer() -> str:
        doubled = with_error(2 * error)
        absolute, squared = (percent(shares(pairs, row[2])[moved]) for row in (_ABSOLUTE, _SQUARED))
        return (
            f"MSE, by far. The ringed point misses by {brief(abs(pairs.residual[moved]))}, which "
            f"is {absolute} of the absolute error but {squared} of the squared error. Twice as far "
            f"out, it would take MAE from {shown(pairs, 'mae')} to {shown(doubled, 'mae')}, and "
            f"MSE from {shown(pairs, 'mse')} to {shown(doubled, 'mse')}. Doubling an error doubles "
            "its stick and quadruples its square: MAE grows in a line, MSE in a parabola."
        )

    return Picture(pairs, lines, panels, answer, subject="least squares" if refit else "")


def centre(scene: Scene) -> Picture:
    y = scene.y
    mean, median = float(y.mean()), float(np.median(y))

    def guessing(value: float) -> Pairs:
        return Pairs(y, np.full(len(y), value))

    lines = [
        Line("Mean", "squared", mean, 0, squares=True),
        Line("Median", "absolute", median, 0, sticks=True, dashed=True),
    ]
    at_mean, at_median = guessing(mean), guessing(median)
    colours: dict[str, Colour] = {"rmse": "model", "mae": "absolute"}
    return Picture(
        at_mean,
        lines,
        lambda: [
            curves(
                "The score of each possible guess",
                "One guess for every point",
                np.linspace(LOW, HIGH, 41),
                guessing,
                colours,
                (0, 12),
                {"rmse": mean, "mae": median},
            )
        ],
        lambda: (
            f"The mean, {brief(mean)}, has the lowest MSE: {shown(at_mean, 'mse')} against the "
            f"median's {shown(at_median, 'mse')}. The median, {brief(median)}, has the lowest MAE: "
            f"{shown(at_median, 'mae')} against the mean's {shown(at_mean, 'mae')}. The mean feels "
            "how far a point is; the median only which side it is on. So a model trained on MSE "
            "learns means, and one trained on MAE learns medians."
        ),
        {key: f"median: {shown(at_median, key)}" for key in ("mae", "rmse", "mse", "r2")},
        subject="the mean",
    )


def swap(scene: Scene) -> Picture:
    lines = [
        replace(_FIXED, label="Model A", colour="model"),
        Line("Model B", "rival", _RIVAL_OFFSET, dashed=True),
    ]
    a, b = (_scored(scene, line) for line in lines)

    def winner(key: str) -> str:
        gap = (score(a, key) or 0) - (score(b, key) or 0)
        return "neither" if abs(gap) < 1e-12 else "A" if gap < 0 else "B"

    def race(key: str) -> Panel:
        entries: tuple[tuple[str, Colour, Pairs], ...] = (
            ("Model A", "model", a),
            ("Model B", "rival", b),
        )
        bars = [
            bar(name, colour, np.array([min((score(p, key) or 0) / 6, 1)]), shown(p, key))
            for name, colour, p in entries
        ]
        return {"title": f"{key.upper()}: {winner(key)} wins", "bars": bars}

    return Picture(
        a,
        lines,
        lambda: [race("mae"), race("rmse")],
        lambda: (
            f"Not always. On MAE {winner('mae')} wins (A {shown(a, 'mae')}, B {shown(b, 'mae')}); "
            f"on RMSE {winner('rmse')} wins (A {shown(a, 'rmse')}, B {shown(b, 'rmse')}). B is a "
            "little off everywhere, so it is nearer to any point far above the lines, and "
            "squaring can make that one miss decide. Choose the metric by what errors cost, "
            "before you look at the scores."
        ),
        {key: f"B: {shown(b, key)}" for key in ("mae", "rmse", "mse", "r2")},
        subject="model A",
    )


def ratios(scene: Scene) -> Picture:
    pairs = _scored(scene, _FIXED)

    def answer() -> str:
        ends = (pairs.take(np.array([row])) for row in (scene.y.argmin(), scene.y.argmax()))
        said = [
            f"Predicting {brief(one.predicted[0])} for {brief(one.actual[0])}: RMSE is "
            f"{shown(one, 'rmse')}, and plain RMSLE is {shown(one, 'rmsle_plain')}."
            for one in ends
        ]
        return (
            f"{' '.join(said)} RMSE sees only the difference. RMSLE sees the ratio, so the same "
            "miss matters far more on a small value. The usual RMSLE adds 1 to both values "
            "first; the plain one does not."
        )

    rows: list[tuple[str, Colour, RowTerm]] = [
        _SQUARED,
        ("Squared log error", "trend", terms.squared_log_error),
    ]
    return Picture(
        pairs, [_FIXED], lambda: [share_bars(scene, pairs, rows)], answer, x_label="Predicted"
    )


def percentages(scene: Scene) -> Picture:
    pairs, grid = _scored(scene, _FIXED), np.linspace(0, 1.5, 31)

    def scaled(factor: float) -> Pairs:
        return Pairs(pairs.actual, pairs.predicted * factor)

    def best(key: str) -> float:
        return float(min(grid, key=lambda factor: score(scaled(factor), key) or 0))

    rows: list[tuple[str, Colour, RowTerm]] = [
        _ABSOLUTE,
        ("Percentage error", "trend", terms.relative_error),
    ]
    return Picture(
        pairs,
        [replace(_FIXED, squares=False)],
        lambda: [
            share_bars(scene, pairs, rows),
            curves(
                "If every forecast were scaled, in %",
                "Forecasts multiplied by",
                grid,
                scaled,
                {"mape": "trend"},
                (0, 200),
                {"mape": best("mape")},
            ),
        ],
        lambda: (
            "MAPE divides by the actual value, so near zero it explodes: the ringed point is "
            f"{percent(shares(pairs, terms.absolute_error)[scene.selected])} of the absolute error "
            f"but {percent(shares(pairs, terms.relative_error)[scene.selected])} of MAPE. Too low "
            "a forecast can cost at most 100%, and too high a one has no limit. Here MAPE is best "
            f"with every forecast multiplied by {brief(best('mape'))} "
            f"({shown(scaled(best('mape')), 'mape')}, against {shown(pairs, 'mape')} now), while "
            f"RMSE is best at {brief(best('rmse'))}."
        ),
        x_label="Predicted",
        floor=0.1,  # at zero MAPE would leave the point out, and fall
    )


def explained(scene: Scene) -> Picture:
    lines = [
        Line("Model", "squared", scene.knob, squares=True),
        Line("Mean", "reference", float(scene.y.mean()), 0, squares=True, dashed=True),
    ]
    pairs = _scored(scene, lines[0])
    rss, tss = (score(pairs, key) or 0 for key in ("rss", "tss"))
    longest = max(rss, tss) or 1
    bars = [
        bar(
            "RSS: the model's squares",
            "squared",
            shares(pairs, terms.squared_error) * rss / longest,
            number(rss),
        ),
        bar(
            "TSS: the mean's squares",
            "reference",
            shares(pairs, terms.actual_spread) * tss / longest,
            number(tss),
        ),
    ]
    return Picture(
        pairs,
        lines,
        lambda: [{"title": "R² = 1 − RSS / TSS", "bars": bars}],
        lambda: (
            f"Yes. R² = 1 − {number(rss)} / {number(tss)} = {shown(pairs, 'r2')}. It sets the "
            "model's squares against those of always predicting the mean. "
            + (
                "The model's are now the larger, so R² is negative: worse than the mean."
                if rss > tss
                else "Once the model's are the larger, R² falls below 0."
            )
            + " Despite its name, it need not be a square."
        ),
    )


def junk(scene: Scene) -> Picture:
    x, y = scene.x, scene.y
    real = [Term("x", x)] if x.min() < x.max() else []
    most = max(0, min(MAX_JUNK, len(x) - 3))
    fits = [
        Pairs(
            y,
            LeastSquares(
                [*real, *(Term("junk", row[: len(x)]) for row in _JUNK[:count])], y
            ).fitted,
            predictors=len(real) + count,
        )
        for count in range(most + 1)
    ]
    count = min(scene.knob, most)
    colours: dict[str, Colour] = {"r2": "model", "adjusted_r2": "trend"}
    grid = np.arange(max(most, 1) + 1.0)
    return Picture(
        fits[count],
        [
            Line(
                "Least squares",
                "squared",
                values=fits[count].predicted.tolist(),
                sticks=True,
                squares=True,
            )
        ],
        lambda: [
            curves(
                "As useless predictors are added",
                "Columns of pure noise",
                grid,
                lambda k: fits[min(int(k), most)],
                colours,
                (0, 1),
                dict.fromkeys(colours, count),
            )
        ],
        lambda: (
            f"It rises. With {counted(count or most, 'column')} of pure noise, R² goes from "
            f"{shown(fits[0], 'r2')} to {shown(fits[count or most], 'r2')}, and adjusted R² from "
            f"{shown(fits[0], 'adjusted_r2')} to {shown(fits[count or most], 'adjusted_r2')}. "
            "Least squares can always use noise to fit its own rows a little better. Adjusted R² "
            "charges for each predictor, so on average it gains nothing."
        ),
    )


def quartet(scene: Scene) -> Picture:
    sets = [
        scene if index == scene.knob else replace(scene, points=points, selected=0)
        for index, points in enumerate(ANSCOMBE)
    ]
    lines = [_least_squares(one.x, one.y) for one in sets]
    scored = [_scored(one, line) for one, line in zip(sets, lines, strict=True)]

    def listing(key: str) -> str:
        return ", ".join(number(score(pairs, key), 3) for pairs in scored)

    return Picture(
        scored[scene.knob],
        [lines[scene.knob]],
        lambda: [
            thumbnail(f"Set {name}: R² {shown(pairs, 'r2')}", one, line)
            for name, one, line, pairs in zip(NUMERALS, sets, lines, scored, strict=True)
        ],
        lambda: (
            f"No. The four sets have R² {listing('r2')} and RMSE {listing('rmse')}. As published, "
            "I is a fair line, "
            "II is a curve, III is a line with one outlier, and IV has no slope but for one point. "
            f"MAE ({listing('mae')}) hints at a difference; only the picture shows what it is."
        ),
    )
