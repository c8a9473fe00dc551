"""A slip beside what the tablet, or an earlier file, said of the same round."""

import io
import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from paigow import catalog
from paigow.felt import moves
from payouts.models import Total
from pit import findings
from pit.models import State
from rulebook import publishing
from tables.imports import importer
from tables.imports.files import open_rounds
from tables.live import play
from tables.models import Payment, Round, Table
from tables.rounds import records
from tests.refusals import refused
from tests.support import BANK, LOSER, WINNER, a_record, step
from tests.tables.imports.files import as_file, rows_of

HAND = {"seat": 1, "wager": "20.00", "declared": "win"}


def slip(**fields):
    """Round T1-0001 as it was played: seat 1 wins $19."""
    at = timezone.localtime().isoformat(timespec="seconds")
    return a_record(**{"id": "T1-0001", "at": at, "dice": [9], "hands": [HAND]} | fields)


def run(record, reason=None, **options):
    more = {"game": "", "reason": reason, "meter": record.get("meter")}
    rows = [row | more for row in rows_of(record)]
    with open_rounds(io.BytesIO(as_file(rows).encode())) as source:
        done = importer.run(source, **options)
    return done.rounds, done.payments, done.skipped


@pytest.fixture
def deal(cast, table):
    """Deals T1-0001 on the tablet, up to and including a step."""

    def deal(until):
        steps = {
            "wager": {"seat": 1, "wager": 20},
            "dice": {"dice": [3, 4, 2]},
            "bank's cards": BANK,
            "cards": {"seat": 1, **WINNER},
            "settle": {},
            "pay": {},
        }
        for name, said in steps.items():
            step(cast.d1, name.split()[-1], **said)
            if name == until:
                return

    return deal


def overpaid():
    return -sum(Total.objects.filter(name="payout-errors").values_list("value", flat=True))


@pytest.mark.parametrize("round_id", ["T1-0001", "t1-0001", "T1-1"])
def test_a_slip_that_says_less_than_the_tablet_is_the_same_round(deal, round_id):
    deal("pay")
    assert run(slip(id=round_id)) == (0, 0, 1)


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"dealer": "d2"}, ["id-taken", "dealer: d2, not d1"]),
        ({"at": "2026-03-14T21:05:00-07:00"}, ["id-taken", "time: 2026-03-14 21:05"]),
        ({"dice": [10]}, ["id-taken", "dice: 10, not 3 4 2"]),
        ({"bank": {"seat": 0, **LOSER}}, ["id-taken", "the bank's cards"]),
        (
            {"hands": [HAND | {"wager": "25.00"}]},
            ["id-taken", "seat 1's wager: $25.00, not $20.00"],
        ),
        ({"hands": [HAND | {"declared": "push"}]}, ["id-taken", "seat 1's outcome: push, not win"]),
        ({"hands": [HAND, HAND | {"seat": 2}]}, ["id-taken", "seat 2's wager: $20.00, not none"]),
    ],
)
def test_whatever_differs_is_named(deal, fields, refusal):
    deal("pay")
    with refused(*refusal):
        run(slip(**fields))


@pytest.mark.parametrize("until", ["settle", "pay"])
def test_what_a_slip_says_was_paid_is_recorded_once(deal, cast, until):
    deal(until)
    paper = slip(hands=[HAND | {"paid": "39.00"}])
    assert run(paper, pit_boss=cast.pit1) == (0, 1, 0)
    assert run(paper, pit_boss=cast.pit1) == (0, 0, 1)
    assert overpaid() == 20_00
    finding = Round.objects.get().findings.get()
    assert finding.cost_cents == 20_00
    with refused("needs-second-person", "You imported"):
        findings.review(finding, cast.pit1, State.ACKNOWLEDGED, "")
    assert Table.get("T1").round_id == "T1-0002"
    with refused("id-taken", "seat 1's payment", "$49.00", "$39.00"):
        run(slip(hands=[HAND | {"paid": "49.00"}]))
    call_command("verify", stdout=io.StringIO())


@pytest.mark.parametrize("until", ["wager", "dice"])
def test_the_round_in_play_is_not_a_slips_to_take(deal, until):
    deal(until)
    with refused("round-in-play"):
        run(slip(id="t1-1"))
    assert Table.get("T1").round_id == "T1-0001"


@pytest.mark.parametrize(("first", "second"), [("t1-0185", "T1-0185"), ("000412", "412")])
def test_an_id_is_one_however_it_is_typed(cast, table, first, second):
    assert run(slip(id=first)) == (1, 0, 0)
    assert run(slip(id=second)) == (0, 0, 1)
    with refused("id-taken", first):
        run(slip(id=second, dice=[10]))


