import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from casino.history import chain, keyring, triggers
from casino.history.models import Link
from integrity.verify import verify
from tests.integrity.tampering import command, said, sql
from tests.refusals import refused
from tests.support import a_record, book

NAME = "payouts_entry_no_update"
GUTTINGS = {
    "sqlite": [
        [f"DROP TRIGGER {NAME}"],
        [
            f"DROP TRIGGER {NAME}",
            f"CREATE TRIGGER {NAME} BEFORE update ON payouts_entry BEGIN SELECT 1; END",
        ],
    ],
    "postgresql": [
        [f"DROP TRIGGER {NAME} ON payouts_entry"],
        [f"ALTER TABLE payouts_entry DISABLE TRIGGER {NAME}"],
        [f"ALTER TABLE payouts_entry ENABLE REPLICA TRIGGER {NAME}"],
        *(
            [f"CREATE OR REPLACE TRIGGER {NAME} BEFORE {when} EXECUTE FUNCTION chung_refuse()"]
            for when in (
                "UPDATE OF seat ON payouts_entry",
                "UPDATE ON payouts_entry WHEN (false)",
                "DELETE ON payouts_entry",
            )
        ),
        [
            "CREATE OR REPLACE FUNCTION chung_refuse() RETURNS trigger LANGUAGE plpgsql "
            "AS $$ BEGIN RETURN NULL; END $$"
        ],
    ],
}


def test_the_database_refuses_to_change_or_delete_history(house):
    connection.check_constraints()
    for model in (Link, *filter(lambda model: model.objects.exists(), chain.sealed_models())):
        table = model._meta.db_table
        rewrite = f"REPLACE INTO {table} SELECT * FROM {table}"
        if connection.vendor == "postgresql":
            rewrite = f"TRUNCATE {table} CASCADE"
        for statement in (f"UPDATE {table} SET chain = 'x'", f"DELETE FROM {table}", rewrite):
            with pytest.raises(DatabaseError, match="history cannot"), transaction.atomic():
                sql(statement)


def test_a_dropped_or_gutted_trigger_is_found_and_put_back_on_record_at_start(db, caplog):
    triggers.check_at_start()
    assert not Link.objects.exists()
    for count, statements in enumerate(GUTTINGS[connection.vendor], 1):
        for statement in statements:
            sql(statement)
        assert NAME in triggers.missing()
        assert "missing, disabled or altered" in said(verify())
        triggers.check_at_start()
        report = verify()
        assert (report.intact, len(report.notes)) == (True, count)
    assert NAME in caplog.text


def test_triggers_are_put_back_after_each_migration(transactional_db):
    triggers.remove()
    call_command("migrate", verbosity=0, skip_checks=True)
    assert triggers.missing() == []


def test_a_lost_key_is_never_replaced_and_putting_it_back_mends_all(db, caplog):
    book(a_record())
    key = keyring.path().read_text()
    keyring.path().unlink()
    book(a_record(id="R2"))
    assert not keyring.path().exists()
    assert "is missing or unreadable" in caplog.text

    report = verify()
    assert (report.intact, report.faults, report.rounds) == (False, 0, 2)
    assert "chain.key, is missing" in report.key_trouble[0]
    # The rules, the table, the round, and a line of the log each for its dealer and table.
    assert "5 links were not checked" in report.key_trouble[1]
    with refused("history-damaged"):
        command("verify")

    keyring.path().write_text(key)
    book(a_record(id="R3"))
    assert verify().intact


def test_a_different_key_is_called_that_and_not_damage(db, caplog):
    book(a_record())
    key = keyring.path().read_text()
    keyring.path().write_text("k" * 64)
    triggers.check_at_start()
    assert "is a different key" in caplog.text
    book(a_record(id="R2"))
    report = verify()
    assert (report.intact, report.faults) == (False, 0)

    keyring.path().with_name("chain-earlier.key").write_text(key)
    assert verify().intact


def test_an_emptied_key_file_is_not_used_as_a_key(db):
    book(a_record())
    keyring.path().write_text("")
    assert len(keyring.sealing_key()) == 64
    assert "missing or unreadable" in keyring.problem()


def test_a_ruined_database_file_is_named_without_a_traceback(tmp_path, chung):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "chung.sqlite3").write_bytes(b"ruined" * 1000)
    ran = chung("verify")
    assert ran.returncode == 1
    assert ran.stderr == "CommandError: the database cannot be used: file is not a database\n"
