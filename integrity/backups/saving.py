"""Writes a backup from one snapshot, so play can go on."""

import base64
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.loader import MigrationLoader
from django.db.models import Max, Model, QuerySet
from django.utils import timezone

from casino.history.models import Link
from casino.models import Job
from integrity.backups import archive
from integrity.backups.archive import Contents, Manifest
from integrity.snapshot import snapshot
from paigow.errors import BadInput

# Whoever read a session's key from a backup could use it. People just sign in again.
_LEFT_OUT = {"django_session"}


def save(path: Path, alias: str = DEFAULT_DB_ALIAS) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if not path.parent.is_dir():
        raise BadInput("no-such-file", f"{path.parent}: there is no such folder")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".chung-") as folder:
        draft = Path(folder, "backup")
        draft.touch(0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as zipped:
                manifest = _write(zipped, alias)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return manifest


def applied_migrations(alias: str = DEFAULT_DB_ALIAS) -> archive.Migrations:
    loader = MigrationLoader(connections[alias])
    squashed = {key for migration in loader.replacements.values() for key in migration.replaces}
    return sorted(set(loader.applied_migrations) - (squashed - loader.graph.nodes.keys()))


def _write(zipped: ZipFile, alias: str) -> Manifest:
    with snapshot(alias):
        # The tables are read as the database has them, so it can be saved before an upgrade.
        migrations = applied_migrations(alias)
        models = archive.models_at(migrations)
        if Link._meta.db_table not in models:
            raise BadInput("no-house", "that database holds no house")
        tables = {
            table: _write_table(zipped, model, alias)
            for table, model in sorted(models.items())
            if table not in _LEFT_OUT
        }
        links = QuerySet[Any, Any](models[Link._meta.db_table], using=alias)
        key_ids = list(links.order_by("key_id").values_list("key_id", flat=True).distinct())
        heads = [
            "{}:{}:{}".format(
                chain, last, *links.values_list("digest").get(chain=chain, number=last)
            )
            for chain, last in links.values_list("chain").annotate(Max("number")).order_by("chain")
        ]
        jobs = QuerySet[Any, Any](models[Job._meta.db_table], using=alias)
        files = list(jobs.exclude(file="").values_list("file", flat=True))
    exports = []
    for name in files:
        with suppress(FileNotFoundError):
            zipped.write(Path(settings.CHUNG_DATA, archive.EXPORTS, name), archive.EXPORTS + name)
            exports.append(name)
    manifest = Manifest(
        at=f"{timezone.localtime():%Y-%m-%d %H:%M %Z}",
        migrations=migrations,
        tables=tables,
        exports=exports,
        key_ids=key_ids,
        heads=heads,
    )
    zipped.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _write_table(zipped: ZipFile, model: type[Model], alias: str) -> Contents:
    table = model._meta.db_table
    contents = Contents(columns=[field.attname for field in model._meta.concrete_fields], rows=0)
    rows = QuerySet[Any, Any](model, using=alias).order_by().values_list(*contents.columns)
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    with zipped.open(archive.member(table), "w", force_zip64=True) as output:
        try:
            for row in rows.iterator(500):
                output.write(encode(row).encode() + b"\n")
                contents.rows += 1
        except ValueError as error:
            raise BadInput(
                "row-unreadable", f"a row of {table} cannot be read ({error}): run verify"
            ) from None
    return contents


def _as_text(value: Any) -> str:
    """As a model field reads it back. Django's own JSON encoder drops a time's microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
