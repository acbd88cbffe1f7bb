"""Settle every column's role: check what the user chose and guess the rest."""

from dataclasses import dataclass, replace
from typing import Any

from regdash.columns import structure
from regdash.columns.guess import Guess, Guesser
from regdash.errors import InputError
from regdash.formatting import listed, quoted
from regdash.memo import lazy
from regdash.table.settings import OPTIONAL_ROLES, Settings
from regdash.table.table import Table


@dataclass(frozen=True, eq=False)
class Roles:
    settings: Settings
    """With the guesses filled in. The actual or predicted may still be missing."""
    guessed: tuple[str, ...]
    sure: bool
    other_targets: tuple[str, ...]

    @lazy
    def doubt(self) -> str | None:
        if self.sure or not self.settings.actual or not self.settings.predicted:
            return None
        return (
            f"The names do not say which column is which. As a weak guess, "
            f"{quoted(self.settings.actual)} is taken as actual and "
            f"{listed(map(quoted, self.settings.predicted))} as predicted."
        )


def resolve(table: Table, chosen: Settings) -> Roles:
    chosen = _with_exact_names(table, chosen)
    taken = {getattr(chosen, role) for role in OPTIONAL_ROLES} | {
        *chosen.fit,
        *(chosen.series or ()),
    }
    guess = Guesser(table, taken).guess(chosen.actual, () if chosen.fit else chosen.predicted)
    settings = _with_structure(table, chosen, guess)
    guessed = tuple(
        role
        for role in ("actual", "predicted", "series", *OPTIONAL_ROLES)
        if getattr(chosen, role) is None and getattr(settings, role)
    )
    return Roles(settings, guessed, guess.sure, guess.other_targets)


def _with_exact_names(table: Table, chosen: Settings) -> Settings:
    single: dict[str, Any] = {
        role: table.find(name, role)
        for role in ("actual", *OPTIONAL_ROLES)
        if (name := getattr(chosen, role))
    }
    predicted = chosen.predicted and tuple(
        table.find(name, "predicted") for name in chosen.predicted
    )
    fit = tuple(table.find(name, "a predictor") for name in chosen.fit)
    series = chosen.series and tuple(table.find(name, "series") for name in chosen.series)
    return replace(
        chosen, predicted=predicted, series=series, fit=tuple(dict.fromkeys(fit)), **single
    )


def _with_structure(table: Table, chosen: Settings, guess: Guess) -> Settings:
    model, time, cutoff, series = chosen.model, chosen.time, chosen.cutoff, chosen.series
    if model is None and guess.actual and len(guess.predicted) == 1:
        model = structure.guess_model_column(table, guess.actual, guess.predicted[0])
    taken = set(filter(None, (guess.actual, *guess.predicted, model, chosen.weight)))
    if time is None:
        time = structure.guess_time(table, taken | set(filter(None, [cutoff, *(series or ())])))
    if cutoff is None:
        cutoff = structure.guess_cutoff(table, time)
    if series is None and time:
        keys = list(dict.fromkeys(filter(None, (time, cutoff, model))))
        series = structure.guess_series(table, keys, taken | set(keys))
        if cutoff and structure.is_horizon(cutoff):  # each horizon makes a series of its own
            series += (cutoff,)
    return replace(
        chosen,
        actual=guess.actual,
        predicted=guess.predicted,
        model=model or None,
        time=time or None,
        cutoff=(time and cutoff) or None,
        series=(series or ()) if time else (),
    )


def check_roles(table: Table, settings: Settings) -> None:
    """Raise InputError unless the roles describe something that can be scored."""
    actual, predicted = settings.actual, settings.predicted or ()
    if not actual and not table.numeric_columns:
        raise InputError(
            "No column holds numbers. regdash needs one column of actual values and one of "
            "predictions. If the numbers are there, check the separator and the decimal mark."
        )
    if not actual:
        raise InputError("No column looks like the actual values. Choose the actual column.")
    if not predicted and not settings.fit:
        raise InputError(
            f"No column looks like a prediction of {quoted(actual)}. Choose the predicted "
            "column, or choose columns to fit a linear model on."
        )
    named = [actual, *predicted, *settings.fit]
    if twice := next((name for name in named if named.count(name) > 1), None):
        raise InputError(
            f"{quoted(twice)} is picked twice. Pick one column as actual and different ones "
            f"as {'predictors' if settings.fit else 'predicted'}."
        )
    if settings.fit and settings.model:
        raise InputError("A fit makes one model, so it cannot be split by a model column.")
    if settings.predictors is not None and settings.predictors < 0:
        raise InputError("The number of predictors must be 0 or more.")
    for role in ("time", "cutoff"):
        if (name := getattr(settings, role)) in table.text_columns:
            raise InputError(
                f"{quoted(name)} holds text, not dates or numbers, so it cannot be the {role}. "
                "Choose another column, or write its dates as 2024-01-31."
            )
