import uuid

from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from casino import jobs
from casino.history import chain, keyring
from casino.models import Job
from paigow import catalog
from pit import second_look
from rulebook import drafts
from tables.models import PlayedHand, Round
from tables.rounds.rule_versions import store_rules
from tests.integrity.tampering import unguarded
from tests.pit.support import correct, url
from tests.support import a_record, book

HOME, REAUDIT = "/pit/integrity/", "/pit/integrity/re-audit/"


def work():
    for job in Job.objects.filter(state="queued"):
        jobs.run(str(job.id))


def test_a_pit_boss_verifies_the_record_and_is_shown_damage(cast, new_page):
    book(a_record())
    page = new_page(cast.pit1)

    def verify_now():
        page.get_by_role("button", name="Verify now").click()
        expect(page.get_by_text("Waiting its turn")).to_be_visible()
        work()
        return page.get_by_role("status")

    page.goto(HOME)
    expect(verify_now()).to_contain_text("The record is intact: 1 round settled again")
    printed = "\n".join(chain.heads())
    expect(page.locator("pre")).to_have_text(printed)

    with unguarded():
        PlayedHand.objects.update(wager_cents=1)
    page.goto(HOME)
    page.fill("textarea", printed)
    expect(verify_now()).to_contain_text("The first damaged round is R1.")
    expect(page.get_by_role("link", name="Round R1").first).to_have_attribute(
        "href", "/pit/rounds/R1/"
    )


def test_a_damaged_round_is_explained_and_takes_no_list_down(cast, client_of):
    book(a_record(at=timezone.now()))
    correct("R1", void=True)
    with unguarded():
        Round.objects.update(record=7)
    client = client_of(cast.pit1)
    assert "cannot be replayed" in client.get(url("round", "R1")).text
    assert "R1" in client.get(url("search"), {"seat": 1}).text
    assert client.get(url("dealers")).status_code == 200


def test_an_accountant_tries_other_rules_on_past_play(cast, new_page):
    book(a_record())
    draft = store_rules(catalog.game("standard", {"commission": 4}))
    page = new_page(cast.books)
    page.goto(f"{REAUDIT}?rules={draft}")
    page.fill("[name=first]", "2026-03-01")
    page.get_by_role("button", name="Start re-audit").click()
    expect(page.get_by_text("0% done")).to_be_visible()
    work()
    expect(page.get_by_role("status")).to_have_text("1 of 1 round would have changed.")
    expect(page.locator("main")).to_contain_text("12.35 → 12.48")
    with page.expect_download() as download:
        page.get_by_text("Download every change").click()
    assert "R1,T1,2026-03-14,-0.13," in download.value.path().read_text()


def test_a_draft_is_offered_with_the_game_that_it_was_copied_from(cast, client_of):
    draft = drafts.copy(cast.admin, catalog.game("fortune"))
    page = client_of(cast.pit1).get(REAUDIT, {"rules": draft.rules_id}).text
    assert '<optgroup label="Drafts">' in page
    assert f'<option value="{draft.rules_id}" selected>' in page
    assert '<option value="fortune" selected>' in page


def test_bad_input_is_named_and_kept(cast, client_of):
    client = client_of(cast.pit1)
    page = client.post(HOME, {"heads": "T1:<b>"}).text
    assert "is not a chain head" in page
    assert "T1:&lt;b&gt;</textarea>" in page
    period = {"first": "2026-03-01", "last": "2026-03-02"}
    for asked, complaint in [
        ({}, "No such rounds"),
        ({"last": "2026-02-01"}, "before the first day"),
        ({"last": "9999-12-31"}, "less than or equal to"),
        ({"rules": "\x00"}, "Select a valid choice"),
    ]:
        assert complaint in client.post(REAUDIT, period | asked).text
    assert not Job.objects.exists()
    for name in ("verified", "reaudited", "download"):
        assert client.get(reverse(f"integrity:{name}", args=[uuid.uuid4()])).status_code == 404


def test_a_dealer_may_not_and_a_missing_key_shows_at_once(cast, client_of):
    book(a_record())
    assert client_of(cast.d1).post(HOME).status_code == 403
    assert "Key in place" in client_of(cast.pit1).get(HOME).text
    keyring.path().unlink()
    assert "is missing or unreadable" in client_of(cast.pit1).get(HOME).text


def test_a_table_whose_job_failed_is_never_reported_as_agreeing(cast, client_of):
    book(a_record())
    client = client_of(cast.pit1)
    audit = client.post(REAUDIT, {"first": "2026-03-14", "last": "2026-03-14"}).url
    Job.objects.update(state="failed", error="It could not finish.")
    page = client.get(audit).text
    assert "Table T1 is left out" in page
    assert "No differences" not in page


def test_a_round_drawn_for_a_second_look_is_kept_from_its_reviewer(cast, client_of):
    round = book(a_record())
    asked = {"first": round.day, "last": round.day}
    asked["rules"] = store_rules(catalog.game("standard", {"commission": 4}))
    audit = client_of(cast.pit1).post(REAUDIT, asked).url
    work()
    second_look.draw(cast.pit1, round.day)
    for person, sees in ((cast.pit1, False), (cast.pit2, True)):
        client = client_of(person)
        assert ("12.35 → 12.48" in client.get(audit).text) == sees
        assert (b"R1" in client.get(f"{audit}csv/").getvalue()) == sees
