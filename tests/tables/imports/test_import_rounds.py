import io
import json
import sys
from collections import Counter
from datetime import date, time
from random import Random

import pytest
from django.core.management import call_command

from casino.spreadsheet import limits
from paigow import catalog
from paigow.errors import BadInput
from paigow.random_rounds import random_round
from paigow.record import read_record
from paigow.settlement import settle
from tables.imports import importer
from tables.imports.files import open_rounds
from tables.live import play
from tables.models import Round
from tables.rounds import records
from tests.fuzz import damaged
from tests.refusals import refused
from tests.support import BANK, LOSER, ROOT, WINNER, a_record
from tests.tables.imports.files import ROUNDS, as_file, rows_of
from tests.workbooks import workbook


@pytest.fixture
def run(cast, table, monkeypatch):
    """Runs the command on standard input, and returns what it printed."""

    def run(content, *options):
        content = content if isinstance(content, bytes) else content.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        call_command("import_rounds", "-", *options, stdout=(out := io.StringIO()))
        return out.getvalue().strip()

    return run


def nets(round_id):
    result = Round.objects.get(pk=round_id).result
    return [result["bank"]["net"], *(hand["net"] for hand in result["hands"])]


def test_slips_are_booked_once_and_marked_late(run):
    assert run(ROUNDS, "--check") == "Would book 2 rounds; skipped 0 already booked."
    assert not Round.objects.exists()
    assert run(ROUNDS) == "Booked 2 rounds; skipped 0 already booked."
    assert nets("P-1") == ["-13.00", "12.35", "0.00"]
    assert nets("P-2") == ["85.50", "-50.00", "-100.00", "57.00"]
    round = Round.objects.get(pk="P-2")
    assert (round.record["late"], round.banker, round.findings.get().kind) == (True, 2, "payout")
    assert run(ROUNDS) == "Booked 0 rounds; skipped 2 already booked."


def test_a_slip_typed_as_it_was_written(run, cast):
    cast.d1.name = "Mai Trần"
    cast.d1.save()
    run(
        "id,table,dealer,date,time,dice,seat,wager,low,high\n"
        "P-1,Table t1,mai trần,3/14/26,2105,342,House,,KD9C,As-7h-5s-3d-2c\n"
        ",,,,,,#1,13,JkQs,8♠8♥8♣10♦2♦\n"
    )
    record = Round.objects.get(pk="P-1").record
    assert (record["table"], record["dealer"]) == ("T1", "d1")
    assert record["at"] == "2026-03-14T21:05:00-07:00"
    assert (record["hands"][0]["low"], record["hands"][0]["high"]) == ("Jk Qs", "8s 8h 8c Td 2d")


@pytest.mark.parametrize("game", catalog.names())
@pytest.mark.slow
def test_every_game_books_from_csv_as_its_record_settles(run, game):
    rng, rules = Random(game), catalog.game(game)
    fields = {"table": "T9", "dealer": "d9", "at": "2026-03-14T21:05:00-07:00", "error_rate": 0.3}
    dealt = [random_round(rng, rules, id=f"R{n}", **fields) for n in range(8)]
    rows = [row for record in dealt for row in rows_of(record)]
    rng.shuffle(rows)  # as after sorting by another column
    run(as_file(rows), "--create")
    for record in dealt:
        booked = records.full_record(Round.objects.get(pk=record["id"]))
        assert settle(booked).to_json() == settle(read_record(record)).to_json()


