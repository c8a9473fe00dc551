import threading
import uuid
from random import Random

import pytest
from django.db import connection

from integrity.verify import verify
from paigow import catalog
from paigow.errors import Conflict
from paigow.random_rounds import random_round
from payouts.models import Booking
from pit import corrections, findings, second_look, tallies
from pit.models import Decision, Proposal, State
from tables.imports import importer
from tables.models import Correction, Round
from tables.rounds import records
from tests.forms import send
from tests.pit.support import as_typed, ask, deal, text, totals, url
from tests.refusals import refused
from tests.support import BANK, LOSER, MIS_SET_BANK, PIN, WINNER, a_record, book

BIGGER_WAGER = {"hands": [{"seat": 1, "wager": "100.00", **WINNER}]}


def adjust(client, round_id="R1", **typed):
    forms = client.get(url("adjust", round_id)).context
    sent = as_typed(forms["form"]) | as_typed(forms["play"]) | {"reason": "Seen on video"}
    return client.post(url("adjust", round_id), sent | typed)


def test_nothing_is_booked_until_a_second_person_approves(cast):
    original = book(a_record()).record
    before, proposal = totals(), ask(cast.pit1, change=BIGGER_WAGER)
    assert totals() == before
    corrections.approve(proposal.id, cast.pit2)
    assert (totals()["tray"], totals()["commission"], totals()["rounds"]) == (95_00, 5_00, 1)
    events = Booking.objects.values_list("event", flat=True)
    assert sorted(events) == ["correction", "pay", "reversal", "settle"]
    round = Round.objects.get()
    assert round.record == original
    (exported,) = records.full_json(round)["corrections"]
    assert (exported["asked_by"], exported["approved_by"]) == ("pit1", "pit2")
    assert Decision.objects.get().link == Correction.objects.get().link


@pytest.mark.parametrize(
    ("approver", "refusal"),
    [
        ("pit1", ["needs-second-person"]),
        ("d2", ["needs-second-person"]),
        ("books", ["needs-second-person"]),
    ],
)
def test_the_second_person_is_another_pit_boss(cast, approver, refusal):
    book(a_record())
    with refused(*refusal):
        corrections.approve(ask(cast.pit1).id, getattr(cast, approver))
    assert not Correction.objects.exists()


def test_nobody_approves_a_round_in_which_they_took_any_step(cast, table):
    logged = [{"kind": "dice", "at": "2026-03-14T21:04:00-07:00", "by": "pit2"}]
    book(a_record(id="dealt", dealer="pit2"), a_record(id="logged", steps=logged))
    for round_id in ("dealt", "logged", deal(cast.pit2, relief=cast.d1)):
        with refused("needs-second-person"):
            corrections.approve(ask(cast.pit1, round_id).id, cast.pit2)


def test_whoever_imported_a_slip_may_ask_to_correct_it_but_not_judge_it(cast, table):
    slip = a_record(bank=MIS_SET_BANK, imported_by="pit1")
    importer.run(lambda: [("line 1", slip)], pit_boss=cast.pit2)
    round = Round.objects.get()
    with refused("no-round-to-review"):
        second_look.draw(cast.pit2, round.day)
    with refused("needs-second-person"):
        findings.review(round.findings.get(), cast.pit2, State.ACKNOWLEDGED, "")
    with refused("needs-second-person", "pit2"):
        corrections.approve(ask(cast.pit1).id, cast.pit2)
    assert corrections.approve(ask(cast.pit2).id, cast.pit1).content["asked_by"] == "pit2"


def test_correcting_the_dice_changes_who_has_action_against_a_stake(cast, client_of):
    # From seat 3, a total of 9 starts at seat 2, and 10 at seat 1. The stake covers one wager.
    hands = [{"seat": 1, "wager": 50, **WINNER}, {"seat": 2, "wager": 50, **LOSER}]
    book(a_record(game="cardroom", bank={"seat": 3, "stake": 50, **BANK}, hands=hands))
    client = client_of(cast.pit1)
    page = text(client.get(adjust(client, dice="3-4-3").url))
    assert "The round Dice 3-4-2 3-4-3" in page
    booked = corrections.approve(Proposal.objects.get().id, cast.pit2)
    for result, outcomes in (
        (booked.round.result, ["no-action", "lose"]),
        (booked.result, ["win", "no-action"]),
    ):
        assert [hand["outcome"] for hand in result["hands"]] == outcomes
    assert tallies.count(Round.objects.all())["d1"].dice == {10: 1}
    assert verify().intact


def test_a_proposal_that_the_round_has_moved_on_from_cannot_be_approved(cast, client_of):
    book(a_record())
    first, second = ask(cast.pit1), ask(cast.pit1, change=BIGGER_WAGER)
    corrections.approve(first.id, cast.pit2)
    with refused("stale-page"):
        corrections.approve(second.id, cast.pit2)
    with refused("stale-page"):
        ask(cast.pit1, change=BIGGER_WAGER, follows=0)
    assert "Approve and book" not in text(client_of(cast.pit2).get(url("correction", second.id)))
    assert totals() == {"voids": 1}


