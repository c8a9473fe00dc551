"""Findings about who plays where: the seats that one player holds, and the bank's rotation."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Final, NamedTuple

from paigow.deal import HOUSE
from paigow.record import Record
from paigow.result import Finding, Result
from paigow.rules import RuleSet

# No rotation allows more, so `rotation` never needs to see further back than this.
LONGEST_RUN: Final = 2


class Banked(NamedTuple):
    """Who banked a round."""

    seat: int
    player: str | None = None

    def is_same_player(self, other: "Banked") -> bool:
        """By name where both rounds give one, since a player can change seats; else by seat."""
        if HOUSE in (self.seat, other.seat):
            return False
        if self.player and other.player:
            return _key(self.player) == _key(other.player)
        return self.seat == other.seat


def rounds_running(rules: RuleSet) -> int:
    """How many rounds in a row one player may bank."""
    return LONGEST_RUN if rules.banking == "players" or rules.rotation == "two-rounds" else 1


def rotation(record: Record, earlier: Iterable[Banked], rules: RuleSet) -> Finding | None:
    """`earlier` is who banked the table's rounds before this one, latest first, without voids."""
    if record.void or not record.settled_by.audits_rotation:
        return None
    banker, most = Banked(record.bank.seat, record.bank.player), rounds_running(rules)
    if len(list(takewhile(banker.is_same_player, earlier))) < most:
        return None
    allowed = "one round" if most == 1 else f"{most} rounds"
    return Finding(
        "rotation",
        banker.seat,
        f"Seat {banker.seat} banked more than {allowed} running.",
        f"A player banks {allowed} at most before the bank moves on.",
        0,
    )


def seats_held(record: Record, result: Result, rules: RuleSet) -> Iterator[Finding]:
    if record.void or not record.settled_by.audits_seats_held:
        return
    for seats in _by_player(record):
        held, most = ", ".join(map(str, seats)), rules.seats_per_player
        if len(seats) > most:
            rule = f"A player may play {most} seat{'s' * (most > 1)} at most."
            yield Finding("too-many-seats", seats[0], f"One player held seats {held}.", rule, 0)
        elif seats[-1] - seats[0] >= len(seats):
            message = f"One player held seats {held}, which are apart."
            rule = "A player's seats must be next to each other."
            yield Finding("seats-apart", seats[0], message, rule, 0)


def _by_player(record: Record) -> list[list[int]]:
    """Each player's seats, joined by name and by `second_of`. A dragon hand is nobody's seat."""
    hands = [hand for hand in record.hands if hand.dragon_of is None]
    links = [{hand.seat, hand.second_of} for hand in hands if hand.second_of]
    named: dict[str, set[int]] = {}
    for pile in (record.bank, *hands):
        if pile.player and pile.seat != HOUSE:
            named.setdefault(_key(pile.player), set()).add(pile.seat)
    players: list[set[int]] = []
    for seats in (*links, *named.values()):
        joined = seats.union(*(other for other in players if other & seats))
        players = [other for other in players if not other & seats] + [joined]
    return sorted(map(sorted, players))


def _key(player: str) -> str:
    return player.casefold()
