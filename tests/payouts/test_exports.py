import csv
import io
import json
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
from payouts.exports import as_pdf
from payouts.query import Query
from payouts.reports.catalog import REPORTS
from payouts.sheet import ColumnKind
from tests.payouts.support import DAY, NEXT, SUMMED_REPORTS, enter_drop, play, sign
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


@pytest.mark.slow
def test_every_report_reads_back_the_same_in_every_format(busy_days, export):
    for kind in SUMMED_REPORTS:
        sheet = kind().sheet(Query(DAY, NEXT, next(iter(kind.groupings), "")))
        assert sheet.rows
        lines, cells = as_csv(export(kind.name, "csv")), as_xlsx(export(kind.name, "xlsx"))
        text = as_text(export(kind.name, "pdf"))
        assert lines[HEADER] == [c.value for c in cells[HEADER]] == [c.label for c in sheet.columns]
        for number, row in enumerate([*sheet.rows, sheet.total], HEADER + 1):
            for place, column in enumerate(sheet.columns):
                cents = row.cells.get(column.key)
                if column.kind == ColumnKind.MONEY and cents is not None:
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


@pytest.mark.slow
def test_a_pdf_carries_the_letters_of_every_name(cast, table, export):
    sign(cast, "opener", 1_000, 8)
    for note in (*NAMES, unicodedata.normalize("NFD", "Nguyễn"), "Bell\x07"):
        sign(cast, "fill", 100, 9, note=note)
    text = "".join(as_text(export("slips", "pdf")).split())
    wanted = (*NAMES, "Nguyễn", "Bell[U+0007]")
    assert [name for name in wanted if name.replace(" ", "") not in text] == []


@pytest.mark.parametrize(
    ("word", "font"),
    [
        ("สมชาย", "NotoSansThai"),
        ("محمد", "NotoSansArabic"),
        ("שרה", "NotoSansHebrew"),
        ("प्रिया", "NotoSansDevanagari"),
        ("陳龍", "NotoSansCJK"),
        ("😀🎲", "NotoEmoji"),
    ],
)
@pytest.mark.slow
def test_a_pdf_carries_a_font_for_each_script(cast, table, export, word, font):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "fill", 100, 9, note=word)
    [page] = PdfReader(io.BytesIO(export("slips", "pdf"))).pages
    fonts = page["/Resources"]["/Font"]
    assert any(font in fonts[name]["/BaseFont"] for name in fonts)


@pytest.mark.slow
def test_no_note_makes_a_pdf_or_the_pack_fail(cast, table):
    sign(cast, "opener", 1_000, 8)
    awkward = (
        "ส",
        "😀",
        "W",
        "\u0301",
        "\u202e",
        "\U0010ffff",
        "\ufffe",
        "𐀀",
        "\n.",
        '#panic("x") $[',
    )
    for letters in awkward:
        sign(cast, "fill", 100, 9, note=(letters * 500)[:500])
    job = pack.start(DAY)
    jobs.run(str(job.id))
    with ZipFile(pack.job_of(DAY).path) as files:
        text = "".join(as_text(files.read(f"pack-{DAY}.pdf")).split())
        assert load_workbook(files.open(f"pack-{DAY}.xlsx"))
    assert [text.count(letter) for letter in "ส😀"] == [500, 500]
    assert "W" * 200 in text


def test_a_lost_pack_s_old_link_leads_to_making_it_again(cast, table, client_of):
    play("R1", 9, wins=20)
    jobs.run(str(pack.start(DAY).id))
    lost, client = pack.job_of(DAY), client_of(cast.books)
    lost.path.unlink()
    link, again = f"/jobs/{lost.id}/download/", f"/jobs/{lost.id}/again/"
    assert f'action="{again}"' in client.get(link, follow=True).text
    client.post(again)
    jobs.run(str(lost.id))
    with ZipFile(io.BytesIO(client.get(link).getvalue())) as files:
        assert f"pack-{DAY}.pdf" in files.namelist()


