"""What a round's record says of its camera, and when that is a finding."""

import json
from io import StringIO

import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from integrity.verify import verify
from paigow import catalog
from paigow.cards import DECK, show
from paigow.felt import card_entry
from paigow.piles import Pile
from paigow.readings import SureCards, as_read
from paigow.record import read_record
from paigow.settlement import settle
from tables.live import booked_result, play
from tables.models import Round
from tables.rounds import records
from tests.pit.support import correct
from tests.refusals import refused
from tests.support import BANK, LOSER, MIS_SET_BANK, PUSHER, WINNER, a_record, book, step
from tests.tables.cameras.support import ANOTHER_WINNER, DEALT, TABLE, accept, finish, read


def changed(round):
    return {r["seat"]: r["changed"] for r in round.record["readings"] if "changed" in r}


def found(round):
    return list(round.findings.values_list("kind", "seat", "cost_cents", "gained_by"))


def test_a_whole_table_is_one_step_and_one_undo(tablet, cast):
    proposed = read(tablet)
    assert card_entry.needs(accept(cast.d1, proposed, dict(reversed(DEALT.items())))) == []
    assert not any(card_entry.piles(step(cast.d1, "undo")).values())
    accept(cast.d1, proposed)
    round = finish(cast.d1)
    assert round.record["readings"] == [{"seat": seat, **hand} for seat, hand in DEALT.items()]
    assert (len(round.record["pictures"]), found(round), round.house_cents) == (1, [], -13_75)


def test_a_step_with_one_bad_hand_enters_none(tablet, cast, table):
    proposed = read(tablet)
    with refused("card-repeated"):
        accept(cast.d1, proposed, DEALT | {2: WINNER})
    with refused("bank-cards-first"):
        accept(cast.d1, proposed, {1: WINNER})
    with refused("seat-repeated"):
        step(cast.d1, "read", reading=proposed["reading"], hands=[BANK, {"seat": 0, **BANK}])
    table.refresh_from_db()
    assert not play.felt_of(table).bank.held


def test_the_step_is_taken_once_and_the_sender_cannot_say_what_was_read(tablet, table):
    table.refresh_from_db()
    said = {
        "id": "a",
        "version": table.version,
        "reading": read(tablet)["reading"],
        "hands": [BANK],
    }

    def send(body):
        return tablet.post(f"{TABLE}steps/read/", body, "application/json").json()

    assert send(said | {"readings": []})["code"] == "unknown-field"
    assert [send(said)["version"], send(said)["version"]] == [table.version + 1] * 2


def test_the_house_way_is_checked_before_any_chip_moves(tablet, cast):
    hands = DEALT | {0: MIS_SET_BANK}
    felt = accept(cast.d1, read(tablet, hands), hands)
    assert booked_result.shown(felt)[0].fault == "house-way"
    step(cast.d1, "cards", **BANK)
    round = finish(cast.d1)
    assert (changed(round), [kind for kind, *_ in found(round)]) == ({}, ["house-way"])


def test_cards_that_were_asked_for_overrule_nothing(tablet, cast):
    accept(cast.d1, read(tablet, DEALT | {1: {"low": "Jh? Ts?", "high": "8s 4d 2d"}}))
    round = finish(cast.d1)
    assert round.record["readings"][1] == {"seat": 1, "high": "8s 4d 2d"}
    assert found(round) == []


def test_a_change_that_moves_no_money_is_recorded_and_is_no_finding(tablet, cast):
    accept(cast.d1, read(tablet), DEALT | {1: WINNER | {"high": "8s 8h 8c 4d 2h"}})
    round = finish(cast.d1)
    assert (changed(round), found(round)) == ({1: "2d"}, [])


@pytest.mark.parametrize("how", ["at once", "later", "after undo", "unaccepted", "read worse"])
def test_a_change_that_moves_money_is_a_finding_however_it_is_made(tablet, cast, how):
    proposed, hands = read(tablet), DEALT | {2: ANOTHER_WINNER}
    if how == "read worse":
        proposed = read(tablet, DEALT | {2: {"low": "Qh"}})
    if how in ("later", "after undo"):
        accept(cast.d1, proposed)
    if how == "after undo":
        step(cast.d1, "undo")
    if how in ("at once", "read worse"):
        accept(cast.d1, proposed, hands)
    else:
        for seat, hand in hands.items():
            step(cast.d1, "cards", seat=seat, **hand)
    round = finish(cast.d1)
    # Seat 2 wins $9.50, where it would have lost $10.
    assert (changed(round), found(round)) == (
        {2: "Qh Td Ks 9s 7d 4h 2s"},
        [("camera", 2, 19_50, 2)],
    )


