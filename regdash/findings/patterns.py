"""Errors that follow the prediction: bias, slope, curvature and spread, and no skill at all."""

import numpy as np

from regdash.findings.finding import ALPHA, MIN_SHARE, CheckInput, Finding, direction
from regdash.formatting import brief, number, percent
from regdash.metrics import METRICS
from regdash.stats.calibration import BOW, OFFSET, SLOPE, WAVE
from regdash.stats.groups import bin_codes, equal_count_edges
from regdash.stats.intervals import estimate
from regdash.stats.sampling import spread_over

MIN_SPREAD_RATIO = 1.5
# An R² whose whole interval lies below this is no better than the mean.
MAX_USELESS_R2 = 0.05


def _is_real(scored: CheckInput, term: int, alpha: float = ALPHA) -> bool:
    fit = scored.calibration
    return (
        term < fit.size
        and fit.shares[term] >= MIN_SHARE / 2
        and fit.errors[term].p_value(fit.coefficients[term]) < alpha
    )


def _gain(scored: CheckInput, size: int, action: str = "Correcting that") -> str:
    gain = scored.calibration.gain(size)
    return f" {action} would cut RMSE by {percent(gain)}." if gain >= 0.005 else ""


def bias(scored: CheckInput) -> Finding:
    if scored.fitted:
        return Finding("bias", "not_checked", "A least-squares fit has no bias on its own rows.")
    fit = scored.calibration
    value, margin = fit.coefficients[OFFSET] * fit.rmse, fit.errors[OFFSET].margin() * fit.rmse
    interval = f"{brief(value - margin)} to {brief(value + margin)}"
    if fit.shares[OFFSET] < MIN_SHARE or not _is_real(scored, OFFSET):
        return Finding(
            "bias", "ok", f"No bias that is both clear and large (mean error {interval})."
        )
    size = f"run {brief(abs(value))} {direction(value)} on average"
    return Finding(
        "bias",
        "problem",
        f"Predictions {size}.{_gain(scored, 1)}",
        f"The mean of actual minus predicted is {brief(value)} (95% interval {interval}), which "
        f"makes {percent(fit.shares[OFFSET])} of the MSE.",
        "Look for a shift between the training data and these rows, or correct the intercept.",
        chart="distribution",
        summary=f"they {size}",
        share=fit.shares[OFFSET],
    )


def slope(scored: CheckInput) -> Finding:
    fit = scored.calibration
    if scored.fitted:
        return Finding(
            "slope", "not_checked", "A least-squares fit has a slope of 1 on its own rows."
        )
    if fit.size <= SLOPE:
        return Finding("slope", "not_checked", "The predictions do not vary.")
    margin = fit.errors[SLOPE].margin() * fit.rmse / fit.spread
    digits = max(3, 3 - int(np.log10(np.clip(abs(fit.slope - 1), 1e-8, 1))))
    value, low, high = (number(fit.slope + side * margin, digits, trim=True) for side in (0, -1, 1))
    if fit.shares[SLOPE] < MIN_SHARE or not _is_real(scored, SLOPE):
        return Finding(
            "slope", "ok", f"Predictions are neither timid nor extreme (slope {low} to {high})."
        )
    timid = fit.slope > 1
    moves = f"{'rises' if fit.slope >= 0 else 'falls'} by {value.lstrip('-')}"
    kind = "too timid" if timid else "too extreme" if fit.slope >= 0 else "the wrong way round"
    return Finding(
        "slope",
        "problem",
        f"Predictions are {kind}: when they rise by 1, the actual {moves}."
        + _gain(scored, 2, "Rescaling them"),
        f"The slope of actual on predicted should be 1; its 95% interval is {low} to {high}. "
        f"It makes {percent(fit.shares[SLOPE])} of the MSE.",
        "Regularise less, or rescale the predictions on held-out data."
        if timid
        else "This often means overfitting: regularise more, or shrink the predictions towards "
        "their mean.",
        chart="calibration",
        summary=f"they are {kind}"
        + (
            ", staying too near the mean"
            if timid
            else ", straying too far from the mean" * (fit.slope >= 0)
        ),
        share=fit.shares[SLOPE],
    )