def test_two_approvals_at_once_book_one_correction(cast, transactional_db):
    book(a_record())
    proposal, start, outcomes = ask(cast.pit1, change=BIGGER_WAGER), threading.Barrier(2), []

    def approve():
        start.wait()
        try:
            outcomes.append(type(corrections.approve(proposal.id, cast.pit2)))
        except Conflict:
            outcomes.append(Conflict)
        finally:
            connection.close()

    threads = [threading.Thread(target=approve) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert set(outcomes) == {Correction, Conflict}
    assert totals()["tray"] == 95_00


def test_a_declined_proposal_needs_a_note_and_can_never_be_approved(cast, client_of):
    book(a_record())
    proposal, client = ask(cast.pit1), client_of(cast.pit2)
    page = url("correction", proposal.id)
    assert "Add a note" in text(client.post(page, {"decline": ""}))
    replay = client.post(page, {"decline": "", "note": "The video shows a win"}, follow=True)
    assert "Declined by pit2. The video shows a win" in text(replay)
    assert "already declined by pit2" in text(client.post(page, {"approve": ""}))
    assert not Correction.objects.exists()


def test_the_second_person_can_sign_by_pin_on_the_askers_screen(cast, client_of):
    book(a_record())
    page, client = url("correction", ask(cast.pit1).id), client_of(cast.pit1)

    def sign(approver, pin):
        return text(send(client, page, {"approve": "", "approver": approver, "pin": pin}))

    assert "someone else must approve" in sign("", "")
    sign("pit1", PIN)
    assert "That PIN is wrong" in sign("pit2", "0000")
    assert "needs the PIN of a pit boss" in sign("d2", PIN)
    assert not Correction.objects.exists()
    sign("pit2", PIN)
    assert Correction.objects.get().content["approved_by"] == "pit2"


def test_a_double_click_asks_once(cast, client_of):
    book(a_record())
    sent, client = {"id": uuid.uuid4(), "follows": 0, "reason": "Misdeal"}, client_of(cast.pit1)
    pages = {client.post(url("void", "R1"), sent).url for _ in range(2)}
    assert pages == {url("correction", Proposal.objects.get().id)}


def test_an_unpaid_round_cannot_be_corrected(cast, table):
    with refused("payment-unconfirmed"):
        ask(cast.pit1, deal(cast.d1, pay=False))


def test_a_preview_shows_the_money_and_asks_nothing(cast, client_of):
    book(a_record())
    page = text(adjust(client_of(cast.pit1), preview="", **{"1-wager": "100"}))
    assert "Seat 1 Wager 13.00 100.00" in page
    assert "Seat 1 +$12.35 +$95.00 +$82.65 The house −$12.35 −$95.00 −$82.65" in page
    assert not Proposal.objects.exists()


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ({"1-low": "Kd Qs"}, "Kd appears twice"),
        ({"1-high": "8s 8h"}, "seat 1: has 4 cards"),
        ({"1-wager": "1.234"}, "fraction of a cent"),
        ({"1-wager": "0"}, "must be more than zero"),
        ({"dice": "3 4 7"}, "Give the three dice"),
        ({"dice": "19"}, "Give the three dice"),
        ({"2-declared": "win"}, "Give the wager"),
        ({"0-wager": "5"}, "This position banked"),
        ({"1-wager": "", "1-low": "", "1-high": ""}, "Void the round"),
        ({"1-wager": "20", "reason": " "}, "This field is required"),
    ],
)
@pytest.mark.slow
def test_a_bad_adjustment_is_explained_and_keeps_what_was_typed(cast, client_of, typed, complaint):
    book(a_record())
    page = adjust(client_of(cast.pit1), **typed, **{"1-player": "Card 4107"})
    assert complaint in text(page)
    assert b'value="Card 4107"' in page.content
    assert not Proposal.objects.exists()


@pytest.mark.parametrize("game", catalog.names())
@pytest.mark.slow
def test_the_form_carries_a_round_of_any_game_unchanged(cast, client_of, game):
    where = {"id": "R1", "table": "T1", "dealer": "d1", "at": "2026-03-14T21:05:00-07:00"}
    book(random_round(Random(game), catalog.game(game), error_rate=1, **where))
    assert "Nothing here differs" in text(adjust(client_of(cast.pit1)))


def test_the_form_carries_the_rarer_parts_of_a_round_unchanged(cast, client_of):
    hands = [
        {"seat": 1, "wager": 20, "side": {"fortune": 5}, "side_paid": {"fortune": 0}, **WINNER},
        {"seat": 2, "wager": 10, "dragon_of": 1, "cards": "Jh Ts 6s 6h 9d 4c 3s"},
        {"seat": 4, "wager": 10, "second_of": 1, "declared": "push", "sampled": True},
        {"seat": 5, "wager": 10, "void": "exposed card", "house_way": True, "envy_paid": 5},
    ]
    bank = a_record()["bank"] | {"seat": 3, "co_bank": True, "commission_taken": 1}
    book(a_record(game="fortune", bank=bank, hands=hands))
    assert "Nothing here differs" in text(adjust(client_of(cast.pit1)))
