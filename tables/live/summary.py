"""What the floor page shows of a felt. Each step stores it, so that the page replays nothing."""

from paigow.documents import Json
from paigow.felt.state import Felt


def of(felt: Felt) -> Json:
    """If this changes, a migration must empty `Table.summary`, and all are then made again."""
    return {
        "rules": felt.opening.rules,
        "stage": felt.stage,
        "banker": felt.bank_seat if felt.banker else None,
        "co_bank": bool(felt.banker and felt.banker.co_bank),
        "seats": [
            [seat, place.wager_cents, place.player or ""]
            for seat, place in sorted(felt.seats.items())
        ],
    }