def test_a_hand_that_is_set_again_and_read_again_overrules_nothing(tablet, cast):
    read(tablet, DEALT | {1: {"low": "4d 2d", "high": "8s 8h 8c Ah Qs"}})
    accept(cast.d1, read(tablet))
    assert found(finish(cast.d1)) == []


def test_a_void_after_a_reading_that_was_turned_down_needs_a_pit_boss(tablet, cast):
    read(tablet)
    with refused("approval-needed"):
        step(cast.d1, "irregularity", reason="bad-stub")
    step(cast.d1, "irregularity", approver=cast.pit1, reason="bad-stub")
    round = Round.objects.get()
    assert (len(round.record["pictures"]), found(round)[0][0]) == (1, "void")
    assert verify().intact


def test_a_call_against_a_hand_that_was_read_is_a_finding(tablet, cast):
    accept(cast.d1, read(tablet), {0: BANK, 2: LOSER})
    step(cast.d1, "declare", seat=1, outcome="surrender")
    assert found(finish(cast.d1)) == [("camera", 1, 48_75, 0)]


def test_changing_the_banks_cards_is_priced_at_every_seat(tablet, cast):
    weak = {"low": "Jh Ts", "high": "Qc 7h 5s 3d 2c"}
    accept(cast.d1, read(tablet, DEALT | {0: weak}))
    assert found(finish(cast.d1)) == [("camera", 0, 19_50, 0)]


def test_a_round_that_was_read_survives_correction_verify_export_and_import(tablet, cast, api_of):
    accept(cast.d1, read(tablet), DEALT | {2: ANOTHER_WINNER})
    round = finish(cast.d1)
    hands = [{"seat": 1, "wager": 25, **WINNER}, {"seat": 2, "wager": 10, **LOSER}]
    correct(round.id, hands=hands)
    assert found(round) == [("camera", 2, 19_50, 2)]
    assert not settle(records.full_record(round)).findings
    assert verify().intact
    [fed, _] = api_of(cast.books).get("/api/v1/rounds/").json()["results"]
    assert fed["findings"][0]["code"] == "camera"

    call_command(
        "export_rounds",
        "--from",
        str(round.day),
        "--to",
        str(round.day),
        stdout=(out := StringIO()),
    )
    exported = json.loads(out.getvalue())
    assert book(exported) == round
    copy = book(exported | {"id": "copy", "table": "T2"})
    for name in ("readings", "pictures"):
        assert copy.record[name] == round.record[name]
    assert found(copy) == found(round)


def test_the_pits_correction_of_a_hand_is_not_put_down_to_the_dealer(tablet, cast):
    accept(cast.d1, read(tablet), DEALT | {1: WINNER | {"high": "8s 8h 8c 4d 2h"}})
    round = finish(cast.d1)
    hands = [{"seat": 1, "wager": 25, **PUSHER}, {"seat": 2, "wager": 10, "declared": "win"}]
    correct(round.id, hands=hands)
    assert found(round) == []
    assert verify().intact


def test_a_program_cannot_claim_that_a_live_round_was_read(cast, table, api_of):
    record = a_record(at=None, readings=[{"seat": 1, **WINNER}])
    assert api_of(cast.d1).post("/api/v1/rounds/", record).json()["code"] == "server-supplies"


@pytest.mark.parametrize(
    ("readings", "code"),
    [
        ([{"seat": 1}, {"seat": 1}], "seat-repeated"),
        ([{"seat": 1, "low": "As Ks Qs"}], "wrong-card-count"),
        ([{"seat": 1, "low": "As", "high": "As"}], "card-repeated"),
        ([{"seat": 1, "low": "As", "changed": "Ks"}], "bad-field"),
    ],
)
def test_a_reading_that_cannot_have_happened_is_refused(readings, code):
    with refused(code):
        settle(read_record(a_record(readings=readings)))


@settings(max_examples=200)
@given(
    st.permutations(DECK[:12]),
    st.permutations(DECK[:12]),
    st.integers(0, 7),
    st.integers(0, 2),
    st.integers(0, 5),
)
def test_a_hand_as_read_is_always_a_whole_hand_with_its_sure_cards(entered, seen, split, low, high):
    pile = Pile.read({"seat": 1, "low": show(entered[:split]), "high": show(entered[split:7])})
    sure = SureCards.read({"seat": 1, "low": show(seen[:low]), "high": show(seen[2 : 2 + high])})
    lows, highs = as_read(sure, pile, catalog.game("standard"))
    assert len(lows + highs) == len({*lows, *highs}) == 7
    assert (lows[:low], highs[:high]) == (sure.low, sure.high)
    assert {*lows, *highs} <= {*sure.held, *pile.held}
