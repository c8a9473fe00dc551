"""A small house with every kind of history, dealt from a fixed seed."""

from datetime import date
from random import Random

from django.utils import timezone

from casino import locks
from casino.models import Role, Staff
from paigow import catalog
from paigow.record import Correction
from payouts import chain
from payouts.models import ClosedDay
from tables import booking, play
from tables.demo.rounds import random_round
from tables.models import Round
from tests.support import BANK, LOSER, MIS_SET_BANK, PUSHER, WINNER, a_record, book, step

DAY = date(2026, 3, 14)
JACKPOT = {"low": "Qd Jd", "high": "Td 9d 8d 7d 6d"}
PIT = {"asked_by": "pit1", "approved_by": "pit2"}


def build():
    people = {"d1": Role.DEALER, "pit1": Role.PIT, "pit2": Role.PIT, "books": Role.ACCOUNTING}
    staff = {
        name: Staff.objects.get_or_create(username=name, defaults={"role": role})[0]
        for name, role in people.items()
    }
    play.create_table("T1", catalog.game("standard"))
    book(*_worked_rounds(), *_each_game())
    correct("fixed", hands=[{"seat": 1, "wager": "40.00", **WINNER}])
    _close_the_day()
    # These are adjustments to the closed day.
    correct("fixed", hands=[{"seat": 1, "wager": "60.00", **WINNER}])
    correct("jackpot-void", void=True)
    book(a_record(id="late", at="2026-03-14T23:00:00-07:00"))
    _tablet_play(staff["d1"])


def correct(round_id, **change):
    fix = Correction.read({"reason": "Seen on video", "at": timezone.now(), **PIT, **change})
    with locks.command(Round.objects.get(pk=round_id).table_id):
        booking.correct(round_id, fix)


def _worked_rounds():
    against_a_player = [
        {"seat": 0, "wager": 50, "declared": "lose"},
        {"seat": 1, "wager": 100, **LOSER},
        {"seat": 2, "wager": 60, **WINNER},
    ]
    jackpot = {
        "table": "progressive",
        "game": "progressive",
        "hands": [{"seat": 1, "wager": 20, "side": {"progressive": 1}, **JACKPOT}],
    }
    return [
        a_record(id="plain"),
        a_record(id="banked", bank={"seat": 3, **BANK}, hands=against_a_player),
        a_record(id="mis-set", bank=MIS_SET_BANK, hands=[{"seat": 2, "wager": 25, **PUSHER}]),
        a_record(id="overpaid", hands=[{"seat": 1, "wager": 20, "paid": "25.00", **WINNER}]),
        a_record(id="void", void="Shuffler jam"),
        a_record(id="fixed"),
        a_record(id="custom", rules={"commission": "4.5", "rounding": "up-25"}),
        a_record(id="jackpot", **jackpot),
        a_record(id="jackpot-void", **jackpot),
    ]


def _each_game():
    rng = Random(1)
    where = {"dealer": "d1", "at": "2026-03-15T20:00:00-07:00"}
    return [
        random_round(rng, catalog.game(name), seats=2, id=f"{name}-1", table=name, **where)
        for name in catalog.names()
    ]


def _close_the_day():
    with locks.command(closing_day=True):
        closed = ClosedDay(day=DAY, by="books", at=timezone.now(), heads=chain.heads())
        chain.seal(chain.PROPERTY, f"close of {DAY}", [closed])


def _tablet_play(dealer):
    """T1-0001 is paid short, and T1-0002 is left open."""
    step(dealer, "seat", seat=1, wager="25.00", player="Card 4107")
    step(dealer, "dice", dice=[3, 4, 2])
    step(dealer, "cards", **BANK)
    step(dealer, "cards", seat=1, **WINNER)
    step(dealer, "settle")
    step(dealer, "pay", moved=[{"seat": 1, "paid": "20.00"}])
    step(dealer, "dice", dice=[9])
    step(dealer, "cards", **BANK)
