import io

from playwright.sync_api import expect
from pypdf import PdfReader

from casino import jobs
from casino.models import Job
from rulebook.models import Draft
from tables.live import play
from tables.models import Table
from tests.rulebook.support import prove
from tests.services import wait_for


def press(page, name, role="button"):
    """Presses what leads to another page, and waits until that page has loaded."""
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def count_side_bets(page):
    """Runs the jobs that count side bets, until the page has the count that it asked for."""

    def counted():
        for job in Job.objects.filter(task="side-odds", state="queued")[:1]:
            jobs.run(str(job.id))
        return page.get_by_text("Fortune favours").count()

    wait_for(counted, "the side bets' odds")


def test_a_rule_set_is_copied_edited_tried_published_and_printed(new_page, cast, table):
    admin = new_page(cast.admin, 1280, 800)
    press(admin, "Games", "link")
    press(admin, "Copy Fortune Pai Gow Poker")
    admin.get_by_label("Title").fill("Riverside Fortune")
    admin.get_by_label("Minimum wager").fill("15")
    press(admin, "Save")

    press(admin, "Side bets", "link")
    press(admin, "Edit Fortune", "link")
    admin.get_by_label("Straight pays", exact=True).fill("4")
    admin.keyboard.press("Enter")
    count_side_bets(admin)
    expect(admin.get_by_text("Fortune favours the player")).to_be_visible(timeout=120_000)
    admin.get_by_label("Straight pays", exact=True).fill("2")
    press(admin, "Add a line")
    admin.get_by_label("Name").fill("Three pairs")
    admin.get_by_label("Pays", exact=True).fill("0")
    admin.get_by_label("Holds").first.select_option("Three pairs")
    press(admin, "Save")

    press(admin, "House way", "link")
    press(admin, "Foxwoods")
    press(admin, "Try a hand", "link")
    admin.get_by_label("Cards").fill("Ks Kd 9h 9c 4s 4d 2h")
    press(admin, "Set it")
    expect(admin.locator("section", has_text="This draft")).to_contain_text("Three pairs, push")
    expect(admin.locator("section", has_text="Before")).to_contain_text("Loses")

    pit = new_page(cast.pit1, 1280, 800)
    press(pit, "Games", "link")
    press(pit, "Review and publish", "link")
    expect(pit.locator(".differences").first).to_contain_text("push (three pairs)")
    pit.get_by_label("T1").check()
    expect(pit.get_by_text("Trying every kind of hand")).to_be_visible()
    prove(Draft.objects.get().rule_set)
    expect(pit.get_by_text("fouls none")).to_be_visible()
    press(pit, "Publish")
    expect(pit.get_by_text("Riverside Fortune is published to T1")).to_be_visible()

    rules = play.felt_of(Table.objects.get()).rules
    assert (rules.min_wager_cents, rules.house_way.name) == (15_00, "foxwoods")
    assert [line.pays for line in rules.side_bets[0].lines[-2:]] == [2, 0]

    press(pit, "Riverside Fortune", "link")
    (sheet,) = PdfReader(io.BytesIO(pit.pdf())).pages
    assert "$15 to $1,000" in sheet.extract_text()


def test_a_tab_keeps_what_was_typed_and_discarding_asks_first(new_page, cast, draft):
    page = new_page(cast.admin, 1280, 800)
    page.route("**/odds/**", lambda route: route.fulfill(body=""))
    page.goto(f"/rules/drafts/{draft.pk}/settings/")
    page.get_by_label("Minimum wager").fill("lots")
    press(page, "House way", "link")
    expect(page.get_by_label("Minimum wager")).to_have_value("lots")

    page.get_by_label("Minimum wager").fill("15")
    press(page, "House way", "link")
    expect(page.get_by_role("link", name="Add a rule")).to_be_visible()
    press(page, "Overview", "link")
    press(page, "Discard this draft…", "link")
    draft.refresh_from_db()
    assert (draft.state, draft.rule_set.min_wager_cents) == ("open", 15_00)

    press(page, "Discard it")
    draft.refresh_from_db()
    assert draft.state == "discarded"
