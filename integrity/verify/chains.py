"""Recomputes every chain over every sealed model."""

from collections import Counter, defaultdict
from collections.abc import Callable

from django.db import connection
from django.db.models import BooleanField, Count, Exists, OuterRef, QuerySet

from casino.history import chain, keyring, triggers
from casino.history.models import Link, Sealed
from integrity.unreadable import UNREADABLE
from integrity.verify import windows
from integrity.verify.report import MAX_LISTED, Verification, chain_name, counted


def check(report: Verification, then: Callable[[windows.Window], None]) -> None:
    """Calls `then` with each window of links, once their hashes are checked."""
    keys = keyring.held()
    models = _by_chain(report)
    seen: Counter[type[Sealed]] = Counter()
    for name in list(Link.objects.order_by("chain").values_list("chain", flat=True).distinct()):
        before = Link(number=0, subject="its start")
        for window in windows.windows_of(report, name, models[name].keys()):
            for link in window.links:
                rows = window.rows.get(link.number)
                _check_link(report, keys, before, link, rows)
                seen.update(map(type, rows or ()))
                before = link
            report.links += len(window.links)
            then(window)
        report.heads.append(str(before))
    report.rows = seen.total()
    for model in sum(models.values(), Counter[type[Sealed]]()) - seen:
        _name_strays(report, model)


def check_flags(report: Verification) -> None:
    """SQLite lets a flag hold 2. That hashes as false, but is true in a query."""
    if connection.vendor != "sqlite":
        return
    for model in chain.sealed_models():
        for field in model._meta.concrete_fields:
            if isinstance(field, BooleanField):
                odd = QuerySet[Sealed, Sealed](model).exclude(
                    **{f"{field.name}__in": (True, False)}
                )
                for name, number in odd.values_list("chain", "link")[:MAX_LISTED]:
                    for link in Link.objects.filter(chain=name, number=number):
                        report.add_at(link, f"its {field.verbose_name} is neither true nor false")


def _by_chain(report: Verification) -> dict[str, Counter[type[Sealed]]]:
    """How many rows each chain has of each model. Most chains have none of most models."""
    counts: dict[str, Counter[type[Sealed]]] = defaultdict(Counter)
    for model in chain.sealed_models():
        rows = (
            QuerySet[Sealed, Sealed](model).values_list("chain").annotate(Count("link")).order_by()
        )
        try:
            for name, count in rows:
                counts[name][model] = count
        except UNREADABLE as error:
            report.add(f"the table {model._meta.db_table}", f"it cannot be read: {error}")
    return counts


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
    link = Link.objects.filter(chain=OuterRef("chain"), number=OuterRef("link"))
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
