import json
import sqlite3
import threading
import zipfile
from contextlib import closing
from random import Random

import pytest
from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from casino.history import chain, keyring, triggers
from casino.models import Job, Staff, Token
from integrity.backups import archive, saving
from integrity.verify import verify
from paigow.errors import BadInput
from tables.models import Round
from tests.integrity import house as sample
from tests.integrity.house import ROUNDS
from tests.integrity.tampering import command
from tests.refusals import refused
from tests.support import WINNER, a_record, book, step

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    return {model: list(model._base_manager.order_by("pk").values()) for model in apps.get_models()}


def rewritten(source, target, edit):
    """A copy of a backup with good checksums, after `edit(members, manifest)`."""
    with zipfile.ZipFile(source) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    manifest = json.loads(members.pop(archive.MANIFEST))
    edit(members, manifest)
    with zipfile.ZipFile(target, "w") as zipped:
        for name, content in (members | {archive.MANIFEST: json.dumps(manifest)}).items():
            zipped.writestr(name, content)
    return target


def test_a_restore_brings_back_everything_and_play_goes_on(tmp_path):
    sample.build()
    dealer = Staff.objects.get(username="d1")
    Token.issue(dealer, "T1")
    job = Job.objects.create(title="A pack", file="pack/day.pdf")
    job.path.parent.mkdir(parents=True)
    job.path.write_bytes(b"%PDF")
    before = everything()
    assert f"Saved {ROUNDS} rounds" in command("backup", tmp_path / "b")[0]
    book(a_record(id="afterwards"))
    job.path.unlink()

    with refused("house-exists"):
        command("restore", tmp_path / "b")
    assert Round.objects.filter(pk="afterwards").exists()
    command("restore", tmp_path / "b", "--replace")
    assert everything() == before
    assert job.path.read_bytes() == b"%PDF"
    with archive.opened(next(settings.CHUNG_DATA.glob("replaced-*"))) as (_, replaced):
        assert replaced.rows_in("tables_round") == ROUNDS + 1

    step(dealer, "cards", seat=1, **WINNER)
    step(dealer, "settle")
    book(a_record(id="new"))
    assert verify().intact


def test_the_key_is_saved_apart_and_a_restore_without_it_says_so(tmp_path, chung):
    book(a_record())
    backup, key = tmp_path / "b", tmp_path / "k"
    command("backup", backup, "--key", key)
    with zipfile.ZipFile(backup) as zipped:
        assert not any(keyring.sealing_key().encode() in zipped.read(n) for n in zipped.namelist())
    assert {file.stat().st_mode & 0o077 for file in (backup, key)} == {0}

    without = chung("restore", backup)
    assert without.returncode == 0
    assert "without the chain's key" in without.stderr
    unproved = chung("verify")
    assert unproved.returncode == 1
    assert "chain.key, is missing" in unproved.stdout

    assert chung("restore", backup, "--key", key, data="keyed").stderr == ""
    assert chung("verify", "--head", chain.heads()[-1], data="keyed").returncode == 0


def test_backup_and_restore_refuse_to_lose_a_file_or_take_a_wrong_key(tmp_path):
    book(a_record())
    backup, other = tmp_path / "b", tmp_path / "other"
    command("backup", backup)
    other.write_text("k" * 64)
    for arguments, code in [
        (["backup", backup], "file-exists"),
        (["backup", tmp_path], "no-such-file"),
        (["backup", tmp_path / "no" / "b"], "no-such-file"),
        (["backup", tmp_path / "c", "--key", tmp_path / "c"], "bad-option"),
        (["backup", tmp_path / "c", "--key", other], "bad-option"),
        (["restore", backup, "--replace", "--key", other], "wrong-key"),
    ]:
        with refused(code):
            command(*arguments)
    with pytest.raises(CommandError, match="absent"):
        command("restore", tmp_path / "absent")
    assert "Saved 1 round " in command("backup", backup, "--replace")[0]


def test_a_backup_during_play_is_of_one_moment(tmp_path, monkeypatch):
    book(a_record())
    write_table = saving._write_table

    def play(round_id):
        book(a_record(id=round_id))
        connection.close()

    def between_tables(zipped, model, alias):
        if model._meta.model_name in ("entry", "total", "round"):
            dealer = threading.Thread(target=play, args=[model._meta.model_name])
            dealer.start()
            dealer.join()
        return write_table(zipped, model, alias)

    with monkeypatch.context() as patch:
        patch.setattr(saving, "_write_table", between_tables)
        command("backup", tmp_path / "b")
    assert Round.objects.count() == 4
    command("restore", tmp_path / "b", "--replace")
    report = verify()
    assert (report.intact, report.rounds) == (True, 1)


