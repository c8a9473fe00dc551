"""Short ways to play as someone, and to read what the pit sees."""

import uuid

from django.urls import reverse

from casino.models import House
from payouts import days
from payouts.query import Query
from pit.desk import alerts
from tests.support import BANK, PIN, WINNER, step

PAPERS = {
    "name": "Ann Marie Lee",
    "address": "1 Main Street, Reno, NV 89501",
    "born": "1970-05-04",
    "document": "Nevada licence 0123",
    "tax_number": "987-65-4321",
}


def url(name, *arguments):
    return reverse(f"desk:{name}", args=arguments)


def today():
    return days.today(House.get())


def rows(kind, by="", reader=None, **filters):
    return kind(reader).sheet(Query(today(), today(), by, filters)).to_json()["rows"]


def alerted():
    return [(alert.code, alert.about) for alert in alerts.standing(today(), None)]


def play_seat_one(dealer, hand=WINNER):
    step(dealer, "dice", dice=[3, 4, 2])
    step(dealer, "cards", **BANK)
    step(dealer, "cards", seat=1, **hand)
    round_id = step(dealer, "settle").round_id
    step(dealer, "pay")
    return round_id


def hit_the_jackpot(cast, **paid):
    """Seat 1 at T2 wins $23.75 on its wager, and the whole meter of $10,000.20."""
    step(cast.d1, "seat", "T2", seat=1, wager=25, side={"progressive": 1}, player="4107")
    step(cast.d1, "dice", "T2", dice=[3, 4, 2])
    step(cast.d1, "cards", "T2", **BANK)
    step(cast.d1, "cards", "T2", seat=1, low="Ah Kh", high="Qh Jh Th 9h 8h")
    step(cast.d1, "settle", "T2")
    step(cast.d1, "pay", "T2", approver=cast.pit1, **paid)
    return url("jackpot", "T2-0001", 1, "progressive")


def paperwork(client, page, **said):
    seen = client.get(page).context["form"].initial["seen"]
    signed = {"id": uuid.uuid4(), "seen": seen, "payer": "tray", "signed": "on", "pin": PIN}
    return PAPERS | signed | said
