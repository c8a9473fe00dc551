"""The feed of rounds: each one when it is booked, and again whenever it is corrected."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import or_

from django.db.models import Exists, OuterRef, Prefetch, Q

from casino.history import link_order
from casino.history.models import Link
from casino.models import Staff
from casino.roles import check_may_see, hidden_round
from paigow.documents import Json
from paigow.errors import BadInput, Conflict, quote
from tables.models import Correction, Finding, Round
from tables.rounds import records

LINKS_A_PAGE = 100
START = "0"

# A link's id and the start of its hash, so that a cursor from other books is noticed.
_CURSOR = re.compile(r"([0-9]{1,18})-([0-9a-f]{12})")


def page(cursor: str, reader: Staff) -> Json:
    """Any two readers get the same results in the same order, whenever they ask."""
    after = _link_id(cursor)
    final = link_order.final_through(after)
    in_link = {"chain": OuterRef("chain"), "link": OuterRef("number")}
    books_a_round = Q(Exists(Round.objects.filter(**in_link)))
    corrects_one = Q(Exists(Correction.objects.filter(**in_link)))
    found = Link.objects.filter(books_a_round | corrects_one, pk__gt=after, pk__lte=final)
    links = list(found.order_by("pk")[:LINKS_A_PAGE])
    hidden = hidden_round(reader)
    results: list[Json] = []
    for link, booked in _results(links, hidden):
        if hidden and any(result["id"] == hidden for result in booked):
            # To skip it would be to miss it, so this reader's feed stops just short of it.
            if not results:
                check_may_see(reader, hidden)
            return {"results": results, "next": cursor}
        results += booked
        cursor = _cursor(link)
    if len(links) < LINKS_A_PAGE and final > after:
        cursor = _cursor(Link.objects.get(pk=final))
    return {"results": results, "next": cursor}


def _cursor(link: Link) -> str:
    return f"{link.pk}-{link.digest[:12]}"


def _link_id(cursor: str) -> int:
    if cursor == START:
        return 0
    if not (match := _CURSOR.fullmatch(cursor)):
        raise BadInput("bad-cursor", f"after: {quote(cursor)} is not a `next` that this feed gave")
    if not Link.objects.filter(pk=match[1], digest__startswith=match[2]).exists():
        raise Conflict(
            "cursor-unknown",
            "after: these books do not hold that place. It is another house's, or an older backup "
            "was restored. Read the feed again from the start",
        )
    return int(match[1])


def _results(links: list[Link], hidden: str | None) -> Iterator[tuple[Link, list[Json]]]:
    if not links:
        return
    in_links = reduce(or_, (Q(chain=link.chain, link=link.number) for link in links))
    ids = {
        *Round.objects.filter(in_links).values_list("pk", flat=True),
        *Correction.objects.filter(in_links).values_list("round_id", flat=True),
    }
    shown = Finding.objects.exclude(records.telling_of(hidden)).order_by("seat", "id")
    rounds = Round.objects.filter(pk__in=ids).defer("record").order_by("at", "pk")
    by_link: dict[tuple[str, int], list[Json]] = {}
    for round in rounds.prefetch_related("corrections", Prefetch("findings", shown)):
        for link_number, result in _versions(round):
            by_link.setdefault((round.chain, link_number), []).append(result)
    for link in links:
        yield link, by_link[link.chain, link.number]


def _versions(round: Round) -> Iterator[tuple[int, Json]]:
    """Each version's link and result, with the findings made before the next version."""
    versions: list[Round | Correction] = [round, *round.corrections.all()]
    for number, version in enumerate(versions):
        replaced_at = next((later.link for later in versions[number + 1 :]), None)
        findings = [
            records.finding_of(row).to_json()
            for row in round.findings.all()
            if replaced_at is None or row.link < replaced_at
        ]
        filed = {"table": round.table_id, "day": str(version.day), "corrections": number}
        yield version.link, version.result | filed | {"findings": findings}
