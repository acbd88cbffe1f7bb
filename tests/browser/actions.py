"""What a user does on a page."""

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from regdash.metrics import scores


def upload(page, content, name="data.csv"):
    content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    driver.upload(page, {"name": name, "mimeType": "text/csv", "buffer": content})
    page.get_by_test_id("stSidebar").get_by_text(name).first.wait_for()
    driver.settle(page)


def click(page, text):
    page.get_by_text(text, exact=True).first.click()
    driver.settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()
    driver.settle(page)


def main_text(page):
    return page.get_by_test_id("stMain").inner_text()


def share(page, with_data=False):
    page.get_by_role("button", name="Share").click()
    driver.settle(page)
    if with_data:
        click(page, "Put the data in the link")
    link = page.get_by_test_id("stPopoverBody").locator("code").first.inner_text()
    page.keyboard.press("Escape")
    driver.settle(page)
    return link


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def lab_points(page):
    return page.get_by_test_id("lab-point").evaluate_all(
        "points => points.map(p => [+p.dataset.actual, +p.dataset.predicted])"
    )


def drag(page, index, dx, dy):
    x, y = centre(page.get_by_test_id("lab-point").nth(index))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=8)
    page.mouse.up()
    driver.settle(page)


def assert_lab_cards_are_right(page):
    expect(page.get_by_test_id("stMetricValue")).to_have_count(4)
    expected = scores(*zip(*lab_points(page), strict=True), metrics=["mae", "rmse", "mse", "r2"])
    assert list(map(float, driver.cards(page))) == pytest.approx(list(expected.values()), rel=1e-3)
