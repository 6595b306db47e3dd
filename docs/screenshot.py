"""Take the README's picture: python docs/screenshot.py demo/reports/2025-W27.html"""

import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).with_name("report.png")
WIDTH = 1180

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": WIDTH, "height": 1200}, device_scale_factor=1.5)
    page.goto(Path(sys.argv[1]).resolve().as_uri())
    bottom = page.evaluate("document.querySelector('.contents').getBoundingClientRect().top")
    page.screenshot(path=PICTURE, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom})
Image.open(PICTURE).convert("RGB").quantize(256).save(PICTURE, optimize=True)
