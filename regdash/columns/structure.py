"""How a table's rows and columns relate: time, series, stacked models, splits and bounds."""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from regdash.memo import remembered
from regdash.metrics.pairs import Integers
from regdash.table import names
from regdash.table.names import JOINER
from regdash.table.table import Table

MAX_MODELS = 100


def guess_cutoff(table: Table, time: str | None) -> str | None:
    """The column that says when each forecast was made, or how far ahead it looks."""
    # Beside a target date, a forecast date is when the forecast was made.
    made = names.MADE_AT if names.TARGET_TIME.within(time or "") else names.CUTOFF
    dated = (name for name in table.date_columns if made.within(name))
    counted = (name for name in table.numeric_columns if is_horizon(name) or name == "cutoff")
    return next((name for name in (*dated, *counted) if name != time), None) if time else None


def is_horizon(name: str) -> bool:
    return names.HORIZON.covers(name) or bool(
        re.fullmatch(r"(?i)(forecast|steps?)[ _]?(horizon|ahead)", name)
    )


def guess_time(table: Table, taken: set[str]) -> str | None:
    dated = [name for name in table.date_columns if not names.NOT_THE_TIME.within(name)]
    dated.sort(
        key=lambda name: (
            names.CUTOFF.within(name),
            JOINER not in name,
            not names.TARGET_TIME.within(name),
            not names.DATE.within(name),
        )
    )
    counted = [name for name in table.numeric_columns if _counts_time(name, table.sample[name])]
    usable = (name for name in (*dated, *counted) if name not in taken)
    return next((name for name in usable if table.sample[name].nunique() > 1), None)


def _counts_time(name: str, values: pd.Series) -> bool:
    if not (names.PERIOD.covers(name) or names.DATE.covers(name)):
        return False
    # A month or weekday that comes round again is a season, and a "time" may be a duration.
    years = values.between(1800, 2200).all()
    return bool(years or name == "ds" or values.dropna().is_monotonic_increasing)


def guess_series(table: Table, keys: list[str], taken: set[str]) -> tuple[str, ...]:
    """The column, or two, that tell apart the rows which share a time."""
    if "unique_id" in table.columns and "unique_id" not in taken:
        return ("unique_id",)
    opening = table.frame.iloc[:20_000]
    if not opening.duplicated(keys).any():
        return ()
    labels = [
        name
        for name in table.columns
        if name not in taken
        and (name in table.text_columns or names.SERIES.within(name) or names.is_identifier(name))
    ]
    labels = sorted(labels, key=lambda name: not names.SERIES.within(name))[:10]
    labels = [name for name in labels if _repeats(table.frame[name])][:6]
    for series in (*combinations(labels, 1), *combinations(labels, 2)):
        separates = not opening.duplicated([*keys, *series]).any()
        if separates and table.joint_codes(series).max() < len(table) / 1.5:
            return series
    return ()


def _repeats(column: pd.Series) -> bool:
    """Whether values come again, unlike ids; judged on the first few without counting them all."""
    opening, column = column.iloc[:200], column.iloc[:300_000]
    if not opening.is_unique:
        return True
    return not column.is_monotonic_increasing and column.isin(opening).sum() >= 1.5 * len(opening)


def guess_model_column(table: Table, actual: str, predicted: str) -> str | None:
    """A column that stacks several models' predictions of the same observations."""
    for name in table.columns:
        if name in (actual, predicted):
            continue
        if not names.MODEL_COLUMN.within(name):
            labels = table.sample[name].dropna().unique() if name in table.text_columns else []
            if not 1 < len(labels) <= MAX_MODELS or not any(
                names.MODEL.within(label) for label in labels
            ):
                continue
        models = table.codes(name)[1]
        if 1 < len(models) <= min(MAX_MODELS, len(table) / 2):
            columns, key = observation_columns(table, name, actual, (predicted,))
            if not columns and _repeat_by_chance(table, name, actual):
                continue
            observations = observation_ids(table, name, key)
            if np.mean(np.bincount(observations)[observations] > len(models) / 2 + 0.25) >= 0.8:
                return name
    return None


