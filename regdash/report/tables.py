"""Tables of text, the same in the dashboard and in every report. The first row is the heading."""

from regdash.analysis import Analysis, ModelAnalysis
from regdash.analysis.segments import Segment
from regdash.data.conditions import label_of
from regdash.data.settings import OPTIONAL_ROLES
from regdash.formatting import NO_VALUE, counted, listed, number, percent, quoted
from regdash.metrics import METRICS
from regdash.metrics.formulas import Estimate
from regdash.metrics.pairs import Integers
from regdash.report.cards import interval, remark, with_interval
from regdash.stats.comparison import RANKED
from regdash.stats.sampling import MIN_ROWS

Rows = list[list[str]]


def _headed(heading: list[str], rows: Rows) -> Rows:
    """Nothing if there are no rows, and without any column that is blank throughout."""
    used = [index for index in range(len(heading)) if any(row[index] for row in rows)]
    return [[row[index] for index in used] for row in (heading, *rows)] if rows else []


def metrics(model: ModelAnalysis, meanings: bool = True) -> Rows:
    held_out, rows = model.cross_validated, []
    for key, found in model.metrics.items():
        metric = METRICS[key]
        value, beside = metric.show(found.value), interval(metric, found)
        note = " ".join(
            filter(
                None,
                [
                    remark(key, found).capitalize() and f"{remark(key, found).capitalize()}.",
                    found.note,
                ],
            )
        )
        if model.rows.fit and key != "mase":
            beside = with_interval(metric, held_out[key]) if held_out and key in held_out else ""
            value, note = (
                ("0" if key == "bias" else value),
                (found.note or "") if found.value is None else "",
            )
        rows.append([metric.label, value, beside, f"{note} {metric.meaning * meanings}".strip()])
    values = (
        ["In-sample", "Cross-validated (95% interval)"]
        if model.rows.fit
        else ["Value", "95% interval"]
    )
    return [["Metric", *values, "Meaning" if meanings else "Note"], *rows]


def with_and_without(analysis: Analysis, model: ModelAnalysis) -> Rows:
    if not (whole := analysis.with_all_rows):
        return []
    keys = ("rmse", "mae", "mse", "r2", "mape", "bias")
    return [["Rows", *(METRICS[key].label for key in keys)]] + [
        [
            f"{label} ({len(scored):,})",
            *(METRICS[key].show(scored.estimates[key].value) for key in keys),
        ]
        for label, scored in (("All rows", whole[model.name]), ("Without those set aside", model))
    ]


def decomposition(model: ModelAnalysis) -> Rows:
    parts = model.residuals.decomposition
    return [
        ["Part of the MSE", "Share", "What it is"],
        ["Bias", f"{parts.bias:.1%}", "A constant offset"],
        ["Miscalibration", f"{parts.miscalibration:.1%}", "A slope or curve in the errors"],
        ["Noise", f"{parts.noise:.1%}", "What no rescaling can remove"],
    ]


def worst_rows(model: ModelAnalysis, rows: Integers) -> Rows:
    """With the actual, predicted and time columns only."""
    time = model.rows.settings.time
    listing = model.residuals.listing(rows, [time] if time else [])
    cells = [
        [
            str(place),
            number(residual),
            percent(share),
            *(number(v, 6, trim=True) if isinstance(v, float) else label_of(v) for v in rest),
        ]
        for place, residual, share, *rest in listing.itertuples(index=False)
    ]
    ours = [name.capitalize() for name in listing.columns[:3]]
    return [[*ours, *listing.columns[3:]], *cells]


def coefficients(analysis: Analysis) -> Rows:
    plain = METRICS["bias"]
    return _headed(
        ["Term", "Coefficient", "Standard error", "95% interval", "VIF"],
        [
            [
                c.name,
                number(c.value),
                number(c.standard_error),
                interval(plain, Estimate(c.value, c.low, c.high)),
                number(c.vif, 3),
            ]
            for c in (analysis.fit.coefficients if analysis.fit else [])
        ],
    )


