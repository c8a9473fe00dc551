"""What a stored data set needs beyond the sample house, to hold a row of every sealed model."""

from datetime import date
from uuid import uuid4

from django.utils import timezone

from casino.models import House, Role, Staff
from paigow import catalog
from payouts import buy_ins, chips, days, drop, meter_adjustments, reconciliation
from payouts.models import BuyIn
from pit import floor, second_look
from pit.desk import alerts, directory, jackpots
from players import cards, tax_numbers, thresholds
from players.cards import Details
from players.models import Identity, TaxForm
from rulebook import publishing
from tables.cameras import reading, setup
from tables.live import play
from tables.models import RefusedStep
from tables.tablet import refused_steps
from tests.camera import BOXES, SIZE, a_picture, seeing
from tests.refusals import refused
from tests.support import BANK, LOSER, WINNER, step


def add():
    Staff.objects.create(username="cashier", role=Role.CAGE)
    staff = {person.username: person for person in Staff.objects.all()}
    play.create_table("T2", catalog.game("standard"))
    publishing.publish(staff["pit1"], catalog.game("progressive"), ["T2"])
    _players_and_cash(staff["d1"])
    _jackpot(staff["d1"], staff["pit1"])
    meter_adjustments.adjust("progressive", 50_00, "A top-up", staff["pit1"], staff["books"])
    _counts(staff["d1"], staff["pit1"])
    second_look.give_up(second_look.draw(staff["pit2"], date(2026, 3, 15)), "No video")
    _refused_step(staff["d1"], staff["pit1"])
    _camera(staff["d1"])


def _players_and_cash(dealer):
    """Card 4107 buys in for $10,500, and a guest's $200 is voided."""
    people = [Details("4107", "Player 1"), Details("4108", "Player 2")]
    cards.save([*people, Details("4199", "Player 3", barred=True)], "pit1")
    thresholds.change({"comp_rate": 25_00}, "pit1")
    with refused("player-barred"):
        step(dealer, "seat", "T2", seat=3, wager=25, player="4199")
    step(dealer, "seat", "T2", seat=1, wager=25, side={"progressive": 1}, player="4107")
    step(dealer, "buy-in", "T2", seat=1, amount=10_500)
    step(dealer, "buy-in", "T2", seat=2, amount=200, walk_up=True)
    guests = BuyIn.objects.get(seat=2)
    directory.name(directory.Entered("T2", guests.visit, ""), "4108", "pit1")
    buy_ins.void(guests, "pit1", "Tapped twice")
    today = days.today(House.get())
    alert = alerts.standing(today, None)[-1]
    alerts.mark_seen(today, alert.code, alert.about, "pit1")


def _jackpot(dealer, pit_boss):
    """T2-0001 wins the meter. Its first tax form is voided, and the cage pays on the second."""
    step(dealer, "dice", "T2", dice=[3, 4, 2])
    step(dealer, "cards", "T2", **BANK)
    step(dealer, "cards", "T2", seat=1, low="Ah Kh", high="Qh Jh Th 9h 8h")
    step(dealer, "settle", "T2")
    step(dealer, "pay", "T2", approver=pit_boss, hold_taxable=True)
    jackpots.void(_tax_form("1 Wrong Street"), "pit1", "Wrong address", "cashier")
    tax_numbers.read(_tax_form("1 Example Street").winner, "books", "the worksheet")


def _tax_form(address):
    signed = {"by": "pit1", "at": timezone.now()}
    papers = {"name": "Player 1", "born": date(1970, 1, 1), "document": "Driving licence 0000"}
    winner = Identity(player="4107", address=address, **papers, **signed)
    tax_numbers.put(winner, "000000000")
    win = {"table": "T2", "round_id": "T2-0001", "seat": 1, "bet": "progressive"}
    return jackpots.file(TaxForm(**win, winner=winner, payer="cage", cashier="cashier", **signed))


def _counts(dealer, pit_boss):
    """T3 has a voided fill, and is $100 short."""
    play.create_table("T3", catalog.game("standard"))
    House.objects.update(cage_steps=False)
    opener = chips.sign("T3", "opener", {100_00: 50}, chips.Signers(dealer, pit_boss))
    fill = chips.sign("T3", "fill", {100_00: 5}, chips.Signers(dealer, pit_boss))
    chips.void(fill, chips.Signers(dealer, pit_boss, "Wrong table"))
    House.objects.update(cage_steps=True)
    chips.sign("T3", "closer", {100_00: 49}, chips.Signers(dealer, pit_boss))
    drop.book([drop.DropCount("T3", opener.day, 0)], "books")
    reconciliation.explain("T3", opener.day, -100_00, "A chip was found on the floor", "books")


def _refused_step(dealer, pit_boss):
    unsent = {"id": uuid4().hex, "round": "T2-0001", "kind": "dice", "data": {"dice": [9]}}
    said = refused_steps.Refused.read({"reason": "The table had moved on.", "steps": [unsent]})
    refused_steps.keep("T2", dealer, said)
    floor.dismiss(RefusedStep.objects.get(), pit_boss)


def _camera(dealer):
    """In T4-0001 the camera reads seat 1 as a loser, and the dealer enters a winner."""
    play.create_table("T4", catalog.game("standard"))
    setup.choose("T4", "mounted", "pit1")
    setup.mark_boxes("T4", BOXES, SIZE, "pit1")
    step(dealer, "seat", "T4", seat=1, wager=25)
    step(dealer, "dice", "T4", dice=[8])
    with seeing({0: BANK, 1: LOSER}):
        read = reading.read("T4", a_picture()).reading
    step(dealer, "read", "T4", reading=read.id, hands=[BANK, {"seat": 1, **WINNER}])
    step(dealer, "settle", "T4")
    step(dealer, "pay", "T4")
