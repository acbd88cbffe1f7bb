"""Seeded simulations behind docs/accuracy.md. Run: python -m benchmarks.simulations [RUNS]

The tests run the same scenarios a few times each.
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

import regdash

SIGNAL = 3.0
TIME_CHECKS = {"autocorrelation", "drift", "lagging"}


def autoregressive(rng, rows, persistence):
    values = rng.normal(size=rows)
    for index in range(1, rows):
        values[index] = (
            persistence * values[index - 1] + (1 - persistence**2) ** 0.5 * values[index]
        )
    return values


# Errors with a mean of 0 and a variance of 1, given the standardised prediction.
NOISE: dict[str, Callable] = {
    "normal": lambda rng, u: rng.normal(size=len(u)),
    "t(5)": lambda rng, u: rng.standard_t(5, len(u)) * 0.6**0.5,
    "skewed": lambda rng, u: rng.exponential(size=len(u)) - 1,
    "uneven": lambda rng, u: rng.normal(size=len(u)) * np.exp(0.4 * u - 0.16),
    "AR(1) 0.8": lambda rng, u: autoregressive(rng, len(u), 0.8),
    "clustered": lambda rng, u: (
        0.3**0.5 * rng.normal(size=len(u) // 25).repeat(25) + 0.7**0.5 * rng.normal(size=len(u))
    ),
}


def table(rng, rows, noise="normal"):
    u = rng.normal(size=rows)
    predicted = 50 + SIGNAL * u
    return pd.DataFrame({"actual": predicted + NOISE[noise](rng, u), "predicted": predicted})


def with_context(rng, frame):
    """Add a time and seven columns that have nothing to do with the errors."""
    rows = len(frame)
    numbers = {f"x{k}": rng.normal(size=rows) for k in range(4)}
    labels = {f"c{k}": rng.choice(list("abcdefgh")[:k], rows) for k in (2, 4, 8)}
    return frame.assign(t=np.arange(rows), **numbers, **labels)


def analyzed(frame, **roles):
    predicted = [name for name in frame if name.startswith("predicted")]
    return regdash.analyze(frame, "actual", predicted, **roles)


def problems(frame, **roles):
    findings = analyzed(frame, **roles).models[0].findings
    return [finding.id for finding in findings if finding.status == "problem"]


def covers(noise, rows, rng):
    """For bias, RMSE, MAE and R², whether the interval holds the truth; NaN if it is withheld."""
    frame, roles = table(rng, rows, noise), {}
    if noise.startswith("AR"):
        frame["t"], roles = np.arange(rows), {"time": "t"}
    elif noise == "clustered":
        frame["site"], roles = np.arange(rows) // 25, {"cluster": "site"}
    mae = 4 * 3**0.5 / (3 * np.pi) if noise == "t(5)" else (2 / np.pi) ** 0.5
    truth = {"bias": 0, "rmse": 1, "mae": mae, "r2": 1 - 1 / (1 + SIGNAL**2)}
    found = analyzed(frame, **roles).models[0].estimates
    return [
        np.nan if found[key].low is None else found[key].low <= value <= found[key].high
        for key, value in truth.items()
    ]


def false_alarm(noise, rows, rng):
    """Any problem for a sound model: on two bare columns, and with every check able to run."""
    frame = table(rng, rows, noise)
    return [bool(problems(frame)), bool(problems(with_context(rng, frame)))]


def _outliers(count, frame, u, rng):
    frame.loc[: count - 1, "actual"] = (
        frame.predicted[:count] + rng.choice([-1, 1], count) * (len(u) / 9 / count + 1) ** 0.5
    )
    return frame


def _adding(shape):
    """A fault of variance 1/9 on top of noise of variance 1 makes a tenth of the MSE."""
    return lambda frame, u, rng: frame.assign(actual=frame.actual + shape(u) / 3)


def _useless(frame, u, rng):
    return frame.assign(actual=50 + rng.normal(size=len(u)), predicted=50 + u / 3)


def _timed(shape):
    return lambda frame, u, rng: _adding(lambda _: shape(np.linspace(0, 1, len(u))))(frame, u, rng)


def _placeholders(frame, u, rng):
    frame.loc[:2, "actual"] = -999
    return frame


def _lagging(frame, u, rng):
    walk = rng.normal(size=len(u) + 1).cumsum()
    return frame.assign(actual=walk[1:], predicted=walk[:-1] + 0.1 * u)


def _errors(make):
    return lambda frame, u, rng: frame.assign(actual=frame.predicted + make(rng, u))


# A name, the finding that should report it, and how to plant it.
FAULTS = {
    "constant offset": ("bias", _adding(np.ones_like)),
    "too timid": ("slope", _adding(lambda u: u)),
    "too extreme": ("slope", _adding(lambda u: -u)),
    "bow": ("curvature", _adding(lambda u: (u**2 - 1) / 2**0.5)),
    "S-shape": ("curvature", _adding(lambda u: (np.sin(2 * u) - 2 * np.exp(-2) * u) / 0.653)),
    "1 outlier": ("outliers", partial(_outliers, 1)),
    "3 outliers": ("outliers", partial(_outliers, 3)),
    "5 outliers": ("outliers", partial(_outliers, 5)),
    "spread grows": ("uneven_spread", _errors(lambda r, u: r.normal(size=len(u)) * (1 + u / 3))),
    "no signal": ("baseline", _useless),
    "percent for fraction": ("scale_mismatch", lambda f, u, rng: f.assign(actual=f.actual / 100)),
    "log scale": ("scale_mismatch", lambda f, u, rng: f.assign(predicted=np.log(f.predicted))),
    "-999 in 3 rows": ("placeholders", _placeholders),
    "steady drift": ("drift", _timed(lambda t: (t - 0.5) * 12**0.5)),
    "late step": ("drift", _timed(lambda t: (t > 0.8) / 0.2**0.5)),
    "errors double": (
        "drift",
        _errors(lambda r, u: r.normal(size=len(u)) * np.linspace(1, 2, len(u))),
    ),
    "AR(1) 0.32": ("autocorrelation", _errors(lambda r, u: autoregressive(r, len(u), 0.1**0.5))),
    "AR(1) 0.8": ("autocorrelation", _errors(NOISE["AR(1) 0.8"])),
    "last value repeated": ("lagging", _lagging),
}


def detects(fault, rng):
    """Whether the fault is reported by its right name, and whether any other problem is."""
    name, plant = FAULTS[fault]
    frame = table(rng, 1000)
    frame = plant(frame, (frame.predicted.to_numpy() - 50) / SIGNAL, rng)
    if name in TIME_CHECKS:
        frame["t"] = np.arange(1000)
    status = {finding.id: finding.status for finding in analyzed(frame).models[0].findings}
    wanted = "note" if name == "uneven_spread" else "problem"
    return [status.pop(name) == wanted, "problem" in status.values()]


def false_winner(noise, rows, models, rng):
    frame, roles = table(rng, rows, noise), {}
    truth = frame.pop("predicted")
    for index in range(models):
        frame[f"predicted {index}"] = truth + NOISE[noise](rng, truth.to_numpy()) / 2
    if noise.startswith("AR"):
        frame["t"] = np.arange(rows)
    elif noise == "clustered":
        frame["site"], roles = np.arange(rows) // 25, {"cluster": "site"}
    return [any(pair.winner for pair in analyzed(frame, **roles).comparisons)]


def false_segment(rows, rng):
    return [bool(analyzed(with_context(rng, table(rng, rows))).models[0].segments.weak)]


def finds_segment(rng):
    frame = with_context(rng, table(rng, 4000))
    inside = (frame.c4 == "b") & (frame.x1 > 0.2533)  # a quarter of the rows, and 40% of those
    frame["actual"] += 1.5 * inside * (frame.actual - frame.predicted)
    weak = analyzed(frame).models[0].segments.weak
    return [bool(weak) and set(weak[0].columns) == {"c4", "x1"}]


def false_time_finding(noise, rows, rng):
    frame = table(rng, rows, noise).assign(t=np.arange(rows))
    return [bool(TIME_CHECKS & set(problems(frame)))]


def rate(scenario, runs):
    return np.nanmean([scenario(np.random.default_rng([7, run])) for run in range(runs)], axis=0)


def _row(label, scenario, runs):
    cells = " | ".join(f"{share:.1%}" for share in rate(scenario, runs))
    return f"| {label} | {runs:,} | {cells} |"


def main(runs):
    sizes = {
        30: runs,
        100: runs,
        500: runs,
        1000: runs,
        3000: runs,
        10_000: runs // 4,
        100_000: runs // 10,
    }
    sound = ("normal", "t(5)", "skewed", "uneven")
    coverage = [
        ("normal", 200),
        ("AR(1) 0.8", 1000),
        ("clustered", 1000),
        ("t(5)", 200),
        ("normal", 30),
        ("t(5)", 30),
    ]
    rivals = [
        ("normal", 200, 2),
        ("t(5)", 200, 2),
        ("normal", 200, 12),
        ("AR(1) 0.8", 1000, 2),
        ("clustered", 1000, 2),
    ]
    tables = {
        "Errors, rows | Runs | Bias | RMSE | MAE | R²": [
            (f"{noise}, {rows:,}", partial(covers, noise, rows), 2 * runs)
            for noise, rows in coverage
        ],
        "Errors, rows | Runs | Two columns | With time and seven more columns": [
            (f"{noise}, {rows:,}", partial(false_alarm, noise, rows), count)
            for noise in sound
            for rows, count in sizes.items()
        ],
        "Fault | Runs | Found by name | Another problem reported": [
            (f"{fault} (`{FAULTS[fault][0]}`)", partial(detects, fault), runs // 2)
            for fault in FAULTS
        ],
        "Scenario | Runs | Rate": [
            *(
                (
                    f"A winner among {k} equal models: {noise}, {rows:,} rows",
                    partial(false_winner, noise, rows, k),
                    2 * runs,
                )
                for noise, rows, k in rivals
            ),
            *(
                (
                    f"A weak segment in 7 irrelevant columns, {rows:,} rows",
                    partial(false_segment, rows),
                    runs,
                )
                for rows in (200, 4000)
            ),
            ("The planted two-column segment comes first", finds_segment, runs // 2),
            *(
                (
                    f"A time finding for independent errors: {noise}, {rows:,} rows",
                    partial(false_time_finding, noise, rows),
                    runs,
                )
                for noise in ("normal", "t(5)")
                for rows in (50, 1000)
            ),
        ],
    }
    with ProcessPoolExecutor() as pool:
        for heading, rows in tables.items():
            print(f"\n| {heading} |\n|---|{'--:|' * heading.count('|')}")
            for line in pool.map(_row, *zip(*rows, strict=True)):
                print(line, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
