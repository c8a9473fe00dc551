import io
from collections import Counter
from datetime import date

import pytest
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from paigow.errors import BadInput
from payouts import closing, drop, drop_import, pending_drops
from payouts.models import Drop
from tests.fuzz import damaged
from tests.refusals import refused

COUNTS = """\
day,table,drop,box,reason
2026-03-14,T1,8000.00,,
2026-03-15,T1,1250.50,day,
2026-03-15,t1,700.00,swing,
"""


@pytest.fixture
def run(cast, table, tmp_path):
    def run(content, *options):
        (path := tmp_path / "drop.csv").write_text(content)
        call_command("import_drop", str(path), *options, stdout=(out := io.StringIO()))
        return out.getvalue().strip()

    return run


def entered():
    return [drop.entered("T1", date(2026, 3, day)).total_cents for day in (14, 15)]


def test_boxes_add_up_and_a_second_import_changes_nothing(run):
    assert run(COUNTS, "--check") == "Would book 2 counts; skipped 0 already entered."
    assert not Drop.objects.exists()
    assert run(COUNTS, "--by", "books") == "Booked 2 counts; skipped 0 already entered."
    assert entered() == [8000_00, 1950_50]
    assert {count.by for count in Drop.objects.all()} == {"books"}
    assert run(COUNTS) == "Booked 0 counts; skipped 2 already entered."


def test_each_shift_may_come_in_a_file_of_its_own(run):
    head, day = "Gaming date,Table #,Shift,Box,Drop\n", date(2026, 3, 14)
    first = head + "2026-03-14,T1,Day shift,A,100.00\n2026-03-14,T1,DAYS,B,50.00\n"
    counts = drop_import.read(io.BytesIO(first.encode()))
    assert drop_import.left_due(counts) == [(day, "T1", ["swing", "grave"])]
    run(first)
    rest = head + "2026-03-14,T1,Graveyard,,0\n2026-03-14,T1,S,,70.00\n"
    assert drop_import.left_due(drop_import.read(io.BytesIO(rest.encode()))) == []
    run(rest)
    assert drop.entered("T1", day) == drop.Entered({"day": 150_00, "swing": 70_00, "grave": 0})


@pytest.mark.parametrize(
    ("shift", "refusal"),
    [
        ("night", ["unknown-shift", "row 4: shift: 'night'", "day, swing, grave"]),
        ("2", ["unknown-shift", "row 4: shift: '2'"]),
        ("Day", ["counted-twice", "row 4, table", "row 3"]),
        ("", ["counted-twice", "shift"]),
    ],
)
def test_a_shift_in_doubt_is_refused(run, shift, refusal):
    with refused(*refusal):
        run(COUNTS.replace("box", "shift").replace("swing", shift))
    assert not Drop.objects.exists()


def test_the_preview_knows_a_day_that_was_closed_with_a_later_one(table):
    closing.close(date(2026, 3, 15), "books")
    assert [c.is_adjustment for c in drop_import.read(io.BytesIO(COUNTS.encode()))] == [True, True]


def test_a_count_rooms_own_sheet(run):
    run(
        "Soft count\n\nTable;Gaming Day;Amount ($)\n"
        "T1;14.03.2026;8.000\nT1;15.03.2026;1.950,50\nTotal;;9.950,50\n"
    )
    assert entered() == [8000_00, 1950_50]


def test_merged_cells_run_down_their_rows(run):
    run(
        "Date,Table,Shift,Total drop,Counted by\n3/14/2026,Table T1,All day,8000.00,JW\n"
        "3/15/2026,T1,Day,1250.50,JW\n,,Swing,700.00,JW\n,T1 total,,1950.50,\n"
    )
    assert entered() == [8000_00, 1950_50]


def test_a_recount_needs_its_reason(run):
    run(COUNTS)
    with refused("recount-needs-reason", "row 2"):
        run(COUNTS.replace("8000.00", "8100.00"))
    run(COUNTS.replace("8000.00,,", "8100.00,,Two notes stuck together"))
    assert entered() == [8100_00, 1950_50]


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("700.00", "", ["cell-empty", "row 4, drop"]),
        ("700.00", "-", ["cell-empty", "row 4, drop", "write 0"]),
        ("2026-03-15,t1,700.00,swing", ",,9250.50,", ["cell-empty", "row 4, table"]),
        ("700.00", "(700.00)", ["negative-amount", "row 4, drop: '(700.00)'"]),
        ("swing", "Day", ["counted-twice", "row 4, table", "row 3"]),
        ("swing", "", ["counted-twice", "row 4, table", "row 3"]),
        ("t1", "T7", ["unknown-table", "row 4: table: 'T7'"]),
        ("2026-03-15,t1", "2199-03-15,t1", ["day-not-begun", "row 4: day: 2199-03-15"]),
        ("2026-03-15,t1", "03/04/2026,t1", ["date-order-unknown", "--dates mdy"]),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_booked(run, old, new, refusal):
    with refused(*refusal):
        run(COUNTS.replace(old, new))
    assert not Drop.objects.exists()


