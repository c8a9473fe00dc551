"""The demo casino's players, their buy-ins and two taxable wins."""

import uuid
from datetime import date, datetime, time, timedelta
from random import Random

from django.utils import timezone

from casino.models import House, Role, Staff
from demo.dealer import Dealer
from paigow.felt import card_entry
from payouts import buy_ins
from payouts.models import BuyIn
from pit.desk import cash, jackpots
from players import cards, tax_numbers
from players.cards import Details
from players.models import Identity, TaxForm

CARDS = [str(number) for number in range(4101, 4185)]
BARRED = "4199"


def enrol() -> None:
    people = [Details(card, f"Player {number}") for number, card in enumerate(CARDS, 1)]
    cards.save([*people, Details(BARRED, "Barred Player", barred=True)], _boss())


def sell_chips(rng: Random, table: str, day: date, cents: int) -> None:
    """A past day's cash buy-ins, which come to so much."""
    start = timezone.make_aware(datetime.combine(day, time(House.get().day_starts)))
    while cents:
        amount = min(cents, rng.choice((200_00, 500_00, 1_000_00, 3_000_00)))
        at = start + timedelta(minutes=rng.randrange(22 * 60))
        sold = {"kind": BuyIn.Kind.CASH, "cents": amount, "player": rng.choice(CARDS)}
        cash.record_late(BuyIn(id=uuid.uuid4().hex, table=table, at=at, by=_boss(), **sold))
        cents -= amount


def buy_in_today(first: Dealer, second: Dealer) -> None:
    """A player passes $10,000 over two tables, and a guest nears the log."""
    first.take("buy-in", seat=1, amount=6000)
    second.take("buy-in", seat=1, amount=4500, walk_up=True, player="4107")
    first.take("buy-in", seat=2, amount=2500)
    first.take("buy-in", seat=2, amount=25, kind="coupon")
    marker = {"table": first.table.code, "player": "4121", "kind": "marker", "cents": 2_000_00}
    cash.record_late(BuyIn(id=uuid.uuid4().hex, at=timezone.now(), by=_boss(), **marker))
    first.take("buy-in", seat=2, amount=1000)
    buy_ins.void(BuyIn.objects.latest("at"), _boss(), "Tapped twice")


def win_jackpots(dealer: Dealer) -> None:
    """At a Fortune table: one that the cage has paid, and one that still waits for the pit."""
    round_id = _five_aces(dealer, stake=15)
    now = timezone.now()
    winner = Identity(
        player=CARDS[0],
        name="Player 1",
        address="1 Example Street",
        born=date(1970, 1, 1),
        document="Driving licence 0000",
        by=_boss(),
        at=now,
    )
    tax_numbers.put(winner, "000000000")
    where = {"table": dealer.table.code, "round_id": round_id, "seat": 1, "bet": "fortune"}
    paid = {"payer": TaxForm.Payer.CAGE, "cashier": Staff.objects.get(role=Role.CAGE).username}
    jackpots.file(TaxForm(**where, **paid, winner=winner, by=_boss(), at=now))
    _five_aces(dealer, stake=5)
    dealer.take("seat", seat=1, player=CARDS[0], wager=25)


def _five_aces(dealer: Dealer, stake: int) -> str:
    dealer.take("seat", seat=1, player=CARDS[0], wager=25, side={"fortune": stake})
    dealer.take("dice", dice=[3, 4, 2])
    dealer.take("cards", low="Kd 9c", high="Qs Qh 5s 3d 2c")
    felt = dealer.take("cards", seat=1, low="Ah Ad", high="As Ac Jk 9d 4c")
    for _, seat in card_entry.needs(felt):
        dealer.take("declare", seat=seat, outcome="push")
    dealer.take("settle")
    dealer.take("pay", Staff.objects.get(username=_boss()), hold_taxable=True)
    return felt.round_id


def _boss() -> str:
    return Staff.objects.filter(role=Role.PIT)[0].username