def test_a_damaged_backup_is_refused_and_changes_nothing(tmp_path):
    book(a_record())
    good, bad = tmp_path / "good", tmp_path / "bad"
    command("backup", good)
    book(a_record(id="R2"))
    before, whole = everything(), good.read_bytes()

    def changes_nothing(*refusal):
        with refused(*refusal):
            command("restore", bad, "--replace")
        assert (everything(), triggers.missing()) == (before, [])

    for content in (b"", b"not a backup", whole[: len(whole) // 2], whole[:-1]):
        bad.write_bytes(content)
        changes_nothing("backup-damaged")
    for edit, refusal in [
        (
            lambda files, _: files.update({"tables/tables_playedhand.jsonl": b""}),
            ["backup-damaged", "tables_playedhand"],
        ),
        (lambda _, said: said["tables"].pop("tables_round"), ["backup-damaged"]),
        (lambda _, said: said["tables"]["tables_round"]["columns"].pop(), ["backup-damaged"]),
        (lambda _, said: said["migrations"].append(["tables", "0999_x"]), ["later-release"]),
        (lambda _, said: said.update(format="other"), ["backup-damaged", "manifest"]),
        (
            lambda files, said: (
                said["exports"].append("../x"),
                files.update({"exports/../x": ""}),
            ),
            ["backup-damaged", "exports"],
        ),
    ]:
        rewritten(good, bad, edit)
        changes_nothing(*refusal)


def test_a_flipped_bit_is_refused_unless_it_changes_nothing(tmp_path):
    def contents(path):
        with archive.opened(path) as (zipped, manifest):
            return manifest, [list(archive.read_rows(zipped, table)) for table in manifest.tables]

    book(a_record())
    path, rng, refusals = tmp_path / "b", Random(3), 0
    command("backup", path)
    whole, expected = path.read_bytes(), contents(path)
    for _ in range(300):
        flipped = bytearray(whole)
        flipped[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        path.write_bytes(flipped)
        try:
            assert contents(path) == expected
        except BadInput:
            refusals += 1
    assert refusals > 100


def test_a_backup_from_before_a_migration_is_restored_and_then_migrated(tmp_path):
    book(a_record())
    command("backup", tmp_path / "now")
    applied = saving.applied_migrations()

    def as_an_older_release(files, manifest):
        # The second of these migrations drops the column `name`.
        manifest["migrations"] = [
            key
            for key in manifest["migrations"]
            if key[0] not in ("auth", "contenttypes") or key == ["contenttypes", "0001_initial"]
        ]
        tables = {name: t for name, t in manifest["tables"].items() if not name.startswith("auth_")}
        columns = ["id", "name", "app_label", "model"]
        manifest["tables"] = tables | {"django_content_type": {"columns": columns, "rows": 1}}
        files["tables/django_content_type.jsonl"] = b'[900, "Old", "old", "thing"]\n'

    older = rewritten(tmp_path / "now", tmp_path / "older", as_an_older_release)
    command("restore", older, "--replace")
    assert saving.applied_migrations() == applied
    assert apps.get_model("contenttypes.ContentType").objects.get(pk=900).model == "thing"
    assert verify().intact


def test_a_house_moves_from_sqlite_to_postgresql_with_its_chains_intact(tmp_path, chung, postgres):
    sample.build()
    command("backup", tmp_path / "b", "--key", tmp_path / "k")
    assert chung("restore", tmp_path / "b", "--key", tmp_path / "k").returncode == 0
    with closing(sqlite3.connect(tmp_path / "other" / "chung.sqlite3")) as old:
        assert old.execute("SELECT count(*) FROM tables_round").fetchone() == (ROUNDS,)
    assert "set DATABASE_URL" in chung("move_to_postgresql").stderr

    url = postgres.new_database()
    moved = chung("move_to_postgresql", database=url)
    assert moved.returncode == 0, moved.stderr
    assert f"intact: {ROUNDS} rounds" in moved.stdout
    assert set(chain.heads()) <= set(moved.stdout.split())
    assert "already holds a house" in chung("move_to_postgresql", database=url).stderr

    # A new dealer, link and entry each need a sequence that starts past the moved rows.
    more = tmp_path / "more.jsonl"
    more.write_text(json.dumps(a_record(id="after", dealer="d9")))
    assert chung("import_rounds", "--create", more, database=url).returncode == 0
    assert f"intact: {ROUNDS + 1} rounds" in chung("verify", database=url).stdout
    assert "has moved to PostgreSQL" in chung("import_rounds", "--create", more).stderr
