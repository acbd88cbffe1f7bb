"""The prediction intervals that come in a file."""

import re
from dataclasses import dataclass

from regdash.table.table import Table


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
