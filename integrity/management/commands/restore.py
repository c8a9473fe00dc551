from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from casino import house
from casino.commands import ChungCommand
from casino.history import keyring
from casino.house import Use
from integrity import last_runs
from integrity.backups import archive, restoring, saving
from integrity.verify.report import counted
from paigow.errors import BadInput
from tables.models import Round


class Command(ChungCommand):
    help = "Restores a backup into an empty database. Stop the server first."
    # It builds the tables itself, as the backup's release had them.
    use = Use.NONE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--key", type=Path, help="the chain's key, saved by backup --key")
        parser.add_argument(
            "--replace", action="store_true", help="replaces the house here, after saving a copy"
        )

    def handle(self, *, file: Path, key: Path | None, replace: bool, **options: Any) -> None:
        with archive.opened(file) as (zipped, manifest), house.in_use(alone=True):
            keys = _read_keys(key, manifest.key_ids) if key else []
            restoring.check_fits(zipped, manifest)
            if house.has_contents():
                if not replace:
                    raise BadInput(
                        "house-exists",
                        "this database already holds a house, so nothing was changed: "
                        "restore into an empty one, or add --replace",
                    )
                self.stderr.write(f"The house that was here is saved in {_set_aside()}.", str)
            restoring.restore(zipped, manifest)
            last_runs.forget()
            if keys:
                keyring.add(keys)
                keyring.mark_saved(keys)
        rounds = counted(manifest.rows_in(Round._meta.db_table), "round")
        self.stdout.write(f"Restored {rounds}, as the house stood at {manifest.at}. Run verify.")
        if lacking := set(manifest.key_ids) - keyring.held().keys():
            name = "chain-earlier.key" if keyring.path().exists() else "chain.key"
            self.stderr.write(
                f"It was restored without the chain's key ({', '.join(sorted(lacking))}). Play can "
                "go on, but verify cannot prove this history untouched until the saved key file "
                f"is copied to {keyring.path().with_name(name)}."
            )


def _set_aside() -> Path:
    copy = Path(settings.CHUNG_DATA, f"replaced-{timezone.now():%Y%m%dT%H%M%S%f}.backup")
    try:
        saving.save(copy)
    except (BadInput, DatabaseError) as error:
        raise BadInput(
            "house-not-saved",
            f"the house here cannot be saved first ({error}), so nothing was changed: "
            "keep it as it is, and restore into an empty database",
        ) from None
    return copy


def _read_keys(file: Path, needed: list[str]) -> list[str]:
    with file.open("rb") as source:
        keys = keyring.parse(source.read(keyring.MAX_FILE_BYTES))
    if not keys:
        raise BadInput("no-key", f"--key: {file} holds no chain key")
    if needed and not set(needed) & set(map(keyring.id_of, keys)):
        raise BadInput(
            "wrong-key", f"--key: {file} is not this backup's key, which has the id {needed[0]}"
        )
    return keys
