"""A command works on the house that was meant, or on none."""

import json
import shutil
import zoneinfo

import psycopg
import pytest
from django.db import connection, transaction
from django.utils import timezone

from casino import house, time_zone
from casino.db import connection_settings, locks
from casino.history.models import Change
from casino.models import Clock
from payouts.models import Booking
from tests.integrity.tampering import command
from tests.refusals import refused
from tests.server import ALL_DAYS, Chung
from tests.support import ROOT, a_record, book

LOS_ANGELES = "America/Los_Angeles"
FIRST_FORMAT = ROOT / "tests/formats/1/house.backup"


@pytest.fixture(autouse=True)
def _own_data(settings, tmp_path):
    settings.CHUNG_DATA = tmp_path / "data"


@pytest.fixture
def chung():
    """For commands in processes of their own, with a server only if the test starts it."""
    chung = Chung()
    yield chung
    chung.__exit__()


@pytest.fixture
def machine_in(settings):
    """Puts this process on a machine in that zone, with CHUNG_TIME_ZONE as given."""

    def move(zone, variable=""):
        settings.TIME_ZONE, settings.CHUNG_TIME_ZONE = zone, variable

    return move


@pytest.fixture
def rounds(tmp_path):
    """A file with a round at 05:05 on the 15th in Los Angeles: the grave shift of the 14th."""
    file = tmp_path / "rounds.jsonl"
    file.write_text(json.dumps(a_record(id="dawn", at="2026-03-15T12:05:00Z")))
    return file


@pytest.mark.standalone
def test_with_no_house_a_backup_is_refused_and_nothing_is_made(chung, tmp_path):
    nightly = shutil.copy(FIRST_FORMAT, tmp_path / "nightly")
    with pytest.raises(RuntimeError, match=r"there is no house in .*set CHUNG_DATA"):
        chung.run("backup", nightly, "--replace")
    with pytest.raises(RuntimeError, match="keno"):
        chung.run("odds", "keno")
    assert "table" in chung.run("import_rounds", "--template").lower()
    assert nightly.read_bytes() == FIRST_FORMAT.read_bytes()
    assert not (chung.folder / "data").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ["verify"],
        ["report", "rake", *ALL_DAYS],
        ["export_rounds", *ALL_DAYS],
        ["import_rounds", "rounds.csv"],
        ["import_drop", "drop.csv"],
        ["set_time_zone", "UTC"],
    ],
)
def test_empty_tables_are_no_house(db, arguments):
    with refused("no-house"):
        command(*arguments)


def test_a_check_or_a_refusal_makes_no_house(db, rounds):
    command("import_rounds", "--create", "--check", rounds)
    with refused("unknown-table"):
        command("token", "pat", "--role", "dealer", "--table", "T9")
    assert not house.exists()


def test_a_backup_of_another_house_is_not_written_over(db, tmp_path):
    command("token", "pat", "--role", "pit")
    nightly = shutil.copy(FIRST_FORMAT, tmp_path / "nightly")
    with refused("backup-of-another-house"):
        command("backup", nightly, "--replace")
    assert nightly.read_bytes() == FIRST_FORMAT.read_bytes()


def test_a_house_books_in_its_own_zone_on_any_machine(db, machine_in, rounds):
    command("token", "pat", "--role", "pit")
    machine_in("UTC", variable="UTC")
    with refused("time-zone-differs", LOS_ANGELES):
        command("import_rounds", "--create", rounds)
    machine_in("UTC")
    assert timezone.get_default_timezone_name() == "UTC"
    command("import_rounds", "--create", rounds)
    assert {(str(one.day), one.shift) for one in Booking.objects.all()} == {("2026-03-14", "grave")}


def test_a_backup_of_a_house_in_another_zone_is_refused_whole(
    transactional_db, machine_in, tmp_path
):
    command("token", "pat", "--role", "pit")
    command("backup", tmp_path / "b")
    command("set_time_zone", "UTC")
    assert Change.objects.first().what == f"Time zone: {LOS_ANGELES} → UTC."
    machine_in("UTC", variable="UTC")
    with refused("time-zone-differs", LOS_ANGELES):
        command("restore", tmp_path / "b", "--replace")
    assert time_zone.stored() == "UTC"


