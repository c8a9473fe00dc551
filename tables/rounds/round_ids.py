"""The ways of typing one round's id: in any case, and with or without its number's zeros."""

import re
from collections.abc import Iterable

from casino.db import sql
from tables.models import Round

_NUMBERED = re.compile(r"(.*?)0*([0-9]+)")
_WIDEST = 12


def of_tablet(table: str, number: int) -> str:
    return f"{table[:54]}-{number:04d}"


def key(round_id: str) -> str:
    """The same for every spelling of an id.

    >>> key("T1-0185"), key("000412")
    ('t1-185', '412')
    """
    match = _NUMBERED.fullmatch(round_id)
    return (match[1] + match[2] if match else round_id).lower()


def find(round_id: str, table: str) -> Round | None:
    """The round with exactly this id, or else this table's round with another spelling of it."""
    alike = all_alike([round_id])
    exact = [round for round in alike if round.id == round_id]
    return next(iter(exact or [round for round in alike if round.table_id == table]), None)


def all_alike(round_ids: Iterable[str]) -> list[Round]:
    """The rounds, of any table, that have one of these ids in any spelling."""
    spellings = [spelling for each in round_ids for spelling in _spellings(each.lower())]
    return sql.select(Round, f"WHERE lower(id) IN (%s{', %s' * (len(spellings) - 1)})", *spellings)


def _spellings(round_id: str) -> set[str]:
    if not (match := _NUMBERED.fullmatch(round_id)):
        return {round_id}
    return {round_id, *(match[1] + match[2].zfill(width + 1) for width in range(_WIDEST))}
