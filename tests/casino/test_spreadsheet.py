import io
import re
from datetime import date, datetime

import pytest

from casino.spreadsheet import amounts, dates, limits
from casino.spreadsheet.header import FileColumn
from casino.spreadsheet.names import spelt_as
from casino.spreadsheet.sheet import read_rows
from tests.refusals import refused
from tests.workbooks import workbook

COLUMNS = [
    FileColumn("day", "date", required=True),
    FileColumn("player", "label"),
    FileColumn("paid_out", "amount", required=True),
]
CLEAN = "day,player,paid_out\n2026-03-14,Café 7,1250.00\n2026-04-03,,-13.50\n"
READ = [(date(2026, 3, 14), "Café 7", 1250_00), (date(2026, 4, 3), None, -13_50)]


def read(content, order=None, **limits):
    content = content if isinstance(content, bytes) else content.encode()
    sheet = read_rows(content, COLUMNS, order, **limits)
    return [(row.day("day"), row.text("player"), row.cents("paid_out")) for row in sheet]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(encoding, ending):
    assert read(CLEAN.replace("\n", ending).encode(encoding)) == READ


SAVED = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=~\n" + CLEAN.replace(",", "~"),
    "title": 'The "Lotus" Room\nPaid out, by day\n\n' + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "trailing separators": CLEAN.replace("0\n", "0,\n"),
    "padded": re.sub("([^,\n]+)", r' "\1" ', CLEAN),
    "total": CLEAN + 'Total,,"$1,236.50"\n',
    "subtotals and signatures": CLEAN.replace("\n2026-04", "\n3/14/26 Total,,1250\n2026-04")
    + "2026-04-03,Total,-13.50\nTotal paid:,,1236.50\n\nCounted by: J. Wu\n",
    "total on top": CLEAN.replace("out\n", "out\nGRAND TOTAL,,1236.50\n"),
    "the order in the header": "Day (dd/mm/yyyy),player,paid_out\n"
    "14/03/2026,Café 7,1250\n03/04/2026,,-13.50\n",
    "binary residue": CLEAN.replace("1250.00", "1249.9999999999998"),
    "chinese dates": CLEAN.replace("2026-03-14", "2026年3月14日"),
    "header twice": CLEAN.replace("\n2026-04", "\nDay,Player,Paid out\n2026-04"),
    "any header": "Paid Out ($), DAY ,Notes,Player\n"
    "1250,2026-03-14,late,Café 7\n-13.5,2026-04-03,,N/A\n",
    "accounting": 'day,player,paid_out\n3/14/2026,Café 7,"$1,250.00"\n4/3/26,,($13.50)\n',
    "european": "day;player;paid_out\n14.03.2026;Café 7;1.250\n03.04.2026;-;−13,50\n",
    "full width": CLEAN.replace("1250.00", "１２５０．００"),
    "row numbers": ",day,player,paid_out\n0,2026-03-14,Café 7,1250.0\n1,2026-04-03,,-13.5\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_as_a_clean_one(way):
    assert read(SAVED[way]) == READ


