"""Guess the actual and predicted columns, from names first and from the data second."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regdash.data import names
from regdash.data.numbers import may_hold_numbers, parse_numbers
from regdash.data.table import Table
from regdash.memo import lazy, remembered
from regdash.metrics.pairs import Floats


@dataclass(frozen=True)
class Guess:
    actual: str | None
    predicted: tuple[str, ...]
    sure: bool
    other_targets: tuple[str, ...] = ()


class Guesser:
    """Judges a table's number columns on a sample of its rows."""

    def __init__(self, table: Table, taken: set[str]) -> None:
        self.table, self.taken = table, taken

    def guess(self, actual: str | None, predicted: tuple[str, ...] | None) -> Guess:
        if actual and predicted is not None:
            return Guess(actual, predicted, sure=True)
        offered = predicted or [name for name in self._named_predictions if name != actual]
        targets = {} if predicted else self._targets(offered)
        sure = actual is not None
        if actual is None:
            actual = next(iter(targets)) if len(targets) > 1 else self._best_actual(offered)
            sure = (
                actual is not None
                and (_actual_strength(actual) > 0 or self._best_skill(actual, offered) > 0.3)
                and (bool(offered) or _actual_strength(actual) > 0)
            )
        if actual is None or predicted:
            return Guess(actual, predicted or (), sure)
        if len(targets) > 1 and actual in targets:
            others = tuple(target for target in targets if target != actual)
            return Guess(actual, tuple(targets[actual]), True, others)
        chosen = self._predictions_for(actual, [name for name in offered if name != actual])
        named = any(_prediction_strength(name) or names.MODEL.within(name) for name in chosen)
        tracks = self._best_skill(actual, chosen) > 0.5 and _actual_strength(actual) == 2
        return Guess(actual, tuple(chosen), sure and (named or tracks or self._is_nixtla))

    @lazy
    def _values(self) -> dict[str, Floats]:
        sample = self.table.sample
        values = {name: sample[name].to_numpy(np.float64) for name in self.table.numeric_columns}
        for name in self.table.text_columns:
            if names.names_a_role(name) and not names.MODEL_COLUMN.covers(name):
                empty = sample[name].isna().all() and _prediction_strength(name) == 2
                if empty or may_hold_numbers(sample[name]):
                    values[name] = parse_numbers(sample[name], self.table.account.decimal).values
        return {name: values[name] for name in self.table.columns if name in values}

    @lazy
    def _candidates(self) -> list[str]:
        """Number columns that are not plainly ids, errors, bounds or times."""
        return [
            name
            for name, values in self._values.items()
            if name not in self.taken and not self._has_other_purpose(name, values)
        ]

    def _has_other_purpose(self, name: str, values: Floats) -> bool:
        if names.is_bound(name) or (names.ERROR.within(name) and not self._is_subject(name)):
            return True
        if re.sub(r"[-_ ]median$", "", name) in set(self._values) - {name}:
            return True
        if names.ACTUAL.within(name) or names.PREDICTED.within(name):
            return names.is_identifier(name) and not self._is_subject(name) and _all_whole(values)
        counts_rows = len(self._values) > 2 and _counts_up(self.table.frame[name])
        timing = any(kind.covers(name) for kind in (names.PERIOD, names.HORIZON, names.CUTOFF))
        return (
            timing
            or (names.is_identifier(name) and _all_whole(values))
            or (counts_rows and not names.names_a_role(name))
        )

    def _is_subject(self, name: str) -> bool:
        """Whether a word like "loss" is what is predicted, as in loss_actual and loss_pred."""
        about = names.subject(name)
        twins = [other for other in self._values if self._subjects[other] == about]
        return any(map(names.PREDICTED.within, twins)) and not all(
            map(names.PREDICTED.within, twins)
        )

    @lazy
    def _subjects(self) -> dict[str, frozenset[str]]:
        return {name: names.subject(name) for name in self._values}

    @lazy
    def _is_nixtla(self) -> bool:
        return {"unique_id", "ds", "y", "cutoff"} <= set(self.table.columns)

    @lazy
    def _named_predictions(self) -> list[str]:
        usable = [
            name
            for name in self._candidates
            if not names.FEATURE.within(name)
            or (
                names.PREDICTED.within(name)
                and not re.search("(?i)predictor|lag|prev(?![iu])", name)
            )
        ]
        return [name for name in usable if _prediction_strength(name) == 2] or [
            name for name in usable if _prediction_strength(name) or names.MODEL.within(name)
        ]

    def _targets(self, offered: Sequence[str]) -> dict[str, list[str]]:
        """Columns that have predictions named after them, as `price` has `price_pred`."""
        targets: dict[str, list[str]] = {
            name: [] for name in self._candidates if name not in offered
        }
        for prediction in offered:
            about = self._subjects[prediction]
            fitting = [
                name for name in targets if self._subjects[name] and self._subjects[name] <= about
            ]
            if fitting:
                best = max(
                    fitting, key=lambda name: (len(self._subjects[name]), _actual_strength(name))
                )
                # "pred_1" beside a feature "x_1" shares a subject but is not about it.
                if _actual_strength(best) or not names.FEATURE.within(best) or "x" in about:
                    targets[best].append(prediction)
        return {name: predictions for name, predictions in targets.items() if predictions}

    def _best_actual(self, offered: Sequence[str]) -> str | None:
        pool = [name for name in self._candidates if name not in offered]
        if not pool:
            # Nothing but model-like names, as in "expected, output": the least sure is the truth.
            return (
                min(offered, key=_prediction_strength)
                if len(offered) > 1 and min(map(_prediction_strength, offered)) == 1
                else None
            )
        if not offered:
            strongest = max(pool, key=_actual_strength)
            if _actual_strength(strongest):
                return strongest
            if not self.table.account.has_header and len(pool) == 2:
                return pool[0]
            few = pool[:30]
            tracked = [n for n in few if any(self._looks_predicted(n, o) for o in few if o != n)]
            return tracked[0] if tracked else pool[-1]
        paired = self._targets([name for name in offered if name in self._subjects])

        def merit(name: str) -> float:
            skill = max(self._best_skill(name, offered[:3]), 0)
            likeness = max(self._correlation(name, other) for other in offered[:3])
            named = _actual_strength(name) - names.FEATURE.within(name)
            return named + 1.5 * (name in paired) + 1.5 * skill + 0.5 * likeness

        return max(pool, key=merit)

    def _predictions_for(self, actual: str, offered: list[str]) -> list[str]:
        others = [name for name in self._candidates if name != actual]
        if self._is_nixtla:
            return others
        if any(_prediction_strength(name) == 2 for name in offered):
            chosen = [
                name
                for name in others
                if name in offered
                or (
                    (names.MODEL.within(name) or _prediction_strength(name))
                    and self._same_scale(actual, name)
                )
            ]
        else:
            models = [n for n in offered if len(others) == 1 or self._same_scale(actual, n)]
            lenient = bool(models) or (_actual_strength(actual) == 2 and len(others) == 1)
            chosen = [
                name
                for name in others
                if name in models or self._looks_predicted(actual, name, lenient)
            ]
            if not chosen and len(others) == 1 and (lenient or not self.table.account.has_header):
                chosen = others
        return [
            name for name in chosen if len(chosen) == 1 or not self._is_error(actual, name, chosen)
        ]

    def _looks_predicted(self, actual: str, name: str, lenient: bool = False) -> bool:
        if names.FEATURE.within(name) or names.ACTUAL.within(name) or names.WEIGHT.covers(name):
            return False
        return self._skill(actual, name) > (0.1 if lenient else 0.3) and self._correlation(
            actual, name
        ) > (0.3 if lenient else 0.6)

    def _is_error(self, actual: str, name: str, models: list[str]) -> bool:
        """Whether the column is the difference between the actual and one of the models."""
        if _prediction_strength(name) == 2:
            return False
        size = np.abs(self._column(name)[:50])
        with np.errstate(all="ignore"):
            misses = (
                np.abs(self._column(actual) - self._column(m))[:50] for m in models if m != name
            )
            return (
                any(np.allclose(size, miss, rtol=1e-3, atol=0) for miss in misses)
                and self._skill(actual, name) < 0.3
            )

    def _column(self, name: str) -> Floats:
        if name in self._values:
            return self._values[name]
        return parse_numbers(
            self.table.sample[name].astype("str"), self.table.account.decimal
        ).values

    @remembered
    def _standardised(self, actual: str, other: str) -> tuple[Floats, Floats]:
        """Both columns in units of the actual's spread, with wild values reined in."""
        a, b = self._column(actual), self._column(other)
        known = (np.abs(a) < 1e300) & (np.abs(b) < 1e300)
        a, b = a[known], b[known]
        if len(a) < 2:
            return np.zeros(1), np.full(1, 10.0)
        low, middle, high = np.sort(a)[[len(a) // 20, len(a) // 2, -1 - len(a) // 20]]
        spread = (high - low) or np.ptp(a) or abs(middle) or 1
        with np.errstate(over="ignore"):
            return ((a - middle) / spread).clip(-2, 2), ((b - middle) / spread).clip(-2, 2)

    def _skill(self, actual: str, other: str) -> float:
        a, b = self._standardised(actual, other)
        return float(1 - np.mean((a - b) ** 2) / a.var()) if a.var() else -1

    def _best_skill(self, actual: str, others: Sequence[str]) -> float:
        return max((self._skill(actual, other) for other in others), default=-1)

    def _correlation(self, actual: str, other: str) -> float:
        a, b = self._standardised(actual, other)[0], self._standardised(other, actual)[0]
        return float(np.corrcoef(a, b)[0, 1]) if a.var() and b.var() else 0

    def _same_scale(self, actual: str, other: str) -> bool:
        a, b = self._standardised(actual, other)
        near = abs(a.mean() - b.mean()) < 0.5 and b.std() < 3 * a.std()
        plain_model = names.MODEL.covers(other) or names.PREDICTED.within(other)
        follows = self._correlation(actual, other) > 0.3
        return (near and (plain_model or follows or b.std() == 0)) or (
            plain_model and self._correlation(actual, other) > 0.7
        )


def _actual_strength(name: str) -> int:
    if names.FEATURE.within(name) and re.search("(?i)lag|prev|last", name):
        return 0
    return 2 if names.ACTUAL.within(name) else int(names.LIKELY_ACTUAL.within(name))


def _prediction_strength(name: str) -> int:
    if names.PREDICTED.within(name):
        return 2
    return int(names.LIKELY_PREDICTED.within(name) and not names.ACTUAL.within(name))


def _all_whole(values: Floats) -> bool:
    known = values[np.isfinite(values)]
    return bool((known == np.round(known)).all())


def _counts_up(column: pd.Series) -> bool:
    opening = column.iloc[:50]
    return (
        len(opening) > 2
        and opening.dtype.kind in "iuf"
        and bool((opening.diff().iloc[1:] == 1).all())
    )
