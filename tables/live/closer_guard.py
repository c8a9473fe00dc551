"""Refuses a table's closer while a round is in play there."""

from paigow.errors import Conflict
from tables.live import play
from tables.models import Table


def check_between_rounds(code: str) -> None:
    """Chips move during a round, and the books learn of them only when it is settled."""
    felt = play.felt_of(Table.get(code))
    if felt.stage != "bets":
        raise Conflict(
            "round-in-play",
            f"Round {felt.round_id} is being played at {code}. "
            "Finish it on the tablet first, then count the chips.",
        )
