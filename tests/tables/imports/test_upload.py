import io
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect
from pypdf import PdfReader

from casino import jobs, uploads
from casino.models import Job, Staff
from casino.spreadsheet import limits, upload
from paigow import catalog
from tables.imports import preview
from tables.live import play
from tables.models import Round
from tests.forms import hidden_fields
from tests.support import a_record, book
from tests.tables.imports.files import ROUNDS


@pytest.fixture
def send(cast, table, client_of):
    def send(content, person=cast.pit1):
        file = SimpleUploadedFile("slips.csv", content.encode())
        return client_of(person).post("/import/", {"file": file}, follow=True)

    return send


def press_book(shown):
    return shown.client.post("/import/", hidden_fields(shown.text) | {"book": ""}, follow=True)


@pytest.mark.parametrize("who", ["d1", "books", "admin"])
def test_only_the_pit_imports(send, cast, who):
    assert send(ROUNDS, getattr(cast, who)).status_code == 403


def test_the_pit_boss_who_books_approves_a_large_payout(send):
    large = ROUNDS.replace("13.00", "6000.00")
    shown = send(large)
    assert "records your approval of its large payout" in shown.text
    assert not Round.objects.exists()
    assert ["Booked 2 rounds" in press_book(shown).text for _ in range(2)] == [True, True]
    [approval] = Round.objects.get(pk="P-1").record["approvals"]
    assert (approval["of"], approval["by"]) == ("payout", "pit1")
    assert send(large).text.count("Already booked: skipped") == 2
    assert "Nothing is booked yet" not in send(large).text


def test_a_void_is_previewed_with_the_approval_that_booking_gives_it(send):
    page = send(ROUNDS.replace(",push,,", ",,,Exposed card")).text
    assert "Approved by pit1." in page
    assert "No approval" not in page


def test_uploads_have_the_commands_limits(send, monkeypatch):
    assert "has no rounds" in send(ROUNDS.splitlines()[0]).text
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    assert "over the limit of" in send(ROUNDS + "\n" * 5000).text


def test_a_file_that_would_now_book_something_else_is_previewed_again(send):
    shown = send(ROUNDS)
    press_book(send(ROUNDS[: ROUNDS.index("P-2")]))
    again = press_book(shown)
    assert "has changed since" in again.text
    assert Round.objects.count() == 1
    assert "Booked 1 round " in press_book(again).text


def test_a_large_file_is_checked_and_booked_by_jobs(send, monkeypatch, client):
    monkeypatch.setattr(uploads, "AT_ONCE_BYTES", 0)
    monkeypatch.setattr(preview, "ROUNDS_SHOWN", 1)

    def once_run(waiting):
        assert "Waiting its turn" in waiting.text
        jobs.run(str(Job.objects.get(state="queued").id))
        return client.get(waiting.request["PATH_INFO"], follow=True)

    shown = once_run(send(ROUNDS))
    assert (shown.text.count("panel previewed"), "Book 2 rounds" in shown.text) == (1, True)
    assert "Booked 2 rounds" in once_run(press_book(shown)).text


def test_a_job_books_nothing_for_someone_whose_access_has_ended(send, cast, monkeypatch):
    shown = send(ROUNDS)
    monkeypatch.setattr(uploads, "AT_ONCE_BYTES", 0)
    press_book(shown)
    Staff.objects.filter(pk=cast.pit1.pk).update(is_active=False)
    jobs.run(str(Job.objects.get(state="queued").id))
    assert not Round.objects.exists()


def test_back_after_booking_shows_what_was_booked(send):
    shown = send(ROUNDS)
    press_book(shown)
    back = shown.client.get(shown.redirect_chain[-1][0], follow=True).text
    assert "Booked 2 rounds" in back
    assert "choose it again" not in back


