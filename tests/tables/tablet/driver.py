"""Drives the tablet in a browser as a dealer would, and counts the taps."""

import os
import time
from pathlib import Path

from playwright.sync_api import expect

from tests.support import PIN

# A whole deal with no card twice. The bank is set the house way.
BANK = "Kd 9c As 7h 5s 3d 2c"
SEATS = {
    1: "Ah Qs 8s 8h 8c 4d 2d",  # wins
    2: "Jh Ts 6s 6h 9d 4c 3s",  # pushes
    3: "Qh Td Ks 9s 7d 4h 2s",  # loses
    4: "Ac Kh Jd Jc 5h 3h 2h",  # wins
    5: "Qd 9h Tc Th 7s 5d 4s",  # pushes
    6: "Js 8d Kc 7c 6d 5c 3c",  # loses
}
OUTCOMES = {1: "Win", 2: "Push", 3: "Lose", 4: "Win", 5: "Push", 6: "Lose"}

# The text of whatever is on view and does not fit its box. Only names may be cut short.
CLIPPED = """() => Array.from(document.querySelectorAll(
    "body, dialog, .key, .card, .prompt > *, .about > *, .bank-box, .stop, .verdict, .early, small"
  )).filter((box) => box.clientWidth && (
    box.scrollWidth > box.clientWidth + 1
    || (!box.matches(".card, b, small") && box.scrollHeight > box.clientHeight + 1)
  )).map((box) => box.textContent.trim().slice(0, 60))"""


def double_tap(page, name, between):
    """Two taps that the page takes to be 60 ms apart, however slow this machine is."""
    key = page.get_by_role("button", name=name, exact=True)
    key.click(trial=True)
    box, glass = key.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def touch(at):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            glass.send("Input.dispatchMouseEvent", event | {"timestamp": at})

    pause(page)
    first = time.time()
    touch(first)
    between()
    touch(first + 0.06)


def pause(page):
    """Someone who means two taps in one place is slower than a double tap."""
    page.evaluate("sessionStorage.removeItem('last-tap')")


class Tablet:
    def __init__(self, page, dealer="d1", table="T1"):
        self.page, self.taps = page, 0
        page.goto(f"/tablet/tables/{table}/")
        if "sign-in" in page.url:
            self.sign_in(dealer)
        self.settled_down()

    def sign_in(self, dealer):
        self.page.get_by_label(dealer).check()
        self.pin(self.page)
        self.look("sign-in")
        self.page.get_by_role("button", name="Sign in").click()
        self.page.wait_for_selector("body[data-mode]")

    def pin(self, within, pin=PIN):
        for digit in pin:
            within.locator(f"[data-digit='{digit}']").click()

    def tap(self, what):
        """A key, by its name or as a locator."""
        if isinstance(what, str):
            what = self.page.get_by_role("button", name=what, exact=True)
        pause(self.page)
        what.click()
        self.taps += 1

    def double_tap(self, name, between=lambda: None):
        double_tap(self.page, name, between)

    def seat(self, number):
        return self.page.locator(f"[data-seat='{number}']")

    def wager(self, number, amount, **fields):
        self.tap(self.seat(number))
        self.dialog.locator("[name=wager]").fill(str(amount))
        for name, value in fields.items():
            self.dialog.locator(f"[name$='{name}']").fill(str(value))
        self.tap("Done")

    def bet(self, number, amount):
        self.tap(self.seat(number))
        self.tap(f"Bet {amount}")

    def dice(self, total):
        self.tap(f"Total {total}")

    def cards(self, cards):
        for card in cards.split():
            self.tap(self.page.locator(f"[data-card='{card}']"))

    def call(self, seat, name):
        column = self.page.get_by_role("group", name=f"Seat {seat}'s hand")
        self.tap(column.get_by_role("button", name=name))

    def open(self, name):
        """Taps a key that opens a dialog, which may have to come from the server."""
        self.tap(name)
        expect(self.dialog).to_be_visible()

    def approve(self, button):
        self.pin(self.dialog)
        self.look("approval")
        self.tap(button)

    def stop(self, seat):
        return self.page.locator(f"#stop-{seat} .net")

    @property
    def dialog(self):
        return self.page.locator("dialog[open]")

    def in_mode(self, mode):
        expect(self.page.locator("body")).to_have_attribute("data-mode", mode)

    def settled_down(self):
        """Waits until the server has answered every step."""
        expect(self.page.locator("body")).to_have_attribute("data-busy", "false")

    def has_picture(self):
        """Waits until the tablet's camera is running."""
        view = self.page.locator("#viewfinder video")
        expect(view).to_have_js_property("readyState", 4)
        expect(view).to_have_js_property("paused", False)

    def at_round(self, round_id):
        expect(self.page.locator("#round")).to_have_text(round_id)

    def look(self, name):
        """Checks that the screen fits, and keeps a picture if CHUNG_SCREENSHOTS names a folder."""
        if folder := os.environ.get("CHUNG_SCREENSHOTS"):
            self.page.screenshot(
                path=Path(folder, f"{name}-{self.page.viewport_size['width']}.png")
            )
        clipped = self.page.evaluate(CLIPPED)
        assert not clipped, f"{name} does not fit: {clipped}"

    def see(self, name):
        self.settled_down()
        self.look(name)