def test_a_house_with_no_stored_zone_adopts_only_one_that_fits_its_rounds(db, machine_in, rounds):
    book(a_record())
    for variable in ("", "UTC"):
        machine_in("UTC", variable)
        assert "intact" in command("verify")[0]
        with refused("time-zone-differs"):
            command("import_rounds", rounds)
    machine_in(LOS_ANGELES)
    command("import_rounds", rounds)
    assert not Clock.objects.exists()
    machine_in(LOS_ANGELES, variable=LOS_ANGELES)
    command("import_rounds", rounds)
    assert time_zone.stored() == LOS_ANGELES


def test_zones_come_from_the_pinned_files_alone():
    assert zoneinfo.TZPATH == ()
    assert "America/Vancouver" in zoneinfo.available_timezones()


@pytest.mark.standalone
def test_the_first_release_s_house_is_served_and_not_replaced_meanwhile(chung):
    chung.run("restore", FIRST_FORMAT)
    with pytest.raises(RuntimeError, match="were not booked in UTC time"):
        chung.start()
    chung.env |= {"CHUNG_TIME_ZONE": "", "TZ": LOS_ANGELES}
    chung.start()
    assert chung.call("casino.time_zone.stored") == LOS_ANGELES
    with pytest.raises(RuntimeError, match="the house is in use"):
        chung.run("restore", FIRST_FORMAT, "--replace")
    chung.kill()
    assert "Restored 20 rounds" in chung.run("restore", FIRST_FORMAT, "--replace")


@pytest.mark.standalone
def test_a_restore_is_refused_beside_a_server_on_another_machine(chung, postgres):
    chung.env["DATABASE_URL"] = url = postgres.new_database()
    with Chung(DATABASE_URL=url), pytest.raises(RuntimeError, match="the house is in use"):
        chung.run("restore", FIRST_FORMAT, "--replace")


@pytest.mark.standalone
def test_the_data_folder_and_the_database_are_the_owner_s_alone(chung):
    data = chung.folder / "data"
    chung.run("token", "pat", "--role", "pit")
    assert {path.stat().st_mode & 0o077 for path in (data, data / "chung.sqlite3")} == {0}
    data.chmod(0o755)
    (data / "chung.sqlite3").chmod(0o644)
    chung.start()
    assert {path.stat().st_mode & 0o077 for path in (data, *data.glob("chung.sqlite3*"))} == {0}


def test_a_folder_that_everyone_shares_is_refused_and_left_open(db, settings, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(settings.CHUNG_DATA.resolve()))
    settings.CHUNG_DATA.mkdir()
    settings.CHUNG_DATA.chmod(0o1777)
    with refused("data-folder-shared"):
        command("token", "pat", "--role", "pit")
    assert settings.CHUNG_DATA.stat().st_mode & 0o777 == 0o777


def isolation_level():
    with locks.locked_transaction(), connection.cursor() as cursor:
        cursor.execute("SHOW transaction_isolation")
        return cursor.fetchone()[0]


@pytest.mark.standalone
def test_postgresql_s_own_defaults_do_not_decide(chung, postgres):
    with psycopg.connect(postgres.url(), autocommit=True) as server:
        server.execute("ALTER ROLE chung SET default_transaction_isolation = 'repeatable read'")
        server.execute("CREATE DATABASE ascii ENCODING 'SQL_ASCII' TEMPLATE template0")
    chung.env["DATABASE_URL"] = postgres.url("ascii")
    with pytest.raises(RuntimeError, match=r"encoding is SQL_ASCII.*createdb --encoding UTF8"):
        chung.start()
    chung.env["DATABASE_URL"] = postgres.new_database()
    assert chung.call(f"{__name__}.isolation_level") == "read committed"


def test_a_lock_outside_a_transaction_raises(transactional_db):
    with pytest.raises(transaction.TransactionManagementError):
        locks.hold_property()


@pytest.mark.parametrize(
    ("host", "given", "mode"),
    [
        ("db.example.com", {}, "require"),
        ("db.example.com", {"sslmode": "prefer"}, "require"),
        ("db.example.com", {"sslmode": "verify-full"}, "verify-full"),
        ("db.example.com", {"sslmode": "disable"}, "disable"),
        ("", {"host": "localhost,db.example.com"}, "require"),
        ("localhost", {"hostaddr": "192.0.2.1"}, "require"),
        ("localhost", {}, None),
        ("127.0.0.1", {}, None),
    ],
)
def test_a_remote_database_never_falls_back_to_plain_text(monkeypatch, host, given, mode):
    monkeypatch.delenv("PGSSLMODE", raising=False)
    assert connection_settings.postgresql_options(host, given).get("sslmode") == mode
