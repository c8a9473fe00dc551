import json
from random import Random

import pytest

from paigow import catalog
from paigow.random_rounds import random_round
from paigow.record import read_record
from paigow.settlement import settle
from pit import corrections
from pit.statement import statement
from tables.models import Step
from tests.pit.support import ask, correct, deal, text, totals, url
from tests.support import BANK, LOSER, MIS_SET_BANK, PUSHER, ROOT, WINNER, a_record, book, step


@pytest.fixture
def replay(cast, client_of):
    return lambda round_id="R1", **query: client_of(cast.pit1).get(url("round", round_id), query)


def test_a_mis_set_is_shown_beside_the_house_way_with_its_rule(replay):
    book(a_record(bank=MIS_SET_BANK))
    page = text(replay())
    assert "9-7 / A-K high" in page
    assert "K-9 / A-7 high No pair" in page
    assert "Mis-set, and reset" in page
    assert "Entered late" in page


def test_money_due_is_shown_beside_money_paid(replay):
    hands = [
        {"seat": 1, "wager": 20, "side": {"fortune": 5}, "commission_taken": 0, **WINNER},
        {"seat": 2, "wager": 10, "declared": "lose", "paid": 0},
    ]
    book(a_record(game="fortune", hands=hands))
    page = text(replay())
    assert "Seat 1 Wager win, computed $20.00 +$20.00 +$20.00 Commission −$1.00 $0.00" in page
    assert "Three of a kind $5.00 +$15.00 +$15.00 Net +$34.00 +$35.00" in page
    assert "Seat 2 Wager lose, declared $10.00 −$10.00 $0.00" in page
    assert "The house −$24.00 −$35.00" in page
    assert totals()["tray"] == 35_00


def test_a_co_bank_a_dragon_hand_envy_and_a_void_hand_are_all_shown(replay):
    quads = {"low": "Ah Qs", "high": "8s 8h 8c 8d 2d"}
    hands = [
        {"seat": 1, "wager": 20, **quads},
        {"seat": 2, "wager": 10, "side": {"fortune": 5}, **PUSHER},
        {"seat": 4, "wager": 10, "dragon_of": 2, **LOSER},
        {"seat": 5, "wager": 10, "void": "exposed card"},
    ]
    extras = {
        "offers": [{"seat": 6, "answer": "pass"}, {"seat": 3, "answer": "co-bank"}],
        "irregularities": [{"reason": "exposed-card", "remedy": "void-hand", "seat": 5}],
        "approvals": [{"of": "void", "by": "pit2", "at": "2026-03-14T21:04:10-07:00"}],
    }
    book(a_record(game="fortune", bank={"seat": 3, "co_bank": True, **BANK}, hands=hands, **extras))
    page = text(replay())
    for words in (
        "Seat 3 Co-bank",
        "the house's half is −$5.00",
        "Dragon hand of seat 2",
        "Envy +$5.00 +$5.00",
        "void: exposed card",
        "Seat 6 passed the bank Seat 3 took a co-bank",
        "Exposed card, seat 5: void hand",
        "21:04:10 pit2 approved the void",
    ):
        assert words in page


def test_seats_that_gave_the_same_answer_share_a_line(replay):
    passes = [{"seat": seat, "answer": "pass", "implied": True} for seat in (6, 5, 4)]
    book(a_record(offers=[*passes, {"seat": 1, "answer": "short", "note": "$40 short"}]))
    assert (
        "Seats 6, 5 and 4 passed the bank (implied) Seat 1 could not cover the bank: $40 short"
    ) in text(replay())


def test_the_replay_says_what_each_correction_changed(replay):
    book(a_record())
    correct("R1", hands=[{"seat": 1, "wager": 40, **WINNER}])
    correct("R1", hands=[{"seat": 1, "wager": 40, "paid": 30, **WINNER}])
    page = text(replay())
    assert "Adjusted: Seen on video Seat 1, wager: 13.00 → 40.00 Asked by pit1" in page
    assert "Adjusted: Seen on video Seat 1, paid, net: as due → 30.00 Asked by pit1" in page


