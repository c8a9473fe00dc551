"""The keyed hash chains over history: one for each table, and one for the property's other rows.

How a row is spelt and hashed here is part of the stored format, and can never change.
"""

import hmac
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cache
from operator import attrgetter
from typing import Any, Final
from uuid import UUID

from django.apps import apps
from django.db import models
from django.db.models import OuterRef, QuerySet
from django.dispatch import Signal
from pydantic_core import to_json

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
    models.DateField: date,
    models.DateTimeField: datetime,
    models.UUIDField: UUID,
}
_SPELT_AS_IT_IS: Final = (str, int, dict)


def sealed_models() -> list[type[Sealed]]:
    return [model for model in apps.get_models() if issubclass(model, Sealed)]


class Draft:
    """The rows of one link, ready to be sealed. Making one needs no lock and no database.

    `derived` rows follow from them and are not sealed. They only share the trip to the database.
    """

    def __init__(
        self,
        chain: str,
        subject: str,
        rows: Sequence[Sealed],
        derived: Sequence[models.Model] = (),
    ) -> None:
        self.chain, self.subject = chain, subject[:100]
        self.rows: dict[type[models.Model], list[Sealed]] = {}
        for row in rows:
            row.chain, row.link = chain, 0
            _as_it_will_be_read(row)
            row.link = sql.BLANK
            self.rows.setdefault(type(row), []).append(row)
        self.spelt = list(map(canonical_row, rows))
        self.sealed, self.derived = sql.pack(rows), sql.pack(derived)

    def __getstate__(self) -> dict[str, Any]:
        """One that is put by for later keeps only those of its instances that are listened for."""
        heard = {model: rows for model, rows in self.rows.items() if written.has_listeners(model)}
        return vars(self) | {"rows": heard}


def seal(
    chain: str, subject: str, rows: Sequence[Sealed], derived: Sequence[models.Model] = ()
) -> None:
    """Writes `rows` as the next link of a chain. Call it in a transaction that holds that table."""
    seal_all([Draft(chain, subject, rows, derived)])


def seal_all(drafts: Sequence[Draft], derived: Sequence[models.Model] = ()) -> None:
    """As `seal` for each draft in turn, with one insert for all the rows of each model."""
    key = keyring.sealing_key()
    key_id = keyring.id_of(key)
    last = {name: _last_link(name) for name in {draft.chain for draft in drafts}}
    links = []
    together: sql.Packed = defaultdict(list)
    # Each row that waits for its id, with its place among its model's.
    placed: dict[type[models.Model], dict[int, Sealed]] = defaultdict(dict)
    for draft in drafts:
        previous = last[draft.chain]
        number = previous.number + 1 if previous else 1
        link = Link(chain=draft.chain, number=number, subject=draft.subject, key_id=key_id)
        spelt = sql.filled_json(draft.spelt, "link", number)
        link.digest = digest(key, previous.digest if previous else "", link, spelt)
        last[draft.chain] = link
        links.append(link)
        for model, rows in draft.rows.items():
            for place, row in enumerate(rows, len(together[model])):
                row.link, placed[model][place] = number, row
        _add(together, sql.filled(draft.sealed, "link", number), draft.derived)
    _add(together, sql.pack([*derived, *links]))
    ids = sql.insert(together)
    for model, by_place in placed.items():
        for place, row in by_place.items() if model._meta.auto_field else ():
            row.pk = ids[model][place]
        written.send(model, rows=list(by_place.values()))


def _add(together: sql.Packed, *more: sql.Packed) -> None:
    for packed in more:
        for model, rows in packed.items():
            together[model] += rows


def _last_link(chain: str) -> Link | None:
    if chain == PROPERTY:
        locks.hold_property()
    last = sql.select(Link, "WHERE chain = %s ORDER BY number DESC LIMIT 1", chain)
    return last[0] if last else None


def digest(key: str, previous: str, link: Link, spelt_rows: Iterable[str]) -> str:
    text = "\n".join(
        [canonical([previous, link.chain, link.number, link.subject]), *sorted(spelt_rows)]
    )
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()


def canonical_row(row: Sealed) -> str:
    label, columns, values_of = _layout(type(row))
    values = {
        column: value if isinstance(value, _SPELT_AS_IT_IS) else _plain(value)
        for column, value in zip(columns, values_of(row), strict=True)
        if value is not None
    }
    return canonical([label, values])


def own_link() -> QuerySet[Link]:
    """For a subquery on a sealed model: the link that covers each of its rows."""
    return Link.objects.filter(chain=OuterRef("chain"), number=OuterRef("link"))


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


@cache
def _layout(model: type[Sealed]) -> tuple[str, list[str], Callable[[Sealed], tuple[Any, ...]]]:
    columns = list(_columns(model))
    return model._meta.label_lower, columns, attrgetter(*columns)


@cache
def _types(model: type[Sealed]) -> list[type | None]:
    """For each column, the type of a value that it gives back unchanged."""
    fields = _columns(model).values()
    held = (f.target_field if isinstance(f, models.ForeignKey) else f for f in fields)
    return [_ALREADY_RIGHT.get(type(field)) for field in held]


def _as_it_will_be_read(row: Sealed) -> None:
    """A value that changed on its way through the database would look tampered with for ever."""
    model = type(row)
    _, columns, values_of = _layout(model)
    for column, value, right in zip(columns, values_of(row), _types(model), strict=True):
        if type(value) is right or (right is str and isinstance(value, str)):
            continue
        field = _columns(model)[column]
        if value is None and isinstance(field, models.ForeignKey) and not field.null:
            # An automatic id is not known until its row is written, which is too late to hash it.
            raise ValueError(f"a row cannot be sealed before its {field.name} is saved")
        if isinstance(field, models.JSONField):
            setattr(row, column, _read_back(to_json(value).decode()))
        elif (typed := field.to_python(value)) is not value:
            setattr(row, column, typed)


def _number(text: str) -> float:
    """PostgreSQL gives back 1e+22 as a whole number, and -0.0 as 0.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


_read_back: Final = json.JSONDecoder(parse_float=_number).decode


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return str(value) if isinstance(value, (UUID, date)) else value