def test_only_an_accountant_is_named_as_counting(run):
    with refused("not-an-accountant", "--by", "'d1'"):
        run(COUNTS, "--by", "d1")


def test_the_template_books_once_filled_in(run, cast, client_of):
    call_command("import_drop", "--template", stdout=(out := io.StringIO()))
    served = client_of(cast.books).get(reverse("payouts:drop-template"))
    assert served.content.decode("utf-8-sig") == out.getvalue()
    assert run(out.getvalue().replace("# Example ", "")).startswith("Booked 1 count;")


@pytest.mark.parametrize("who", ["d1", "pit1", "admin"])
def test_only_accounting_uploads(cast, client_of, who):
    assert client_of(getattr(cast, who)).post(reverse("payouts:drop-import")).status_code == 403


def test_upload_preview_and_book_in_a_browser(new_page, cast, table):
    page = new_page(cast.books)
    page.goto(reverse("payouts:drop-import"))
    file = {"name": "drop.csv", "mimeType": "text/csv", "buffer": COUNTS.encode()}
    page.set_input_files("[name=file]", file)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("tfoot")).to_contain_text("$9,950.50")
    assert not Drop.objects.exists()
    page.get_by_role("button", name="Book 2 counts").click()
    page.get_by_text("Booked 2 counts").wait_for()
    assert entered() == [8000_00, 1950_50]


@pytest.mark.slow
def test_a_damaged_file_is_read_or_refused_and_nothing_else(table):
    ends = Counter()
    for content in damaged(COUNTS, 800):
        try:
            drop_import.read(io.BytesIO(content))
            ends["read"] += 1
        except BadInput:
            ends["refused"] += 1
    assert min(ends["read"], ends["refused"]) > 20


BOXES = "day,table,box,drop\n2026-03-14,T1,A,700.00\n2026-03-14,T1,B,300.00\n"


@pytest.mark.parametrize("word", ["Total", "TOTAL:", "Sub-total", "All boxes", "Total for T1"])
def test_a_total_among_the_boxes_is_checked_and_not_counted(run, word):
    with refused("total-disagrees", "$1,000.00"):
        run(BOXES + f"2026-03-14,T1,{word},1100.00\n")
    run(BOXES + f"2026-03-14,T1,{word},1000.00\n")
    assert entered() == [1000_00, 0]


def test_a_total_by_another_name_is_refused(run):
    with refused("box-is-a-total", "'Gesamt'"):
        run(BOXES + "2026-03-14,T1,Gesamt,1000.00\n")


def test_a_column_for_each_shift_is_refused_with_the_cure(run):
    with refused("columns-sideways"):
        run("Date,Table,Day,Swing,Grave,Total\n2026-03-14,T1,700,300,150,1150\n")


def test_an_old_file_never_undoes_a_recount(run):
    old = COUNTS.replace("8000.00,,", "8000.00,,Soft count")
    run(old)
    drop.book([drop.DropCount("T1", date(2026, 3, 14), 8100_00, "A note was stuck")], "books")
    assert run(old) == "Booked 0 counts; skipped 2 already entered."
    assert entered() == [8100_00, 1950_50]


def test_an_import_that_is_cut_off_holds_its_day_until_it_is_finished(run, monkeypatch, settings):
    with monkeypatch.context() as patch:
        patch.setattr(pending_drops, "_book", lambda row: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run(COUNTS)
    day = pending_drops.waiting().first().day
    with refused("close-blocked", "drop.csv"):
        closing.close(day, "books", "All the same")
    drop.book([drop.DropCount("T1", day, 1_00)], "books")
    settings.CHUNG_LEASE_SECONDS = 0
    pending_drops.finish_cut_off()
    assert sorted(entered()) == [1_00, 1950_50]
    assert [row.cents for row in pending_drops.refused()] == [8000_00]
