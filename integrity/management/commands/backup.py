from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from casino import house
from casino.commands import ChungCommand
from casino.history import keyring
from casino.history.models import Link
from casino.house import Use
from integrity.backups import archive, saving
from integrity.last_runs import LastBackup
from integrity.verify.report import counted
from paigow.errors import BadInput
from tables.models import Round


class Command(ChungCommand):
    help = "Writes a consistent copy of the whole house, while play goes on."
    # A backup is most wanted before an upgrade, so it must not start one.
    use = Use.NONE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--key", type=Path, help="also saves the chain's key, to this file")
        parser.add_argument("--replace", action="store_true", help="writes over FILE if it exists")

    def handle(self, *, file: Path, key: Path | None, replace: bool, **options: Any) -> None:
        if file.exists() and not file.is_file():
            raise BadInput("no-such-file", f"{file}: is not a file")
        if file.exists() and file.stat().st_size and not replace:
            raise BadInput(
                "file-exists", f"{file} already exists: choose another name, or add --replace"
            )
        if key and key.resolve() == file.resolve():
            raise BadInput(
                "bad-option", "--key: the key is saved apart, so it needs a file of its own"
            )
        if key and key.resolve().is_relative_to(settings.CHUNG_DATA.resolve()):
            raise BadInput(
                "bad-option",
                "--key: a copy in the data folder would be lost with it: save it apart",
            )
        house.require()
        with house.in_use():
            if file.exists() and file.stat().st_size:
                _check_same_house(file)
            if key:
                _save_key(key)
            manifest = saving.save(file)
            LastBackup(at=timezone.now()).write()
        rounds = counted(manifest.rows_in(Round._meta.db_table), "round")
        self.stdout.write(f"Saved {rounds} to {file}, as the house stood at {manifest.at}.")
        if lacking := set(manifest.key_ids) - keyring.held().keys():
            advice = (
                f"Key {min(lacking)}, which sealed some of this history, is not on this server."
            )
        elif key:
            advice = f"The chain's key is in {key}. Whoever holds both can forge history."
        elif keyring.needs_saving():
            advice = keyring.SAVE_IT
        else:
            return
        self.stderr.write(advice, str)


def _check_same_house(file: Path) -> None:
    """A house's history only grows, so its earlier backups were sealed with keys that it used."""
    try:
        with archive.opened(file) as (_, earlier):
            key_ids = earlier.key_ids
    except BadInput:
        return  # it is no backup, or a damaged one
    if key_ids and not Link.objects.filter(key_id__in=key_ids).exists():
        raise BadInput(
            "backup-of-another-house",
            f"{file} is a backup of another house, so it was left alone: "
            "set CHUNG_DATA and DATABASE_URL as the server has them, or choose another name",
        )


def _save_key(file: Path) -> None:
    keys = list(keyring.held().values())
    if not keys:
        raise BadInput("no-key", f"--key: there is no key to save in {keyring.path().parent}")
    if not file.exists():
        keyring.save(keys, file)
    elif not set(keys) <= set(keyring.parse(file.read_bytes())):
        raise BadInput(
            "bad-option", f"--key: {file} already holds something else, so choose another name"
        )
    keyring.mark_saved(keys)
