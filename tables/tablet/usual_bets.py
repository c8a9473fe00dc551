"""The amounts that get a key of their own, so that a usual change of a bet takes two taps."""

from math import sqrt

from paigow.documents import Json
from paigow.felt.state import Felt

WAGER_KEYS = 35  # three rows of twelve, with Out
SIDE_KEYS = 8  # shared by the side bets, each with its Off
# What players count in, in cents.
UNITS: tuple[int, ...] = (
    100,
    500,
    *(size * 10**power for power in range(2, 8) for size in (10, 25, 50)),
)
SIDE_AMOUNTS = (100, 500, 1000, 2500, 5000, 100_00, 500_00)


def keys(felt: Felt) -> Json:
    limits, bets = felt.limits, felt.rules.side_bets
    kept = set(limits.kept_cents.values())
    return {
        "usual_wagers": wagers(limits.min_cents, limits.max_cents, kept),
        "usual_sides": [
            (bet, side_bets(bet.min_cents, bet.max_cents)[: SIDE_KEYS // len(bets) - 1])
            for bet in bets
        ],
    }


def wagers(least: int, most: int, kept: set[int]) -> list[int]:
    """The limits, any lower minimums that players have `kept`, and likely amounts between."""

    def rarity(cents: int) -> float:
        """Most bets are a few of one unit, and not far above the minimum."""
        return cents // max(unit for unit in UNITS if cents % unit == 0) * sqrt(cents)

    lowest = min({least, *kept})
    # Dollar chips are bet only at a table whose minimum needs them.
    amounts = {unit * count for unit in UNITS[1:] for count in range(1, 21)}
    amounts |= set(range(100, 1000, 100)) if lowest < 500 else set()
    likeliest = sorted((cents for cents in amounts if lowest <= cents <= most), key=rarity)
    doubled = [least * times for times in (2, 3, 4) if least * times <= most]
    return sorted(list(dict.fromkeys([least, most, *kept, *doubled, *likeliest]))[:WAGER_KEYS])


def side_bets(least: int, most: int) -> list[int]:
    return [least, *(cents for cents in SIDE_AMOUNTS if least < cents <= most)]