HEAD = "day,player,paid_out\n"
REFUSED = [
    ("", ["file-empty"]),
    (b"PK\x03\x04 and more", ["workbook-damaged"]),
    (b"%PDF-1.7", ["wrong-file-type", "PDF"]),
    ("a,b\n1,2\n", ["no-header"]),
    ("day,player\n", ["column-missing", "row 1", "'paid_out'"]),
    ("day,paid_out,Paid Out\n", ["column-repeated", "'paid_out'"]),
    (
        "day,paid_out,playr\n2026-03-14,1,x\n",
        ["unknown-column", "'playr'", "'player'"],
    ),
    (HEAD + "2026-03-14,x,1,250.00\n", ["row-too-wide", "row 2"]),
    ("day,paid_out,player\n2026-03-14,5,\n2026-03-14,1,250.00,\n", ["row-too-wide", "row 3"]),
    (HEAD + '2026-03-14,"x,1\n2026-03-15,y,2\n', ["quote-not-closed", "row 2"]),
    (HEAD + '2026-03-14,",1\n2026-03-15,",2\n', ["quote-not-closed", "row 2"]),
    (HEAD + "2026-03-14,x\0,1\n", ["not-text", "line 2"]),
    ((HEAD + "2026-03-14,陈龙,1\n").encode("gbk"), ["not-text", "UTF-8"]),
    (HEAD + "2026-03-14," + "x" * 70_000, ["cell-too-long", "row 2"]),
    (HEAD + "x" * 200_000, ["cell-too-long", "row 2"]),
    (HEAD + "\n" * 19_000_000 + "x", ["too-many-lines", "1,048,576"]),
    (CLEAN + "Total,,1300.00\n", ["total-disagrees", "row 4", "$1,300.00"]),
    (CLEAN + "Total,,-13.50\n", ["total-disagrees", "$1,236.50"]),
    (CLEAN + "2026-03-14,Total,-13.50\n", ["total-disagrees", "$1,250.00"]),
    ("day,paid_out,notes\n2026-03-14,8,250.00\n", ["amount-cut-by-comma", "'8,250.00'"]),
    ("day,paid_out,notes\n2026-03-14,8250,50\n", ["amount-cut-by-comma", "'8250,50'"]),
    ("day,paid_out,player\n2026-03-14,$8,250.00\n", ["amount-cut-by-comma", "'$8,250.00'"]),
    ("day,paid_out,player\n2026-03-14,8,250\n2026-03-15,9\n", ["amount-cut-by-comma", "'8,250'"]),
    ("day,Paid out (cents)\n2026-03-14,500\n", ["unknown-unit", "'Paid out (cents)'"]),
    ("day,Paid out ($000)\n2026-03-14,5\n", ["unknown-unit"]),
    ("day,Paid out (€)\n2026-03-14,5\n", ["unknown-unit"]),
    ("Day (UTC),paid_out\n2026-03-14,5\n", ["unknown-unit", "'Day (UTC)'"]),
    ("day,Paid out ¢\n2026-03-14,5\n", ["unknown-unit", "'Paid out ¢'"]),
    ("Units: cents\n" + CLEAN, ["unknown-unit", "'cents'"]),
    ("Paid out, in thousands\n" + CLEAN, ["unknown-unit", "'in thousands'"]),
    ("Title\n\n" + HEAD + "2026-03-14,,1.250\n", ["amount-ambiguous", "row 4", "'1.250'"]),
    (
        HEAD + "03/04/2026,,1\n",
        ["date-order-unknown", "row 2", "'03/04/2026'", "4 March 2026", "3 April 2026"],
    ),
    (HEAD + "3/14/2026,,1\n14/3/2026,,1\n", ["date-orders-mixed", "'14/3/2026'", "row 3"]),
    (HEAD + "46095,,1\n", ["not-a-date"]),
    (HEAD + "25/03/14,,1\n", ["date-ambiguous"]),
]


@pytest.mark.parametrize(("content", "refusal"), REFUSED, ids=[named[0] for _, named in REFUSED])
def test_a_refusal_names_its_cause(content, refusal):
    with refused(*refusal):
        read(content)


def test_the_option_says_which_way_dates_run():
    either = HEAD + "03/04/2026,,1\n"
    assert read(either, "mdy")[0][0] == date(2026, 3, 4)
    assert read(either, "dmy")[0][0] == date(2026, 4, 3)
    with refused("not-a-date"):
        read(HEAD + "14/03/2026,,1\n", "mdy")


@pytest.mark.parametrize(
    ("written", "cents"),
    [
        ("1,234,567", 1_234_567_00),
        ("$1,250", 1250_00),
        ("1 250,5", 1250_50),
        ("1'250.00", 1250_00),
        ("-$5", -5_00),
        ("$ (5.00)", -5_00),
        ("5.00 USD", 5_00),
        (".5", 50),
        ("0.650", 65),
        ("$ -", 0),
        ("1.250,-", 1250_00),
        ("0E-02", 0),
        ("1.18750E+03", 1187_50),
    ],
)
def test_amounts(written, cents):
    assert amounts.cents(written, set()) == cents


@pytest.mark.parametrize(
    ("written", "code"),
    [
        ("1,250", "amount-ambiguous"),
        ("0.005", "fraction-of-a-cent"),
        ("1.2E+03", "amount-rounded"),
        *(
            (text, "not-an-amount")
            for text in ["1,25,0", "1.2.3", "1,250,00", "€5", "5k", "(-5)", "$"]
        ),
    ],
)
def test_an_amount_in_doubt_is_refused(written, code):
    with refused(code):
        amounts.cents(written, set())


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2026-03-14T21:05:00-07:00", "2026-03-14T21:05:00-07:00"),
        ("2026-03-15T04:05:00.000Z", "2026-03-15T04:05:00+00:00"),
        ("2026/3/14 21:05 +0530", "2026-03-14T21:05:00+05:30"),
        ("3/14/26 12:05 AM", "2026-03-14T00:05:00"),
        ("March 14th, 2026 at 12:05 p.m.", "2026-03-14T12:05:00"),
        ("14-Mar-26 9pm", "2026-03-14T21:00:00"),
        ("14 March 2026 2105", "2026-03-14T21:05:00"),
        ("3/14/26 905", "2026-03-14T09:05:00"),
        ("14.03.2026 21.05", "2026-03-14T21:05:00"),
        ("14.3.2026 21.05.07", "2026-03-14T21:05:07"),
        ("14/03/2026 21h05", "2026-03-14T21:05:00"),
        ("3/14/26 @ 9:05p", "2026-03-14T21:05:00"),
        ("3/14/26 9.05 pm", "2026-03-14T21:05:00"),
        ("20260314 21:05", "2026-03-14T21:05:00"),
        ("2026-11-01 01:30 PDT", "2026-11-01T01:30:00-07:00"),
        ("2026-11-01 01:30 PST", "2026-11-01T01:30:00-08:00"),
    ],
)
def test_times(written, meant):
    assert dates.moment(written, None).isoformat() == meant