def test_the_tablet_passes_over_a_number_that_a_slip_took(deal, cast):
    run(slip(id="t1-2"))
    deal("pay")
    assert Table.get("T1").round_id == "T1-0003"


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"table": "T2"}, ["wrong-table", "table T1"]),
        (
            {"hands": [HAND | {"wager": "200.00"}]},
            ["slip-differs-from-tablet", "seat 1's wager", "$200.00", "$20.00"],
        ),
        ({"at": (timezone.now() + timedelta(hours=23)).isoformat()}, ["time-in-future"]),
        (
            {"at": "2026-03-14T21:05:00-07:00"},
            ["slip-differs-from-tablet", "time: 2026-03-14 21:05"],
        ),
        ({"dealer": "books"}, ["slip-differs-from-tablet", "dealer: books, not d1"]),
        ({"id": "P-1", "dealer": "books"}, ["not-a-dealer", "'books'"]),
    ],
)
def test_an_awaited_slip_must_fit_what_the_tablet_began(deal, cast, fields, refusal):
    play.create_table("T2", catalog.game("standard"))
    deal("dice")
    step(cast.d1, "slip")
    with refused(*refusal):
        run(slip(**fields))
    assert run(slip(id="t1-1")) == (1, 0, 0)
    assert Round.objects.get().id == "T1-0001"


def test_a_slip_may_overrule_the_tablet_with_a_reason(deal, cast):
    deal("dice")
    step(cast.d1, "slip")
    run(slip(hands=[HAND | {"wager": "200.00"}]), reason="The bet was mis-keyed")
    assert "The bet was mis-keyed" in Round.objects.get().findings.get().message


def test_a_slip_is_settled_by_the_rules_then_in_force(cast, table):
    before = slip(id="P-1", at=timezone.now().isoformat())
    play.change_table("T1", "pit1", catalog.game("face-up"))
    run(before)
    run(slip(id="P-2", at=timezone.now().isoformat()))
    rounds = Round.objects.order_by("id")
    assert [round.result["hands"][0]["net"] for round in rounds] == ["19.00", "0.00"]
    assert not any(round.findings.exists() for round in rounds)


@pytest.mark.parametrize(("heard", "net"), [(False, "19.00"), (True, "0.00")])
def test_rules_published_in_an_outage_apply_once_the_tablet_has_them(deal, cast, heard, net):
    deal("wager")
    before = Table.get("T1").version
    publishing.publish(cast.pit1, catalog.game("face-up"), ["T1"])
    after = Table.get("T1").version
    on_paper = moves.FinishOnPaper(round="T1-0001")
    play.take_step(
        "T1", cast.d1, play.StepRequest("slip", "s1", after if heard else before, on_paper)
    )
    run(slip())
    assert Round.objects.get().result["hands"][0]["net"] == net
    assert not Round.objects.get().findings.exists()
    call_command("verify")


def test_an_unconfirmed_round_is_exported_and_imported_as_it_was(deal):
    deal("settle")
    exported = records.full_json(Round.objects.get()) | {"id": "Elsewhere"}

    def bring_in(record):
        with open_rounds(io.BytesIO(json.dumps(record).encode())) as source:
            importer.run(source)

    bring_in(exported)
    bring_in(exported)
    assert not Payment.objects.exists()
    bring_in(exported | {"unconfirmed": False})
    assert Payment.objects.get().round_id == "Elsewhere"
    call_command("verify", stdout=io.StringIO())


@pytest.mark.parametrize(
    ("held", "short_cents"),
    [(WINNER, 0), ({"low": "Ah Kh", "high": "Qh Jh Th 9h 8h"}, 20)],
    ids=["no prize", "the jackpot"],
)
def test_a_slip_confirms_a_round_that_was_booked_after_the_meter_moved(cast, held, short_cents):
    bets = {"seat": 1, "wager": "20.00", "side": {"progressive": "1.00"}}
    for table, cards in (("T2", WINNER), ("T1", held)):
        play.create_table(table, catalog.game("progressive"))
        steps = [("wager", bets), ("dice", {"dice": [9]}), ("cards", BANK)]
        for kind, said in (*steps, ("cards", {"seat": 1, **cards}), ("settle", {})):
            step(cast.d1, kind, table, **said)
    step(cast.d1, "slip")
    paper = slip(hands=[bets | held], meter="10000.00")
    assert run(paper, pit_boss=cast.pit1) == (0, 1, 0)
    assert run(paper, pit_boss=cast.pit1) == (0, 0, 1)
    assert overpaid() == -short_cents
    assert Round.objects.get(pk="T1-0001").findings.filter(kind="payout").count() == bool(
        short_cents
    )
    call_command("verify")
