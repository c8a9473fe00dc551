"""settle, houseway, token, import_rounds and export_rounds."""

import json
import os
import subprocess
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from casino.history.models import Change
from casino.models import Staff, Token
from paigow.documents import MAX_BYTES
from payouts.models import Entry
from tables.models import Round, Table
from tests.refusals import refused
from tests.support import ROOT, WINNER, a_record


def manage(tmp_path, *arguments, stdin=""):
    return subprocess.run(
        [sys.executable, ROOT / "manage.py", *arguments],
        input=stdin,
        text=True,
        capture_output=True,
        env=os.environ
        | {"CHUNG_DATA": str(tmp_path / "data"), "DJANGO_SETTINGS_MODULE": "casino.settings"},
    )


def run(*arguments):
    out = StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


@pytest.mark.slow
def test_settle_answers_every_line_in_order_with_no_database(tmp_path):
    lines = [
        json.dumps(a_record(id="first")),
        "{not json",
        "",
        json.dumps(a_record(id="bad", dice=[7, 1, 1])),
        '{"id": "' + "x" * 3 * MAX_BYTES + '"}',
        json.dumps(a_record(id="last")),
    ]
    done = manage(tmp_path, "settle", "-", stdin="\n".join(lines))
    first, malformed, bad, oversized, last = map(json.loads, done.stdout.splitlines())
    assert (first["house"], last["id"]) == ("-12.35", "last")
    assert malformed["code"] == "not-json"
    assert (bad["id"], bad["code"], bad["error"].startswith("dice: ")) == ("bad", "bad-dice", True)
    assert (oversized["code"], "256 KiB" in oversized["error"]) == ("record-too-large", True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "data").exists()


def test_a_missing_file_is_named():
    with pytest.raises(CommandError, match=r"nowhere\.jsonl: No such file"):
        run("settle", "nowhere.jsonl")


def test_houseway_sets_a_hand_by_the_way_named():
    hand = "Jh Jc As Ks Qh Th 4c"
    classic, mgm = (
        json.loads(run("houseway", "--way", way, "--json", hand)) for way in ("classic", "mgm")
    )
    assert (classic["low"][0], classic["low"][3:], mgm["low"]) == ("J", "4c", "As Ks")
    assert run("houseway", "--way", "three-card", "Js", "Jd", "6c").startswith("J")


@pytest.mark.slow
def test_houseway_reads_a_hand_a_line(tmp_path):
    done = manage(
        tmp_path, "houseway", "--json", "-", stdin="as kd 9c 7h 5s 3d 2c\nAs As 9c 7h 5s 3d 2c\n"
    )
    good, bad = map(json.loads, done.stdout.splitlines())
    assert (good["low"], good["high"], done.returncode) == ("Kd 9c", "As 7h 5s 3d 2c", 1)
    assert (bad["code"], "As" in bad["error"]) == ("card-repeated", True)


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        (["As Kd"], ["wrong-card-count", "2"]),
        (["--way", "nope", "As"], ["unknown-built-in", "nope"]),
        (["As 1x"], ["not-a-card", "1x"]),
    ],
)
def test_houseway_names_what_is_wrong(arguments, refusal):
    with refused(*refusal):
        run("houseway", *arguments)


def test_token_adds_a_person_and_ties_a_dealer_to_a_table(table):
    secret = run("token", "d9", "--role", "dealer", "--table", "T1").strip()
    token = Token.objects.get(digest=Token.digest_of(secret))
    assert (token.staff.username, token.table) == ("d9", "T1")
    for arguments, refusal in (
        (["d9", "--role", "pit"], ["role-differs", "d9", "dealer"]),
        (["d8", "--role", "dealer"], ["bad-option", "--table"]),
        (["d8", "--role", "dealer", "--table", "T9"], ["unknown-table", "T9"]),
    ):
        with refused(*refusal):
            run("token", *arguments)


@pytest.fixture
def file_of(tmp_path):
    def write(*records):
        path = tmp_path / "rounds.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return str(path)

    return write


def test_an_import_is_all_or_nothing(db, file_of):
    bad = a_record(id="R2", hands=[{"seat": 4, "wager": "0", **WINNER}])
    with refused("amount-too-small", "line 2: seat 4 wager"):
        run("import_rounds", "--create", file_of(a_record(), bad))
    clash = a_record(hands=[{"seat": 4, "wager": "5", **WINNER}])
    with refused("id-taken", "line 2", "R1"):
        run("import_rounds", "--create", file_of(a_record(), clash))
    assert not any(model.objects.exists() for model in (Round, Entry, Table, Staff))


def test_an_import_adds_no_table_unless_asked(cast, file_of):
    with refused("unknown-table", "table", "'T1'"):
        run("import_rounds", file_of(a_record()))
    assert not any(model.objects.exists() for model in (Round, Entry, Table))


def test_an_import_is_marked_late_skips_what_is_booked_and_notes_other_rules(db, file_of):
    path = file_of(
        a_record(game="fortune"), a_record(id="R2", game="fortune", rules={"rounding": "up-25"})
    )
    run("import_rounds", "--create", path)
    assert "skipped 2" in run("import_rounds", path)
    assert Table.objects.get().rule_set.name == "fortune"
    assert Round.objects.get(pk="R1").record["late"]
    assert not Round.objects.get(pk="R1").findings.exists()
    assert "rounding" in Round.objects.get(pk="R2").findings.get(kind="rules").message


def test_what_an_import_adds_is_logged(db, file_of):
    run("import_rounds", "--create", file_of(a_record(), a_record(id="R2")))
    logged = Change.objects.values_list("of", "subject", "by")
    assert sorted(logged) == [("staff", "d1", "(command line)"), ("table", "T1", "(command line)")]


def test_an_export_covers_gaming_days_and_settles_the_same(db, file_of):
    small_hours = a_record(id="R2", at="2026-03-15T05:59:00-07:00", rules={"commission": "2.5"})
    morning = a_record(id="R3", at="2026-03-15T06:00:00-07:00")
    run("import_rounds", "--create", file_of(a_record(), small_hours, morning))
    exported = run("export_rounds", "--from", "2026-03-14", "--to", "2026-03-14")
    records = [json.loads(line) for line in exported.splitlines()]
    results = [json.loads(line) for line in run("settle", file_of(*records)).splitlines()]
    assert [(result["id"], result["commission"]) for result in results] == [
        ("R1", "0.65"),
        ("R2", "0.33"),
    ]
    assert "skipped 2" in run("import_rounds", file_of(*records))