@pytest.mark.parametrize(
    "fields",
    [
        {"bank": {"seat": 2, "co_bank": True, "commission_taken": "0.00", **BANK}},
        {"game": "cardroom", "bank": {"seat": 2, "stake": "10.00", "fee_taken": "0.00", **BANK}},
        {"hands": [{"seat": 1, "wager": "5.00", "void": "Exposed card"}]},
        {"hands": [{"seat": 1, "wager": "5.00", "declared": "surrender", "player": "Card 4107"}]},
        {
            "hands": [
                {"seat": 1, "wager": "9.00", "house_way": True, **WINNER},
                {"seat": 3, "wager": "5.00", "dragon_of": 1, "cards": " ".join(LOSER.values())},
                {"seat": 2, "wager": "5.00", "second_of": 1, "declared": "win"},
            ]
        },
        {
            "game": "fortune",
            "hands": [
                {"seat": 1, "wager": "5.00", "side": {"fortune": "5.00"}, **WINNER}
                | {"side_paid": {"fortune": "20.00"}, "envy_paid": "5.00"}
            ],
        },
    ],
)
def test_each_field_of_the_record_has_its_column(run, fields):
    record = a_record(**fields)
    run(as_file(rows_of(record)))
    booked, meant = records.full_record(Round.objects.get()), read_record(record)
    assert (booked.bank, booked.hands) == (meant.bank, meant.hands)


def test_a_void_round_needs_only_its_reason(run):
    run("id,table,dealer,at,seat,wager,void\nV,T1,d1,2026-03-14 21:05,,,Misdeal\n")
    assert Round.objects.get().record["void"] == "Misdeal"


@pytest.mark.parametrize("word", ["no", "FALSE", "0", "N/A", "-"])
def test_no_under_void_voids_nothing(run, word):
    run(ROUNDS.replace(",\n", f",{word}\n"))
    assert nets("P-1") == ["-13.00", "12.35", "0.00"]


def test_a_slip_is_played_by_its_tables_own_rules(run):
    play.create_table("T2", catalog.game("standard", {"rounding": "up-25"}))
    run(ROUNDS.replace("T1", "t2").replace("d1", "D1"))
    assert nets("P-1")[1] == "12.25"
    assert not Round.objects.get(pk="P-1").findings.exists()


def test_other_rules_can_be_named_and_are_a_finding(run):
    run(ROUNDS.replace("21:05,,", "21:05,Fortune,rounding=down-25; commission=4"))
    assert nets("P-1")[1] == "12.50"
    assert Round.objects.get(pk="P-1").findings.get().kind == "rules"


def test_the_date_and_time_may_have_a_column_each(run):
    run(
        ROUNDS.replace(",at,game", ",Date,Time").replace("2026-03-14 21:05,", "14 Mar 2026,9:05 pm")
    )
    assert Round.objects.get(pk="P-1").record["at"] == "2026-03-14T21:05:00-07:00"


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("Qh Td", "Qh Tx", ["not-a-card", "row 6, low: 'Tx'"]),
        ("Qh Td", "Qh Kd", ["card-repeated", "rows 5 to 8: Kd"]),
        ("100.00", "", ["cell-empty", "row 7, wager"]),
        ("100.00", "1.000", ["amount-ambiguous", "row 7, wager: '1.000'"]),
        (",lose,", ",maybe,", ["not-a-call", "row 7, declared: 'maybe'"]),
        (",,60.00,\n", ",,-,\n", ["dash-ambiguous", "row 8, paid"]),
        (",2,yes,", ",2,,", ["bank-row-missing", "rows 5 to 8"]),
        ("P-2,,,,,,,3", "P-2,,d2,,,,,3", ["rows-disagree", "row 7, dealer: 'd2'", "'d1'", "row 5"]),
        ("P-2,T1", "P-2,T7", ["unknown-table", "rows 5 to 8: table: 'T7'"]),
        ("P-2", "# 2", ["bad-field", "rows 5 to 8: id: '# 2'"]),
        (",9,2,", ",4 4,2,", ["bad-dice", "row 5, dice: '4 4'"]),
        ("2026-03-14", "03/04/2026", ["date-order-unknown", "--dates mdy", "--dates dmy"]),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_booked(run, old, new, refusal):
    with refused(*refusal):
        run(ROUNDS.replace(old, new))
    assert not Round.objects.exists()


