"""Each corrected rule, as the engine before it settles it and as the newest does."""

import pytest

from tests.paigow.rounds import hand, play
from tests.refusals import refused

ACE_HIGH = "Kc Jd / Ah 9s 7d 4c 2h"
SEVEN_CARD_STRAIGHT_FLUSH = "Ad Kd / Qd Jd Td 9d 8d"


@pytest.mark.parametrize(("engine", "net"), [(1, "-5.00"), (2, "25.00"), (None, "25.00")])
def test_a_line_on_the_banks_cards_pays_a_seat_that_was_only_called(engine, net):
    called = hand(1, declared="push", side={"ace-high": 5, "fortune": 5})
    result = play(called, bank=ACE_HIGH, game="face-up", engine=engine)
    assert result.hand(1).to_json()["side"] == {"ace-high": net, "fortune": "-5.00"}


def test_a_bet_on_both_hands_is_not_won_by_the_banks_three_cards_alone():
    called = hand(1, declared="lose", side={"redgreen": 5})
    result = play(called, bank="9h / Kh 2h", game="three-card")
    assert result.hand(1).side["redgreen"].net_cents == -5_00


@pytest.mark.parametrize(("engine", "flagged"), [(1, False), (2, True)])
def test_envy_counts_toward_the_tax_test(engine, flagged):
    envious = hand(2, declared="lose", side={"fortune": 5})
    result = play(hand(1, SEVEN_CARD_STRAIGHT_FLUSH), envious, game="fortune", engine=engine)
    assert result.hand(2).envy_cents == 5_000_00
    assert result.hand(2).to_json()["tax"] is flagged


@pytest.mark.parametrize(
    ("engine", "paid", "net", "findings"),
    [
        (2, {"mania-3": 5}, 5_00, [("void", 105_00)]),
        (2, {}, 0, [("void", 110_00)]),
        (1, {"mania-3": 5}, 0, [("void", 110_00), ("payout", 5_00)]),
    ],
)
def test_a_three_card_bet_that_was_paid_outlives_a_void(engine, paid, net, findings):
    pair = hand(1, side={"mania-3": 5, "mania-7": 5}, first_three="9s 9h 2c", side_paid=paid)
    result = play(pair, game="mania", void="shuffler jam", engine=engine)
    assert result.hand(1).outcome == "void"
    assert (result.hand(1).total_cents, result.house_cents) == (net, -net)
    assert [(finding.kind, finding.cost_cents) for finding in result.findings] == findings


def test_a_record_from_a_newer_engine_is_refused():
    with refused("bad-field", "engine"):
        play(hand(1, declared="lose"), engine=3)
