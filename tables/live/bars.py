"""Keeps a barred player from a seat, from a wager behind one and from backing the bank."""

from collections.abc import Iterator

from django.utils import timezone

from casino.db import locks
from casino.history import chain
from casino.models import House
from paigow.documents import Document
from paigow.errors import NotAllowed
from paigow.felt import moves
from paigow.felt.state import Felt
from payouts import days
from players import cards
from players.models import Player, TurnedAway
from tables.models import Table


class Barred(NotAllowed):
    player: Player


def check(felt: Felt, move: Document) -> None:
    """Someone who was barred after they sat down is for the pit to remove, so play goes on."""
    for named in _newcomers(felt, move):
        if named and (player := cards.holder(named)) and player.barred:
            # The player can see the tablet, so it gives no reason.
            refusal = Barred(
                "player-barred", "This card cannot be taken. The floor has been called."
            )
            refusal.player = player
            raise refusal


def _newcomers(felt: Felt, move: Document) -> Iterator[str | None]:
    if isinstance(move, moves.TakeSeat | moves.BuyIn):
        place = felt.seats.get(move.seat)
        yield None if place and place.player == move.player else move.player
    if isinstance(move, moves.SetWager | moves.AnswerBankOffer | moves.Stake) and move.behind:
        there = {wager.player for seat in felt.seats.values() for wager in seat.behind}
        there |= {backer.player for backer in felt.banker.behind} if felt.banker else set()
        yield from (each.player for each in move.behind if each.player not in there)


def call_the_pit(code: str, player: Player, dealer: str) -> None:
    """Call it once the refused step has been rolled back."""
    with locks.locked_transaction(code):
        now = timezone.now()
        Table.objects.filter(code=code, called_at=None).update(called_at=now)
        day = days.gaming_day(now, House.get())
        row = TurnedAway(table=code, day=day, card=player.card, by=dealer, at=now)
        chain.seal(code, "a barred player", [row])
