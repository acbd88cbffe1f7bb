"""Change one column's role, as the Columns table does."""

from dataclasses import replace
from typing import Any

from regdash.table.settings import NO_COLUMN, OPTIONAL_ROLES, Role, Settings


def with_role(settings: Settings, name: str, role: Role) -> Settings:
    """Give one column a role in place of those that it has. `settings` have no guess left open."""

    def without(columns: tuple[str, ...] | None) -> tuple[str, ...]:
        return tuple(column for column in columns or () if column != name)

    models = without(settings.model_columns) + (name,) * (role == "model")
    changes: dict[str, Any] = {
        single: NO_COLUMN if (own := getattr(settings, single)) in (name, None) else own
        for single in OPTIONAL_ROLES
    }
    changes |= {role: name} if role in (*OPTIONAL_ROLES, "actual") else {}
    changes |= {
        "model": models[0] if models else NO_COLUMN,
        "variants": models[1:],
        "predicted": without(settings.predicted) + (name,) * (role == "predicted"),
        "series": without(settings.series) + (name,) * (role == "series"),
        "fit": ()
        if role == "predicted"
        else settings.fit
        if role == "feature"
        else without(settings.fit),
        "other_roles": tuple(pair for pair in settings.other_roles if pair[0] != name),
    }
    if role not in (*OPTIONAL_ROLES, "actual", "predicted", "series"):
        changes["other_roles"] += ((name, role),)
    if (role == "actual") != (settings.actual == name):  # each actual has predictions of its own
        changes["actual"] = name if role == "actual" else None
        changes["predicted"] = (name,) if role == "predicted" else None
    if changes["split"] != settings.split:
        changes["parts"] = None
    if changes["target"] != settings.target:
        changes["target_label"] = None
    if changes["time"] != (settings.time or NO_COLUMN) and role == "time":
        changes["series"] = None
    return replace(settings, **changes)
