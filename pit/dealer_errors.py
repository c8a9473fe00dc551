"""The errors in a set of rounds, each once, with the dealer who made it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import Final, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from integrity.unreadable import UNREADABLE
from paigow.audit import PAYMENT_KINDS
from paigow.record import read_record
from paigow.result import Finding as Found
from paigow.settlement import settle
from pit import video
from pit.models import Look
from tables.live.step_authors import Authors
from tables.models import Finding, PlayedHand, Round, stored_rules
from tables.rounds import records

# The errors that fall on one seat. A mis-set bank is not among them: it helps every seat, and its
# finding names the largest bet, so an honest dealer would seem to favour high rollers.
STEERABLE: Final = PAYMENT_KINDS | {"outcome", video.KIND}

Reliefs = Mapping[str, Authors]  # by round


class DealerError(NamedTuple):
    dealer: str
    round: str
    day: date
    kind: str
    seat: int
    link: int
    gained_by: int | None
    cents: int
    player: str | None  # who gained


def made_by(reliefs: Reliefs, round_id: str, kind: str, seat: int, settled_by: str) -> str:
    """The username of the dealer who answers for a finding of this kind at this seat."""
    authors = reliefs.get(round_id)
    return (authors and authors.of(kind, seat)) or settled_by


def steerable(rounds: QuerySet[Round], reliefs: Reliefs) -> list[DealerError]:
    """A correction that restates an error finds it again. It counts once, at its costliest."""
    gainers = PlayedHand.objects.filter(round=OuterRef("round"), seat=OuterRef("gained_by"))
    gainer = gainers.order_by("-was_dealt", "version")
    bank_mis_set = Q(kind=video.KIND, seat=F("round__banker")) & ~Q(gained_by=F("seat"))
    found = Finding.objects.filter(round__in=rounds, kind__in=STEERABLE, cost_cents__gt=0)
    rows = found.exclude(bank_mis_set).annotate(player=Subquery(gainer.values("player")[:1]))
    names = ("round", "round__day", "kind", "seat", "link", "gained_by", "cost_cents", "player")
    by_link: dict[tuple[str, str, int], dict[int, list[DealerError]]] = defaultdict(dict)
    for row in map(DealerError._make, rows.values_list("round__dealer__username", *names)):
        error = row._replace(dealer=made_by(reliefs, row.round, row.kind, row.seat, row.dealer))
        by_link[error.round, error.kind, error.seat].setdefault(error.link, []).append(error)
    return [
        error
        for statements in by_link.values()
        for error in max(statements.values(), key=lambda errors: sum(e.cents for e in errors))
    ]


def only_on_video(rounds: QuerySet[Round]) -> Iterator[tuple[Round, Found]]:
    """The mis-sets and wrong payments that a second look saw, and no version of the record has."""
    looks = Look.objects.filter(sample__round__in=rounds, differences__gt=0)
    entries = {look.pk: look.seen or {} for look in looks}
    looked_at = records.with_history(Round.objects.filter(pk__in=looks.values("sample")))
    for round in looked_at.prefetch_related("findings", "played_hands"):
        on_record = {(finding.kind, finding.seat) for finding in round.findings.all()}
        # A damaged round must not take the figures down. Its replay, and verify, name it.
        with suppress(*UNREADABLE):
            rules, first = stored_rules(round.rules_id), records.full_record(round).as_of(0)
            seen = video.completed(read_record(entries[round.id]), first, rules)
            for found in settle(seen, rules).findings:
                counts = found.kind == "house-way" or found.kind in PAYMENT_KINDS
                if counts and (found.kind, found.seat) not in on_record:
                    yield round, found
