"""Short ways to deal, read pages and ask for corrections."""

import re
import uuid
from html import unescape

from django.db.models import Sum
from django.urls import reverse
from django.utils import timezone

from casino.db import locks
from paigow.record import Correction
from payouts.models import Total
from pit import corrections
from tables.models import Round
from tables.rounds import booking
from tests.support import BANK, WINNER, step

SIGNED = {"asked_by": "pit1", "approved_by": "pit2"}


def url(name, *arguments):
    return reverse(f"pit:{name}", args=arguments)


def text(response):
    """What a page says, without its markup."""
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.content.decode())).split())


def totals():
    rows = Total.objects.values_list("name").annotate(sum=Sum("value"))
    return {name: value for name, value in rows if value}


def deal(dealer, bank=BANK, relief=None, pay=True, **paid):
    """Deals a round on T1's tablet, in which Card 4107 at seat 1 wins $20. Returns its id."""
    step(dealer, "seat", seat=1, wager=20, player="Card 4107")
    step(dealer, "dice", dice=[3, 4, 2])
    if relief:
        step(dealer := relief, "handover")
    step(dealer, "cards", **bank)
    step(dealer, "cards", seat=1, **WINNER)
    round_id = step(dealer, "settle").round_id
    if pay:
        step(dealer, "pay", moved=[{"seat": 1, **paid}] if paid else [])
    return round_id


def ask(asker, round_id="R1", change=None, follows=0):
    change = change or {"void": True}
    return corrections.ask(uuid.uuid4(), round_id, asker, "Seen on video", change, follows)


def correct(round_id, **change):
    """Books a correction at once, as if pit1 had asked and pit2 had approved."""
    fix = Correction.read({"reason": "Seen on video", "at": timezone.now(), **SIGNED, **change})
    with locks.locked_transaction(Round.objects.get(pk=round_id).table_id):
        booking.correct(round_id, fix)


def as_typed(form):
    """What a browser would send for a form that nobody changed."""
    values = {field.html_name: field.value() for field in form}
    return {name: v for name, v in values.items() if v is not None and v is not False}
