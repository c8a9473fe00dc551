import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect
from pypdf import PdfReader

from casino.spreadsheet.upload import MAX_UPLOAD_BYTES
from paigow import catalog
from tables.imports import preview
from tables.live import play
from tables.models import Round
from tests.forms import hidden_fields
from tests.support import a_record
from tests.tables.imports.files import ROUNDS


@pytest.fixture
def send(cast, table, client_of):
    def send(content, person=cast.pit1, **fields):
        file = SimpleUploadedFile("slips.csv", content.encode())
        return client_of(person).post("/import/", {"file": file, **fields})

    return send


@pytest.mark.parametrize("who", ["d1", "books", "admin"])
def test_only_the_pit_imports(send, cast, who):
    assert send(ROUNDS, getattr(cast, who), book="").status_code == 403


def test_the_pit_boss_who_books_approves_a_large_payout(send):
    large = ROUNDS.replace("13.00", "6000.00")
    shown = send(large).text
    assert "records your approval of its large payout" in shown
    assert "has changed since" in send(ROUNDS, book="", seen=hidden_fields(shown)["seen"]).text
    assert not Round.objects.exists()
    send(large, book="", seen=hidden_fields(shown)["seen"])
    [approval] = Round.objects.get(pk="P-1").record["approvals"]
    assert (approval["of"], approval["by"]) == ("payout", "pit1")
    assert send(large).text.count("Already booked: skipped") == 2


def test_a_void_is_previewed_with_the_approval_that_booking_gives_it(send):
    page = send(ROUNDS.replace(",push,,", ",,,Exposed card")).text
    assert "Approved by pit1." in page
    assert "No approval" not in page


def test_uploads_have_limits(send, monkeypatch):
    assert "over the limit of 1 MB" in send(ROUNDS + "\n" * MAX_UPLOAD_BYTES, book="").text
    assert "has no rounds" in send(ROUNDS.splitlines()[0], book="").text
    monkeypatch.setattr(preview, "MAX_ROUNDS", 1)
    assert "over the limit of 1 rounds" in send(ROUNDS, book="").text
    assert not Round.objects.exists()


def test_an_upload_cannot_carry_someone_elses_signature(send):
    signed = a_record(approvals=[{"of": "payout", "by": "pit2", "at": "2026-03-14T21:05:00Z"}])
    assert "signatures" in send(json.dumps(signed), book="").text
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
