"""What undo cannot hide, irregularities, and what a round keeps when its table changes."""

import pytest

from paigow import catalog
from paigow.felt import card_entry
from payouts.models import Entry, Total
from tables.live import play
from tables.models import Round, Table
from tests.refusals import refused
from tests.support import BANK, LOSER, MIS_SET_BANK, PUSHER, WINNER, step


@pytest.fixture
def dealt(cast):
    """Returns a way to take steps at a table with three wagers, whose dice are rolled."""

    def set_up(depth="full", **settings):
        play.create_table("T1", catalog.game("standard", settings), depth=depth)

        def take(kind, **said):
            return step(cast.d1, kind, **said)

        for seat in (1, 2, 3):
            take("seat", seat=seat, wager=20)
        take("dice", dice=[9])
        return take

    return set_up


def show_hands_and_settle(take):
    for seat, hand in enumerate((WINNER, PUSHER, LOSER), 1):
        take("cards", seat=seat, **hand)
    take("settle")
    return list(Round.objects.get().findings.order_by("id").values_list("kind", "message"))


def test_the_first_setting_stays_the_attempt(dealt):
    take = dealt()
    take("cards", **MIS_SET_BANK)
    take("undo")
    take("cards", **BANK)
    assert [kind for kind, _ in show_hands_and_settle(take)] == ["house-way"]
    assert [s["kind"] for s in Round.objects.get().record["steps"]][4:7] == [
        "cards",
        "undo",
        "cards",
    ]


def test_other_cards_after_the_house_way_was_shown_are_flagged(dealt):
    take = dealt()
    take("cards", low="Kd 9c", high="As 7h 5s 3d 3c")
    take("undo")
    take("cards", **BANK)
    [(kind, message)] = show_hands_and_settle(take)
    assert kind == "irregularity"
    assert "from Kd 9c / As 7h 5s 3d 3c to Kd 9c / As 7h 5s 3d 2c" in message


def test_a_bet_changed_after_cards_were_seen_is_flagged(dealt):
    take = dealt()
    take("cards", **BANK)
    take("undo")
    take("undo")
    take("wager", seat=1, wager=500)
    take("dice", dice=[9])
    take("cards", **BANK)
    [(_, message)] = show_hands_and_settle(take)
    assert "seat 1's bet went from $20.00 to $500.00 after cards were seen" in message


def test_the_sampled_seat_is_drawn_once_and_its_call_is_checked(dealt):
    take = dealt("sampled")
    take("cards", **BANK)
    assert take("declare", seat=1, outcome="lose").evidence.drawn is None
    take("declare", seat=2, outcome="win")
    drawn = take("declare", seat=3, outcome="win").evidence.drawn
    take("undo")
    take("declare", seat=3, outcome="win")
    assert card_entry.needs(take("declare", seat=drawn, outcome="surrender")) == [("cards", drawn)]
    take("undo")
    take("cards", seat=drawn, **(WINNER, PUSHER, LOSER)[drawn - 1])
    take("settle")
    round = Round.objects.get()
    assert sorted(round.findings.values_list("kind", "seat")) == [
        ("irregularity", drawn),
        ("outcome", drawn),
    ]
    assert round.played_hands.get(unbiased=True, is_bank=False).seat == drawn


def test_full_depth_takes_no_call_but_a_surrender(dealt):
    take = dealt()
    take("cards", **BANK)
    with refused("cards-needed"):
        take("declare", seat=1, outcome="win")
    assert ("cards", 1) not in card_entry.needs(take("declare", seat=1, outcome="surrender"))


