"""What each player wagered, should lose by the odds, and did lose, round by round."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import groupby
from typing import Any, Final, NamedTuple

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, When

from paigow.odds import MainOdds, main_odds, side_odds, theory
from payouts.query import Query
from pit.desk.directory import Directory, Who
from rulebook.odds import runs
from rulebook.odds.choice import Choice
from tables.models import Wager, stored_rules
from tables.rounds.seats import LONGEST_PAUSE

# A visit runs from its first round to its last, and that one takes time too.
ONE_ROUND: Final = timedelta(seconds=105)
_HANDS: Final = (Wager.Kind.MAIN, Wager.Kind.DRAGON)


@dataclass(slots=True)
class Played:
    """One player's part in one round."""

    who: Who
    round_id: str
    table: str
    day: date
    at: datetime
    visit: str = ""  # the id of its first round
    seconds: float = 0
    hands: int = 0
    wagered_cents: int = 0
    theoretical_cents: float = 0
    actual_cents: int = 0


class _Wagered(NamedTuple):
    round_id: str
    table: str
    day: date
    at: datetime
    rules: str
    banker: int
    seat: int | None
    player: str
    kind: str
    bet: str
    action_cents: int
    waived: bool
    prepaid: bool
    due_cents: int
    paid_cents: int | None
    against: int | None  # how many hands, for a banker


def wagers(query: Query, directory: Directory) -> QuerySet[Wager]:
    """All that may be the query's players'."""
    found = Wager.objects.filter(round__day__range=(query.first, query.last))
    found = found.exclude(round=query.hidden_round or "").exclude(owner_seat=0)
    if table := query.filters.get("table"):
        found = found.filter(round__table=table)
    renamed = directory.renamed()
    key = query.filters.get("player")
    return found.filter(
        (Q(player__iexact=key) if key else ~Q(player=""))
        | Q(round__table__in={one.table for one in renamed}, player__in={o.text for o in renamed})
    )


def played(query: Query, directory: Directory) -> Iterator[Played]:
    """The earliest first. A guest whom nobody has named has no rating."""
    found = wagers(query, directory)
    directory.look_up(found.values_list("player", flat=True).distinct())
    latest: dict[tuple[str, str], Played] = {}
    for _, in_round in groupby(_rows(found), lambda wager: wager.round_id):
        for one in _by_player(in_round, directory):
            before = latest.get((one.who.key, one.table))
            if before and before.day == one.day and one.at - before.at <= LONGEST_PAUSE:
                one.visit, one.seconds = before.visit, (one.at - before.at).total_seconds()
            else:
                one.visit, one.seconds = one.round_id, ONE_ROUND.total_seconds()
            latest[one.who.key, one.table] = one
            yield one


def _rows(found: QuerySet[Wager]) -> Iterator[_Wagered]:
    hands = Wager.objects.filter(round=OuterRef("round"), kind__in=_HANDS, behind=0)
    count = hands.values("round").annotate(count=Count("*")).values("count")
    rows: QuerySet[Any, Any] = found.order_by("round__at", "round").values_list(
        *("round", "round__table", "round__day", "round__at", "round__rules", "round__banker"),
        *("owner_seat", "player", "kind", "bet", "action_cents", "waived", "prepaid"),
        F("won_cents") + F("envy_cents") - F("commission_cents") - F("fee_cents"),
        "paid_cents",
        Case(When(kind=Wager.Kind.BANK, then=Subquery(count))),
    )
    return map(_Wagered._make, rows.iterator())


def _by_player(in_round: Iterator[_Wagered], directory: Directory) -> Iterator[Played]:
    theirs: dict[str, list[tuple[Who, _Wagered]]] = defaultdict(list)
    for wager in in_round:
        who = directory.who(directory.of_wager(wager.table, wager.seat, wager.at, wager.player))
        if not who.is_nameless:
            theirs[who.key].append((who, wager))
    for pairs in theirs.values():
        who, first = pairs[0]
        one = Played(who, first.round_id, first.table, first.day, first.at)
        for _, wager in pairs:
            _add(one, wager)
        if one.hands or one.theoretical_cents or one.actual_cents:
            yield one


def _add(one: Played, wager: _Wagered) -> None:
    if wager.kind == Wager.Kind.TIP:
        return  # a gift to the dealer, who keeps what it wins
    one.actual_cents += wager.due_cents if wager.paid_cents is None else wager.paid_cents
    if not wager.action_cents:
        return
    one.theoretical_cents += wager.action_cents * _edge(wager)
    if wager.kind in _HANDS:
        one.hands += 1
        one.wagered_cents += wager.action_cents


def _edge(wager: _Wagered) -> float:
    if wager.kind == Wager.Kind.SIDE:
        return _side_edges(wager.rules)[wager.bet]
    odds = _main_odds(wager.rules)
    if wager.kind != Wager.Kind.BANK:
        rules = stored_rules(wager.rules)
        figures = theory.against_a_player(rules, odds)[0] if wager.banker else odds.player
        terms = wager.waived, wager.prepaid and not wager.waived
        return figures.edge - theory.spared_cents(
            rules, odds, *terms, player_banks=bool(wager.banker)
        )
    # A banker pays commission on the round's net, so less for each wager at a fuller table.
    nearest = min(odds.banking, key=lambda row: abs(row.hands - (wager.against or 1)), default=None)
    return nearest.edge if nearest else -odds.player.edge


@lru_cache(maxsize=256)
def _side_edges(digest: str) -> dict[str, float]:
    rules = stored_rules(digest)
    stored = runs.stored_side_odds(rules)
    return {odds.bet.name: odds.long_run_edge for odds in stored or side_odds(rules).values()}


@lru_cache(maxsize=256)
def _main_odds(digest: str) -> MainOdds:
    """A page waits for the job. A command cannot, and works out the same figures itself."""
    rules = stored_rules(digest)
    stored = runs.stored_odds(Choice(rules))
    return stored.main if stored else main_odds(rules)
