"""Settles stored rounds again, by their own rules or by others, and says what changes."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Final, NamedTuple

from django.db.models import QuerySet

from integrity import comparing
from integrity.snapshot import snapshot
from integrity.unreadable import UNREADABLE
from paigow.audit import PAYMENT_KINDS
from paigow.documents import Json
from paigow.rules import RuleSet
from paigow.settlement import settle
from tables.models import Finding, Round, stored_rules
from tables.rounds import records

MONEY: Final = ("house", "commission", "fees")

_CHUNK = 100


class Replayed(NamedTuple):
    changes: list[str]
    was: Json | None = None  # with `now`, absent if the round cannot be settled
    now: Json | None = None


def with_findings(rounds: QuerySet[Round]) -> Iterator[tuple[Round, set[tuple[str, int]]]]:
    with snapshot():
        # Only ids are sorted: sorting whole rounds would take memory for all of them.
        ids = rounds.values_list("id", flat=True).iterator(_CHUNK)
        while chunk := list(islice(ids, _CHUNK)):
            found: dict[str, set[tuple[str, int]]] = {round_id: set() for round_id in chunk}
            findings = Finding.objects.filter(round__in=chunk)
            for round_id, kind, seat in findings.values_list("round", "kind", "seat"):
                found[round_id].add((kind, seat))
            by_id = records.with_history(Round.objects.all()).in_bulk(chunk)
            for round_id in chunk:
                yield by_id[round_id], found[round_id]
                # A round and its payment point at each other, so they would pile up uncollected.
                vars(by_id[round_id]).clear()


def replay(round: Round, found: set[tuple[str, int]], other: RuleSet | None) -> Replayed:
    try:
        # By the newest engine, which shows what an older one got wrong.
        record = records.full_record(round).model_copy(update={"engine": None})
        result = settle(record, other or stored_rules(round.rules_id))
        was = [round.result, *(fix.result for fix in round.corrections.all())][-1]
        now = records.amounts(result)
        by_place: dict[str, list[str]] = defaultdict(list)
        for place, figure, before, after in comparing.changes(was, now):
            # Under other rules, the round's sums only repeat its seats' changes.
            if not (other and place == comparing.ROUND and figure in MONEY):
                by_place[place].append(f"{figure} {before} → {after}")
    except UNREADABLE as error:
        return Replayed([f"Cannot be settled: {error}"])
    # What was paid under one rule set is no error under another.
    kinds = comparing.FOUND_BY_SETTLING - (PAYMENT_KINDS if other else set())
    finds = comparing.findings_of(result)
    # A correction keeps the findings from before it, and a void by correction adds none.
    gained = set() if record.corrections and record.corrections[-1].void else finds - found
    lost = set() if record.corrections else found - finds
    for word, findings in (("a new", gained), ("no", lost)):
        for kind, seat in sorted(findings):
            if kind in kinds:
                by_place[comparing.place_of(seat)].append(f"{word} {kind} finding")
    changes = [f"{place.capitalize()}: {', '.join(what)}" for place, what in by_place.items()]
    return Replayed(changes, was, now)
