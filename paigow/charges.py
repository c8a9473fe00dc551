"""Commission and fees.

>>> [commission_cents(13_00, Decimal(5), way) for way in ("cent", "up-25", "down-25")]
[65, 75, 50]
"""

from decimal import Decimal

from paigow.rules import Rounding, Tier


def commission_cents(
    win_cents: int, percent: Decimal, rounding: Rounding, prepaid: bool = False
) -> int:
    """A prepaid win includes its commission, so 5% is 5/105 of it."""
    if win_cents <= 0:
        return 0
    # Kept as a fraction, so that nothing is rounded twice.
    points = int(percent * 100)
    exact, cent = win_cents * points, 10_000 + points * prepaid
    match rounding:
        case "cent":
            return (2 * exact + cent) // (2 * cent)
        case "up-25":
            return -(-exact // (25 * cent)) * 25
        case "down-25":
            return exact // (25 * cent) * 25


def fee_cents(tiers: tuple[Tier, ...], amount_cents: int) -> int:
    if len(tiers) == 1 and not tiers[0].over_cents:
        return tiers[0].fee_cents
    # The first tier is due even from a banker whose every opponent was voided.
    reached = [tier for tier in tiers if amount_cents > tier.over_cents or not tier.over_cents]
    return max(reached, key=lambda tier: tier.over_cents).fee_cents if reached else 0
