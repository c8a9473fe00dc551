"""A reviewer re-enters a round from video, without having seen its record.

It is the one check on a dealer who types what suits them: every other compares the record with
itself.
"""

import secrets
from datetime import date

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from casino.db import locks
from casino.history import chain
from casino.models import Staff
from paigow.documents import Json
from paigow.errors import Conflict
from paigow.record import read_record
from paigow.result import Finding
from pit import access, video
from pit.models import Look, Proposal, Review, Sample
from tables.models import Round, stored_rules
from tables.rounds import records


def draw(reviewer: Staff, day: date, table: str = "", dealer: str = "") -> Sample:
    """Picks a paid round of a gaming day at random, from those that the reviewer had no part in."""
    name = reviewer.username
    narrowed = {field: value for field, value in (("table", table), ("dealer", dealer)) if value}
    rounds = Round.objects.filter(day=day, void=False, sample=None, **narrowed)
    judged = Q(Exists(Proposal.objects.filter(round=OuterRef("pk"))))
    judged |= Q(Exists(Review.objects.filter(finding__round=OuterRef("pk"), by=name)))
    rounds = rounds.filter(corrections=None).exclude(payment=None).exclude(judged)
    ids = list(rounds.exclude(dealer=reviewer).values_list("pk", flat=True))
    while ids:
        round = Round.objects.get(pk=ids.pop(secrets.randbelow(len(ids))))
        approvers = {given["by"] for given in records.full_json(round).get("approvals", ())}
        if name in access.people_involved(round) or name in approvers:
            continue
        with locks.locked_transaction(round.table_id):
            # The reviewer's other draw could be at another table, under another lock.
            locks.hold_property()
            if access.hidden_from(reviewer):
                raise Conflict(
                    "second-look-open", "Finish the round that you have before you draw another."
                )
            if not Sample.objects.filter(round=round).exists():
                sample = Sample(round=round, by=name, at=timezone.now())
                chain.seal(round.table_id, f"round {round.id}", [sample])
                return sample
    raise Conflict("no-round-to-review", "No round of that day is left for you to review.")


def enter(sample: Sample, play: Json) -> Look:
    """Files what was seen: a record's `bank`, `hands` and `dice`. Differences become findings."""
    round = sample.round
    recorded, rules = records.full_record(round).corrected(), stored_rules(round.rules_id)
    seen = read_record({"id": round.id, "game": round.game} | play)
    found = video.differences(recorded, seen, rules)
    return _file(sample, Look(seen=seen.to_json(), differences=len(found)), found)


def give_up(sample: Sample, why: str) -> Look:
    """The video cannot be used. That goes on record too, so nobody can quietly skip a round."""
    return _file(sample, Look(differences=0, note=why), [])


def _file(sample: Sample, look: Look, found: list[Finding]) -> Look:
    round = sample.round
    with locks.locked_transaction(round.table_id):
        if Look.objects.filter(sample=sample.pk).exists():
            raise Conflict(
                "second-look-filed", f"Your second look at round {round.id} is already filed."
            )
        look.sample, look.by, look.at = sample, sample.by, timezone.now()
        rows = [look, *records.finding_rows(round.id, round.day, found)]
        chain.seal(round.table_id, f"round {round.id}", rows)
    return look
