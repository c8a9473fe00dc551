"""Settles a period's rounds again, and notes what differs from the books. It books nothing.

A re-audit is one job for each table, so that any number of workers can share it.
"""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Final
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Count, QuerySet

from casino import jobs
from casino.models import Job, Staff
from integrity import replaying
from integrity.verifications import ROLES
from paigow import money
from paigow.documents import Json
from paigow.errors import BadInput
from tables.models import Round, stored_rules

MAX_LISTED: Final = 50
COLUMNS: Final = ("round", "table", "day", "house_change", "changes")


def start(
    owner: Staff | None, first: date, last: date, table: str = "", game: str = "", rules: str = ""
) -> UUID:
    """Queues a re-audit. `rules` is a stored rule set's digest, or empty for each round's own."""
    asked = {"first": first.isoformat(), "last": last.isoformat(), "game": game, "rules": rules}
    rounds = _rounds(asked["first"], asked["last"], game)
    by_table = (rounds.filter(table=table) if table else rounds).values_list("table")
    # The busiest first, so that no worker is left with a long table at the end.
    sizes = list(by_table.annotate(size=Count("id")).order_by("-size", "table"))
    if not sizes:
        raise BadInput("no-rounds", "No such rounds were booked on those gaming days.")
    audit_id = uuid4()
    with transaction.atomic():
        for place, (code, size) in enumerate(sizes):
            title, key = f"Re-audit of table {code}", f"{_key(audit_id)}{place}"
            jobs.start(
                "re-audit", title, owner, key=key, roles=ROLES, table=code, size=size, **asked
            )
    return audit_id


def replay_table(
    run: jobs.Run, *, table: str, size: int, first: str, last: str, game: str, rules: str
) -> Json:
    other = stored_rules(rules) if rules else None
    sums: Counter[str] = Counter()
    listed: list[Json] = []
    rounds = _rounds(first, last, game).filter(table=table).order_by("at", "id")
    with run.file(f"re-audit-{table}.csv").open("w", newline="", encoding="utf-8") as file:
        sheet = csv.writer(file)
        sheet.writerow(COLUMNS)
        for round, found in replaying.with_findings(rounds):
            changes, was, now = replaying.replay(round, found, other)
            sums["rounds"] += 1
            run.progress(sums["rounds"], size)
            moved = None
            if was and now:
                sums["changed"] += bool(changes)
                sums["declared"] += any(_is_declared(hand) for hand in now["hands"])
                for name in replaying.MONEY:
                    sums[f"{name}_was"] += money.parse(was[name])
                    sums[f"{name}_now"] += money.parse(now[name])
                moved = money.parse(now["house"]) - money.parse(was["house"])
            else:
                sums["refused"] += 1
            if changes:
                row = (round.id, table, round.day.isoformat(), moved, changes)
                listed.append(dict(zip(COLUMNS, row, strict=True)))
                listed = _largest(listed)
                amount = "" if moved is None else money.plain(moved)
                sheet.writerow(
                    [*map(_cell, row[:3]), amount, "; ".join(changes).replace("→", "to")]
                )
    return {"sums": sums, "listed": listed}


@dataclass
class Reaudit:
    """One re-audit, read from its jobs."""

    id: UUID
    parts: list[Job]

    @classmethod
    def find(cls, audit_id: UUID) -> "Reaudit | None":
        parts = Job.objects.filter(key__startswith=_key(audit_id)).select_related("owner")
        found = sorted(parts, key=lambda job: str(job.arguments["table"]))
        return cls(audit_id, found) if found else None

    @classmethod
    def recent(cls, count: int) -> "list[Reaudit]":
        """The latest, each with its first job alone: enough to say what was asked."""
        first_parts = Job.objects.filter(key__startswith="re-audit:", key__endswith=":0")
        return [
            cls(UUID(str(job.key).split(":")[1]), [job])
            for job in first_parts.select_related("owner").defer("result")[:count]
        ]

    @property
    def asked(self) -> Json:
        arguments: Json = self.parts[0].arguments
        return arguments | {name: date.fromisoformat(arguments[name]) for name in ("first", "last")}

    @property
    def finished(self) -> bool:
        return all(job.finished for job in self.parts)

    @property
    def failed(self) -> list[Job]:
        return [job for job in self.parts if job.state == Job.State.FAILED]

    @property
    def percent(self) -> int:
        sizes = [int(job.arguments["size"]) for job in self.parts]
        done = sum(size * job.percent for size, job in zip(sizes, self.parts, strict=True))
        return done // sum(sizes)

    @cached_property
    def sums(self) -> Counter[str]:
        sums: Counter[str] = Counter()
        for job in self.parts:
            sums.update(job.result.get("sums", {}))
        return sums

    @property
    def house_change(self) -> int:
        return self.sums["house_now"] - self.sums["house_was"]

    @property
    def listed(self) -> list[Json]:
        return _largest([row for job in self.parts for row in job.result.get("listed", [])])

    def csv_lines(self, but: str | None = None) -> Iterator[str]:
        """Every changed round, `but` one that its reader may not see yet."""
        yield ",".join(COLUMNS) + "\r\n"
        for job in self.parts:
            with job.path.open(newline="", encoding="utf-8") as file:
                next(file)
                yield from (row for row in file if row.partition(",")[0] != _cell(but or ""))


def _key(audit_id: UUID) -> str:
    return f"re-audit:{audit_id}:"


def _rounds(first: str, last: str, game: str) -> QuerySet[Round]:
    rounds = Round.objects.filter(day__range=(first, last))
    return rounds.filter(game=game) if game else rounds


def _is_declared(hand: Json) -> bool:
    return bool(hand["basis"] == "declared" and hand["outcome"] != "void")


def _largest(rows: list[Json]) -> list[Json]:
    """A round that cannot be settled has no amount, and comes last."""

    def size(row: Json) -> int:
        return -1 if row["house_change"] is None else abs(row["house_change"])

    return sorted(rows, key=size, reverse=True)[:MAX_LISTED]


def _cell(text: str) -> str:
    """An id may start with a minus, which a spreadsheet would take for a formula."""
    return f"'{text}" if text.startswith("-") else text
