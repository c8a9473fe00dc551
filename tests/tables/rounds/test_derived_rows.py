"""Seats, wagers and bank turns follow from history, on every route."""

import json
from itertools import permutations

import pytest

from integrity.rebuilding import rebuild
from integrity.verify import verify
from paigow.record import read_record
from paigow.settlement import settle
from pit import search
from pit.statement import statement
from tables.models import BankTurn, PlayedHand, Seat, Step, Wager
from tables.rounds import derived_rows
from tests.integrity.tampering import after, said
from tests.pit.support import correct
from tests.support import BANK, LOSER, ROOT, WINNER, a_record, book, step


def test_wagers_add_up_to_what_was_due_and_paid_in_every_kind_of_round():
    for name in ("banking", "games"):
        for line in (ROOT / f"tests/cases/{name}.jsonl").read_text().splitlines():
            case = json.loads(line)
            if "error" in case["expect"]:
                continue
            record = read_record(case["record"])
            result = settle(record)
            wagers = derived_rows.wagers(record, result, paid=True)
            for place, account in statement(
                record, result, record.resolve_rules()
            ).accounts.items():
                its = [wager for wager in wagers if (wager.seat, wager.behind) == place]
                assert sum(wager.due_cents for wager in its) == account.due_cents
                assert sum(wager.paid_cents for wager in its) == account.paid_cents


def test_a_tablet_round_has_its_seats_wager_and_dealers(cast, table):
    step(cast.d1, "seat", seat=2, wager=13, player="Ann")
    step(cast.d1, "move", seat=2, to=1)
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **BANK)
    step(cast.d1, "cards", seat=1, **WINNER)
    step(cast.d1, "settle")
    assert (Wager.objects.get().due_cents, Wager.objects.get().paid_cents) == (12_35, None)
    step(cast.d2, "handover")
    step(cast.d2, "pay", moved=[{"seat": 1, "paid": "13.00"}])
    step(cast.d2, "leave", seat=1)

    first, second = Seat.objects.order_by("since")
    times = dict(Step.objects.values_list("kind", "at"))
    assert (first.number, first.since, first.until) == (2, times["seat"], times["move"])
    assert (second.number, second.since, second.until) == (1, times["move"], times["leave"])
    assert first.visit == second.visit
    assert not first.wagers()
    assert list(second.wagers().values_list("player", "paid_cents")) == [("Ann", 13_00)]
    for dealer, rounds in (("d1", 1), ("d2", 1), ("pit1", 0)):
        assert len(search.find(search.SearchQuery(dealer=dealer)).hits) == rounds
    assert said(verify()) == ""


@pytest.mark.parametrize("order", list(permutations([0, 15, 30])))
def test_whole_rounds_make_the_same_seats_in_any_order(db, order):
    for minute in (*order, 55):
        book(a_record(id=f"R{minute}", at=f"2026-03-14T21:{minute:02d}:00-07:00"))
    seats = Seat.objects.order_by("since")
    assert [(s.since.minute, s.until.minute, s.wagers().count()) for s in seats] == [
        (0, 30, 3),
        (55, 55, 1),
    ]


def test_a_correction_carries_through(cast):
    offers = [{"seat": 6, "answer": "pass"}, {"seat": 3, "answer": "co-bank"}]
    book(a_record(bank={"seat": 3, "co_bank": True, **BANK}, offers=offers))
    turns = BankTurn.objects.order_by("order").values_list("seat", "answer", "chung")
    assert list(turns.all()) == [(6, "pass", ""), (3, "co-bank", "half")]
    correct("R1", hands=[{"seat": 2, "wager": 40, "player": "Ann", **LOSER}])
    wagers = Wager.objects.values_list("seat", "kind", "amount_cents", "paid_cents")
    assert set(wagers) == {(2, "main", 40_00, -40_00), (3, "bank", 20_00, 19_00)}
    assert set(Seat.objects.values_list("number", "player")) == {(2, "Ann"), (3, "")}
    assert said(verify()) == ""


@pytest.mark.parametrize("model", [Seat, Wager, BankTurn, PlayedHand])
def test_verify_finds_an_edited_or_missing_row_and_rebuild_mends_it(db, model):
    book(a_record())
    assert "rebuild" in said(after(lambda: model.objects.update(player="Eve")))
    model.objects.all().delete()
    assert not verify().intact
    assert rebuild() == 1
    assert verify().intact


def test_wagers_behind_a_hand_and_stakes_behind_the_bank_have_their_own_rows():
    bank = {"seat": 3, "stake": 30, "behind": [{"stake": 100, "player": "Bo"}], **BANK}
    hand = {"seat": 1, "wager": 20, "behind": [{"wager": 25, "player": "Cy"}], **WINNER}
    record = read_record(a_record(game="cardroom", rules={"backline": 1}, bank=bank, hands=[hand]))
    wagers = derived_rows.wagers(record, settle(record), paid=True)
    assert [(w.seat, w.behind, w.player, w.action_cents, w.won_cents) for w in wagers] == [
        (1, 0, "", 20_00, 20_00),
        (1, 1, "Cy", 25_00, 25_00),
        (3, 0, "", 30_00, -30_00),
        (3, 1, "Bo", 15_00, -15_00),
    ]
