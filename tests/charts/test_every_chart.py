import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

from regdash import charts


@pytest.mark.parametrize("name", [found.name for found in pkgutil.iter_modules(charts.__path__)])
def test_every_public_function_is_called_by_its_module_s_tests(name):
    module = import_module(f"regdash.charts.{name}")
    tests = Path(__file__).with_name(f"test_{name}.py").read_text(encoding="utf-8")
    untested = [
        function
        for function, found in inspect.getmembers(module, inspect.isfunction)
        if found.__module__ == module.__name__
        and not function.startswith("_")
        and not re.search(rf"\b{name}\.{function}\(", tests)
    ]
    assert not untested