@pytest.mark.slow
def test_a_pack_whose_file_is_gone_is_made_again(cast, table, client_of):
    play("R1", 9, wins=20)
    closing.close(DAY, "books", "No counts here")
    jobs.run(str(pack.start(DAY).id))
    lost, client = pack.job_of(DAY), client_of(cast.books)
    lost.path.unlink()
    assert "Make the pack" in client.get(f"/books/days/{DAY}/").text
    assert str(lost.id) not in client.get("/books/days/").text
    job_page = client.post(f"/books/days/{DAY}/pack/").url
    jobs.sweep()
    with ZipFile(io.BytesIO(client.get(f"{job_page}download/").getvalue())) as files:
        assert f"chain-heads-{DAY}.txt" in files.namelist()


@pytest.mark.parametrize("name", ["master", "variance", "journal"])
def test_every_format_says_what_a_total_leaves_out(cast, table, export, name, capsys):
    sign(cast, "opener", 1_000, 8)
    call_command("report", name, f"--from={DAY}", f"--to={NEXT}")
    for text in (
        as_csv(export(name, "csv")),
        [[cell.value for cell in row] for row in as_xlsx(export(name, "xlsx"))],
        " ".join(as_text(export(name, "pdf")).split()),
    ):
        assert "Left out: 1 table day" in str(text)
        assert "Year to date (partial)" in str(text)
    assert json.loads(capsys.readouterr().out)["notes"][0].startswith("Left out: 1 table day")


@pytest.mark.parametrize(("closer", "sign_of"), [(405, ""), (-5, "-")])
def test_hold_is_rounded_half_up_in_every_format(cast, table, export, closer, sign_of):
    sign(cast, "opener", 2_000, 8)
    sign(cast, "closer", 1_000 + closer, 9)
    enter_drop(800)  # a win of $205 either way, which is 25.625%
    assert f"{sign_of}25.63%" in export("master", "").decode().replace("−", "-")
    assert f"{sign_of}25.63%" in as_text(export("master", "pdf"))
    assert as_xlsx(export("master", "xlsx"))[HEADER + 1][7].value == float(f"{sign_of}0.2563")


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
    assert (row[:3], row[10]) == (["T1", "1", "1.00"], "-20.00")
    assert as_xlsx((tmp_path / "xlsx").read_bytes())[HEADER + 1][2].value == 1
    assert "-$20.00" in as_text((tmp_path / "pdf").read_bytes())


def test_an_empty_report_says_so_on_paper(export):
    assert "No payout was flagged" in as_text(export("tax", "pdf"))


@pytest.mark.slow
def test_too_many_rows_for_a_pdf_are_refused_on_the_page(table, export, monkeypatch):
    monkeypatch.setattr(as_pdf, "MAX_ROWS", 0)
    play("R1", 9, wins=20)
    assert b"Use XLSX or CSV" in export("rake", "pdf")


@pytest.mark.slow
def test_too_many_rows_for_a_pdf_do_not_fail_the_pack(table, monkeypatch):
    monkeypatch.setattr(as_pdf, "MAX_ROWS", 0)
    play("R1", 9, wins=20)
    jobs.run(str(pack.start(DAY).id))
    with ZipFile(pack.job_of(DAY).path) as files:
        assert "too many to print" in as_text(files.read(f"pack-{DAY}.pdf"))
        assert b"T1,1,1.00" in files.read(f"rake-{DAY}.csv")


def test_a_long_export_is_a_job_with_a_download(cast, table, client_of):
    play("R1", 9, wins=20)
    client = client_of(cast.pit1)
    answer = client.get("/books/reports/rake/?from=2026-01-01&to=2026-12-31&by=day&format=csv")
    job = Job.objects.get()
    assert answer.url == f"/jobs/{job.id}/"
    jobs.run(str(job.id))
    lines = as_csv(client.get(f"{answer.url}download/").getvalue())
    assert lines[HEADER + 1][:3] == ["2026-03-14", "1", "1.00"]


@pytest.mark.slow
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
