"""Retake the pictures in docs/images. Run: python -m scripts.take_screenshots"""

from benchmarks import driver

FOLDER = driver.ROOT / "docs" / "images"

if __name__ == "__main__":
    with driver.dashboard() as (url, _), driver.chromium() as browser:
        page = driver.visit(browser, url, 1440, 824)
        page.wait_for_timeout(1000)
        page.screenshot(path=FOLDER / "overview.png")

        page = driver.visit(browser, f"{url}/lab", 1280, 720)
        page.get_by_test_id("lab-point").nth(3).focus()
        for _ in range(5):
            page.keyboard.press("Shift+ArrowUp")
        driver.settle(page)
        page.screenshot(path=FOLDER / "lab.png")
