"""After any correction, the meter is where playing the rounds as they now stand would leave it."""

import random
import uuid

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from casino.db import locks
from casino.models import House
from integrity.verify import verify
from paigow import catalog
from paigow.record import Correction
from payouts import days, ledger, meter_adjustments
from payouts.reports.journal import Journal
from payouts.reports.registers import Corrections
from payouts.reports.side_bets import Progressive
from pit import corrections, second_look
from tables.live import play
from tables.models import Finding, Round
from tables.rounds import booking, records
from tables.rounds.meter import counted_ahead, recount
from tests.forms import hidden_fields
from tests.payouts.support import report
from tests.support import PIN, a_record, book

BANK = {"low": "Kd 9c", "high": "Ks 7c 5s 3d 2c"}
HANDS = {
    "loser": {"low": "7d 6s", "high": "Qs 9s 8d 4h 2s"},
    "jackpot": {"low": "Ah Kh", "high": "Qh Jh Th 9h 8h"},
    "aces": {"low": "4d 3s", "high": "As Ah Ad Ac Jk"},
    "no bet": {"declared": "push", "side": {}},
}


def hands(kind):
    return [{"seat": 1, "wager": 10, "side": {"progressive": 1}, "player": "Lee"} | HANDS[kind]]


@pytest.fixture
def deal(cast, api_of):
    """Books live rounds at two tables, on a meter that starts at $50,000."""
    for code in ("T1", "T2"):
        play.create_table(code, catalog.game("progressive"))
    book(a_record(id="R0", game="progressive", bank=BANK, hands=hands("no bet"), meter=50000))
    clients = {code: api_of(cast.d1, code) for code in ("T1", "T2")}

    def deal(round_id, kind, table="T1"):
        body = {"id": round_id, "dice": [8], "bank": BANK, "hands": hands(kind)}
        answer = clients[table].post(
            "/api/v1/rounds/", body | {"approval": {"by": "pit1", "pin": PIN}}
        )
        assert answer.status_code == 201, answer.content

    return deal


def correct(round_id, kind):
    change = {"void": True} if kind == "void" else {"hands": hands(kind)}
    people = {"asked_by": "pit1", "approved_by": "pit2", "at": timezone.now()}
    with locks.locked_transaction("T1", "T2"):
        booking.correct(round_id, Correction.read({"reason": "Video", **change, **people}))


def meter():
    return ledger.read_meter("progressive")


def test_taking_back_a_jackpot_leaves_the_meter_as_if_the_round_had_never_been(deal):
    for round_id, kind in (("A", "loser"), ("J", "jackpot"), ("B", "loser")):
        deal(round_id, kind)
    assert meter() == 10_000_20
    correct("A", "jackpot")
    assert meter() == 10_000_20
    correct("A", "void")
    assert meter() == 10_000_20
    costs = Finding.objects.filter(kind="meter").order_by("id").values_list("cost_cents", flat=True)
    assert list(costs) == [40_000_20, 20]
    call_command("verify")


def test_the_preview_names_the_later_winner_who_is_short(deal, cast, client_of):
    deal("A", "jackpot")
    deal("J", "jackpot", "T2")
    proposal = corrections.ask(uuid.uuid4(), "A", cast.pit1, "Video", {"void": True}, 0)
    [counted] = corrections.effect_of(proposal).meters
    assert counted.prizes == [("J", 1, "Lee", 10_000_20, 50_000_20)]
    page = client_of(cast.pit2).get(reverse("pit:correction", args=[proposal.id])).text
    assert all(part in page for part in ("Lee", "$10,000.20", "$50,000.20"))


def test_a_prize_won_since_the_preview_is_shown_before_the_approval(deal, cast, client_of):
    deal("A", "jackpot")
    proposal = corrections.ask(uuid.uuid4(), "A", cast.pit1, "Video", {"void": True}, 0)
    client, url = client_of(cast.pit2), reverse("pit:correction", args=[proposal.id])
    form = hidden_fields(client.get(url).text) | {"approve": ""}
    deal("J", "jackpot", "T2")

    refused = client.post(url, form).text

    assert "has changed since you opened" in refused
    deal("B", "loser")
    assert client.post(url, form | hidden_fields(refused)).status_code == 302