def test_dates_run_as_the_option_says(run):
    run(ROUNDS.replace("2026-03-14", "03/04/2026"), "--dates", "dmy")
    assert str(Round.objects.get(pk="P-1").day) == "2026-04-03"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_json_lines_are_told_from_csv_by_content(run, tmp_path, encoding):
    (path := tmp_path / "rounds.csv").write_text(f"\n{json.dumps(a_record())}\r\n", encoding)
    call_command("import_rounds", str(path), stdout=io.StringIO())
    assert nets("R1") == ["-13.00", "12.35"]


@pytest.mark.parametrize("document", [[a_record()], a_record()])
def test_json_that_is_not_a_record_a_line_is_told_so(run, document):
    with refused("not-json", "line 1"):
        run(json.dumps(document, indent=2))


def test_a_csv_file_has_a_size_limit(run, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", limits.MEGABYTE)
    with refused("file-too-large", "1 MB"):
        run(ROUNDS + "\n" * limits.MEGABYTE)


def test_the_template_is_skipped_as_it_stands_and_books_once_filled_in(run):
    play.create_table("T2", catalog.game("fortune"))
    call_command("import_rounds", "--template", stdout=(out := io.StringIO()))
    template = out.getvalue()
    assert "wager,side.fortune,low" in template
    with refused("file-empty"):
        run(template)
    assert run(template.replace("# Example ", ""), "--create").startswith("Booked 1 round")
    assert nets("T1-0042") == ["-13.00", "12.35", "0.00"]


@pytest.mark.slow
def test_a_damaged_file_is_read_or_refused_and_nothing_else(cast, table):
    ends = Counter()
    for content in damaged(ROUNDS, 500):
        try:
            with open_rounds(io.BytesIO(content)) as source:
                importer.check(source)
            ends["read"] += 1
        except BadInput:
            ends["refused"] += 1
    assert min(ends["read"], ends["refused"]) > 20


def test_the_manuals_example_books_as_it_says(run):
    manual = (ROOT / "docs/pit/imports.md").read_text(encoding="utf-8")
    run(manual.split("```csv\n")[1].split("```")[0], "--create")
    assert Round.objects.get(pk="P-2").findings.get().cost_cents == 3_00


def test_a_workbook_with_typed_cells(run):
    rows = [
        ["id", "table", "dealer", "date", "time", "dice", "seat", "wager", "cards", "declared"],
        [412, "T1", "d1", date(2026, 3, 14), time(21, 5), 9, 0, None, "AsKd9c7h5s3d2c"],
        [None] * 6 + [1, 13.1 - 0.1, None, "win"],
    ]
    run(workbook(Slips=rows))
    assert nets("412") == ["-13.00", "12.35"]
    assert Round.objects.get().record["at"] == "2026-03-14T21:05:00-07:00"


def test_times_follow_the_zone_that_their_column_names(run):
    run(ROUNDS.replace(",at,", ",Date (UTC),").replace("14 21:0", "15 06:3"))
    assert str(Round.objects.get(pk="P-1").day) == "2026-03-14"


@pytest.mark.parametrize("content", ["", "\n\n", ROUNDS.splitlines()[0]])
def test_a_file_with_no_rounds_is_refused(run, content):
    with refused("file-empty"):
        run(content)


def test_endless_blank_lines_are_refused(run):
    with refused("too-many-lines", "10,000"):
        run(json.dumps(a_record()) + "\n" * 19_000_000)


def test_a_table_keeps_the_zero_that_a_spreadsheet_dropped(run):
    play.create_table("07", catalog.game("standard"))
    run(ROUNDS.replace("T1", "7"), "--create")
    assert set(Round.objects.values_list("table", flat=True)) == {"07"}


def test_a_win_too_large_to_read_back_is_refused(run):
    seven = {"low": "Ah Kh", "high": "Qh Jh Th 9h 8h"}
    hand = {"seat": 1, "wager": 5, "side": {"fortune": 200_000}, **seven}
    with refused("amount-too-large", "$1,000,000,000.00"):
        run(json.dumps(a_record(game="fortune", hands=[hand])))
