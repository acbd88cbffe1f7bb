"""A column's role with its reason, and a guess that is put to the user."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from regdash.table.settings import Role


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    why: str
    mention: bool = False
    """Whether it is a model is open to doubt, so the user is told."""
    is_chosen: bool = False


@dataclass(frozen=True, eq=False)
class Prompt:
    """Something to say beside the verdict, with the other ways that it could have gone."""

    text: str
    answers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By a button's label, the settings that it changes."""
    is_doubt: bool = False
    """The results may be about the wrong thing altogether."""
    about_parts: bool = False
    """The scores of the split's parts belong beside it."""