def test_a_bet_on_the_first_three_cards_names_them(replay):
    hand = {"seat": 1, "wager": 20, "side": {"mania-3": 5}, "first_three": "8s 8h 2d", **WINNER}
    book(a_record(game="mania", hands=[hand]))
    assert "Pair, on 8s 8h 2d $5.00 +$5.00" in text(replay())


@pytest.mark.parametrize("game", catalog.names())
@pytest.mark.slow
def test_every_game_replays_and_its_statement_agrees_with_the_ledger(replay, game):
    rng, rules = Random(game), catalog.game(game)
    where = {"table": "T1", "dealer": "d1", "at": "2026-03-14T21:05:00-07:00"}
    dealt = [random_round(rng, rules, error_rate=0.7, id=f"R{n}", **where) for n in range(4)]
    book(*dealt)
    pages = [replay(record["id"]).context for record in dealt]
    assert all(page["as_booked"] for page in pages)
    assert sum(page["statement"].house_paid_cents for page in pages) == -totals()["tray"]


def test_each_statement_adds_up_to_what_the_engine_says_is_due():
    checked = 0
    for name in ("banking", "games", "houses"):
        for line in (ROOT / "tests" / "cases" / f"{name}.jsonl").read_text().splitlines():
            case = json.loads(line)
            if "error" in case["expect"]:
                continue
            record = read_record(case["record"])
            result = settle(record)
            accounts = statement(record, result, record.resolve_rules()).accounts
            for _, due, behind in result.payments(record):
                if due.seat or due is not result.bank:
                    assert accounts[due.seat, behind].due_cents == due.total_cents
                    checked += 1
    assert checked > 1000


def test_the_felt_is_drawn_as_it_stood_after_each_step(cast, table, replay):
    step(cast.d1, "seat", seat=1, wager=5)
    round_id = deal(cast.d1, relief=cast.d2)
    steps = Step.objects.filter(round_id=round_id).order_by("number")
    moments = replay(round_id).context["moments"]
    assert [moment.at for moment in moments] == [each.at for each in steps]
    assert [moment.words for moment in moments] == [
        "Round opened",
        "Seat 1 taken, bets $5.00",
        "Seat 1 taken by Card 4107, bets $20.00",
        "Bets closed; dice 3-4-2",
        "Took over the table",
        "The bank: Kd 9c / As 7h 5s 3d 2c",
        "Seat 1: Ah Qs / 8s 8h 8c 4d 2d",
        "Settled",
        "Paid as shown",
    ]
    felts = [replay(round_id, step=moment.number).context["layout"] for moment in moments]
    wagers = [felt.seats[0].pile and felt.seats[0].pile.wager_cents for felt in felts]
    assert wagers[:4] == [None, 5_00, 20_00, 20_00]
    assert [len(felt.dealer.pile.held) for felt in felts] == [0] * 5 + [7] * 4


def test_an_unconfirmed_round_claims_no_payment(cast, table, replay):
    page = text(replay(deal(cast.d1, pay=False)))
    assert "Payment not confirmed" in page
    assert "The house −$19.00 —" in page


def test_a_corrected_round_shows_both_versions(cast, replay):
    book(a_record())
    corrections.approve(ask(cast.pit1).id, cast.pit2)
    now, first = text(replay()), text(replay(version=0))
    assert "Voided: Seen on video Asked by pit1, approved by pit2" in now
    assert "The house $0.00 $0.00" in now
    assert "The house −$12.35 −$12.35" in first


def test_the_look_up_sets_any_hand_and_gives_the_reason(cast, table, client_of):
    def look_up(cards, way="table:T1"):
        return client_of(cast.pit1).get(url("house-way"), {"cards": cards, "way": way})

    page = look_up("a♠ K♦ 2c 2d 9h 9s 9c")
    assert page.context["answer"].split.words == "A-K / nines full of twos"
    assert page.context["answer"].rule in text(page)
    assert "Differs" in text(page)
    assert (
        look_up("As Kd 2c 2d 9h 9s 9c", "foxwoods").context["answer"].split.words.startswith("pair")
    )
    assert look_up("Js Js 6d", "three-card").context["answer"].split.words == "J / J-6"
    assert "has 7 cards, and this is 2" in text(look_up("As Kd"))
    assert "As appears twice" in text(look_up("As As 2c 2d 9h 9s 9c"))
    assert "is not a card" in text(look_up("1x"))
