"""A small house with every kind of history, dealt from a fixed seed."""

from datetime import date, datetime, time
from random import Random
from uuid import uuid4

from django.utils import timezone

from casino.models import House, Role, Staff
from paigow import catalog
from paigow.random_rounds import random_round
from payouts import cage, chips, closing, drop
from pit import corrections, findings
from pit.models import State
from rulebook import drafts
from tables.live import limits, play
from tables.models import Finding
from tests.pit.support import correct
from tests.support import BANK, LOSER, MIS_SET_BANK, PUSHER, WINNER, a_record, book, step

DAY = date(2026, 3, 14)
ROUNDS = 11 + len(catalog.names())  # the worked ones, and one of each game
JACKPOT = {"low": "Qd Jd", "high": "Td 9d 8d 7d 6d"}
STAFF = {
    "d1": Role.DEALER,
    "pit1": Role.PIT,
    "pit2": Role.PIT,
    "books": Role.ACCOUNTING,
    "admin": Role.ADMINISTRATOR,
}


def build():
    staff = {name: Staff.objects.create(username=name, role=role) for name, role in STAFF.items()}
    play.create_table("T1", catalog.game("standard"))
    book(*_worked_rounds(), *_each_game())
    drafts.copy(staff["admin"], catalog.game("standard"))
    _review(staff["pit1"], staff["pit2"])
    _count_and_close(staff["d1"], staff["pit1"])
    # These are adjustments to the closed day.
    correct("fixed", dice=[6, 6, 1], hands=[{"seat": 1, "wager": "60.00", **WINNER}])
    correct("jackpot-void", void=True)
    book(a_record(id="late", at="2026-03-14T23:00:00-07:00", imported_by="pit1"))
    drop.book([drop.DropCount("T1", date(2026, 3, 15), 80_00, shift="day")], "books")
    _cage_and_limits(staff)
    _tablet_play(staff["d1"])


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


def _review(pit1, pit2):
    findings.review(Finding.objects.get(round="overpaid"), pit1, State.ESCALATED, "On video")
    change = {"hands": [{"seat": 1, "wager": "40.00", **WINNER}]}
    proposal = corrections.ask(uuid4(), "fixed", pit1, "The wager was $40", change, 0)
    corrections.approve(proposal.id, pit2)


def _count_and_close(dealer, pit_boss):
    for kind, hour, counted in [
        ("opener", 7, {100_00: 100}),
        ("fill", 12, {25_00: 20}),
        ("credit", 13, {100_00: 1}),
        ("closer", 23, {100_00: 99, 25_00: 4}),
    ]:
        at = timezone.make_aware(datetime.combine(DAY, time(hour)))
        chips.sign("T1", kind, counted, chips.Signers(dealer, pit_boss, at=at))
    drop.book([drop.DropCount("T1", DAY, 250_00)], "books")
    closing.close(DAY, "books", "The progressive table was not counted")


def _cage_and_limits(staff):
    """A credit has just left the Fortune table."""
    House.objects.update_or_create(pk=1, defaults={"cage_steps": True})
    chips.sign("fortune", "opener", {100_00: 50}, chips.Signers(staff["d1"], staff["pit1"]))
    credit = cage.ask("fortune", "credit", {100_00: 5}, staff["pit1"])
    cage.sign_at_table(credit, chips.Signers(staff["d1"], staff["pit2"]))
    limits.post("fortune", staff["pit1"], 25_00, 500_00)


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
