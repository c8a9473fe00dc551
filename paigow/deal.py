"""Positions round the table: 0 is the dealer, and seats run clockwise from the dealer's left.

>>> from paigow import catalog
>>> first_position([3, 4, 2], 0, catalog.game("standard"))
6
"""

from collections.abc import Collection, Sequence

from paigow.errors import BadInput
from paigow.rules import Direction, RuleSet

HOUSE = 0


def around(start: int, direction: Direction, rules: RuleSet) -> list[int]:
    """Every position once, beginning with `start`. The dealer's is left out if it gets no pile."""
    step, size = (1 if direction == "clockwise" else -1), rules.seats + 1
    order = ((start + step * n) % size for n in range(size))
    return [position for position in order if position in rules.positions or position == start]


def check_dice(dice: Sequence[int]) -> None:
    if len(dice) == 3:
        for die in dice:
            if not 1 <= die <= 6:
                raise BadInput("bad-dice", f"dice: a die shows 1 to 6, not {die}")
    elif len(dice) != 1:
        raise BadInput("bad-dice", "dice: give three dice, or one number for their total")
    elif not 1 <= dice[0] <= 18:
        raise BadInput("bad-dice", f"dice: a total is 1 to 18, not {dice[0]}")


def first_position(dice: Sequence[int], bank: int, rules: RuleSet) -> int:
    """Who gets the first pile. The bank counts as one, and empty seats count."""
    counted = around(bank, rules.count, rules)
    return counted[(sum(dice) - 1) % len(counted)]


def comparison_order(first: int | None, rules: RuleSet) -> list[int]:
    """The order in which hands meet the bank. The house's own hand always goes first."""
    if rules.compare == "right-to-left":
        order = around(rules.seats, "counterclockwise", rules)
    else:
        order = around(first or 1, "clockwise", rules)
    return sorted(order, key=lambda position: position != HOUSE)


def dragon_seat(first: int, in_play: Collection[int], rules: RuleSet) -> int | None:
    """The first empty seat to be dealt a pile."""
    if rules.dragon == "off":
        return None
    dealt = around(first, rules.deal, rules)
    return next((seat for seat in dealt if seat != HOUSE and seat not in in_play), None)


def dragon_limits(own_wager_cents: int, least_cents: int, rules: RuleSet) -> tuple[int, int]:
    """The least and the most that a player may put on the dragon hand."""
    if rules.dragon == "same-as-own":
        return own_wager_cents, own_wager_cents
    return min(least_cents, own_wager_cents), own_wager_cents


def place(position: int) -> str:
    return "the house" if position == HOUSE else f"seat {position}"