def fit_caption(analysis: Analysis) -> str:
    fit = analysis.fit
    assert fit
    baselines = listed(f"{name} = {level}" for name, level in fit.baselines.items())
    return (
        f"Least squares, with a residual standard deviation of {number(fit.solved.residual_sd)}. "
        f"Standard errors are based on {fit.errors[-1].method}. "
        + (f"Categories are measured against {baselines}. " if baselines else "")
        + "A VIF above 10 means that other predictors nearly duplicate this one. "
        + (
            f"Cross-validation uses {fit.folds}."
            if fit.can_cross_validate
            else "There are too few rows to cross-validate."
        )
    )


def leaderboard(analysis: Analysis) -> Rows:
    board = analysis.leaderboard
    ranked = board.rows >= MIN_ROWS and len(board.scores) > 1
    rows = [
        [
            str(rank) if ranked else NO_VALUE,
            name,
            *(with_interval(METRICS[key], scores[key]) for key in RANKED),
        ]
        for rank, (name, scores) in enumerate(board.scores.items(), 1)
    ]
    baseline = [with_interval(METRICS[key], found) for key, found in board.baseline.items()]
    rows.append(["", "Always predicting the mean", *baseline, "0", "0"])
    return [["Rank", "Model", *(METRICS[key].label for key in RANKED)], *rows]


def unranked(analysis: Analysis) -> list[str]:
    return [
        f"{quoted(name)} is not ranked: it shares {counted(rows) if rows else 'no rows'} with "
        "the others."
        for name, rows in analysis.leaderboard.unranked.items()
    ]


def segments(found: list[Segment]) -> Rows:
    if not found:
        return []
    keys, total = list(found[0][1].estimates), sum(group.rows for _, group in found)
    heading = [
        found[0][0].column,
        "Rows",
        *(METRICS[key].label for key in keys),
        "Share of rows",
        "Share of squared error",
    ]
    return [heading] + [
        [
            condition.range_label,
            f"{group.rows:,}",
            *(with_interval(METRICS[key], group.estimates[key]) for key in keys),
            percent(group.rows / total),
            percent(group.squared_error_share),
        ]
        for condition, group in found
    ]


def weak_segments(model: ModelAnalysis) -> Rows:
    return _headed(
        ["Segment", "Rows", "MAE", "MAE elsewhere", "Share of squared error", "Note"],
        [
            [
                s.label,
                f"{s.rows:,}",
                number(s.mae),
                number(s.mae_elsewhere),
                percent(s.squared_error_share),
                "In line with the size of its values" * s.larger_values,
            ]
            for s in model.segments.weak or []
        ],
    )


def skill(model: ModelAnalysis, series: str | None = None, season: int | None = None) -> Rows:
    if not model.over_time:
        return []
    stretch, rows = model.over_time.stretch(series), []
    season = stretch.timeline.season if season is None else season
    for label, lag in [
        ("The previous value", None),
        *[(f"The value {season} steps earlier", season)] * bool(season),
    ]:
        if found := stretch.skill(lag):
            verdict = f"{percent(abs(found.value))} {'lower' if found.value >= 0 else 'higher'}"
            rows.append([label, f"{found.rows:,}", number(found.baseline_mae), verdict])
    return _headed(["Simple forecast", "Rows", "Its MAE", "The model's MAE is"], rows)


def coverage(model: ModelAnalysis) -> Rows:
    share = METRICS["mape"]
    return _headed(
        ["Interval", "Promised", "Real coverage", "Average width", "Note"],
        [
            [
                f"{found.bounds.lower} to {found.bounds.upper}",
                percent(found.bounds.level) if found.bounds.level else "not stated",
                percent(found.share.value, 3)
                + (f" ({interval(share, found.share, 2)})" if found.share.low is not None else ""),
                number(found.width),
                f"Lower bound above upper in {counted(found.crossed)}" if found.crossed else "",
            ]
            for found in model.coverage
        ],
    )


def assumptions(analysis: Analysis) -> list[str]:
    """The routine facts of the reading, then each column's role and whether it was guessed."""
    settings, said = analysis.settings, list(analysis.table.log.assumptions)
    for role in ("actual", "predicted", "fit", *OPTIONAL_ROLES, "series"):
        if names := getattr(settings, role):
            columns = listed(map(quoted, [names] if isinstance(names, str) else names), most=12)
            said.append(
                f"{'Predictors' if role == 'fit' else role.capitalize()}: "
                f"{columns}{' (guessed)' * (role in analysis.roles.guessed)}."
            )
    return said
