"""A dealer's tablet: what its screen says, and the queue in which its steps wait."""

import json
import re
from collections import Counter
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from tests.simulator.drivers import product
from tests.simulator.drivers.browser import Browser, cents, dollars, words
from tests.support import PIN

APPROVAL = {"by": "pit3", "pin": PIN}
JSON = "application/json"


class Stop(NamedTuple):
    cents: int  # to the seat
    says: str
    behind: tuple = ()  # to each wager or backer behind it


class Screen:
    def __init__(self, html):
        self.html = html
        self.state = json.loads(html.css_first("#state").text())
        self.round_id, self.stage = self.state["round"], self.state["stage"]

    def text(self, selector):
        return words(self.html.css_first(selector))

    @property
    def title(self):
        return self.text(".about b")

    @property
    def meter(self):
        return cents(self.text(".meter")) or None

    @property
    def banker(self):
        return self.state["bank"]["seat"]

    @property
    def is_co_bank(self):
        return bool(self.text(".chung.co-bank"))

    @property
    def house_wager(self):
        return cents(self.text("[data-fetch=house-wager]"))

    @property
    def dragon_seat(self):
        seats = self.html.css(".seat")
        return next(int(s.attributes["data-seat"]) for s in seats if "Dragon ·" in words(s))

    @property
    def to_take_first(self):
        """The seats whose progressive bet goes into the tray before the dice."""
        return [int(seat) for seat in re.findall("[1-7]", self.text("#to-take"))]

    @property
    def fees_first(self):
        """What to collect from each seat before the dice."""
        seats = self.html.css(".seat") if self.text("#fees-first") else ()
        owed = {int(s.attributes["data-seat"]): cents(words(s).partition("Fee ")[2]) for s in seats}
        return {seat: fee for seat, fee in owed.items() if fee}

    @property
    def needs_approval(self):
        return bool(self.html.css_first("[data-fetch=approve]"))

    @property
    def wanted(self):
        """The cards that the pad asks for, as (kind, seat)."""
        return [(target["kind"], target["seat"]) for target in self.state["targets"]]

    def keys(self, kind, **saying):
        """What each key for this kind of step would send."""
        keys = self.html.css(f"button[data-step={kind}]")
        sent = (json.loads(key.attributes.get("data-data") or "{}") for key in keys)
        return [data for data in sent if saying.items() <= data.items()]

    def early_order(self, seat, stake):
        """What to move for a bet that is settled on a seat's first three cards."""
        order = self.text(f".seat[data-seat='{seat}'] .early").rpartition(":")[2]
        return -stake if "take" in order else cents(order)

    def void_order(self, seat, side):
        """What a void round's notice says to give back of a seat's `side` bets."""
        owed = self.text(".callout.notice").partition("give back Progressive at")[2]
        return side["progressive"] if str(seat) in owed.partition(".")[0] else 0

    def stops(self):
        """The orders to pay and take, by seat."""
        stops = self._stake_sheet()
        for stop in self.html.css(".stop"):
            behind = tuple(_ordered(words(order)) for order in stop.css(".other b"))
            seat = int(stop.attributes["id"].removeprefix("stop-"))
            stops[seat] = Stop(_ordered(words(stop.css_first(".net"))), words(stop), behind)
        stops.pop(0, None)  # the house's own hand is paid from the tray, into the tray
        return stops

    def _stake_sheet(self):
        """A cardroom's list, as what it moves to everyone at each seat."""
        moved, heading = Counter(), ""
        for line in self.html.css("#stake-sheet > *"):
            order = words(line.css_first("b"))
            if line.tag == "h2":
                heading = words(line)
            elif not heading.startswith("No action"):
                moved[int(words(line.css_first("i")))] += _ordered(order)
                if not heading.startswith("The house"):
                    moved[self.banker] -= _ordered(order)
        return {seat: Stop(amount, "") for seat, amount in moved.items()}


def _ordered(order):
    return cents(order) * (-1 if order.startswith("Take") else 1)


class Tablet:
    def __init__(self, house, table, dealer):
        self.house, self.table, self.dealer = house, table, dealer
        self.browser = Browser(house, dealer)
        self.online, self.queue = True, []
        self.reload()

    def reload(self):
        page = self.browser.visit("tablet", self.table)
        if form := page.form("[name=pin]"):
            page = form.submit({"username": self.dealer, "pin": PIN})
        self.screen = Screen(page.html)
        if not self.queue:
            self.version = self.screen.state["version"]

    def tap(self, kind, data=None, *, twice=False):
        """Takes a step, and returns why it was refused, if it was. Offline, it only waits.

        A step goes `twice` when its first answer is lost.
        """
        step = {"id": self.house.new_id(), "kind": kind, "data": data or {}}
        step["round"] = self.screen.round_id
        self.queue.append(step if self.online else step | {"entered_by": self.dealer})
        if twice and self.online:
            self._post(step)
        return self.send_queue() if self.online else None

    def must(self, kind, data=None, **options):
        refusal = self.tap(kind, data, **options)
        self.house.check("honest_work_is_accepted", not refusal, f"{kind} {data}: {refusal}")

    def send_queue(self):
        """What follows a refused step goes to the pit instead, unless it is a paper slip."""
        refusal = None
        while self.queue:
            answer = self._post(self.queue[0])
            self.screen = Screen(LexborHTMLParser(answer["screen"]))
            step, *self.queue = self.queue
            refusal = refusal or answer["error"]
            if answer["error"] and (self.queue or "entered_by" in step):
                dropped = [step, *(later for later in self.queue if later["kind"] != "slip")]
                kept = {"reason": answer["error"], "steps": dropped}
                self._post_json(product.url("refused-steps", self.table), kept)
                self.queue = [later for later in self.queue if later["kind"] == "slip"]
            if not (answer["error"] and self.queue):
                self.version = answer["version"]
        return refusal

    def is_obeyed(self):
        """Whether the table takes a step from this tablet as it stands, with no new sign-in."""
        said = {"id": self.house.new_id(), "version": self.version, "seat": 6, "wager": "5.00"}
        url = product.url("step", self.table, "wager")
        return self.browser.send("post", url, said, content_type=JSON).status_code == 200

    def paid_otherwise(self, seat, extra):
        """What Paid something else sends for a seat whose main wager was paid so much more."""
        url = product.url("dialog", self.table, "paid-otherwise")
        dialog = LexborHTMLParser(self.browser.send("get", url).json()["dialog"])
        sent = {"seat": seat}
        for field in dialog.css(f"[data-moved='{seat}']:not([data-place]) input"):
            name, _, bet = field.attributes["name"].partition(".")
            amount = cents(field.attributes["value"]) - int(field.attributes.get("data-taken", 0))
            typed = dollars(amount + extra * (name == "paid"))
            sent[name] = sent.get(name, {}) | {bet: typed} if bet else typed
        return sent

    def _post(self, step):
        envelope = {name: step[name] for name in ("id", "entered_by") if name in step}
        body = step["data"] | envelope | {"version": self.version}
        return self._post_json(product.url("step", self.table, step["kind"]), body)

    def _post_json(self, url, body):
        response = self.browser.send("post", url, body, content_type=JSON)
        if response.status_code == 401:
            self.reload()
            response = self.browser.send("post", url, body, content_type=JSON)
        return response.json()
