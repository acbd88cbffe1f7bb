"""The dashboard's own style sheets, scripts and pictures."""

from functools import cache
from importlib.resources import files


@cache
def asset(name: str) -> str:
    return files("regdash.ui").joinpath("static", name).read_text("utf-8")
