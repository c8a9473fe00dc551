from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from casino.commands import ChungCommand, ready_database
from paigow.errors import BadInput
from payouts import keyring
from pit.integrity.backups import saving
from pit.integrity.verify.report import counted
from tables.models import Round


class Command(ChungCommand):
    help = "Writes a consistent copy of the whole house, while play goes on."
    # A backup is most wanted before an upgrade, so it must not start one.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--key", type=Path, help="also saves the chain's key, to this file")
        parser.add_argument("--replace", action="store_true", help="writes over FILE if it exists")

    def handle(self, *, file: Path, key: Path | None, replace: bool, **options: Any) -> None:
        if file.exists() and not file.is_file():
            raise BadInput(f"{file}: is not a file")
        if file.exists() and file.stat().st_size and not replace:
            raise BadInput(f"{file} already exists: choose another name, or add --replace")
        if key and key.resolve() == file.resolve():
            raise BadInput("--key: the key is saved apart, so it needs a file of its own")
        settings.CHUNG_DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not saving.applied_migrations():
            ready_database()
        if key:
            _save_key(key)
        manifest = saving.save(file)
        rounds = counted(manifest.rows_in(Round._meta.db_table), "round")
        self.stdout.write(f"Saved {rounds} to {file}, as the house stood at {manifest.at}.")
        if lacking := set(manifest.key_ids) - keyring.held().keys():
            advice = (
                f"Key {min(lacking)}, which sealed some of this history, is not on this server."
            )
        elif key:
            advice = f"The chain's key is in {key}. Whoever holds both can forge history."
        else:
            advice = (
                "The chain's key is not in the backup, and a restore needs it to prove history. "
                "Save it once with --key FILE, and keep that file somewhere else."
            )
        self.stderr.write(advice, str)


def _save_key(file: Path) -> None:
    keys = list(keyring.held().values())
    if not keys:
        raise BadInput(f"--key: there is no key to save in {keyring.path().parent}")
    if not file.exists():
        keyring.save(keys, file)
    elif not set(keys) <= set(keyring.parse(file.read_bytes())):
        raise BadInput(f"--key: {file} already holds something else, so choose another name")
