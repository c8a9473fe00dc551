"""The backup file: a zip of a manifest, each table's rows as JSON Lines, and the stored exports.

The manifest lists the migrations that the rows were written under. This is part of the stored
format: a later release must go on reading it.
"""

import json
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, Final, Literal
from zipfile import BadZipFile, ZipFile

from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from pydantic import BaseModel, ValidationError

from paigow.errors import BadInput

MANIFEST: Final = "manifest.json"
EXPORTS: Final = "exports/"

Migrations = list[tuple[str, str]]

_MAX_MANIFEST = 4 * 1024 * 1024
# zipfile raises the last few for a damaged header that names a method or a place that is not there.
_DAMAGED = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, RuntimeError, OSError)


class Contents(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: Literal["chung-backup-1"] = "chung-backup-1"
    at: str
    migrations: Migrations
    tables: dict[str, Contents]
    exports: list[str]
    key_ids: list[str]  # of the keys that its history was sealed with, never the keys themselves
    heads: list[str]

    def rows_in(self, table: str) -> int:
        return self.tables[table].rows if table in self.tables else 0


def member(table: str) -> str:
    return f"tables/{table}.jsonl"


def models_at(migrations: Migrations) -> dict[str, type[Model]]:
    """Each table's model, as it stood when just these migrations had been applied."""
    loader = MigrationLoader(None)
    for app, name in sorted(set(migrations) - loader.graph.nodes.keys()):
        raise BadInput(
            "later-release", f"the data is from a later release of Chung, which has {app}.{name}"
        )
    state: Any = loader.project_state(migrations)
    models = state.apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}


@contextmanager
def opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Opens a backup, having read all of it against its checksums."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = _checked(archive)
        except (*_DAMAGED, ValueError) as error:
            cause = "its manifest cannot be read" if isinstance(error, ValidationError) else error
            raise BadInput(
                "backup-damaged", f"{path} is damaged, cut short or not a Chung backup: {cause}"
            ) from None
        yield archive, manifest


def read_rows(archive: ZipFile, table: str) -> Iterator[list[Any]]:
    with archive.open(member(table)) as lines:
        yield from map(json.loads, lines)


def _checked(archive: ZipFile) -> Manifest:
    if name := archive.testzip():
        raise BadZipFile(f"{name} fails its checksum")
    with archive.open(MANIFEST) as file:
        manifest = Manifest.model_validate_json(file.read(_MAX_MANIFEST))
    for table in manifest.tables:
        archive.getinfo(member(table))
    for name in manifest.exports:
        archive.getinfo(EXPORTS + name)
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise BadZipFile("it names a file outside the exports folder")
    return manifest
