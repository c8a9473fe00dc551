import pytest
from django.core.management import call_command

from casino.history import triggers
from casino.models import House
from payouts import closing, drop
from payouts.models import Drop
from payouts.reconciliation import Status
from payouts.reports.registers import Corrections, Drops
from payouts.reports.table_win import Master
from tests.forms import send
from tests.payouts.support import DAY, NEXT, TODAY, enter_drop, line, report, sign
from tests.refusals import refused

pytestmark = pytest.mark.usefixtures("table")


@pytest.fixture
def closer(cast):
    """A tray that ends $600 down."""
    sign(cast, "opener", 1_000, 8)
    return sign(cast, "closer", 400, 29)


def test_a_drop_is_entered_once_and_recounted_with_a_reason(cast):
    enter_drop(800)
    assert enter_drop(800) == []
    with refused("recount-needs-reason", "$800.00"):
        enter_drop(8_000)
    enter_drop(8_000, reason="A zero was missed")
    assert line().drop == 8_000_00
    assert list(Drop.objects.order_by("link").values_list("cents", flat=True)) == [800_00, 8_000_00]


@pytest.mark.parametrize(
    ("bad", "refusal"),
    [
        (drop.DropCount("T9", DAY, 1), ["unknown-table", "'T9'"]),
        (drop.DropCount("T1", DAY.replace(year=2999), 1), ["day-not-begun"]),
        (drop.DropCount("T1", NEXT, -1), ["drop-out-of-range"]),
    ],
)
def test_one_bad_drop_books_none(bad, refusal):
    with refused(*refusal):
        drop.book([drop.DropCount("T1", DAY, 100), bad], "books")
    assert not Drop.objects.exists()


def test_a_drop_that_someone_else_just_entered_is_not_overwritten(cast, client_of):
    enter_drop(100)
    page = send(client_of(cast.books), f"/books/days/{DAY}/drop/", {"drop-T1": "1,200.00"})
    assert "already entered as $100.00" in page.text
    assert Drop.objects.count() == 1


def test_a_zero_for_a_table_that_never_opened_leaves_nothing_to_put_right():
    enter_drop(0)
    assert closing.close(DAY, "books").waived == []


def test_nothing_is_shown_until_every_shift_is_in(closer):
    enter_drop(250, shift="swing")
    enter_drop(350, shift="day")
    assert (line().status, drop.is_blind(closer)) == (Status.DROP_DUE, True)
    assert report(Master)["rows"][0]["win"] is None
    with refused("close-needs-reason", "T1", "2026-03-14", "grave"):
        closing.close(DAY, "books")
    enter_drop(0, shift="grave")
    assert (line().drop, line().status, drop.is_blind(closer)) == (600_00, Status.BALANCED, False)
    call_command("verify")


@pytest.mark.parametrize("change", [{"shift": "swing"}, {"shifts_due": None}])
def test_a_count_s_shift_is_sealed_with_it(transactional_db, change):
    enter_drop(250, shift="day")
    triggers.remove()
    Drop.objects.update(**change)
    triggers.install()
    with refused("history-damaged"):
        call_command("verify")


def test_a_recount_changes_only_its_shift(closer):
    for shift in ("day", "swing", "grave"):
        enter_drop(200, shift=shift)
    with refused("recount-needs-reason", "swing", "T1", "$200.00"):
        enter_drop(220, shift="swing")
    enter_drop(220, shift="swing", reason="Two bills were stuck")
    assert (line().drop, line().variance) == (620_00, 20_00)
    assert report(Drops, shift="swing")["total"] == {"drop": "220.00"}
    [row] = report(Corrections)["rows"]
    assert (row["event"], row["drop"]) == ("Recounted, for 2026-03-14 (swing)", "20.00")


@pytest.mark.parametrize(
    ("first", "second", "refusal"),
    [
        ("", "day", ["drop-is-whole-day"]),
        ("day", "", ["drop-is-by-shift"]),
        ("day", "night", ["unknown-shift", "'night'"]),
    ],
)
def test_a_box_cannot_be_counted_in_both_the_day_and_a_shift(first, second, refusal):
    enter_drop(100, shift=first)
    with refused(*refusal):
        enter_drop(100, shift=second, reason="Even with a reason")


def test_a_day_keeps_the_shifts_that_it_was_first_counted_by(closer):
    enter_drop(600, shift="day")
    House.objects.create(pk=1, shifts={"early": "06:00", "late": "18:00"})
    enter_drop(0, shift="swing")
    enter_drop(0, shift="grave")
    enter_drop(5, NEXT, shift="late")
    assert (line().status, line(NEXT).shifts_due) == (Status.BALANCED, ["early"])


def test_a_shift_that_comes_after_the_close_is_an_adjustment(closer):
    enter_drop(400, shift="day")
    enter_drop(0, shift="swing")
    closing.close(DAY, "books", "The last box is jammed")
    closed = report(Master)
    enter_drop(200, shift="grave")
    assert (report(Master), closed["total"]["win"]) == (closed, "-200.00")
    assert report(Master, DAY, TODAY)["total"]["win"] == "0.00"


def test_the_page_takes_shifts_one_at_a_time_and_recounts_one(cast, client_of):
    client, page = client_of(cast.books), f"/books/days/{DAY}/drop/"
    assert "at least one table" in client.post(f"{page}?by=shift", {"drop-T1 day": ""}).text
    send(client, f"{page}?by=shift", {"drop-T1 day": "1,200.50"})
    boxes = client.get(page).context["form"].visible_fields()
    assert [box.name for box in boxes] == [
        "drop-T1 swing",
        "drop-T1 grave",
    ]
    send(client, page, {"drop-T1 swing": "0", "drop-T1 grave": "$40"})
    seen = {"seen": client.get(line().url).context["recount"].initial["seen"]}
    client.post(line().url, seen | {"shift": "grave", "cents": "60", "reason": "Misread"})
    assert drop.entered("T1", DAY).cents == {"day": 1200_50, "swing": 0, "grave": 60_00}
