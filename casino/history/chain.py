"""The keyed hash chains over history: one for each table, and one for the property's other rows.

How a row is spelt and hashed here is part of the stored format, and can never change.
"""

import hmac
import json
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cache
from typing import Any, Final
from uuid import UUID

from django.apps import apps
from django.db import models
from django.dispatch import Signal

from casino.db import locks, sql
from casino.history import keyring
from casino.history.models import Link, Sealed
from paigow.documents import canonical

# Not a possible table code.
PROPERTY: Final = "(property)"
written = Signal()  # sent inside the command, for each model, with its new `rows`

# Most values are already of the type that their column gives back.
_ALREADY_RIGHT: Final[dict[type, type]] = {
    models.CharField: str,
    models.TextField: str,
    models.BigIntegerField: int,
    models.SmallIntegerField: int,
    models.BooleanField: bool,
}


def sealed_models() -> list[type[Sealed]]:
    return [model for model in apps.get_models() if issubclass(model, Sealed)]


def seal(
    chain: str, subject: str, rows: Sequence[Sealed], derived: Sequence[models.Model] = ()
) -> Link:
    """Writes `rows` as the next link of a chain. Call it in a transaction that holds that table.

    `derived` rows follow from them and are not sealed. They only share the trip to the database.
    """
    if chain == PROPERTY:
        locks.hold_property()
    last = sql.select(Link, "WHERE chain = %s ORDER BY number DESC LIMIT 1", chain)
    number, previous = (last[0].number, last[0].digest) if last else (0, "")
    key = keyring.sealing_key()
    link = Link(chain=chain, number=number + 1, subject=subject[:100], key_id=keyring.id_of(key))
    by_model: dict[type[Sealed], list[Sealed]] = {}
    for row in rows:
        row.chain, row.link = chain, link.number
        _as_it_will_be_read(row)
        by_model.setdefault(type(row), []).append(row)
    link.digest = digest(key, previous, link, map(canonical_row, rows))
    sql.insert([*rows, *derived, link])
    for model, batch in by_model.items():
        written.send(model, rows=batch)
    return link


def digest(key: str, previous: str, link: Link, spelt_rows: Iterable[str]) -> str:
    text = "\n".join(
        [canonical([previous, link.chain, link.number, link.subject]), *sorted(spelt_rows)]
    )
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()


def canonical_row(row: Sealed) -> str:
    values = {
        column: value if type(value) in (str, int) else _plain(value)
        for column in _columns(type(row))
        if (value := getattr(row, column)) is not None
    }
    return canonical([row._meta.label_lower, values])


def heads() -> list[str]:
    """Each chain's last link as CHAIN:NUMBER:DIGEST. On paper, they expose a shortened chain."""
    return list(map(str, last_links()))


def last_links() -> list[Link]:
    """By chain. It steps from one chain to the next, so years of links take no longer."""
    found: list[Link] = []
    backward = Link.objects.order_by("-chain", "-number")
    while link := (backward.filter(chain__lt=found[-1].chain) if found else backward).first():
        found.append(link)
    return found[::-1]


@cache
def _columns(model: type[Sealed]) -> "dict[str, models.Field[Any, Any]]":
    fields = model._meta.concrete_fields
    return {field.attname: field for field in fields if not isinstance(field, models.AutoField)}


def _as_it_will_be_read(row: Sealed) -> None:
    """A value that changed on its way through the database would look tampered with for ever."""
    for column, field in _columns(type(row)).items():
        value = getattr(row, column)
        if value is None and isinstance(field, models.ForeignKey) and not field.null:
            # An automatic id is not known until its row is written, which is too late to hash it.
            raise ValueError(f"a row cannot be sealed before its {field.name} is saved")
        if type(value) is _ALREADY_RIGHT.get(type(field)):
            continue
        if isinstance(field, models.JSONField):
            setattr(row, column, json.loads(json.dumps(value), parse_float=_number))
        elif (typed := field.to_python(value)) is not value:
            setattr(row, column, typed)


def _number(text: str) -> float:
    """PostgreSQL gives back 1e+22 as a whole number, and -0.0 as 0.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return str(value) if isinstance(value, date | UUID) else value
