"""Takes the manual's screenshots from a fresh demo: `make pictures`. Needs Chromium."""

import io
import re
import shutil
from datetime import UTC, datetime, timedelta

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.server import ROOT, Chung

FOLDER = ROOT / "docs" / "pictures"
SIZE = {"width": 1024, "height": 768}


def take(page, name):
    """A palette keeps the file small."""
    page.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def dealer(page, pin):
    page.goto("/tablet/tables/T1/")
    page.get_by_label("Dealer 1").check()
    for digit in pin:
        page.locator(f"[data-digit='{digit}']").click()
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_selector("body[data-mode]")
    page.get_by_role("button", name="Seat 3", exact=True).click()
    page.wait_for_timeout(500)
    page.get_by_role("button", name="Dealer's bet").click()
    take(page, "seat")
    page.reload()
    page.get_by_role("button", name="Total 9", exact=True).click()
    for card in ["Kd", "9c", "As", "7h", "5s", "3d", "2c", "Ah", "Qs", "8s"]:
        page.wait_for_timeout(500)  # or it could pass for a double tap
        page.locator(f"[data-card='{card}']").click()
    page.wait_for_timeout(1000)
    take(page, "tablet")
    for _ in range(10):  # three cards, then the bank's hand and the six that it puts back
        page.keyboard.press("Backspace")
    page.get_by_role("button", name="Read").click()
    page.wait_for_selector("#picture")
    take(page, "camera")
    page.goto("/practice/solo/")
    take(page, "practice")


def pit(page):
    for name, path in {
        "floor": "/pit/floor/",
        "dealers": "/pit/dealers/",
        "import": "/import/",
        "chips": "/books/chips/",
        "players": "/players/",
        "cameras": "/pit/cameras/T2/",
        "verify": "/pit/integrity/",
        "findings": "/pit/findings/?kind=house-way",
    }.items():
        page.goto(path)
        take(page, name)
    page.locator(".finding .where a").first.click()
    page.wait_for_load_state()
    take(page, "replay")


def accounting(page):
    day = (datetime.now(UTC) - timedelta(days=2)).date()
    page.goto(f"/books/days/{day}/")
    take(page, "gaming-day")
    page.goto(f"/books/reports/master/?from={day}&to={day}")
    take(page, "report")


def administrator(page):
    take(page, "staff")
    page.goto("/odds/")
    page.get_by_text("Edge").first.wait_for()
    page.wait_for_selector("progress", state="detached", timeout=180_000)
    take(page, "odds")
    page.goto("/rules/")
    take(page, "rules")


def main():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with Chung("--demo") as server, sync_playwright() as playwright:
        printed = next(server.folder.rglob("sign-ins.txt")).read_text()
        secrets = {name: rest for name, *rest in re.findall(r"(\w+) +(\d+) +(\w+)", printed)}
        browser = playwright.chromium.launch(executable_path=chromium)

        def new_page():
            return browser.new_page(base_url=f"http://127.0.0.1:{server.port}", viewport=SIZE)

        for username, tour in {
            "pit1": pit,
            "accounting": accounting,
            "administrator": administrator,
        }.items():
            page = new_page()
            page.goto("/sign-in/")
            page.fill("[name=username]", username)
            page.fill("[name=password]", secrets[username][1])
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_url(lambda url: "/sign-in/" not in url)
            tour(page)
            page.close()
        dealer(new_page(), secrets["dealer1"][0])


if __name__ == "__main__":
    main()