def _repeat_by_chance(table: Table, model: str, actual: str) -> bool:
    """Few distinct actuals match anyhow, unless each model lists them in the same order."""
    values, models = table.codes(actual)[0], table.codes(model)[0]
    first, second = values[models == 0], values[models == 1]
    return len(np.unique(first)) < 0.7 * len(first) and not np.array_equal(first, second)


@remembered
def observation_columns(
    table: Table, model: str, actual: str, predicted: tuple[str, ...]
) -> tuple[list[str], Integers]:
    """The columns that, with the actual, identify a long table's observations; and their key."""
    models = table.codes(model)[0]
    largest = np.argsort(-np.bincount(models + 1, minlength=3)[1:], kind="stable")[:2]
    first, second = (np.flatnonzero(models == code) for code in largest)

    def overlap(key: Integers) -> float:
        return np.isin(key[second], key[first]).sum() / max(len(second), 1)

    key, used = table.codes(actual)[0].astype(np.int64) + 1, list[str]()
    # Ratings and counts repeat by chance, and then only an id can show that the rows do.
    few_values = len(table.codes(actual)[1]) < len(first) / 2
    for name in [name for name in table.columns if name not in (model, actual, *predicted)][:12]:
        codes = table.codes(name)[0].astype(np.int64) + 1
        joint = pd.factorize(key * (codes.max() + 1) + codes)[0]
        # Columns that differ between models, such as their errors, do not identify observations.
        identifies = not few_values or len(table.codes(name)[1]) > min(len(first) / 4, 12)
        if (overlap(joint) >= 0.9 * overlap(key) and identifies) or (
            few_values and _is_own_id(table, name)
        ):
            key, used = joint, [*used, name]
    return used, key


def _is_own_id(table: Table, name: str) -> bool:
    return names.is_identifier(name) and name != "index" and len(table.codes(name)[1]) == len(table)


def observation_ids(table: Table, model: str, key: Integers) -> Integers:
    """Number the observations of a long table, so that each model's rows can be matched up."""
    repeat = pd.Series(key).groupby([key, table.codes(model)[0]]).cumcount().to_numpy()
    return pd.factorize(key * (repeat.max() + 1) + repeat)[0]


def split_column(table: Table) -> str | None:
    """A column that marks training and test rows."""
    for name in table.columns:
        flag = re.fullmatch(r"(?i)(is|in)?[ _]?(train|test)(ing)?([ _]?set)?", name)
        if flag or name in table.text_columns:
            labels = [str(label) for label in table.sample[name].dropna().unique()[:6]]
            if flag and len(labels) == 2:
                return name
            has_training = any("train" in label.lower() for label in labels)
            if 1 < len(labels) < 6 and has_training and all(map(names.SPLIT_VALUE.covers, labels)):
                return name
    return None


@dataclass(frozen=True)
class Bounds:
    lower: str
    upper: str
    level: float | None
    """The coverage that the column names promise."""


def bounds_of(table: Table, predicted: str) -> list[Bounds]:
    """The prediction intervals that Nixtla, Prophet and their like write beside a prediction."""
    found = []
    for name in table.numeric_columns:
        parts = re.fullmatch(
            rf"({re.escape(predicted)}[-_. ])(lo|lower|lwr)([-_ ]?(\d\d(?:\.\d+)?))?", name
        )
        if parts:
            side = {"lo": "hi", "lower": "upper", "lwr": "upr"}[parts[2]]
            if (upper := f"{parts[1]}{side}{parts[3] or ''}") in table.numeric_columns:
                found.append(Bounds(name, upper, float(parts[4]) / 100 if parts[4] else None))
    return sorted(found, key=lambda bounds: bounds.level or 0)
