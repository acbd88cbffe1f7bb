import os

import pytest
from playwright.sync_api import expect

from benchmarks import driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    if not driver.CHROMIUM and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH; set CHROMIUM to use another location")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def url(chromium):
    with driver.dashboard() as (address, _):
        yield address


@pytest.fixture
def visit(chromium, url):
    """Open a path or an address, each time in a fresh browser profile."""
    pages = []

    def visit(address="", *size, **options):
        pages.append(
            driver.visit(chromium, address if "://" in address else url + address, *size, **options)
        )
        return pages[-1]

    yield visit
    for page in pages:
        crashes = page.get_by_test_id("stException").count()
        page.context.close()
        assert not crashes
