"""Short ways to write a round. A pile is `low / high` as set, or just its cards."""

from paigow.record import read_record
from paigow.settlement import settle

# A pair of eights with J-9 low, and hands that meet it. None shares a card with another.
BANK = "Jc 9c / 8s 8h 4d 3c 2h"
WINS = "As Qd / Ts Th 6c 4s 2d"
PUSHES = "7d 6d / Ks Kh 5c 3s 2s"
LOSES = "9d 7s / Qh 6h 4h 3d 2c"


def pile(seat, cards=None, **fields):
    if cards and "/" in cards:
        low, high = cards.split("/")
        fields |= {"low": low, "high": high}
    elif cards:
        fields["cards"] = cards
    return {"seat": seat, **fields}


def hand(seat, cards=None, wager=100, **fields):
    return pile(seat, cards, wager=wager, **fields)


def record(*hands, bank=BANK, **fields):
    """The dice pick the bank's own position, so against the house seat 1 is compared first."""
    bank = pile(0, bank) if isinstance(bank, str) else bank
    return {"id": "r1", "dice": [8], "bank": bank, "hands": list(hands), **fields}


def play(*hands, **fields):
    return settle(read_record(record(*hands, **fields)))
