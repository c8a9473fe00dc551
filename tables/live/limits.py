"""The pit sets a table's limits, and each round is given those that it is to be judged by."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from casino import seen
from casino.db import locks
from casino.history import chain
from casino.models import Role, Staff
from paigow import table_limits
from paigow.errors import BadInput, NotAllowed
from paigow.record import Record
from paigow.rules import RuleSet
from paigow.table_limits import Limits, Posted
from tables.live import play
from tables.models import LimitChange, Seat, Table
from tables.rounds.seats import LONGEST_PAUSE


def as_shown(table: Table) -> object:
    return table.rules_id, table.limits


def post(
    code: str,
    by: Staff,
    min_cents: int,
    max_cents: int,
    *,
    keeps_minimum: bool = False,
    seen_as: str | None = None,
) -> None:
    """They apply from the next round, or at once if nobody is seated."""
    with locks.locked_transaction(code):
        if not Staff.objects.filter(pk=by.pk, role=Role.PIT, is_active=True).exists():
            raise NotAllowed("wrong-signer", "Only a pit boss sets a table's limits.")
        table = Table.objects.get(code=code)
        rules, last = table.rule_set, table.posted
        if min_cents > max_cents:
            raise BadInput("limits-out-of-order", "The minimum is over the maximum.")
        if min_cents < rules.min_wager_cents or max_cents > rules.max_wager_cents:
            raise BadInput(
                "limits-outside-rules",
                f"{rules.title} is published with wagers of {rules.limits}. "
                "A table's limits must be inside those.",
            )
        wanted = Limits.model_construct(min_cents=min_cents, max_cents=max_cents)
        limits = table_limits.to_record(wanted, rules)
        posted = Posted(
            number=last.number + 1 if last else 1,
            limits=limits,
            keeps_minimum=keeps_minimum and limits is not None,
        )
        if (last or Posted(number=0)).model_copy(update={"number": posted.number}) == posted:
            return  # nothing changes, as when the same form is sent again
        seen.check(seen_as, as_shown(table), f"Table {code}")
        row = LimitChange(table=table, content=posted.to_json(), by=by.username, at=timezone.now())
        chain.seal(code, str(row), [row])
        play.change_table(code, by.username, limits=row.content)


class WholeRounds:
    """The limits of rounds that come in whole, by their time. Make one for a call or for a file."""

    def __init__(self) -> None:
        self._changes: dict[str, list[tuple[datetime, Posted]]] = {}
        # When each table's seat and player began, and was last seen, in rounds not yet booked.
        self._stays: dict[tuple[str, int, str], tuple[datetime, datetime]] = {}

    def of(
        self, record: Record, table: str, at: datetime, rules: RuleSet, *, live: bool = False
    ) -> Limits | None:
        """A `live` round comes after every change so far, whatever the clock says."""
        if table not in self._changes:
            rows = LimitChange.objects.filter(table=table)
            self._changes[table] = [(row.at, row.posted) for row in rows]
        if not self._changes[table]:
            return None
        stays = {hand.seat: self._stay(table, hand.seat, hand.player, at) for hand in record.hands}
        made = [change for change in self._changes[table] if live or change[0] <= at]
        if not made or not (limits := made[-1][1].limits):
            return None
        if made[-1][1].keeps_minimum:
            lately = Q(until=None) | Q(until__gte=min(stays.values(), default=at) - LONGEST_PAUSE)
            for seat in Seat.objects.filter(lately, table=table, since__lte=at):
                if seat.number in stays and _is_same_stay(seat, record, stays[seat.number]):
                    stays[seat.number] = min(stays[seat.number], seat.since)
            kept = {seat: min(_minimums(made, since, rules)) for seat, since in stays.items()}
            limits = limits.model_copy(update={"kept_cents": kept})
        return table_limits.to_record(limits, rules)

    def _stay(self, table: str, seat: int, player: str | None, at: datetime) -> datetime:
        since, until = self._stays.get((table, seat, player or ""), (at, at))
        since = since if since <= at <= until + LONGEST_PAUSE else at
        self._stays[table, seat, player or ""] = (since, at)
        return since


def _is_same_stay(seat: Seat, record: Record, since: datetime) -> bool:
    player = next(hand.player or "" for hand in record.hands if hand.seat == seat.number)
    return seat.player == player and (seat.until is None or since <= seat.until + LONGEST_PAUSE)


def _minimums(
    made: list[tuple[datetime, Posted]], seated_since: datetime, rules: RuleSet
) -> Iterator[int]:
    """The minimum in force, and each earlier one that a player seated since then may keep."""
    for at, posted in reversed(made):
        yield table_limits.in_force(posted.limits, rules).min_cents
        if not posted.keeps_minimum or seated_since > at:
            return
    yield rules.min_wager_cents
