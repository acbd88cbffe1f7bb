"""Which columns describe the rows, and so can say where a model fails.

Residuals always trend against the actual value, so segmenting by it, or by anything worked out
from it, would find faults in a perfect model.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from regdash.columns.column import Column
from regdash.metrics.pairs import Floats, Integers, Pairs
from regdash.stats.sampling import spread_over
from regdash.stats.segments import MOST_SEARCHED
from regdash.table import names
from regdash.table.settings import Settings
from regdash.table.table import Table

# A normal curve is this much thinner than its middle only beyond 2.3 standard deviations.
_GAP = 10


def descriptive_columns(table: Table, settings: Settings) -> list[str]:
    """Every column but the actual, the predictions and their bounds."""
    predictions = settings.predicted or ()
    scored = {settings.actual, *settings.model_columns, *predictions}
    variants = {
        name for name in table.columns if name.startswith(predictions) and _is_variant(name)
    }
    return [name for name in table.columns if name not in scored and name not in variants]


def _is_variant(name: str) -> bool:
    return (
        names.is_edge(name)
        or names.is_quantile(name)
        or names.SPREAD.within(name)
        or name.endswith("median")
    )


def derived_columns(
    table: Table, settings: Settings, pairs: Pairs, positions: Integers
) -> set[str]:
    """Columns that are named as errors, or that can be rebuilt from the actual or the error."""
    some = spread_over(len(pairs), 1000)
    frame, pairs = table.frame.iloc[positions[some]], pairs.take(some)
    columns = descriptive_columns(table, settings)
    numbers = {name: frame[name].to_numpy(float) for name in table.numeric_columns}
    with np.errstate(all="ignore"):
        errors = [
            pairs.actual - numbers[name] for name in settings.predicted or () if name in numbers
        ]
        errors = errors[:12] or [pairs.residual]
        sources = [pairs.actual, *errors, *(error / pairs.actual for error in errors)]
        sources += [np.abs(source) for source in sources[1:]]
        if pairs.actual_range[0] < 0:  # for a flag that says whether the sign was right
            sources += [pairs.actual * (pairs.actual - error) for error in errors]
    about = names.subject(settings.actual or "") - {"y", "test"}
    derived = _combined_with_actual(pairs.actual, {n: numbers[n] for n in columns if n in numbers})
    orders = [np.argsort(source) for source in sources]
    by_prediction = np.argsort(pairs.predicted)
    for name in columns:
        if (
            names.CLEAR_ERROR.within(name)
            or names.VERDICT.within(name)
            or names.ACTUAL.within(name)
            or (about and about < names.subject(name) and not names.is_feature(name))
        ):
            derived.add(name)
        elif len(pairs) >= 20:
            values = (
                numbers[name] if name in numbers else pd.factorize(frame[name])[0].astype(float)
            )
            follows = _is_monotone if name in numbers else _is_banded
            is_flag = len(np.unique(values)) == 2
            cuts = (
                follows(values[order])
                and not (is_flag and _parts_at_a_gap(values[order], source[order]))
                for order, source in zip(orders, sources, strict=True)
            )
            if any(cuts) and not follows(values[by_prediction]):
                derived.add(name)
            if name in numbers and not is_flag and any(_has_its_sign(values, e) for e in errors):
                derived.add(name)
    return derived - set(settings.fit)


def _is_monotone(values: Floats) -> bool:
    known = values[np.isfinite(values)]
    steps = np.sign(np.diff(known))
    rises, falls = (steps > 0).sum(), (steps < 0).sum()
    return bool(rises + falls and min(rises, falls) <= 0.05 * max(rises, falls))


def _has_its_sign(values: Floats, error: Floats) -> bool:
    """As the error for each head or square metre has. A real cause leaves some noise."""
    known = np.isfinite(values) & np.isfinite(error) & (values != 0) & (error != 0)
    above, over = values[known] > 0, error[known] > 0
    return min(over.sum(), (~over).sum()) >= 10 and not 0.01 < np.mean(above == over) < 0.99


def _is_banded(codes: Floats) -> bool:
    """Whether each label covers one unbroken stretch of the sorted rows."""
    labels = len(np.unique(codes))
    return 1 < labels < len(codes) / 4 and int(np.count_nonzero(np.diff(codes))) <= 2 * (labels - 1)


def _parts_at_a_gap(flags: Floats, ordered: Floats) -> bool:
    """A threshold cuts through the thick of the values. A real cause leaves two heaps."""
    with np.errstate(all="ignore"):
        spans = ordered[6:] - ordered[:-6]
        place = int(np.clip(np.flatnonzero(np.diff(flags))[0] - 2, 0, len(spans) - 1))
        return bool(spans[place] > _GAP * np.nanmedian(spans) > 0)


def _combined_with_actual(actual: Floats, numbers: dict[str, Floats]) -> set[str]:
    """Columns that, with one other, give the actual back: a price per area, or another's error."""
    if not numbers or len(actual) < 20:
        return set()
    rows = spread_over(len(actual), 20)
    labels = list(numbers)[:200]
    values, target = np.array([numbers[name][rows] for name in labels]), actual[rows]
    found = set()
    with np.errstate(all="ignore"):
        for rebuilt in (target - values, values - target, target / values, target * values):
            close = np.abs(rebuilt[:, None] - values) <= 0.005 * np.abs(values)
            matches = (close.mean(axis=2) >= 0.9) & (
                np.ptp(values, axis=1) > 0.1 * np.abs(values).max(axis=1)
            )
            np.fill_diagonal(matches, False)
            # Of the two, the later column is the one that was worked out.
            found |= {labels[max(pair)] for pair in np.argwhere(matches)}
    return found


def searchable_columns(table: Table, columns: Mapping[str, Column], derived: set[str]) -> list[str]:
    """Those that were known before the prediction was made, and that vary."""
    return [
        name
        for name, column in columns.items()
        if (
            column.role in ("feature", "series")
            or (column.role == "cluster" and table.sample[name].nunique() <= MOST_SEARCHED)
        )
        and name not in derived
        and table.sample[name].nunique(dropna=False) > 1
    ]
