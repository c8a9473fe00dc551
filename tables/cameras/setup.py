"""The pit sets up a table's camera. Each change is sealed in the property's log."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Final

from django.conf import settings

from casino import seen
from casino.db import locks
from casino.history import change_log
from casino.history.models import Change
from casino.models import Token
from paigow.errors import Conflict, NotAllowed
from tables.cameras import frames
from tables.cameras.boxes import View, in_words
from tables.models import CameraSetup, Table

LOGGED_AS: Final = "Camera:"  # how each of its lines in the log begins
HAS_BOXES: Final = (Table.Camera.MOUNTED, Table.Camera.FIXED)


def of(table: Table) -> CameraSetup:
    return CameraSetup.objects.filter(table=table).first() or CameraSetup(table=table)


def view_of(table: Table) -> View | None:
    stored = of(table).view
    return View.read(stored) if stored else None


def as_shown(table: Table) -> object:
    stored = of(table)
    return table.camera, stored.view, stored.token_digest


def boxes_as_shown(table: Table) -> object:
    """Without the token: a colleague who makes one must not cost the boxes being marked."""
    return table.camera, of(table).view


def choose(code: str, kind: str, by: str, seen_as: str | None = None) -> None:
    """Another kind of camera has another view, so the boxes and the token go."""
    chosen = Table.Camera(kind)
    if chosen == Table.Camera.DRAWN and not settings.CHUNG_DEMO:
        raise NotAllowed("demo-only", "A drawn felt is only for the demo.")
    with _changing(code, seen_as) as table:
        if chosen == table.camera:
            return
        Table.objects.filter(code=code).update(camera=chosen)
        CameraSetup.objects.filter(table=table).delete()
        _log(table, by, f"{table.get_camera_display()} → {chosen.label}.")
    frames.forget(code)


def mark_boxes(
    code: str,
    boxes: Mapping[int, object],
    size: tuple[int, int],
    by: str,
    seen_as: str | None = None,
) -> None:
    """`boxes` gives each position's `low` and `high`, on a picture of this width and height."""
    view = View.read({"width": size[0], "height": size[1], "boxes": boxes})
    with _changing(code, seen_as, boxes_as_shown) as table:
        if table.camera not in HAS_BOXES:
            raise Conflict("no-camera", f"Table {table} has no camera with a fixed view.")
        was = view_of(table)
        CameraSetup.objects.update_or_create(table=table, defaults={"view": view.to_json()})
        before = was.boxes if was else {}
        changes = [
            f"{in_words([seat])} "
            + ("cleared" if seat not in view.boxes else "moved" if seat in before else "marked")
            for seat in sorted(before | view.boxes)
            if before.get(seat) != view.boxes.get(seat)
        ]
        if changes:
            _log(table, by, f"boxes of {', '.join(changes)}.")


def issue_token(code: str, by: str, seen_as: str | None = None) -> str:
    """The secret with which a fixed camera posts its pictures. It ends any earlier one."""
    secret = "chung_camera_" + secrets.token_urlsafe(32)
    with _changing(code, seen_as) as table:
        if table.camera != Table.Camera.FIXED:
            raise Conflict("no-camera", f"Table {table} has no fixed camera.")
        digest = {"token_digest": Token.digest_of(secret)}
        CameraSetup.objects.update_or_create(table=table, defaults=digest)
        _log(table, by, "new token.")
    return secret


@contextmanager
def _changing(
    code: str, seen_as: str | None, shown: Callable[[Table], object] = as_shown
) -> Iterator[Table]:
    with locks.locked_transaction(code):
        table = Table.get(code)
        seen.check(seen_as, shown(table), f"The camera of {table}")
        yield table


def _log(table: Table, by: str, what: str) -> None:
    change_log.record(by, Change.Of.TABLE, table.code, LOGGED_AS, what)
