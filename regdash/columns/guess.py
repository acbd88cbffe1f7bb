"""Guess the actual and predicted columns. Names propose, and the data confirms or overrules."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regdash.columns.likeness import Likeness
from regdash.memo import lazy
from regdash.table import names
from regdash.table.numbers import is_filled
from regdash.table.table import Table


@dataclass(frozen=True)
class Guess:
    actual: str | None
    predicted: tuple[str, ...]
    sure: bool
    other_targets: tuple[str, ...] = ()


class Guesser:
    def __init__(self, table: Table, taken: set[str]) -> None:
        self.table, self.taken, self.likeness = table, taken, Likeness(table)

    def guess(self, actual: str | None, predicted: tuple[str, ...] | None) -> Guess:
        if actual and predicted is not None:
            return Guess(actual, predicted, sure=True)
        hinted = list(predicted or [name for name in self._hinted if name != actual])
        given, owners = actual is not None, {} if predicted else self._owners(hinted)
        targets = [name for name in self._pool if name in owners.values()]
        plainly = {owner for name, owner in owners.items() if not names.subject(name)}
        targets.sort(key=lambda name: name not in plainly)
        actual = actual or self._best_actual(hinted, targets, guessed=not predicted)
        if actual is None:
            return Guess(None, predicted or (), sure=False)
        if predicted is None:
            others = {
                name for name, owner in owners.items() if owner != actual and actual in targets
            }
            predicted = self._predictions(actual, [n for n in hinted if n != actual], others)
        skill = max((self.likeness.skill(actual, name) for name in predicted), default=0)
        named = any(name in hinted for name in predicted) or self._is_nixtla
        strength = names.actual_strength(actual)
        sure = (
            named
            and (
                given
                or strength >= 2
                or names.is_bare_role(actual)
                or skill > 0.3
                or len(self._pool) == 2
            )
        ) or (strength == 3 and skill > 0.5)
        sure = sure and (given or not self._has_rival(actual, predicted, targets))
        rest = tuple(name for name in targets if name != actual and actual in targets)
        return Guess(actual, predicted, sure, rest)

    def _has_rival(self, actual: str, predicted: tuple[str, ...], targets: list[str]) -> bool:
        """Whether the actual's name says little, and another column would serve as well."""
        strength = names.actual_strength(actual)
        if strength >= 2 or actual.lower() == "y" or not predicted:
            return False
        rivals = [name for name in self._pool if name not in (actual, *predicted, *targets)]
        if names.is_named_after(predicted[0], actual) and not strength:
            rivals = [name for name in rivals if names.actual_strength(name) == 1]
        least = max(0.5, self.likeness.skill(actual, predicted[0]) if strength else 0)

        def would_serve(name: str) -> bool:
            explained = (
                self._doubts(name) or names.prediction_strength(name) or names.is_quantile(name)
            )
            return not explained and self.likeness.skill(name, predicted[0]) > least

        return any(names.actual_strength(name) == 3 or would_serve(name) for name in rivals)

    @staticmethod
    def _doubts(name: str) -> int:
        return names.ERROR.within(name) + names.EDGE.within(name) + names.FEATURE.within(name)

    @lazy
    def _pool(self) -> list[str]:
        """Columns of numbers that are not plainly ids or times."""
        table = self.table
        numeric = set(table.numeric_columns)
        for name in table.text_columns:
            if names.names_a_role(name) and not names.MODEL_COLUMN.covers(name):
                empty = table.sample[name].isna().all() and names.prediction_strength(name) == 2
                readable = np.isfinite(self.likeness.values(name)).sum()
                if empty or readable >= max(1, 0.3 * is_filled(table.sample[name]).sum()):
                    numeric.add(name)
        usable = [
            name
            for name in table.columns
            if name in numeric and name not in self.taken | table.copies
        ]
        return [name for name in usable if not self._is_label(name, len(usable))]

    def _is_label(self, name: str, among: int) -> bool:
        values = self.likeness.values(name)
        if names.TIMING.covers(name) and not names.PREDICTED.covers(name):
            predictions = (other for other in self.table.columns if not names.TIMING.covers(other))
            return not any(names.is_named_after(other, name) for other in predictions)
        if (values[~np.isnan(values)] % 1 != 0).any():
            return False
        opening = self.table.frame[name].iloc[:50]
        counts_up = (
            opening.dtype.kind in "iuf" and len(opening) > 2 and (opening.diff()[1:] == 1).all()
        )
        plainly_named = names.actual_strength(name) == 3 or names.prediction_strength(name) == 2
        if names.is_identifier(name):
            return counts_up or not plainly_named or among > 2
        return bool(
            counts_up
            and among > 2
            and not plainly_named
            and (len(opening) > 20 or not names.names_a_role(name))
        )

    @lazy
    def _hinted(self) -> list[str]:
        return [name for name in self._pool if names.prediction_strength(name)]

    @lazy
    def _is_nixtla(self) -> bool:
        return {"unique_id", "ds", "y", "cutoff"} <= set(self.table.columns)

    def _owners(self, hinted: list[str]) -> dict[str, str]:
        """For each prediction, the column that it is named after or, failing that, follows."""
        rivals = [
            name for name in self._pool if name not in hinted and not names.LAGGED.within(name)
        ]
        owners = {}
        for prediction in hinted:
            about, merits = names.subject(prediction), {}
            for name in rivals:
                own = names.subject(name)
                if names.actual_strength(name) >= 2 or (
                    own & about and (own <= about or names.actual_strength(name))
                ):
                    skill = self.likeness.skill(name, prediction)
                    shared = len(own & about) - len(own - about) / 2
                    if skill > 0 or (
                        own and own <= about and self.likeness.same_scale(name, prediction)
                    ):
                        merits[name] = shared + 2 * skill + names.actual_strength(name) / 2
            if merits:
                owners[prediction] = max(merits, key=lambda name: merits[name])
        # Beside temp_actual and temp_forecast, a bare "prediction" may be of something else.
        unowned = [name for name in hinted if name not in owners and names.is_bare_role(name)]
        for prediction in unowned if owners else ():
            skills = {name: self.likeness.skill(name, prediction) for name in rivals}
            if max(skills.values()) > 0.5:
                owners[prediction] = max(skills, key=lambda name: skills[name])
        return owners

    def _best_actual(self, hinted: list[str], targets: list[str], guessed: bool) -> str | None:
        if len(targets) > 1:
            return next((name for name in targets if "train" not in name.lower()), targets[0])
        # "output" or "expected" may be the truth, if something else is the prediction.
        vague = [
            name for name in hinted if guessed and hinted[1:] and names.is_vague_prediction(name)
        ]
        pool = [name for name in self._pool if name not in hinted or name in vague]
        if not pool:
            return None
        if hinted:
            leading = sorted(hinted, key=lambda name: -names.prediction_strength(name))[:4]
            misnamed = self._misnamed(pool, leading)
            return max(
                pool,
                key=lambda name: (
                    self._merit(
                        name, [other for other in leading if other != name], name in misnamed
                    )
                    + (name in targets and name not in misnamed)
                    - 1.2 * (name in vague)
                ),
            )
        strongest = max(pool, key=lambda n: names.actual_strength(n) + 1.5 * names.is_bare_role(n))
        if names.actual_strength(strongest) >= 2 or names.is_bare_role(strongest):
            return strongest
        if not self.table.plan.has_header and len(pool) == 2:
            return pool[0]
        few = [name for name in pool[:30] if not names.FEATURE.within(name)]
        followed = (
            a for a in few if any(self._looks_predicted(a, other) for other in few if other != a)
        )
        return next(followed, pool[-1])

    def _misnamed(self, pool: list[str], predictions: list[str]) -> set[str]:
        """Columns named like the truth that are a feature (true_airspeed) or a goal (Target)."""
        pool = [name for name in pool if name not in predictions and not self._doubts(name)]
        skills = {name: max(self.likeness.skill(name, p) for p in predictions) for name in pool}
        topics = frozenset().union(*map(names.subject, predictions)) | {"y", "test"}
        namesake = any(
            skills[n] > 0 and names.is_named_after(p, n) for n in pool for p in predictions
        )
        followed = max(skills.values(), default=0) > 0.5
        outcome = max((skills[name] for name in pool if names.OUTCOME.within(name)), default=-1)

        in_business = any("forecast" in name.lower() for name in predictions)

        def misnamed(name: str) -> bool:
            strength, about = names.actual_strength(name), names.subject(name)
            is_goal = in_business and strength == 1 and "target" in name.lower()
            if is_goal and outcome > max(skills[name], 0.5):
                return True
            foreign = strength and about and not about & topics
            if not foreign or namesake:
                return bool(foreign)
            # A poor model is still near its actual in scale.
            near = any(self.likeness.same_scale(name, other) for other in predictions)
            return followed and not (near or names.OUTCOME.within(name))

        return set(filter(misnamed, pool))

    def _merit(self, name: str, predictions: Sequence[str], misnamed: bool) -> float:
        """As the actual. A plain name decides; a doubtful one needs the data behind it."""
        like, strength = self.likeness, names.actual_strength(name)
        named = 4.0 if strength == 3 else 2 if names.is_bare_role(name) else 0.8 * bool(strength)
        if strength < 3 and not any(like.same_scale(name, other) for other in predictions):
            named *= 0.4
        named += 0.5 * (strength == 3 and names.is_bare_role(name))
        skill = max(0, *(like.skill(name, other) for other in predictions))
        linked = max(abs(like.correlation(name, other)) for other in predictions)
        named = 0 if misnamed else max(named, 0.3 * names.OUTCOME.within(name))
        return named - 0.8 * self._doubts(name) + 2 * skill + 0.7 * linked

    def _predictions(
        self, actual: str, hinted: list[str], owned_by_others: set[str]
    ) -> tuple[str, ...]:
        others = [name for name in self._pool if name != actual and name not in owned_by_others]
        if self._is_nixtla:
            chosen = others
        else:
            chosen = self._credible(actual, [name for name in hinted if name in others])
            chosen += self._unnamed(actual, [name for name in others if name not in hinted], chosen)
        kept = {name for name in chosen if not self._is_by_product(actual, name, chosen)}
        return tuple(name for name in others if name in kept)

    def _credible(self, actual: str, hinted: list[str]) -> list[str]:
        """Names such as forecast_month or pred_rank give way if another name fits the data."""
        like = self.likeness
        strong = [name for name in hinted if names.prediction_strength(name) == 2]
        following = [name for name in hinted if like.skill(actual, name) > 0.1]

        def credible(name: str) -> bool:
            if name in following:
                return True
            near, linked = like.same_scale(actual, name), like.correlation(actual, name) > 0.5
            if names.is_plain_prediction(name, actual):
                return (
                    name in strong or linked or (near and (names.MODEL.within(name) or not strong))
                )
            if name not in strong or names.ERROR.within(name):
                return False
            return near or (linked and not any(like.is_transform_of(name, o) for o in following))

        last_resort = strong or (hinted if len(self._pool) == 2 else [])
        return list(filter(credible, hinted)) or last_resort

    def _unnamed(self, actual: str, rest: list[str], named: list[str]) -> list[str]:
        """Bare model names. Beside a plain "prediction", a look-alike is more likely a feature."""
        if any(not names.subject(name) - names.subject(actual) for name in named):
            return []
        if any(names.prediction_strength(name) == 2 for name in named):
            rest = [name for name in rest if name.isalnum() and not name.islower()]
        only = len(self._pool) == 2 and not named
        if only and not self.table.plan.has_header:
            return rest
        if only and names.actual_strength(actual) == 3:
            return [
                n
                for n in rest
                if self.likeness.same_scale(actual, n) and not names.FEATURE.within(n)
            ]
        return [name for name in rest if self._looks_predicted(actual, name, lenient=bool(named))]

    def _looks_predicted(self, actual: str, name: str, lenient: bool = False) -> bool:
        if (
            names.FEATURE.within(name)
            or names.actual_strength(name) >= 2
            or names.WEIGHT.covers(name)
        ):
            return False
        skill, link = (0.1, 0.3) if lenient else (0.3, 0.6)
        return (
            self.likeness.skill(actual, name) > skill
            and self.likeness.correlation(actual, name) > link
        )

    def _is_by_product(self, actual: str, name: str, chosen: list[str]) -> bool:
        """Whether a column is another prediction's bound, median or error."""
        like, rest = self.likeness, [other for other in chosen if other != name][:40]
        if not rest:
            return False
        if names.is_edge(name, actual) or any(name in (f"{o}-median", f"{o}_median") for o in rest):
            return True
        if like.skill(actual, name) < 0.3 and any(like.is_error_of(name, actual, o) for o in rest):
            return True
        if names.is_median(name) or names.MODEL.covers(name) or names.PREDICTED.covers(name):
            return False
        beside = [other for other in rest if like.side(name, other)]
        if names.is_quantile(name):
            return any(not names.is_quantile(other) or names.is_median(other) for other in beside)
        # In any language: one of two columns that lie either side of a third, better one.
        return len(self.table) >= 20 and any(
            like.skill(actual, middle) > like.skill(actual, name)
            and any(
                like.side(far, middle) == -like.side(name, middle) for far in rest if far != middle
            )
            for middle in beside
        )
