import uuid

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from casino.models import House
from payouts.models import ChipSlip, ClosedDay
from payouts.reports.catalog import REPORTS
from tests.payouts.support import DAY, NEXT, SUMMED_REPORTS, TODAY, enter_drop, line, play, sign
from tests.support import PIN, a_record, book

pytestmark = pytest.mark.usefixtures("table")


def a_form(**fields):
    signers = {"dealer": "d1", "dealer_pin": PIN, "pit_boss": "pit1", "pit_boss_pin": PIN}
    return {"id": uuid.uuid4(), "chips_2500": 40, **signers} | fields


@pytest.mark.slow
def test_every_report_has_a_page_in_every_grouping(cast, busy_days, client_of):
    client = client_of(cast.books)
    for kind in SUMMED_REPORTS:
        for by in kind.groupings or [""]:
            page = client.get(reverse(kind.url_name), {"from": DAY, "to": NEXT, "by": by})
            assert "Year to date" in page.text.partition('id="to-date"')[2]
        widest = {"from": "0001-01-01", "to": "9999-12-31", "page": "x"}
        assert client.get(reverse(kind.url_name), widest).status_code == 200


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("days/", {"books"}),
        (f"days/{DAY}/", {"books"}),
        (f"days/{DAY}/drop/", {"books"}),
        (f"days/{DAY}/tables/T1/", {"books"}),
        ("reports/variance/", {"books"}),
        ("reports/rake/", {"books", "pit1"}),
        ("reports/rounds/", {"books", "pit1"}),
        ("chips/", {"pit1"}),
        ("chips/tables/T1/opener/", {"pit1"}),
    ],
)
def test_each_page_is_for_its_roles(cast, client_of, url, allowed):
    for name in ("d1", "pit1", "books", "admin"):
        status = client_of(getattr(cast, name)).get(f"/books/{url}").status_code
        assert status == (200 if name in allowed else 403)


@pytest.mark.parametrize(
    "url",
    ["days/2026-02-30/", "days/9999-12-31/", f"days/{DAY}/tables/T9/", "days/?day=0001-01-01"],
)
def test_a_day_or_table_that_is_not_there_is_not_found(cast, client_of, url):
    assert client_of(cast.books).get(f"/books/{url}", follow=True).status_code == 404


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dealer_pin": "0000"}, "Dealer: That PIN is wrong."),
        ({"pit_boss_pin": "0000"}, "Pit boss: That PIN is wrong."),
        ({"dealer": "pit1"}, "Select a valid choice"),
        ({"chips_500": -1}, "greater than or equal to 0"),
        ({"chips_500": 10**30}, "less than or equal to 100000"),
        ({"loose": "0.005"}, "fraction of a cent"),
    ],
)
def test_a_refused_count_is_still_on_the_form(cast, client_of, change, message):
    page = client_of(cast.pit1).post("/books/chips/tables/T1/opener/", a_form(**change))
    assert message in page.text
    assert 'name="chips_2500" value="40"' in page.text
    assert not ChipSlip.objects.exists()


def test_the_rounds_page_names_the_figure_that_it_shows(cast, client_of):
    page = client_of(cast.books).get("/books/reports/rounds/").text
    assert "Rake, round by round" in page
    assert '<option value="rake" selected>' in page


def test_the_opener_starts_from_the_last_closer(cast, client_of):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "closer", 987.65, 9)
    page = client_of(cast.pit1).get("/books/chips/tables/T1/opener/").text
    assert 'name="chips_100" value="987"' in page
    assert 'name="loose" value="0.65"' in page


def test_the_pit_voids_a_fill_and_corrects_a_count(cast, client_of):
    opener, fill = sign(cast, "opener", 100, 8), sign(cast, "fill", 500, 9)
    client = client_of(cast.pit1)
    for slip in (opener, fill):
        url = reverse("payouts:change-slip", args=[slip.id])
        assert "This field is required" in client.post(url, a_form()).text
        assert "Mistyped" in client.post(url, a_form(note="Mistyped"), follow=True).text
    assert line().slips == {"opener": 1_000_00}


def test_accounting_cannot_see_the_closer_until_it_has_entered_the_drop(cast, client_of):
    sign(cast, "opener", 1_000, 8)
    play("R1", 9, loses=40)
    sign(cast, "closer", 717, 30, carry_on=True)
    urls = [f"/books/days/{DAY}/{page}" for page in ("", "drop/", "tables/T1/")]
    urls += ["/books/days/", f"/books/days/{NEXT}/tables/T1/"]
    urls += [f"/books/chips/slips/{slip.id}/" for slip in ChipSlip.objects.all()]
    urls += [f"{reverse(kind.url_name)}?from={DAY}&to={NEXT}" for kind in REPORTS]

    def showing(*amounts):
        pages = (client_of(cast.books).get(url).text for url in urls)
        return sum(any(amount in page for amount in amounts) for page in pages)

    assert showing("$717", "$283", "$323") == 0
    enter_drop(323)
    assert showing("$717") >= 5


def test_without_chip_counts_their_links_are_gone(cast, client_of):
    def links():
        floor = client_of(cast.pit1).get("/pit/floor/")
        reports = client_of(cast.books).get("/books/reports/rake/")
        return ["/books/chips/" in floor.text, "/master/" in reports.text]

    assert links() == [True, True]
    House.objects.create(pk=1, chip_counts=False)
    assert links() == [False, False]


def test_a_day_from_opener_to_close_in_a_browser(cast, new_page):
    pit = new_page(cast.pit1)

    def count(kind, greens, total, loose=""):
        pit.get_by_role("link", name="Chips", exact=True).click()
        pit.get_by_role("link", name=kind, exact=True).click()
        pit.wait_for_url(f"**/{kind.lower()}/")  # which waits for its script too
        pit.get_by_label("$25", exact=True).fill(str(greens))
        pit.get_by_label("Other").fill(loose)
        expect(pit.locator("output")).to_have_text(total)
        pit.get_by_label("Dealer", exact=True).select_option("d1")
        pit.get_by_label("Dealer's PIN").fill(PIN)
        pit.get_by_label("Pit boss's PIN").fill(PIN)
        pit.get_by_role("button", name="Sign", exact=True).click()
        expect(pit.locator("h1")).to_have_text(f"{kind} 1 · T1")

    count("Opener", 40, "$1,000.00")
    book(a_record(at=timezone.now().isoformat()))  # pays $12.35
    count("Fill", 8, "$200.00")
    count("Closer", 33, "$837.65", loose="12.65")

    books = new_page(cast.books)
    books.goto(f"/books/days/{TODAY}/")
    books.get_by_role("link", name="Enter the drop").click()
    books.get_by_label("T1").fill("300")
    books.get_by_role("button", name="Enter the drop").click()
    books.get_by_role("link", name="has a variance of −$50.00").click()
    books.get_by_label("Explanation").fill("Two green chips were overpaid")
    books.get_by_role("button", name="Save the explanation").click()
    expect(books.locator("h1")).to_contain_text("Explained")
    books.locator("h1 a").click()
    books.get_by_role("button", name="Close").click()
    expect(books.locator(".heads")).to_contain_text("T1:")
    assert ClosedDay.objects.get().waived == []

    books.get_by_role("link", name="Figures").click()
    expect(books.locator("h1")).to_contain_text("Rake by table")
    books.locator("#rows").get_by_role("link", name="$0.65").first.click()
    books.get_by_role("link", name="R1").click()
    books.wait_for_url(f"**{reverse('pit:round', args=['R1'])}")
