"""Time things, and print the results as Markdown tables."""

import time


def best(work, repeats=3):
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def seconds(value):
    return f"{value:.2f} s" if value >= 0.995 else f"{1000 * value:.3g} ms"


def heading(*columns):
    print(f"\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