@pytest.mark.parametrize(
    ("kind", "said", "refusal"),
    [
        ("cards", {"seat": 1, "low": "Ah Kd", "high": "8s 8h 8c 4d 2d"}, ["card-repeated", "Kd"]),
        (
            "cards",
            {"seat": 1, "low": "Ah Qs", "high": "8s 8h 8c 4d"},
            ["wrong-card-count", "seat 1", "6"],
        ),
        ("cards", {"seat": 5, **WINNER}, ["no-hand-at-seat", "Seat 5"]),
        ("irregularity", {"reason": "exposed-card"}, ["seat-needed"]),
        ("irregularity", {"reason": "other"}, ["reason-needed"]),
    ],
)
def test_a_bad_step_loses_nothing_already_entered(dealt, kind, said, refusal):
    take = dealt()
    before = take("cards", **BANK)
    with refused(*refusal):
        take(kind, **said)
    assert play.felt_of(Table.objects.get()) == before


def test_cocked_dice_are_rolled_again_with_the_bets_still_closed(dealt):
    take = dealt()
    take("irregularity", reason="cocked-dice")
    with refused("wrong-stage"):
        take("wager", seat=1, wager=50)
    assert take("dice", dice=[1, 1, 1]).first_seat == 5


@pytest.mark.parametrize(
    "reason", ["wrong-card-count", "bad-stub", "wrong-first-pile", "shuffler-jam"]
)
def test_a_void_before_cards_are_seen_needs_nobody_and_moves_no_money(dealt, reason):
    felt = dealt()("irregularity", reason=reason)
    assert (felt.round_id, felt.seats[1].wager_cents) == ("T1-0002", 20_00)
    assert Round.objects.get().record["void"] == reason.replace("-", " ")
    assert not Entry.objects.exists()
    assert dict(Total.objects.values_list("name", "value")) == {"voids": 1}


def test_undoing_the_cards_does_not_unsee_them(dealt):
    take = dealt()
    take("cards", **BANK)
    take("undo")
    with refused("approval-needed"):
        take("irregularity", reason="bad-stub")


def test_voiding_one_hand_leaves_the_round_standing(dealt, cast):
    take = dealt()
    take("cards", **BANK)
    take("irregularity", reason="exposed-card", seat=3, approver=cast.pit1)
    with refused("nothing-to-undo"):
        take("undo")
    take("cards", seat=1, **WINNER)
    take("cards", seat=2, **PUSHER)
    take("settle")
    round = Round.objects.get()
    assert [hand["outcome"] for hand in round.result["hands"]] == ["win", "push", "void"]
    assert "Approved by pit1" in round.findings.get(kind="void", seat=3).message


def test_the_house_sets_each_remedy(dealt):
    take = dealt(remedies={"exposed_card": "play-on"})
    take("irregularity", reason="exposed-card", seat=2, note="Ace of clubs fell face up.")
    take("cards", **BANK)
    assert show_hands_and_settle(take) == [
        ("irregularity", "Exposed card: Ace of clubs fell face up.")
    ]


def test_settle_books_what_is_due_before_payment_is_confirmed(dealt):
    take = dealt()
    take("cards", **BANK)
    show_hands_and_settle(take)
    totals = dict(Total.objects.values_list("name", "value"))
    assert (totals["commission"], totals["unconfirmed"]) == (1_00, 1)
    for kind, code in (("settle", "wrong-stage"), ("undo", "nothing-to-undo")):
        with refused(code):
            take(kind)
    take("pay", moved=[{"seat": 2, "paid": "20"}])
    totals = dict(Total.objects.values_list("name", "value"))
    assert (totals["payout-errors"], totals["unconfirmed"]) == (-20_00, 0)


def test_paying_a_large_sum_otherwise_needs_the_pit_too(dealt, cast):
    take = dealt()
    take("cards", **BANK)
    show_hands_and_settle(take)
    with refused("approval-needed"):
        take("pay", moved=[{"seat": 1, "paid": "5000"}])
    assert take("pay", moved=[{"seat": 1, "paid": "5000"}], approver=cast.pit1).stage == "bets"


def test_new_rules_wait_for_the_next_round(dealt):
    take = dealt()
    play.change_table("T1", "pit1", catalog.game("face-up"))
    take("cards", **BANK)
    show_hands_and_settle(take)
    assert Round.objects.get().result["commission"] == "1.00"
    assert take("pay").rules.name == "face-up"
