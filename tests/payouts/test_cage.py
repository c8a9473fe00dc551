import uuid

import pytest
from django.urls import reverse

from casino.models import House, Role
from integrity.verify import verify
from payouts import cage, chips, closing, days, transfers
from payouts.chips import Signers
from payouts.models import ChipSlip, Transfer, TransferStep
from payouts.reports.journal import Journal
from payouts.reports.registers import FillsAndCredits
from tests.forms import hidden_fields, send
from tests.integrity.tampering import after, said
from tests.payouts.support import DAY, at, enter_drop, line, report, sign
from tests.refusals import refused
from tests.support import PIN, hire

FIVE_THOUSAND = {100_00: 50}


@pytest.fixture
def crew(cast, table):
    House.objects.create(pk=1, cage_steps=True)
    cast.cashier, cast.guard = hire("cashier", Role.CAGE), hire("guard", Role.SECURITY)
    sign(cast, "opener", 20_000, 6)
    return cast


def take(crew, kind, steps=3):
    """Asks for $5,000 of chips, and takes so many of the steps after that."""
    transfer = cage.ask("T1", kind, FIVE_THOUSAND, crew.pit1, at=at(12))
    for step in transfers.STEPS[:steps]:
        role = transfers.signer_of(transfer, step)
        if role == Role.PIT:
            cage.sign_at_table(transfer, Signers(crew.d1, crew.pit2, at=at(12)))
        else:
            cage.sign(transfer, step, crew.cashier if role == Role.CAGE else crew.guard, at(12))
    return transfer


def in_transit():
    rows = report(Journal, last=days.current(House.get()))["rows"]
    return [row.get("debit") for row in rows if row["account"] == "in-transit"]


@pytest.mark.parametrize(("kind", "closer"), [("fill", 25_000), ("credit", 15_000)])
def test_chips_count_at_the_table_and_leave_nothing_in_transit(kind, closer, crew):
    take(crew, kind)
    sign(crew, "closer", closer, 29)
    enter_drop(0)

    assert (line().win, line().chips(kind)) == (0, 5_000_00)
    assert (transfers.unfinished(), in_transit(), verify().damage) == ([], [], [])
    assert report(FillsAndCredits)["rows"][0]["note"] == "Request 1"


def test_two_signatures_are_not_enough_where_the_cage_s_steps_are_on(crew):
    with refused("cage-needed"):
        sign(crew, "fill", 50_000, 12)

    House.objects.update(cage_steps=False)
    assert sign(crew, "fill", 50_000, 12).cents == 50_000_00
    with refused("cage-steps-off"):
        take(crew, "fill")


def test_each_step_is_taken_in_turn_by_its_own_person(crew):
    transfer = take(crew, "fill", steps=0)
    with refused("transfer-step-not-due"):
        cage.sign_at_table(transfer, Signers(crew.d1, crew.pit2))
    with refused("wrong-signer"):
        cage.sign(transfer, "issued", crew.guard)
    cage.sign(transfer, "issued", crew.cashier)
    crew.cashier.role = Role.SECURITY
    crew.cashier.save()
    with refused("same-person-twice"):
        cage.sign(transfer, "carried", crew.cashier)
    cage.sign(transfer, "carried", crew.guard)
    with refused("same-person-twice"):
        cage.sign_at_table(transfer, Signers(crew.d1, crew.pit1))

    assert not ChipSlip.objects.filter(kind="fill").exists()


def test_a_fill_in_transit_is_on_the_checklist_the_floor_and_the_journal(crew, client_of):
    take(crew, "fill", steps=2)
    sign(crew, "closer", 20_000, 29)
    enter_drop(0)

    assert in_transit() == ["5000.00"]
    assert "Fill of $5,000.00 to T1" in client_of(crew.pit1).get(reverse("pit:floor")).text
    with refused("close-needs-reason", "on its way to the table"):
        closing.close(DAY, "books")


def test_only_the_cage_takes_back_a_fill_that_it_issued(crew):
    transfer = take(crew, "fill", steps=2)
    with refused("wrong-signer"):
        cage.cancel(transfer, crew.pit1, "Wrong chips")
    for _ in range(2):
        cage.cancel(transfer, crew.cashier, "Wrong chips")

    assert (transfers.unfinished(), in_transit(), verify().damage) == ([], [], [])
    with refused("transfer-step-not-due"):
        cage.sign_at_table(transfer, Signers(crew.d1, crew.pit2))


def test_a_credit_that_left_the_tray_is_cancelled_by_voiding_its_slip(crew):
    transfer = take(crew, "credit", steps=2)
    with refused("transfer-has-slip"):
        cage.cancel(transfer, crew.cashier, "Short")
    chips.void(ChipSlip.objects.get(kind="credit"), Signers(crew.d1, crew.pit1, "Short"))

    assert (transfers.unfinished(), in_transit(), verify().damage) == ([], [], [])


def test_a_slip_that_the_cage_signed_for_is_voided_only_with_a_cashier(crew):
    take(crew, "fill")
    slip = ChipSlip.objects.get(kind="fill")
    with refused("wrong-signer"):
        chips.void(slip, Signers(crew.d1, crew.pit1, "Wrong table"))
    assert not ChipSlip.objects.get(kind="fill").is_void

    chips.void(slip, Signers(crew.d1, crew.pit1, "Wrong table", cashier=crew.cashier))

    assert (transfers.of_slip(slip).status, in_transit(), verify().damage) == ("Cancelled", [], [])


def test_every_form_is_harmless_when_it_is_sent_twice(crew, client_of):
    def twice(person, url, data):
        client = client_of(person)
        sent = hidden_fields(client.get(url).text) | data
        answers = [client.post(url, sent) for _ in range(2)]
        assert [answer.status_code for answer in answers] == [302, 302]
        return answers[0].url

    ask = client_of(crew.pit1).get(reverse("payouts:sign", args=["T1", "fill"])).url
    page = twice(crew.pit1, ask, {"chips_10000": 50})
    twice(crew.cashier, page, {"signer": "cashier", "pin": PIN})
    twice(crew.cashier, page, {"signer": "guard", "pin": PIN})
    table = {"dealer": "d1", "dealer_pin": PIN, "pit_boss": "pit2", "pit_boss_pin": PIN}
    twice(crew.pit1, page, table)

    assert (Transfer.objects.count(), TransferStep.objects.count()) == (1, 3)
    assert ChipSlip.objects.get(kind="fill").cents == 5_000_00


def test_a_request_is_refused_if_a_colleague_has_just_made_one(crew, client_of):
    client, url = client_of(crew.pit2), reverse("payouts:ask", args=["T1", "fill"])
    drawn = hidden_fields(client.get(url).text)
    take(crew, "fill", steps=0)

    assert "has changed" in client.post(url, drawn | {"chips_10000": 50}).text
    assert "needs some chips" in send(client, url, {}).text
    assert Transfer.objects.count() == 1
    with refused("form-already-sent"):
        cage.ask("T1", "fill", {100_00: 1}, crew.pit1, form_id=Transfer.objects.get().id)
    assert cage.ask("T1", "fill", {100_00: 1}, crew.pit1, form_id=uuid.uuid4()).number == 2


def test_verify_names_a_request_whose_signature_was_taken_away(crew):
    take(crew, "fill")

    found = after(TransferStep.objects.filter(kind="carried").delete)

    assert "Request 1: its steps are out of order" in said(found)
