"""Inputs at the edges, which every page and report has to survive."""

import numpy as np
import pandas as pd

HOSTILE = [
    "Price ($)",
    "__pred__",
    "<b>x</b> %{x}",
    "</script><img src=x onerror=alert(1)>",
    "=1+1",
]


def _ordinary(rows):
    rng = np.random.default_rng(0)
    actual = rng.uniform(10, 50, rows)
    return pd.DataFrame(
        {
            "date": pd.date_range("2024", periods=rows),
            "kind": rng.choice(["a", "b"], rows),
            "size": rng.normal(size=rows),
            "actual": actual,
            "pred a": actual + rng.normal(size=rows),
            "pred b": 0.8 * actual + rng.normal(size=rows),
        }
    )


def _scaled(factor):
    frame = _ordinary(200)
    frame[["size", "actual", "pred a", "pred b"]] *= factor
    return frame


def _with_one(value):
    frame = _ordinary(200)
    frame.loc[5, ["pred a", "size"]] = value
    return frame


AWKWARD = {
    "one row": _ordinary(1),
    "two rows": _ordinary(2),
    "twelve rows": _ordinary(12),
    "constant actual": _ordinary(200).assign(actual=5.0),
    "constant predictions": _ordinary(200).assign(**{"pred a": 30.0, "pred b": 0.0}),
    "all constant": _ordinary(200).assign(
        actual=0.0, size=0.0, kind="a", **{"pred a": 0.0, "pred b": 0.0}
    ),
    "perfect": _ordinary(200).assign(**{"pred a": lambda frame: frame.actual}),
    "one model missing": _ordinary(200).assign(**{"pred b": np.nan}),
    "context missing": _ordinary(200).assign(size=np.nan, kind=None),
    "times missing": _ordinary(200).assign(
        date=lambda frame: frame.date.where(frame.index % 3 > 0)
    ),
    "tiny": _scaled(1e-12),
    "vanishing": _scaled(1e-200),
    "huge": _scaled(1e200),
    "one huge": _with_one(1e200),
    "one infinite": _with_one(np.inf),
    "long names": _ordinary(200).add_suffix(" with a very long name" * 12),
    "many rows": _ordinary(5000),
}


def hostile():
    frame = _ordinary(300)[["actual", "pred a", "pred b", "kind", "size"]]
    frame["actual"] += 4 * (frame.kind == "a") * frame["size"]
    frame["kind"] = frame.kind.map({"a": "[go](https://example.org) **b** </script>", "b": "=1+1"})
    return frame.set_axis(HOSTILE, axis=1)
