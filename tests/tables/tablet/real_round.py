"""The round that taps are counted on: six seats, three changed bets and two standing side bets."""

from paigow import catalog
from tables.live import play
from tables.models import Round
from tests.support import step
from tests.tables.tablet.driver import BANK, SEATS

ROUND = "T1-0002"


def lay_table(dealer, depth):
    """Its players have played one round, so their bets stand and the bank is on offer."""
    play.create_table("T1", catalog.game("fortune"), depth="bank")
    for seat in SEATS:
        step(dealer, "seat", seat=seat, wager=25, side={"fortune": 5} if seat in (3, 6) else {})
    step(dealer, "dice", dice=[9])
    step(dealer, "cards", cards=BANK)
    for seat in SEATS:
        step(dealer, "declare", seat=seat, outcome="push")
    step(dealer, "settle")
    step(dealer, "pay")
    play.change_table("T1", "admin", depth=depth)


def bet_and_roll(tablet):
    for seat, amount in ((1, "$50"), (3, "$15"), (4, "$35")):
        tablet.bet(seat, amount)
    tablet.dice(9)


def settle_and_pay(tablet):
    tablet.tap("Settle")
    tablet.tap("Paid as shown")
    tablet.at_round("T1-0003")
    hands = Round.objects.get(pk=ROUND).result["hands"]
    assert [hand["net"] for hand in hands] == ["47.50", "0.00", "-15.00", "33.25", "0.00", "-25.00"]
    side = {hand["seat"]: hand["side"]["fortune"] for hand in hands if hand.get("side")}
    assert side == {3: "-5.00", 6: "-5.00"}
