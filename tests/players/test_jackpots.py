from datetime import date

import pytest
from django.core import serializers

from casino.history import keyring
from casino.models import Role
from integrity.verify import verify
from payouts import figures, reconciliation
from payouts.models import Account
from payouts.query import Query
from pit.desk import jackpots
from pit.desk.jackpots import Status
from players import tax_numbers
from players.models import Identity, TaxForm, TaxNumberReading, Thresholds
from tables.models import Table
from tests.payouts.support import enter_drop
from tests.pit.support import correct, text
from tests.players.support import hit_the_jackpot, paperwork, today, url
from tests.refusals import refused
from tests.support import PIN, hire, step

PRIZE = 10_000_20
WITHHELD = 2_399_81  # 24% of the $9,999.20 that was won
OFF_TRAY = (Account.PRIZES_HELD, Account.TAX_WITHHELD, Account.CAGE_PRIZES)


def balances():
    return [figures.total_of(Query(date.min, date.max), figures.ACCOUNTS[a]) for a in OFF_TRAY]


def waiting():
    return [win.status for win in jackpots.waiting(None)]


@pytest.mark.parametrize(
    ("win", "stake", "has_number", "withheld"),
    [
        (5_000_00, 5_00, True, 0),
        (5_000_01, 5_00, True, 1_200_00),
        (6_000_00, 20_00, True, 1_440_00),
        (6_000_00, 20_01, True, 0),
        (2_000_00, 5_00, False, 480_00),
    ],
)
def test_withholding_needs_both_the_amount_and_the_multiple(win, stake, has_number, withheld):
    assert Thresholds().withheld_cents(win, stake, has_number=has_number) == withheld


@pytest.mark.parametrize(
    ("payer", "left_the_tray", "booked"),
    [
        (None, 0, [PRIZE, 0, 0]),
        ("tray", PRIZE - WITHHELD, [0, WITHHELD, 0]),
        ("cage", 0, [0, WITHHELD, PRIZE - WITHHELD]),
    ],
)
def test_table_win_is_the_same_whoever_pays(
    floor, client_of, open_tray, payer, left_the_tray, booked
):
    open_tray("T2")
    page, pit = hit_the_jackpot(floor, hold_taxable=True), client_of(floor.pit1)
    assert (Table.get("T2").round_id, waiting()) == ("T2-0002", [Status.HELD])
    if payer:
        said = paperwork(pit, page, payer=payer)
        assert [pit.post(page, said).status_code for _ in range(2)] == [302, 302]
        assert waiting() == []
    assert balances() == booked
    open_tray("T2", "closer", 20_000_00 + 1_00 - 23_75 - left_the_tray)
    enter_drop(0, today(), "T2")
    line = reconciliation.table_day("T2", today())
    assert (line.win, line.variance) == (1_00 - 23_75 - PRIZE, 0)
    assert verify().damage == []


def test_a_program_that_pays_in_full_is_booked_as_before_and_the_form_is_still_due(
    floor, client_of
):
    page, pit = hit_the_jackpot(floor), client_of(floor.pit1)
    assert (balances(), waiting()) == ([0, 0, 0], [Status.FORM_DUE])
    pit.post(page, paperwork(pit, page, payer="already"))
    assert (balances(), waiting()) == ([0, 0, 0], [])


@pytest.mark.parametrize(
    "wrong",
    [
        {"signed": ""},
        {"pin": "0000"},
        {"tax_number": "98765"},
        {"tax_number": ""},
        {"address": ""},
        {"payer": "already"},
        {"payer": "cage"},
        {"payer": "cage", "cashier": "cash1", "cashier_pin": "0000"},
        {"seen": "old"},
    ],
)
def test_nothing_is_released_without_all_of_its_paperwork(floor, client_of, wrong):
    hire("cash1", Role.CAGE)
    page, pit = hit_the_jackpot(floor, hold_taxable=True), client_of(floor.pit1)
    answer = pit.post(page, paperwork(pit, page, **wrong))
    assert (answer.status_code, balances(), Identity.objects.count()) == (400, [PRIZE, 0, 0], 0)
    assert b"987" not in answer.content.partition(b'name="tax_number"')[2].partition(b">")[0]