def test_someone_who_left_the_page_is_told_what_became_of_their_file(
    send, cast, client_of, monkeypatch
):
    def on_return(person=cast.pit1):
        return client_of(person).get("/import/").text

    monkeypatch.setattr(uploads, "AT_ONCE_BYTES", 0)
    job_page = send(ROUNDS).request["PATH_INFO"]
    assert ">Checking<" in on_return()
    jobs.sweep()
    assert all(part in on_return() for part in ("its preview is waiting", job_page))
    press_book(client_of(cast.pit1).get(job_page, follow=True))
    assert ">Booking<" in on_return()
    book(a_record(id="P-1"))
    jobs.sweep()
    assert (on_return().count(">Not booked<"), "Nothing was booked." in on_return()) == (1, True)
    assert "slips.csv" not in on_return(cast.pit2)


def test_a_file_sent_twice_and_booked_once_is_not_listed_as_unbooked(send):
    first, other = send(ROUNDS), send(ROUNDS.replace("P-", "Q-"))
    press_book(send(ROUNDS))

    def labels():
        return re.findall(
            r'class="badge \w+">([^<]+)</span></td>', other.client.get("/import/").text
        )

    assert labels() == ["Booked", "Not booked", "Nothing new"]
    press_book(first)
    assert labels() == ["Nothing new", "Booked", "Not booked"]


def test_a_long_file_name_leaves_room_for_what_became_of_it(send, new_page, cast):
    file = SimpleUploadedFile(f"{'table_1_slips_' * 8}.csv", b"id\nP-1")
    send(ROUNDS).client.post("/import/", {"file": file})
    page = new_page(cast.pit1)
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto("/import/")
    name, _, detail, when = (cell.bounding_box() for cell in page.locator("#recent td").all()[:4])
    assert detail["width"] > name["width"]
    assert when["x"] + when["width"] <= 1024


def test_an_upload_that_nobody_books_is_cleared_away(send, monkeypatch):
    shown = send(ROUNDS)
    monkeypatch.setattr(upload, "KEPT_SECONDS", -1)
    upload.clear_old()
    assert "no longer on the server" in press_book(shown).text


def test_an_upload_cannot_carry_someone_elses_signature(send):
    signed = a_record(approvals=[{"of": "payout", "by": "pit2", "at": "2026-03-14T21:05:00Z"}])
    assert "signatures" in send(json.dumps(signed)).text
    assert not Round.objects.exists()


def test_the_template_downloads(cast, client_of):
    response = client_of(cast.pit1).get("/import/template/")
    assert response.content.startswith(b"\xef\xbb\xbfid,table,dealer,at,")
    assert "rounds.csv" in response["Content-Disposition"]


def test_upload_choose_the_dates_preview_and_book_in_a_browser(new_page, cast, table):
    page = new_page(cast.pit1)
    page.goto("/import/")
    content = ROUNDS.replace("2026-03-14", "03/04/2026").replace(",", ";").encode("utf-16")
    page.set_input_files(
        "[name=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("Row 2, at: '03/04/2026 21:05' could be")

    page.wait_for_load_state()
    page.select_option("[name=dates]", "dmy")  # the file need not be chosen again
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".previewed").first).to_contain_text("3 Apr 2026")
    expect(page.locator(".previewed").first).to_contain_text("+$12.35")
    assert not Round.objects.exists()

    page.get_by_role("button", name="Book 2 rounds").click()
    page.get_by_text("Booked 2 rounds").wait_for()
    assert {str(round.day) for round in Round.objects.all()} == {"2026-04-03"}


def test_two_slips_print_on_one_sheet_with_the_tables_side_bets(new_page, cast):
    play.create_table("T3", catalog.game("three-card"))
    page = new_page(cast.d1)
    page.goto("/import/slips/T3/")
    sheets = PdfReader(io.BytesIO(page.pdf(format="Letter"))).pages
    assert [sheet.extract_text().count("Pyramid") for sheet in sheets] == [2] * 5
    next_number = page.locator(".round-id b", has_text="T3-P").first.inner_text()
    printed = sheets[0].extract_text()
    assert printed.count("T3-P") == 2
    assert next_number not in printed
