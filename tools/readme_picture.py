"""Take the README's screenshot of the stepper. It needs Chromium on the PATH."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from ndttt.widgets import Stepper

TARGET = Path(__file__).resolve().parent.parent / "docs/images/stepper.png"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        saved = Stepper("XOX/O../.XO", height=350).save(Path(folder, "stepper.html"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 800})
        page.goto(saved.as_uri())
        for _ in range(2):
            page.click("[data-do=cut]")
        page.wait_for_timeout(1000)  # the tree slides into place
        page.locator(".ndttt-stepper").screenshot(path=TARGET)


if __name__ == "__main__":
    main()
