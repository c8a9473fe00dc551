from django.urls import reverse

from payouts.reports.catalog import REPORTS
from payouts.reports.hold import HoldReview
from tests.payouts.support import DAY, TODAY

TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll(".scroll")]
    .map((box) => box.scrollWidth - box.clientWidth).filter((over) => over > 0)"""
# The test's house is small, so every amount is made as long as a busy one's:
# millions for the chips and the drop, and six figures elsewhere.
FILL_IN = """(amount) => document.querySelectorAll("td.number").forEach((cell) => {
    if (cell.textContent.includes("$")) cell.textContent = amount;
})"""


def test_no_report_scrolls_sideways_on_a_tablet(new_page, cast, busy_days):
    page = new_page(cast.books, width=1024)
    period = f"?from={DAY}&to={TODAY}"
    urls = [
        f"{reverse(kind.url_name)}{period}&by={by}"
        for kind in REPORTS
        if kind is not HoldReview  # it has no rows until a house has a month of history
        for by in kind.groupings or [""]
    ]
    urls += [reverse("payouts:behind") + period, reverse("payouts:day", args=[DAY])]
    too_wide = {}
    for url in urls:
        assert page.goto(url).ok
        assert page.locator("table").count(), url
        page.evaluate(FILL_IN, "$1,234,567.89" if "/master/" in url else "$123,456.78")
        if over := page.evaluate(TOO_WIDE):
            too_wide[url] = over
    assert too_wide == {}, str(too_wide)
