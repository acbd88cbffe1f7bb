"""Faults in the values themselves, which make every other pattern meaningless."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from regdash.findings.finding import ALPHA, Case, Finding
from regdash.formatting import brief, counted, exact, listed, percent
from regdash.metrics.functions import score
from regdash.metrics.pairs import Floats, Integers, Pairs
from regdash.stats.tails import costliest, error_shares, standing_apart

_OVERFLOW_CODES = (32767, 32768, 65535, 2**31 - 1, 2**31, 2**32 - 1, 2.0**63)
_FILL_VALUES = (1e20, 1e30, 1e35, 1e36, 9.96921e36, 1e38, 3.4028235e38, 1e99)
MIN_OUTLIER_SHARE = 0.06


def _rmse(pairs: Pairs) -> float:
    return score(pairs, "rmse") or 0


def _looks_like_a_code(value: float) -> bool:
    nines = re.fullmatch(r"-?(99{2,}|88{3,})(\.9+)?|-99(\.9+)?|-1", repr(value).removesuffix(".0"))
    fills = np.isclose(abs(value), _FILL_VALUES, rtol=1e-5).any()
    return bool(nines or fills or abs(value) in _OVERFLOW_CODES)


def _codes_in(values: Floats, other: Floats | None, zero_counts: bool = False) -> list[float]:
    """Code-like values at the ends of a column, with a wide gap between them and the rest."""

    def suspect(value: float) -> bool:
        return _looks_like_a_code(value) or (zero_counts and value == 0)

    if not any(map(suspect, (float(values.min()), float(values.max())))):
        return []
    distinct = np.unique(values)
    suspects = sorted(filter(suspect, {*distinct[:3].tolist(), *distinct[-3:].tolist()}))
    genuine = ~np.isin(values, suspects)
    if not genuine.any():
        far = other is not None and np.abs(values - other).min() > 10 * np.ptp(other)
        return [code for code in suspects if far and code not in (0, -1)]
    low, high = values[genuine].min(), values[genuine].max()
    misses = np.zeros(len(values)) if other is None else np.abs(values - other)
    usual, codes = np.median(misses[genuine]), []
    for code in suspects:
        gap, rows = max(low - code, code - high), values == code
        miss = np.median(misses[rows])
        if code in (0, -1) and (rows.sum() < 3 or low < 0 or other is None):
            continue
        # Where the other column comes close to the value, it is a real one.
        if gap <= 0 or 0 < miss < gap / 2:
            continue
        if gap > 3 * (high - low) or (gap > 3 * usual and miss > 10 * usual > 0):
            codes.append(code)
    return codes


def placeholders(case: Case) -> Finding:
    pairs = case.pairs
    columns = [
        ("actual value", pairs.actual, _codes_in(pairs.actual, pairs.predicted)),
        ("prediction", pairs.predicted, _codes_in(pairs.predicted, pairs.actual, zero_counts=True)),
        *((f"value of {name}", x, _codes_in(x, None)) for name, x in case.predictors.items()),
    ]
    if not (columns := [column for column in columns if column[2]]):
        return Finding("placeholders", "ok", "No value looks like a code for missing data.")
    marked = np.logical_or.reduce([np.isin(values, found) for _, values, found in columns])
    rows = np.flatnonzero(marked)
    codes = listed(dict.fromkeys(exact(code).replace(",", "") for c in columns for code in c[2]))
    side = listed(column[0] for column in columns)
    one = len(rows) == 1
    effect = (
        ""
        if marked.all() or case.fitted
        else (
            f" Without {'it' if one else 'them'} RMSE is {brief(_rmse(pairs.take(~marked)))}, not "
            f"{brief(_rmse(pairs))}."
        )
    )
    return Finding(
        "placeholders",
        "problem",
        f"{counted(len(rows))} {'holds' if one else 'hold'} {codes}, which looks like a code for "
        f"missing data.{effect}",
        f"It stands far from every other {side} ({case.where(rows)}).",
        "Set these rows aside, or blank the codes in the source.",
        chart="predicted_vs_actual",
        summary=f"{counted(len(rows))} {'holds' if one else 'hold'} the missing-value code {codes}",
        share=1,
        rows=case.numbers(rows),
    )


def _conversions(pairs: Pairs) -> Iterator[tuple[str, str, Callable[[Floats], Floats]]]:
    """What the predictions might be, how to mend them, and the function that does."""
    ratio = np.abs(pairs.actual).mean() / np.abs(pairs.predicted).mean()
    if np.isfinite(ratio) and ratio > 0:
        size, verb = ("too small", "Multiply") if ratio > 1 else ("too large", "Divide")
        power = 10.0 ** round(np.log10(ratio))
        for factor in (power, ratio):
            times = max(factor, 1 / factor)
            if times >= 2:
                kind = "percent against fractions" if round(times) == 100 else "another unit"
                about = "" if factor == power else "about "
                yield (
                    f"are {about}{brief(times)} times {size}, as with {kind}",
                    f"{verb} them by {brief(times)}",
                    lambda values, factor=factor: values * factor,  # type: ignore[misc]
                )
    yield "look like natural logarithms", "Apply exp to them", np.exp
    yield "look like log(1 + x) values", "Apply expm1 to them", np.expm1
    yield "look like base-10 logarithms", "Raise 10 to their power", lambda values: 10.0**values
    yield (
        "are on the plain scale but the actual values are logarithms",
        "Take their natural log",
        np.log,
    )
    yield (
        "are on the plain scale but the actual values are log(1 + x)",
        "Apply log1p to them",
        np.log1p,
    )
    yield (
        "are on the plain scale but the actual values are base-10 logarithms",
        "Apply log10 to them",
        np.log10,
    )
    yield "look like square roots", "Square them", np.square
    yield "have the opposite sign", "Negate them", np.negative
    yield "look like °C against °F", "Convert them to °F", lambda values: values * 1.8 + 32
    yield "look like °F against °C", "Convert them to °C", lambda values: (values - 32) / 1.8
    yield "look like °C against kelvin", "Add 273.15 to them", lambda values: values + 273.15
    yield "look like kelvin against °C", "Subtract 273.15 from them", lambda values: values - 273.15
    mean, spread = pairs.actual.mean(), pairs.actual.std()
    if (
        abs(pairs.predicted.mean()) < 0.3
        and 0.3 < pairs.predicted.std() < 1.3
        and not 0.3 < spread < 3
    ):
        yield (
            "look standardised",
            "Undo the target's scaling",
            lambda values: mean + spread * values,
        )
    low, high = pairs.actual_range
    if -0.2 < pairs.predicted_range[0] < pairs.predicted_range[1] < 1.2 and high - low > 3:
        yield (
            "look scaled to 0–1",
            "Undo the target's scaling",
            lambda values: low + (high - low) * values,
        )


def scale_mismatch(case: Case) -> Finding:
    fine = Finding("scale_mismatch", "ok", "Actual and predicted values are on the same scale.")
    r2 = case.score("r2")
    if r2 is None and case.score("correlation") is None:
        return Finding("scale_mismatch", "not_checked", "The actual values do not vary.")
    if (r2 is not None and r2 > 0.3) or case.fitted:
        return fine
    pairs = case.sample.thinned(20_000).pairs
    correlation = score(pairs, "correlation") or 0
    before, candidates = _rmse(pairs), []
    with np.errstate(all="ignore"):
        for rank, (what, fix, convert) in enumerate(_conversions(pairs)):
            converted = Pairs(pairs.actual, convert(pairs.predicted), pairs.weight)
            if not np.isfinite(converted.predicted).all():
                continue
            r2, linked = (score(converted, key) or 0 for key in ("r2", "correlation"))
            # The right conversion leaves nothing that a straight line could still mend.
            complete = (
                1 - r2 < 1.4 * (1 - max(linked**2, correlation**2)) + 1e-9
                or _rmse(converted) < before / 8
            )
            if (
                r2 > 0.15
                and linked * len(pairs) ** 0.5 > 2
                and complete
                and _rmse(converted) < 0.8 * before
            ):
                # A round factor or a named conversion wins unless a looser one is clearly better.
                candidates.append(
                    (_rmse(converted) * (1.3 if "about" in what else 1), rank, what, fix, converted)
                )
    if not candidates:
        return fine
    *_, what, fix, converted = min(candidates, key=lambda candidate: candidate[:2])
    shifted = Pairs(pairs.actual, pairs.predicted + pairs.average(pairs.residual), pairs.weight)
    if "kelvin" not in what and _rmse(shifted) < 1.05 * _rmse(converted):
        return fine  # a plain bias explains it as well
    return Finding(
        "scale_mismatch",
        "problem",
        f"The predictions {what}. Converted, their RMSE would be about {brief(_rmse(converted))}, "
        f"not {brief(_rmse(case.pairs))}.",
        "Actual values run from {} to {}, predictions from {} to {}.".format(
            *map(brief, (*case.pairs.actual_range, *case.pairs.predicted_range))
        ),
        f"{fix}, then score them again.",
        chart="predicted_vs_actual",
        summary=f"the predictions {what}",
        share=1,
    )


def outliers(case: Case) -> tuple[Finding, Integers]:
    """Also returns the outliers' positions, so that the other checks can do without them."""
    pairs, none = case.pairs, np.empty(0, np.intp)
    rows = standing_apart(pairs, ALPHA)
    share = float(error_shares(pairs, rows).sum())
    apart = share >= max(MIN_OUTLIER_SHARE, 4 * len(rows) / len(pairs))
    if not apart:
        rows = costliest(pairs, int(np.clip(len(pairs) // 100, 1, 1000)))
        share = float(error_shares(pairs, rows).sum())
        if share < 0.5:
            return Finding("outliers", "ok", "No error stands apart from the rest."), none
    one = len(rows) == 1
    rest = pairs.take(np.delete(np.arange(len(pairs)), rows))
    size = (
        f"{counted(len(rows))} {'makes' if one else 'make'} {percent(share)} of the squared error"
    )
    misses = np.abs(pairs.residual[rows])
    finding = Finding(
        "outliers",
        "problem" if apart else "note",
        f"{size}; without {'it' if one else 'them'} RMSE is {brief(_rmse(rest))}, not "
        f"{brief(_rmse(pairs))}.",
        f"{'It misses by' if one else 'They miss by at least'} {brief(misses.min())}, against an "
        f"average of {brief(rest.average(np.abs(rest.residual)))} elsewhere ({case.where(rows)})."
        + ("" if apart else " That is in line with the long tail of the other errors."),
        "Check these rows for mistakes in the data. If they are real, report MAE beside RMSE.",
        chart="residuals",
        summary=size,
        share=share,
        rows=case.numbers(rows),
    )
    return finding, rows if apart else none
