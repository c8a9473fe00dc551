import csv
import io
import unicodedata
from datetime import datetime, timedelta
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.utils import timezone
from openpyxl import load_workbook
from pypdf import PdfReader

from casino import jobs
from casino.models import House, Job
from payouts import closing, days, pack
from payouts.exports import as_pdf, lettering
from payouts.reports.base import Query
from payouts.reports.catalog import REPORTS
from payouts.reports.sheet import Kind
from tests.payouts.books.support import DAY, NEXT, play, sign
from tests.support import a_record, book

HEADER = 6  # lines above the columns' names
FORMULA = '=HYPERLINK("x") <b>&'


def as_csv(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def as_xlsx(data):
    return list(load_workbook(io.BytesIO(data)).active.iter_rows())


def as_text(data):
    return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)


@pytest.fixture
def export(cast, client_of):
    def get(name, format, query=""):
        url = f"/books/reports/{name}/?from={DAY}&to={NEXT}&format={format}&{query}"
        return client_of(cast.books).get(url).getvalue()

    return get


def test_every_report_reads_back_the_same_in_every_format(busy_days, export):
    for kind in REPORTS:
        sheet = kind().sheet(Query(DAY, NEXT, next(iter(kind.groupings), "")))
        assert sheet.rows
        lines, cells = as_csv(export(kind.name, "csv")), as_xlsx(export(kind.name, "xlsx"))
        text = as_text(export(kind.name, "pdf"))
        assert lines[HEADER] == [c.value for c in cells[HEADER]] == [c.label for c in sheet.columns]
        for number, row in enumerate([*sheet.rows, sheet.total], HEADER + 1):
            for place, column in enumerate(sheet.columns):
                cents = row.cells.get(column.key)
                if column.kind == Kind.MONEY and cents is not None:
                    assert float(lines[number][place]) == cells[number][place].value == cents / 100
                    assert f"${abs(cents) / 100:,.2f}" in text


def test_an_export_is_headed_with_property_period_filters_and_time(table, export):
    House.objects.create(pk=1, name="Nguyễn's 金龙 Club")
    play("R1", 9, wins=20)
    heading = dict(as_csv(export("rake", "csv", "table=T1"))[: HEADER - 1])
    assert heading.pop("Made").startswith("2026-06-10 12:")
    assert heading == {
        "Report": "Rake by table",
        "Property": "Nguyễn's 金龙 Club",
        "Period": "2026-03-14 to 2026-03-15 (not closed)",
        "Filters": "Table: T1",
    }
    text = as_text(export("rake", "pdf", "table=T1"))
    assert all(words in text for words in ("Nguyễn's 金龙 Club", "2026-03-14 to", "Table: T1"))


NAMES = [
    "Đặng Thị Hường",
    "Łukasz Żółć",
    "İpek Çağrı Şen",
    "Γιώργος Ψαρράς",
    "Євген Ёлкин",
    "김민준",
    "髙橋 さくら",
    "陳龍 陈龙",
]


def test_a_pdf_carries_the_letters_of_every_name_and_marks_any_that_it_lacks(cast, table, export):
    sign(cast, "opener", 1_000, 8)
    for note in (*NAMES, unicodedata.normalize("NFD", "Nguyễn"), "Som สม"):
        sign(cast, "fill", 100, 9, note=note)
    data = export("slips", "pdf")
    text = as_text(data)
    assert [name for name in (*NAMES, "Nguyễn", "Som [U+0E2A][U+0E21]") if name not in text] == []
    assert b"/FontFile2" in data  # Noto Sans goes with it


def test_each_script_gets_a_font_that_has_it():
    assert lettering.runs("José −5") == [("Helvetica", "José -5")]
    assert lettering.runs("Hường 陳김") == [
        ("NotoSans", "Hường "),
        ("STSong-Light", "陳"),
        ("HYGothic-Medium", "김"),
    ]
    assert lettering.printable("र\x00") == "[U+0930][U+0000]"


def test_a_spreadsheet_gets_real_dates_and_numbers_and_inert_text(cast, table, export):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "fill", 500.25, 21.5, note=FORMULA)
    _, day, time, *_, fill, _, note = as_xlsx(export("slips", "xlsx"))[HEADER + 1]
    assert (day.value, time.value) == (
        datetime.fromisoformat("2026-03-14"),
        datetime.fromisoformat("2026-03-14T21:30"),
    )
    assert (fill.value, note.value, note.data_type) == (500.25, FORMULA, "s")
    assert as_csv(export("slips", "csv"))[HEADER + 1][-1] == f"'{FORMULA}"
    assert FORMULA in as_text(export("slips", "pdf"))


def test_the_command_writes_each_format(table, tmp_path):
    play("R1", 9, wins=20)
    for format in ("csv", "xlsx", "pdf"):
        options = [f"--from={DAY}", f"--to={DAY}", f"--format={format}"]
        call_command("report", "rake", *options, f"--output={tmp_path / format}")
    row = as_csv((tmp_path / "csv").read_bytes())[HEADER + 1]
    assert (row[:3], row[-1]) == (["T1", "1", "1.00"], "-20.00")
    assert as_xlsx((tmp_path / "xlsx").read_bytes())[HEADER + 1][2].value == 1
    assert "-$20.00" in as_text((tmp_path / "pdf").read_bytes())


def test_an_empty_report_says_so_on_paper(export):
    assert "No payout was flagged" in as_text(export("tax", "pdf"))


def test_too_many_rows_for_a_pdf_are_refused_on_the_page(table, export, monkeypatch):
    monkeypatch.setattr(as_pdf, "MAX_ROWS", 0)
    play("R1", 9, wins=20)
    assert b"Use XLSX or CSV" in export("rake", "pdf")


def test_a_long_export_is_a_job_with_a_download(cast, table, client_of):
    play("R1", 9, wins=20)
    client = client_of(cast.pit1)
    answer = client.get("/books/reports/rake/?from=2026-01-01&to=2026-12-31&by=day&format=csv")
    job = Job.objects.get()
    assert answer.url == f"/jobs/{job.id}/"
    jobs.run(str(job.id))
    lines = as_csv(client.get(f"{answer.url}download/").getvalue())
    assert lines[HEADER + 1][:3] == ["2026-03-14", "1", "1.00"]


def test_the_sweep_makes_a_pack_when_a_day_ends_and_another_when_it_closes(cast):
    moment = timezone.now() - timedelta(days=2)
    book(a_record(at=moment.isoformat()), a_record(id="R2", at=timezone.now().isoformat()))
    day = days.gaming_day(moment, House.get())

    def packs():
        jobs.sweep()
        jobs.sweep()
        return list(Job.objects.filter(key__startswith="pack").values_list("key", "state"))

    assert packs() == [(f"pack {day} open", "done")]
    closed = closing.close(day, "books", "No counts here")
    assert packs() == [(f"pack {day} closed", "done"), (f"pack {day} open", "done")]
    with ZipFile(pack.job_of(day).path) as files:
        assert len(load_workbook(files.open(f"pack-{day}.xlsx")).sheetnames) == len(REPORTS)
        assert "$0.65" in as_text(files.read(f"pack-{day}.pdf"))
        assert files.read(f"chain-heads-{day}.txt").decode().splitlines()[1:] == closed.heads