def test_a_correction_after_the_form_is_put_right_by_voiding_it(floor, client_of):
    hire("cash1", Role.CAGE)
    page, pit = hit_the_jackpot(floor, hold_taxable=True), client_of(floor.pit1)
    pit.post(page, paperwork(pit, page, payer="cage", cashier="cash1", cashier_pin=PIN))
    correct("T2-0001", void=True)
    assert waiting() == [Status.CHANGED]
    said = {"reason": "Void round", "cashier": "cash1", "cashier_pin": PIN}
    pit.post(url("void-tax-form", TaxForm.objects.get(cashier="cash1").pk), said)
    assert (balances(), waiting()) == ([PRIZE, 0, 0], [Status.NOT_DUE])
    assert "End the hold" in text(pit.get(page))
    for _ in range(2):
        pit.post(page)
    assert (balances(), waiting()) == ([0, 0, 0], [])
    assert verify().damage == []


def test_what_a_cashier_paid_is_not_taken_back_without_one(floor, client_of):
    hire("cash1", Role.CAGE)
    page, pit = hit_the_jackpot(floor, hold_taxable=True), client_of(floor.pit1)
    pit.post(page, paperwork(pit, page, payer="cage", cashier="cash1", cashier_pin=PIN))
    filed = TaxForm.objects.get()
    for signer in ({}, {"cashier": "cash1", "cashier_pin": "0000"}):
        answer = pit.post(url("void-tax-form", filed.pk), {"reason": "Wrong address"} | signer)
        assert answer.status_code == 400
    with refused("wrong-signer"):
        jackpots.void(filed, "pit1", "Wrong address")
    assert balances() == [0, WITHHELD, PRIZE - WITHHELD]


def test_a_form_that_replaces_a_voided_one_says_what_may_have_been_paid(floor, client_of):
    page, pit = hit_the_jackpot(floor, hold_taxable=True), client_of(floor.pit1)
    warning = "had the tray pay $7,600.39"
    assert warning not in text(pit.get(pit.post(page, paperwork(pit, page)).url))
    pit.post(url("void-tax-form", TaxForm.objects.get().pk), {"reason": "Wrong address"})
    assert warning in text(pit.get(page))
    assert warning in text(pit.get(pit.post(page, paperwork(pit, page)).url))


def test_a_tax_number_is_stored_encrypted_and_each_reading_is_logged(floor, client_of, monkeypatch):
    page, pit = hit_the_jackpot(floor, hold_taxable=True), client_of(floor.pit1)
    sheet = pit.post(page, paperwork(pit, page)).url
    assert "98765" not in serializers.serialize("json", Identity.objects.all())
    shown = text(pit.get(sheet))
    assert all(part in shown for part in ("•••-••-4321", "$9,999.20", "$2,399.81", "$7,600.39"))
    assert client_of(hire("eye", Role.AUDITOR)).post(sheet).status_code == 403
    assert not TaxNumberReading.objects.exists()
    assert "987-65-4321" in text(client_of(floor.books).post(sheet))
    assert TaxNumberReading.objects.get().by == "books"
    monkeypatch.setattr(keyring, "held", dict)
    with refused("no-key"):
        tax_numbers.read(Identity.objects.get(), "books", "a test")


def test_a_held_win_that_no_pit_boss_has_seen_calls_the_floor(floor):
    step(floor.d1, "seat", "T2", seat=1, wager=25, side={"fortune": 5})
    step(floor.d1, "dice", "T2", dice=[3, 4, 2])
    step(floor.d1, "cards", "T2", low="Kd 9c", high="Qs Qh 5s 3d 2c")
    step(floor.d1, "cards", "T2", seat=1, low="Ah Ad", high="As Ac Jk 9d 4c")
    step(floor.d1, "settle", "T2")
    assert step(floor.d1, "pay", "T2", hold_taxable=True).round_id == "T2-0002"
    assert balances() == [2_000_00, 0, 0]
    assert Table.get("T2").called_at
