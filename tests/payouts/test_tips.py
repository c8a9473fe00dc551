"""Tips, and prepaid and waived commission, in the reports."""

from datetime import date

import pytest

from payouts.query import Query
from payouts.reports.rake import Rake
from payouts.reports.side_bets import SideBets
from payouts.reports.tips import Tips
from tests.support import BANK, LOSER, PUSHER, WINNER, a_record, book

pytestmark = pytest.mark.django_db
DAY = date(2026, 3, 14)


def cells(report, by, *names):
    rows = report().sheet(Query(DAY, DAY, by=by)).rows
    return {row.cells["key"]: [row.cells[name] for name in names] for row in rows}


def tipping(seat, cards, tip):
    return {"seat": seat, "wager": 25, "behind": [{"wager": tip, "tip": True}], **cards}


def test_a_dealer_gets_the_stake_and_the_winnings_of_each_tip_that_wins():
    hands = [tipping(1, WINNER, 5), tipping(2, PUSHER, 2), tipping(3, LOSER, 1)]
    book(
        a_record(hands=hands, shift="Swing"),
        a_record(id="R2", dealer="d2", shift="Grave", hands=[tipping(1, WINNER, 20)]),
        a_record(id="R3", dealer="d2", hands=hands, void="misdeal"),
    )
    assert cells(Tips, "dealer", "tip_bets", "tips_bet", "tips") == {
        "d1": [2, 6_00, 9_75],
        "d2": [1, 20_00, 39_00],
    }
    assert cells(Tips, "shift", "tips") == {"Grave": [39_00], "Swing": [9_75]}


def test_the_rake_report_shows_prepaid_and_waived_commission():
    rules = {"prepay": True, "commission_waived_by": {"bet": "fortune", "at_least": 5}}
    hands = [
        {"seat": 1, "wager": 105, "prepaid": True, "declared": "win"},
        {"seat": 2, "wager": 40, "side": {"fortune": 5}, "declared": "win"},
        {"seat": 3, "wager": 20, "declared": "win"},
        {"seat": 4, "wager": 105, "prepaid": True, "declared": "lose"},
    ]
    book(a_record(game="fortune", rules=rules, hands=hands))
    assert cells(Rake, "table", "commission", "prepaid", "waived") == {"T1": [6_00, 5_00, 2_00]}


def test_side_bets_that_players_bank_are_not_the_houses():
    hands = [{"seat": 1, "wager": 25, "side": {"fortune": 5}, **WINNER}]
    book(a_record(game="cardroom-fortune", bank={"seat": 2, **BANK}, hands=hands))
    assert cells(SideBets, "bet", "staked") == {}
