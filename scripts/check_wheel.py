"""Install the project outside the checkout, and see that it serves with the same settings.

Run: python scripts/check_wheel.py [WHAT PIP SHOULD INSTALL, by default this checkout as a wheel]
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT))

from benchmarks import driver  # noqa: E402


def main(source):
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        site, port = Path(folder, "site"), driver.free_port()
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source],
            check=True,
        )
        Path(folder, "mine.csv").write_text("actual,predicted\n1,2\n5,4\n")
        url, options = (
            f"http://127.0.0.1:{port}",
            {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(site)}},
        )
        command = [site / "bin/regdash", "serve", "mine.csv", "--port", str(port), "--no-browser"]
        with (
            driver.running(command, f"{url}/_stcore/health", **options) as server,
            driver.chromium() as browser,
        ):
            page = driver.visit(browser, url)
            font_size = page.evaluate("getComputedStyle(document.documentElement).fontSize")
            assert font_size == f"{config['theme']['baseFontSize']}px", "the theme is missing"
            assert driver.cards(page)[0] == "1.000", "the file was not opened"
            addresses = {
                c.laddr.ip
                for c in psutil.Process(server.pid).net_connections()
                if c.status == "LISTEN"
            }
            assert addresses == {config["server"]["address"]}, f"it listens on {addresses}"
            driver.go_to(page, "Lab")
            assert page.get_by_test_id("lab-point").count(), "the lab's files are missing"
        subprocess.run(
            [site / "bin/regdash", "report", "mine.csv", "--output", "report.html"],
            check=True,
            **options,
        )
        assert (site / "regdash/site/app.py").exists()
    print("The installed package serves with the project's theme and settings.")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else ROOT)
