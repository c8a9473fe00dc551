from io import BytesIO
from random import Random

from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect
from pypdf import PdfReader

from paigow import catalog
from paigow.random_rounds import random_round
from pit import search, second_look
from pit.models import Review
from tables.live import play
from tests.pit.support import correct, deal, totals, url
from tests.support import MIS_SET_BANK, WINNER, a_record, book, step


def hold_the_floor_still(page):
    """Opens the floor with its polls cut off, so that nothing is replaced under a click."""
    page.route(
        f"**{url('floor')}*",
        lambda route: route.continue_() if route.request.is_navigation_request() else route.abort(),
    )
    page.goto(url("floor"))


def test_a_dispute_goes_from_search_to_a_two_person_correction(new_page, cast, table, monkeypatch):
    disputed = deal(cast.d1, paid=9)
    for n in range(3):
        book(a_record(id=f"later{n}", at=timezone.now()))
    monkeypatch.setattr(search, "STRETCH", 1)

    first = new_page(cast.pit1)
    first.get_by_role("link", name="Audit", exact=True).click()
    first.get_by_role("link", name="Search", exact=True).click()
    first.get_by_label("Player").fill("4107")
    first.get_by_label("Cards held").fill("A♥ 8s")
    first.get_by_role("button", name="Search").click()
    # Until the search has read its last stretch, rows are still being added.
    expect(first.get_by_role("link", name=disputed)).to_be_visible()
    expect(first.get_by_role("link", name="Earlier rounds")).to_have_count(0)
    first.get_by_role("link", name=disputed).click()
    expect(first.locator(".money .subtotal")).to_have_text("Net+$19.00+$9.00")
    first.get_by_role("listitem").filter(has_text="Bets closed").get_by_role("link").click()
    expect(first.locator("#felt .card")).to_have_count(0)
    first.get_by_role("link", name="Next step").click()
    expect(first.locator("#felt .card")).to_have_count(7)

    first.get_by_role("link", name="Adjust").click()
    first.get_by_label("Reason").fill("Paid $10 short; made up from the tray")
    first.get_by_label("Seat 1: paid, net").fill("")
    first.get_by_role("button", name="Ask for approval").click()
    expect(first.get_by_text("someone else must approve")).to_be_visible()
    assert totals()["payout-errors"] == 10_00

    second = new_page(cast.pit2)
    hold_the_floor_still(second)
    second.get_by_role("link", name="Review").click()
    expect(second.get_by_role("row", name="Seat 1 +$9.00 +$19.00 +$10.00")).to_be_visible()
    second.get_by_role("button", name="Approve and book").click()
    expect(second.get_by_text("Asked by pit1, approved by pit2")).to_be_visible()
    expect(second.locator(".money .subtotal")).to_have_text("Net+$19.00+$19.00")
    assert "payout-errors" not in totals()
    second.get_by_label("Note").fill("Put right")
    second.get_by_role("button", name="Acknowledge").click()
    expect(second.locator(".finding.acknowledged")).to_contain_text("Put right")


def test_a_call_reaches_the_pit_on_any_page_without_a_reload(new_page, cast, table):
    page = new_page(cast.pit1)
    play.call_floor("T1")
    expect(page.get_by_role("alert")).to_contain_text("T1 is calling the floor")
    hold_the_floor_still(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Answer").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.goto(url("house-way"))
    for card in ("As", "Kd", "9c", "7h", "5s", "3d", "2c"):
        page.locator(f".pad [value='{card}']").click()
    expect(page.get_by_text("K-9 / A-7 high")).to_be_visible()
    play.call_floor("T1")
    expect(page.get_by_role("link", name="Floor call: T1")).to_be_visible()


def test_the_floor_follows_play_and_leaves_other_tiles_alone(new_page, cast, table):
    play.create_table("T2", table.rule_set)
    page = new_page(cast.pit1)
    page.evaluate("document.getElementById('table-T2').kept = true")
    step(cast.d1, "seat", seat=1, wager=35)
    expect(page.locator("#table-T1")).to_contain_text("$35")
    assert page.evaluate("document.getElementById('table-T2').kept")
    play.create_table("T3", table.rule_set)
    expect(page.locator("#floor-tiles .tile")).to_have_count(3)


def test_enter_does_not_file_half_a_second_look(new_page, cast):
    round = book(a_record())
    second_look.draw(cast.pit1, round.day)
    page = new_page(cast.pit1)
    page.goto(url("look", "R1"))
    page.evaluate("addEventListener('submit', (e) => { e.preventDefault(); window.sent = true; })")
    page.get_by_label("Dealer: low").press("Enter")
    assert page.evaluate("window.sent") is None
    page.get_by_role("button", name="Compare with the record").press("Enter")
    assert page.evaluate("window.sent")


def test_no_page_is_wider_than_a_tablet(new_page, cast):
    hand = {"seat": 1, "wager": 13, "player": "Card 4107", "paid": 20, **WINNER}
    book(a_record(at=timezone.now(), bank=MIS_SET_BANK, hands=[hand]))
    correct("R1", hands=[hand | {"wager": 15}])
    page = new_page(cast.pit1)
    paths = [url("findings"), url("search"), url("dealers"), reverse("integrity:reaudit")]
    for path in (*paths, url("round", "R1"), url("adjust", "R1"), url("dealer", cast.d1.pk)):
        page.goto(path)
        overflowing = "all => all.filter((panel) => panel.scrollWidth > panel.clientWidth).length"
        assert page.locator("html, .panel").evaluate_all(overflowing) == 0, path


def test_even_a_crowded_round_prints_on_one_page(new_page, cast):
    at = "2026-03-14T21:05:00-07:00"
    steps = [{"kind": "wager", "at": at, "data": {"seat": 1, "wager": n}} for n in range(1, 81)]
    where = {"id": "R1", "table": "T1", "dealer": "d1", "at": at, "steps": steps}
    record = random_round(Random(1), catalog.game("progressive"), seats=6, **where)
    for hand in record["hands"]:
        hand["paid"] = "1.00"
    book(record)
    page = new_page(cast.pit1)
    page.goto(url("round", "R1"))
    for paper in ("Letter", "A4"):
        (sheet,) = PdfReader(BytesIO(page.pdf(format=paper))).pages
        printed = "".join(sheet.extract_text().split())
        for words in ("evidencesheet", "Seat6", "bets$80.00", "Surveillance"):
            assert words in printed


def test_enter_in_a_findings_note_decides_nothing(new_page, cast, table):
    deal(cast.d1, paid=25)
    page = new_page(cast.pit1)
    page.goto(url("findings"))

    page.get_by_label("Note").fill("Third time tonight")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Escalate").click()

    expect(page.get_by_text("by pit1")).to_be_visible()
    assert list(Review.objects.values_list("state", flat=True)) == ["escalated"]
