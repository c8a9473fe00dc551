"""Recomputes every chain over every sealed model."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

from django.db import connection
from django.db.models import BooleanField, Count, Exists, QuerySet

from casino.history import chain, keyring, triggers
from casino.history.models import Link, Sealed
from integrity.unreadable import UNREADABLE
from integrity.verify import rounds, windows
from integrity.verify.crew import Part
from integrity.verify.report import MAX_LISTED, Verification, chain_name, counted
from integrity.verify.scope import Scope

# How many rows each chain has of each model. Most chains have none of most models.
Counts: TypeAlias = dict[str, Counter[type[Sealed]]]


class Stretch(NamedTuple):
    """Some links of one chain. Each link holds its digest, so stretches can be checked apart."""

    chain: str
    after: int | None  # None from the chain's start
    size: int
    models: list[type[Sealed]]
    keys: dict[str, str]


def count_rows(report: Verification, scope: Scope) -> Counts:
    counts: Counts = defaultdict(Counter)
    for model in chain.sealed_models():
        try:
            for rows in scope.rows(QuerySet[Sealed, Sealed](model)):
                for name, count in rows.values_list("chain").annotate(Count("link")).order_by():
                    counts[name][model] = count
        except UNREADABLE as error:
            report.add(f"the table {model._meta.db_table}", f"it cannot be read: {error}")
    return counts


def parts(scope: Scope, counts: Counts) -> Iterator[Part]:
    keys, size = keyring.held(), windows.SIZE
    starts: dict[str, int | None] = dict.fromkeys(_names()) if scope.is_whole else {}
    for name, after in (starts | (scope.after or {})).items():
        numbers = _links(name, after).values_list("number", flat=True)
        begins = after
        for index, number in enumerate(numbers.iterator()):
            if index % size == 0:
                stretch = Stretch(name, begins, size, list(counts[name]), keys)
                yield Part("the chains", partial(check, stretch=stretch))
            begins = number


def check(report: Verification, stretch: Stretch) -> None:
    """Checks the links' hashes, and the rounds that were settled in them."""
    before = Link(number=0, subject="its start")
    if stretch.after is not None:
        before = _links(stretch.chain).filter(number__lte=stretch.after).last() or before
    links = list(_links(stretch.chain, stretch.after)[: stretch.size])
    window = windows.read(report, links, stretch.models)
    for link in links:
        rows = window.rows.get(link.number)
        _check_link(report, stretch.keys, before, link, rows)
        report.seen.update(map(type, rows or ()))
        before = link
    report.links += len(links)
    rounds.check(report, window)


def finish(report: Verification, counts: Counts, seen: Counter[type[Sealed]]) -> None:
    """Once every link is checked: names the rows that were in none, and notes each head."""
    for model in sum(counts.values(), Counter[type[Sealed]]()) - seen:
        _name_strays(report, model)
    report.heads += (str(_links(name).last()) for name in _names())


def check_flags(report: Verification, scope: Scope) -> None:
    """SQLite lets a flag hold 2. That hashes as false, but is true in a query."""
    if connection.vendor != "sqlite":
        return
    for model in chain.sealed_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, BooleanField):
                _check_flag(report, scope, model, field.name)


def _check_flag(report: Verification, scope: Scope, model: type[Sealed], flag: str) -> None:
    what = f"its {flag.replace('_', ' ')} is neither true nor false"
    for odd in scope.rows(
        QuerySet[Sealed, Sealed](model).exclude(**{f"{flag}__in": (True, False)})
    ):
        for name, number in odd.values_list("chain", "link")[:MAX_LISTED]:
            for link in Link.objects.filter(chain=name, number=number):
                report.add_at(link, what)


def _names() -> list[str]:
    return list(Link.objects.order_by("chain").values_list("chain", flat=True).distinct())


def _links(name: str, after: int | None = None) -> QuerySet[Link]:
    links = Link.objects.filter(chain=name).order_by("number")
    return links if after is None else links.filter(number__gt=after)


def _check_link(
    report: Verification, keys: dict[str, str], before: Link, link: Link, rows: list[Sealed] | None
) -> None:
    if str(link.subject).startswith(triggers.PUT_BACK) and len(report.notes) < MAX_LISTED:
        report.notes.append(f"A server started with history unguarded, and had {link.subject}.")
    if link.number != before.number + 1:
        what = f"the chain jumps from link {before.number} to {link.number}"
        where = f"{chain_name(link.chain)}, between {before.subject} and {link.subject}"
        report.add(where, f"{what}: history was deleted", link.pk)
    elif link.key_id not in keys:
        report.unproved[str(link.key_id)] += 1
    elif rows is not None and not _matches(keys[link.key_id], before, link, rows):
        what = "a row was changed, added or deleted after it was sealed"
        report.add_at(link, what if rows else "its rows were deleted")


def _matches(key: str, before: Link, link: Link, rows: list[Sealed]) -> bool:
    try:
        return chain.digest(key, before.digest, link, map(chain.canonical_row, rows)) == link.digest
    except UNREADABLE:
        return False


def _name_strays(report: Verification, model: type[Sealed]) -> None:
    link = chain.own_link()
    strays = QuerySet[Sealed, Sealed](model).filter(~Exists(link)).order_by("chain", "link")
    columns = {field.attname for field in model._meta.concrete_fields}
    # Only the columns that name a row are read, since the others may be unreadable.
    of_round = "pk" if model._meta.model_name == "round" else "round_id"
    naming = of_round if of_round in {"pk", *columns} else "chain"
    if count := strays.count():
        first = str(strays.values_list(naming, flat=True)[0])
        round_id = "" if naming == "chain" else first
        rows = counted(count, f"{model._meta.verbose_name} row")
        where = f"round {round_id}" if round_id else chain_name(first)
        report.add(where, f"no link of any chain covers {rows}, from here on", round_id=round_id)
