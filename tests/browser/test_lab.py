import pytest
from playwright.sync_api import expect

from benchmarks import driver
from regdash.lab.lessons import LESSONS
from tests.browser.actions import (
    assert_lab_cards_are_right,
    centre,
    click,
    drag,
    lab_points,
    main_text,
)


def test_mouse_drag_follows_the_pointer_and_updates_while_moving(visit):
    page = visit("/lab", 1280, 720)
    point, still = (page.get_by_test_id("lab-point").nth(index) for index in (2, 8))
    (x, y), anchor, start = centre(point), centre(still), driver.cards(page)
    page.mouse.move(x, y)
    page.mouse.down()
    for step in range(1, 16):
        page.mouse.move(x + 2 * step, y - 10 * step)
        page.wait_for_timeout(25)
        assert centre(point) == pytest.approx((x + 2 * step, y - 10 * step), abs=1)
        assert centre(still) == pytest.approx(anchor, abs=1)
    expect(page.get_by_test_id("stMetricValue").first).not_to_have_text(start[0])
    page.mouse.up()
    driver.settle(page)
    assert_lab_cards_are_right(page)
    assert lab_points(visit(page.url)) == lab_points(page)
    click(page, "Undo")
    assert driver.cards(page) == start


def test_touch_on_a_phone(visit):
    page = visit("/lab", 390, 844, has_touch=True, is_mobile=True)
    point, start = page.get_by_test_id("lab-point").nth(6), driver.cards(page)
    point.scroll_into_view_if_needed()
    (x, y), touch = centre(point), page.context.new_cdp_session(page)
    for kind, drop in (("touchStart", 0), ("touchMove", 30), ("touchMove", 90)):
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y + drop}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    driver.settle(page)
    assert centre(point) == pytest.approx((x, y + 90), abs=1)
    assert driver.cards(page) != start
    assert_lab_cards_are_right(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_keyboard_and_adding_and_removing(visit):
    page = visit("/lab")
    page.get_by_test_id("lab-point").first.focus()
    for key in ("ArrowUp", "Shift+ArrowUp", "ArrowRight"):
        page.keyboard.press(key)
    driver.settle(page)
    assert lab_points(page)[0] == [5.5, 2.5]
    assert_lab_cards_are_right(page)
    page.keyboard.press("Delete")
    driver.settle(page)
    assert len(lab_points(page)) == 8
    click(page, "Add point")
    click(page, "Refit the line")
    drag(page, 8, 0, 40)
    assert len(lab_points(page)) == 9
    assert_lab_cards_are_right(page)


def test_every_lesson_fits_a_projector_with_its_answer(visit):
    page = visit("/lab", 1280, 720)
    for lesson in list(LESSONS.values())[1:]:
        click(page, lesson.label)
        click(page, "Show the answer")
        assert lesson.question in main_text(page)
        for part in (
            page.locator(".plot"),
            page.get_by_test_id("stMetric").first,
            page.get_by_role("button", name="Reset"),
        ):
            expect(part).to_be_in_viewport(ratio=0.99)