@pytest.mark.parametrize(
    ("written", "code"),
    [
        ("2026-03-14", "not-a-time"),
        ("14 March 2026", "not-a-time"),
        ("2026-03-14 0.25", "not-a-date"),
        ("21:05", "not-a-date"),
        ("2026-02-30 21:05", "not-a-date"),
        ("2026-03-14 25:00", "not-a-time"),
        ("2026-03-14 21:05 EST", "unknown-zone"),
    ],
)
def test_a_time_in_doubt_is_refused(written, code):
    with refused(code):
        dates.moment(written, None)


def test_a_name_is_mended_only_where_one_person_fits():
    staff = {"ann": "Ann O'Neil", "wu1": "Li Wu", "wu2": "Li Wu", "lee": "Ann"}
    mend = spelt_as(staff, also=staff.items())
    typed = ["WU 1", "ann o’neil", "Li Wu", "ann", "wu-1"]
    assert list(map(mend, typed)) == ["wu1", "ann", "Li Wu", "ann", "wu-1"]


def test_reading_stops_at_the_limits():
    huge = io.BytesIO(bytes(25 * limits.MEGABYTE))
    with refused("file-too-large", "20 MB"):
        limits.read_whole(huge)
    assert huge.tell() == limits.MAX_BYTES + 1
    with refused("too-many-rows", "1"):
        read(CLEAN, max_rows=1)


TYPED = [
    ["Paid out"],
    [],
    ["Day", "Player", "Paid out"],
    [date(2026, 3, 14), "Café 7", 1249.9 + 0.1],
    [datetime.fromisoformat("2026-04-03"), None, -13.5],
    ["Total", None, "=SUM(C4:C5)"],
]


def test_a_workbook_reads_as_a_clean_file():
    assert read(workbook(Notes=[["Counted twice"]], March=TYPED)) == READ


@pytest.mark.parametrize(
    ("sheets", "refusal"),
    [
        ({"March": TYPED, "April": TYPED}, ["sheet-ambiguous", "'March'", "'April'"]),
        ({"March": [*TYPED[:3], ["2026-03-14", None, 1.125]]}, ["fraction-of-a-cent"]),
        ({"March": [*TYPED[:3], ["2026-03-14", None, "=1+2"]]}, ["not-an-amount", "'=1+2'"]),
        ({"Notes": [["x"]], "March": [["day", "player"]]}, ["column-missing", "'paid_out'"]),
    ],
)
def test_a_workbook_in_doubt_is_refused(sheets, refusal):
    with refused(*refusal):
        read(workbook(**sheets))


def read_time(title):
    columns = [FileColumn("id", required=True), FileColumn("at", "time", required=True)]
    [row] = read_rows(f"{title}\nid,at\nR1,2026-03-15 06:30\n".encode(), columns)
    return row.style.utc


@pytest.mark.parametrize(
    ("title", "utc"),
    [
        ("All times UTC", True),
        ("Time zone: GMT", True),
        ("Times are local", False),
        ("Time zone: America/Los_Angeles", False),
        ("Good Times Eastern Casino", False),
        ("Dates: March 14 to 15", False),
    ],
)
def test_a_title_may_name_the_clock_that_its_times_go_by(settings, title, utc):
    settings.TIME_ZONE = "America/Los_Angeles"
    assert read_time(title) == utc


@pytest.mark.parametrize(
    "title", ["Time zone: America/New_York", "Times are Eastern", "Times: UTC-5", "Rounds (UTC)"]
)
def test_a_title_that_may_name_another_clock_is_refused(title):
    with refused("unknown-unit"):
        read_time(title)


@pytest.mark.parametrize(
    ("typed", "meant"), [("412.0", "412"), ("07.00", "07"), ("1.000", "1.000"), ("4.5", "4.5")]
)
def test_a_label_that_was_saved_as_a_decimal_is_its_whole_number(typed, meant):
    assert read(f"day,player,paid_out\n2026-03-14,{typed},5.00\n")[0][1] == meant


@pytest.mark.parametrize("units", [",,$", "yyyy-mm-dd,name,(USD)", "[UTC],,cents", "N/A,,$000s"])
def test_a_row_of_units_under_the_header_is_refused_as_one(units):
    with refused("row-of-units", "row 2"):
        read(CLEAN.replace("\n", f"\n{units}\n", 1))
