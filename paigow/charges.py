"""Commission and fees.

>>> [commission_cents(13_00, Decimal(5), way) for way in ("cent", "up-25", "down-25")]
[65, 75, 50]
"""

from decimal import Decimal

from paigow.rules import Rounding, Tier


def commission_cents(win_cents: int, percent: Decimal, rounding: Rounding) -> int:
    if win_cents <= 0:
        return 0
    # In ten-thousandths of a cent, so that nothing is rounded twice.
    exact = win_cents * int(percent * 100)
    match rounding:
        case "cent":
            return (exact + 5_000) // 10_000
        case "up-25":
            return -(-exact // 250_000) * 25
        case "down-25":
            return exact // 250_000 * 25


def fee_cents(tiers: tuple[Tier, ...], amount_cents: int) -> int:
    if len(tiers) == 1 and not tiers[0].over_cents:
        return tiers[0].fee_cents
    # The first tier is due even from a banker whose every opponent was voided.
    reached = [tier for tier in tiers if amount_cents > tier.over_cents or not tier.over_cents]
    return max(reached, key=lambda tier: tier.over_cents).fee_cents if reached else 0
