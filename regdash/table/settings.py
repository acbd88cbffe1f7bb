"""What the user has chosen. Each name is the same in Python, on the command line and in links."""

from dataclasses import dataclass

from regdash.table.conditions import Condition

NO_COLUMN = ""
"""Turns off a role that would otherwise be guessed."""

OPTIONAL_ROLES = ("time", "cutoff", "cluster", "weight", "model")


@dataclass(frozen=True)
class Settings:
    """Column roles and row choices. A role left as None is guessed, except weight and cluster."""

    actual: str | None = None
    predicted: tuple[str, ...] | None = None
    fit: tuple[str, ...] = ()
    model: str | None = None
    time: str | None = None
    series: tuple[str, ...] | None = None
    cutoff: str | None = None
    cluster: str | None = None
    weight: str | None = None
    predictors: int | None = None
    filter: tuple[Condition, ...] = ()
    set_aside: tuple[int, ...] = ()
    """Line or row numbers in the source."""

    @property
    def columns(self) -> list[str]:
        """Every column that has a role or is filtered on."""
        named = [
            self.actual,
            *(self.predicted or ()),
            *self.fit,
            *(self.series or ()),
            *(getattr(self, role) for role in OPTIONAL_ROLES),
            *(condition.column for condition in self.filter),
        ]
        return list(dict.fromkeys(filter(None, named)))