def curvature(scored: CheckInput) -> Finding:
    fit = scored.calibration
    if fit.size <= BOW:
        return Finding(
            "curvature", "not_checked", "There are too few distinct predictions to show a curve."
        )
    share = float(fit.shares[BOW:].sum())
    real = [term for term in (BOW, WAVE) if _is_real(scored, term, ALPHA / 2)]
    if share < MIN_SHARE or not real:
        return Finding("curvature", "ok", "Errors trace no curve across the predictions.")
    predicted = scored.pairs.predicted
    places = np.quantile(
        predicted[spread_over(len(predicted), 20_000)], np.linspace(0.025, 0.975, 39)
    )
    errors = fit.pattern(places)
    low, high = sorted((errors.argmin(), errors.argmax()))
    ends = [
        f"{brief(abs(errors[at]))} {direction(errors[at])} near {brief(places[at])}"
        for at in (low, high)
    ]
    bowed = max(real, key=lambda term: fit.shares[term]) == BOW
    return Finding(
        "curvature",
        "problem",
        f"The model misses a curve: predictions run {ends[0]} but "
        f"{ends[1]}.{_gain(scored, 4, 'Straightening that')}",
        f"The residuals trace {'a bow' if bowed else 'an S-shape'} that makes {percent(share)} of "
        "the MSE, beyond any bias or slope.",
        "Add a non-linear term, transform the target, or use a more flexible model.",
        chart="residuals",
        summary="they miss a curve",
        share=share,
    )


def uneven_spread(scored: CheckInput) -> Finding:
    if len(scored.sample) < 30 or scored.calibration.size <= SLOPE:
        return Finding("uneven_spread", "not_checked", "It takes 30 rows with varied predictions.")
    sample = scored.sample.thinned(100_000)
    pairs = sample.pairs
    # A trend in the errors would pass for spread, so it is taken out first.
    left = (
        np.abs(pairs.residual - scored.calibration.pattern(pairs.predicted))
        / scored.calibration.rmse
    )
    thirds = bin_codes(pairs.predicted, equal_count_edges(pairs.predicted, 3))
    sizes = [
        np.average(
            left[thirds == code],
            weights=None if pairs.weight is None else pairs.weight[thirds == code],
        )
        for code in range(thirds.max() + 1)
    ]
    calm, wild = int(np.argmin(sizes)), int(np.argmax(sizes))
    even = Finding(
        "uneven_spread", "ok", "Errors are about as large for low as for high predictions."
    )
    if sizes[wild] <= max(MIN_SPREAD_RATIO * sizes[calm], 1e-6) or sample.sampling.why_no_interval:
        return even
    contrast = sum(
        sign * (thirds == code) / pairs.average(thirds == code) * (left - sizes[code])
        for sign, code in ((1, wild), (-1, calm))
    )
    error = sample.sampling.covariance(lambda rows: [contrast[rows]]).error()  # type: ignore[index]
    if error.p_value(sizes[wild] - sizes[calm]) >= ALPHA:
        return even
    level = ("low", "middling", "high") if len(sizes) == 3 else ("low", "high")
    wide, narrow = (brief(sizes[code] * scored.calibration.rmse) for code in (wild, calm))
    return Finding(
        "uneven_spread",
        "note",
        f"Errors are wider for {level[wild]} predictions: about {wide}, against {narrow} for "
        f"{level[calm]} ones.",
        "These are average distances from the trend, with the rows cut into groups by prediction. "
        "Uneven spread describes the data; it is no fault of the model.",
        "Quote errors that depend on the prediction"
        + (", or judge by WAPE or RMSLE." if wild > calm and pairs.actual_range[0] >= 0 else "."),
        chart="spread",
        share=0.01,
    )


def baseline(scored: CheckInput) -> Finding:
    r2, rmse = scored.score("r2"), scored.score("rmse") or 0
    if r2 is None:
        return Finding("baseline", "not_checked", "R² is too far below 0 to compute.")
    shown = METRICS["r2"].show(r2, 2)
    beats = Finding("baseline", "ok", f"The model beats predicting the mean (R² {shown}).")
    if r2 > 0.5:
        return beats
    strict, usual = (estimate(scored.sample, ["r2"], alpha)["r2"] for alpha in (2 * ALPHA, 0.05))
    if r2 > 0 and (usual.low is None or usual.low > 0) and not (strict.high or 1) < MAX_USELESS_R2:
        return beats
    sure = strict.high is not None and strict.high < MAX_USELESS_R2 and not (strict.low or 0) > 0.01
    if (usual.low or 0) > 0:
        claim = "barely better than"
    else:
        claim = "no better than" if sure or r2 <= 0 else "not clearly better than"
    interval = (
        "" if usual.low is None else f" (95% interval {brief(usual.low)} to {brief(usual.high)})"
    )
    return Finding(
        "baseline",
        "problem" if sure else "note",
        f"The model is {claim} always predicting the mean: RMSE {brief(rmse)} against "
        f"{brief(rmse / (1 - r2) ** 0.5)}.",
        f"R² is {shown}{interval}. The mean is that of these rows.",
        "Check that the rows line up and the right columns are chosen, then look for better "
        "features.",
        chart="predicted_vs_actual",
        summary=f"they are {claim} the mean",
        share=1 if sure else 0.05,
    )