def test_the_preview_keeps_a_second_looks_round_hidden(deal, cast, client_of):
    deal("A", "jackpot")
    deal("J", "jackpot", "T2")
    second_look.draw(cast.pit2, Round.objects.get(pk="J").day, "T2")
    proposal = corrections.ask(uuid.uuid4(), "A", cast.pit1, "Video", {"void": True}, 0)

    page = client_of(cast.pit2).get(reverse("pit:correction", args=[proposal.id])).text

    assert "hidden from you" in page
    assert "Lee" not in page


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_any_run_of_rounds_and_corrections_matches_a_fresh_count(deal, seed):
    chance, standing = random.Random(seed), {}
    for number in range(24):
        kind = chance.choice(["loser", "loser", "no bet", "aces", "jackpot"])
        if standing and chance.random() < 0.4:
            round_id, kind = chance.choice(list(standing)), chance.choice([kind, kind, "void"])
            correct(round_id, kind)
        else:
            deal(round_id := f"R{number + 1}", kind, chance.choice(["T1", "T2"]))
        standing[round_id] = kind
        cents = 50_000_00
        for kind in standing.values():
            cents += 0 if kind in ("void", "no bet") else 20
            cents = {"jackpot": 10_000_00, "aces": cents - cents // 10}.get(kind, cents)
        assert meter() == cents
    call_command("verify")


def test_a_finding_about_a_second_looks_prize_is_kept_from_its_reviewer(
    deal, cast, client_of, api_of
):
    deal("A", "jackpot")
    deal("J", "jackpot", "T2")
    correct("A", "void")
    second_look.draw(cast.pit2, Round.objects.get(pk="J").day, "T2")

    def told(person):
        pages = [reverse("pit:findings"), reverse("pit:round", args=["A"])]
        answers = [*map(client_of(person).get, pages), api_of(person).get("/api/v1/rounds/A/")]
        return {"of round J won" in answer.text for answer in answers}

    assert (told(cast.pit1), told(cast.pit2)) == ({True}, {False})
    review = reverse("pit:review", args=[Finding.objects.get(about="J").pk])
    assert client_of(cast.pit2).post(review, {"state": "acknowledged"}).status_code == 403


def adjust(cast, dollars):
    meter_adjustments.adjust("progressive", dollars * 100, "Agreed", cast.pit1, cast.pit2)


def test_an_adjustment_is_carried_through_a_correction_of_an_earlier_round(deal, cast):
    deal("A", "loser")
    adjust(cast, -20_000)
    deal("B", "loser", "T2")
    stood = ledger.read_meter("progressive")
    share = (stood - 30_000_00) // 2

    correct("A", "void")

    assert ledger.read_meter("progressive") == stood - share == 30_000_00 + share
    assert verify().damage == []


def test_a_jackpot_that_is_voided_gives_back_the_meter_with_its_later_adjustment(deal, cast):
    deal("A", "jackpot")
    adjust(cast, 700)

    correct("A", "void")

    assert ledger.read_meter("progressive") == 50_700_00
    assert verify().damage == []


def test_a_meter_that_was_adjusted_to_nothing_is_recounted_from_nothing(deal, cast):
    adjust(cast, -50_000)
    deal("A", "loser")

    correct("A", "void")

    assert ledger.read_meter("progressive") == 0


def test_a_meter_is_adjusted_once_by_two_people_with_a_reason(deal, cast, client_of):
    client, url = client_of(cast.pit1), reverse("payouts:meters")
    said = {"bet": "progressive", "way": -1, "cents": "100", "reason": "Moved", "pin": PIN}
    said |= hidden_fields(client.get(url).text) | {"approver": "pit2"}
    for change, cause in [
        ({"approver": "pit1"}, "both signatures"),
        ({"reason": ""}, "required"),
        ({"pin": "0000"}, "PIN is wrong"),
        ({"cents": "50,000.01"}, "must stay from"),
    ]:
        assert cause in client.post(url, said | change).text

    assert [client.post(url, said).status_code for _ in range(2)] == [302, 302]
    assert "has changed" in client.post(url, said | {"id": uuid.uuid4()}).text
    assert ledger.read_meter("progressive") == 49_900_00
    today = days.current(House.get())
    total = report(Progressive, today)["total"]
    assert [total[key] for key in ("opening", "adjusted", "jackpots", "closing")] == [
        "50000.00",
        "-100.00",
        "0.00",
        "49900.00",
    ]
    assert report(Corrections, today)["rows"][0]["event"] == "Meter adjusted"
    assert report(Journal, today, by="table")["total"] == {"debit": "100.00", "credit": "100.00"}


def test_a_recount_made_ahead_needs_only_the_bets_that_came_since(deal, monkeypatch):
    deal("R1", "loser")
    round = Round.objects.get(pk="R1")
    before = records.full_record(round)
    after = before.model_copy(update={"void": "Misdeal"})
    with counted_ahead(round, before, after), monkeypatch.context() as patch:
        deal("R2", "loser", "T2")
        patch.delattr("tables.rounds.meter._read")
        [ahead] = recount(round, before, after)
    assert [ahead] == recount(round, before, after)
