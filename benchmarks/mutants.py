"""The share of planted bugs that the tests catch. Needs: pip install cosmic-ray pytest-cov

Run: python -m benchmarks.mutants [--count 200] [--seed 0] [--only 3,17]

It works on a copy of the project. Each mutant is one of Cosmic Ray's changes at a place drawn at
random, and faces the tests that run that place, quickest first.
"""

import argparse
import importlib
import multiprocessing
import os
import random
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import coverage
import pytest
from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast_from_path
from cosmic_ray.mutating import mutate_code

PACKAGES = ("metrics", "stats", "analysis", "charts")
# Changes that only crash would flatter the score.
SKIPPED = ("Variable", "Bit", "Shift", "_Is", "Invert", "RemoveDecorator")
PRELOADED = ("pandas", "scipy.stats", "sklearn.metrics", "statsmodels.api", "streamlit.testing.v1")
PYTEST = ["-q", "--ignore=tests/browser", "-p", "no:cacheprovider", "--assert=plain"]


def places():
    """For each place in the source, the changes that could be made there."""
    names = [name for name in plugins.operator_names() if not any(s in name for s in SKIPPED)]
    found = defaultdict(list)
    for path in sorted(p for package in PACKAGES for p in Path("regdash", package).rglob("*.py")):
        nodes = list(ast_nodes(get_ast_from_path(path)))
        for name in names:
            operator = plugins.get_operator(name)()
            starts = [start for node in nodes for start, _ in operator.mutation_positions(node)]
            for occurrence, start in enumerate(starts):
                found[path, start].append((operator, occurrence))
    return found


class Timer:
    def pytest_runtest_logreport(self, report):
        with open("seconds.tsv", "a") as file:
            print(report.duration, report.nodeid, sep="\t", file=file)


class Selection:
    def __init__(self, seconds):
        self.seconds = seconds

    def pytest_collection_modifyitems(self, items):
        kept = (item for item in items if item.nodeid in self.seconds)
        items[:] = sorted(kept, key=lambda item: self.seconds[item.nodeid])


def passes(arguments, plugin, timeout=None):
    def run():
        os.dup2(os.open("pytest.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
        sys.exit(pytest.main([*PYTEST, *arguments], [plugin]) not in (0, 5))

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    child.join(timeout)
    child.kill()
    return child.exitcode == 0


def survey():
    """How long each test takes, and which lines it runs."""
    if not passes(["--cov=regdash", "--cov-context=test", "--cov-report="], Timer()):
        sys.exit(Path("pytest.log").read_text()[-3000:])
    seconds = defaultdict(float)
    for line in Path("seconds.tsv").read_text().splitlines():
        seconds[line.split("\t", 1)[1]] += float(line.split("\t", 1)[0])
    data = coverage.CoverageData()
    data.read()
    return seconds, data


def is_caught(path, line, mutant, seconds, data):
    by_line = data.contexts_by_lineno(str(path.resolve()))
    nearest = max((number for number in by_line if number <= line), default=None)
    tests = {context.rpartition("|")[0] for context in by_line.get(nearest, [""])}
    if "" in tests:  # the line runs on import, so any test that uses the file may notice
        tests = {context.rpartition("|")[0] for found in by_line.values() for context in found}
    chosen = {test: seconds[test] for test in (tests - {""} or seconds)}
    source = path.read_text("utf-8")
    path.write_text(mutant, "utf-8")
    try:
        files = sorted({test.split("::")[0] for test in chosen})
        return not passes(["-x", *files], Selection(chosen), 30 + 2 * sum(chosen.values()))
    finally:
        path.write_text(source, "utf-8")


def main(count, seed, only):
    rng, found = random.Random(seed), places()
    drawn = [(*place, *rng.choice(found[place])) for place in rng.sample(sorted(found), count)]
    seconds, data = survey()
    results = []
    for number, (path, (line, _), operator, occurrence) in enumerate(drawn):
        if only and str(number) not in only.split(","):
            continue
        source = path.read_text("utf-8")
        mutant = mutate_code(source, operator, occurrence)
        results.append(is_caught(path, line, mutant, seconds, data))
        print(number, "caught" if results[-1] else "SURVIVED", f"{path}:{line}", flush=True)
        if not results[-1]:
            for sign, code in (("-", source), ("+", mutant)):
                print("   ", sign, code.splitlines()[line - 1].strip(), flush=True)
    print(f"{sum(results)} of {len(results)} mutants caught")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", help="the numbers of the mutants to run again")
    options = parser.parse_args()
    for module in PRELOADED:
        importlib.import_module(module)
    with TemporaryDirectory() as folder:
        hidden = shutil.ignore_patterns(".venv", ".git", "__pycache__", ".*_cache")
        shutil.copytree(Path(__file__).parent.parent, folder, ignore=hidden, dirs_exist_ok=True)
        os.chdir(folder)
        sys.path[0], sys.dont_write_bytecode = folder, True
        del sys.modules["benchmarks"]
        main(**vars(options))
