"""A person signs what they saw, and a form that is sent twice acts once."""

import re

import pytest
from django.urls import reverse

from payouts import closing, drop, forms, reconciliation
from payouts.models import ChipSlip, ClosedDay, Drop, Explanation, Tray, VoidedSlip
from tests.forms import hidden_fields
from tests.payouts.support import DAY, enter_drop, line, play, sign
from tests.support import BANK, PIN, WINNER, step

pytestmark = pytest.mark.usefixtures("table")

STALE = "has changed since you opened the page"
SIGNERS = {"dealer": "d1", "dealer_pin": PIN, "pit_boss": "pit1", "pit_boss_pin": PIN}
DAY_PAGE, DROP_PAGE = f"/books/days/{DAY}/", f"/books/days/{DAY}/drop/"


def form_with(page, field):
    """The hidden fields of the form that has this field."""
    forms = re.findall(r"<form.*?</form>", page.text, re.S)
    return hidden_fields(next(form for form in forms if f'name="{field}"' in form))


@pytest.fixture
def books(cast, client_of):
    return client_of(cast.books)


@pytest.fixture
def pit(cast, client_of):
    return client_of(cast.pit1)


@pytest.fixture
def short(cast):
    """A day that is $100 short."""
    sign(cast, "opener", 3_000, 8)
    sign(cast, "closer", 1_000, 10)
    enter_drop(1_900)


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda: enter_drop(200, reason="Recounted in another tab"),
        lambda: play("paper", 9, wins=20),
        lambda: play("yesterday", -9, wins=20),
    ],
)
def test_a_close_is_refused_if_what_it_showed_has_changed(books, short, meanwhile):
    form = form_with(books.get(DAY_PAGE), "reason") | {"reason": "One black chip"}
    meanwhile()
    page = books.post(DAY_PAGE, form)
    assert STALE in page.text
    assert "One black chip" in page.text
    assert not ClosedDay.objects.exists()
    form |= form_with(page, "reason")
    assert [books.post(DAY_PAGE, form).status_code for _ in range(2)] == [302, 302]
    assert ClosedDay.objects.get().reason == "One black chip"


def test_a_close_is_refused_if_a_figure_moved_with_nothing_on_the_checklist(books, short):
    enter_drop(2_000, reason="A bill was stuck")
    form = form_with(books.get(DAY_PAGE), "seen")
    enter_drop(2_020, reason="And another")
    assert STALE in books.post(DAY_PAGE, form).text


def test_play_on_a_later_day_does_not_make_a_close_stale(books, short):
    form = form_with(books.get(DAY_PAGE), "reason") | {"reason": "One black chip"}
    play("tomorrow", 35, wins=20)
    assert books.post(DAY_PAGE, form).status_code == 302


def test_an_old_recount_sent_again_does_not_undo_a_later_one(books, short):
    url = line().url
    form = form_with(books.get(url), "cents") | {"cents": "1950", "reason": "Misread"}
    assert [books.post(url, form).status_code for _ in range(2)] == [302, 302]
    enter_drop(2_000, reason="Counted a third time")
    assert STALE in books.post(url, form).text
    assert (line().drop, Drop.objects.count()) == (2_000_00, 3)


def test_an_explanation_is_saved_once_and_never_over_one_unseen(books, short):
    url = line().url
    form = form_with(books.get(url), "text") | {"text": "Paid twice"}
    assert [books.post(url, form).status_code for _ in range(2)] == [302, 302]
    reconciliation.explain("T1", DAY, -100_00, "Seen on video", "books")
    assert STALE in books.post(url, form).text
    assert Explanation.objects.count() == 2


def test_a_drop_typed_before_the_close_does_not_become_an_adjustment_unasked(books):
    form = form_with(books.get(DROP_PAGE), "seen") | {"drop-T1": "300"}
    closing.close(DAY, "books")
    page = books.post(DROP_PAGE, form)
    assert (STALE in page.text, Drop.objects.count()) == (True, 0)
    form |= form_with(page, "seen")
    assert [books.post(DROP_PAGE, form).status_code for _ in range(2)] == [302, 302]
    assert Drop.objects.count() == 1


def test_the_drop_of_334_tables_by_shift_is_one_page(books):
    Tray.objects.bulk_create(Tray(table=f"P{n}") for n in range(333))
    page = books.get(f"{DROP_PAGE}?by=shift")
    boxes = {box.name: "10" for box in page.context["form"].visible_fields()}
    assert books.post(f"{DROP_PAGE}?by=shift", form_with(page, "seen") | boxes).status_code == 302
    assert sum(one.total_cents for one in drop.entered_on(DAY).values()) == 334 * 3 * 10_00


def test_boxes_past_the_limit_wait_for_the_next_page(books, monkeypatch, settings):
    assert forms.MAX_DROP_BOXES + 2 <= settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    monkeypatch.setattr(forms, "MAX_DROP_BOXES", 2)
    page = books.get(f"{DROP_PAGE}?by=shift")
    assert "2 boxes at a time" in page.text
    boxes = {"drop-T1 day": "1", "drop-T1 swing": "2"}
    books.post(f"{DROP_PAGE}?by=shift", form_with(page, "seen") | boxes)
    assert 'name="drop-T1 grave"' in books.get(DROP_PAGE).text


def signing(pit, kind, **typed):
    url = reverse("payouts:sign", args=["T1", kind])
    return url, form_with(pit.get(url), "seen") | SIGNERS | typed


def test_one_fill_typed_on_two_screens_is_queried(cast, pit):
    sign(cast, "opener", 1_000, 8)
    (url, first), (_, second) = (signing(pit, "fill", chips_2500=20) for _ in range(2))
    assert [pit.post(url, first).status_code for _ in range(2)] == [302, 302]
    assert STALE in pit.post(url, second).text
    assert "already signed" in pit.post(url, first | {"note": "Changed my mind"}).text
    assert line().chips("fill") == 500_00


def test_a_closer_is_counted_again_if_a_round_was_played_meanwhile(cast, pit):
    sign(cast, "opener", 1_000, 8)
    url, form = signing(pit, "closer", chips_2500=40)
    step(cast.d1, "seat", seat=1, wager=20)
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", seat=0, **BANK)
    step(cast.d1, "cards", seat=1, **WINNER)
    step(cast.d1, "settle")
    step(cast.d1, "pay")
    page = pit.post(url, form)
    assert STALE in page.text
    form |= form_with(page, "seen") | {"chips_2500": 39, "chips_100": 6}
    assert pit.post(url, form).status_code == 302
    assert "already signed" in pit.post(url, form | {"carry_on": "on"}).text
    assert line().chips("closer") == 981_00


def test_a_blank_count_is_queried(cast, pit):
    sign(cast, "opener", 1_000, 8)
    url, form = signing(pit, "closer", note="End of shift")
    assert "The tray really is empty" in pit.post(url, form).text
    assert not ChipSlip.objects.filter(kind="closer").exists()
    assert pit.post(url, form | {"empty": "on"}).status_code == 302


def test_a_void_or_a_corrected_count_sent_twice_is_one(cast, pit):
    for slip in (sign(cast, "opener", 1_000, 8), sign(cast, "fill", 500, 9)):
        url = reverse("payouts:change-slip", args=[slip.id])
        form = form_with(pit.get(url), "id") | SIGNERS | {"note": "Typo", "chips_2500": 4}
        assert [pit.post(url, form).status_code for _ in range(2)] == [302, 302]
    assert (VoidedSlip.objects.count(), ChipSlip.objects.count()) == (2, 3)
