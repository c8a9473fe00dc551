"""From cards as they were set to the setting that plays, and from two settings to an outcome."""

from typing import Literal, NamedTuple, TypeAlias

from paigow.cards import RANK, Cards, show
from paigow.deal import HOUSE
from paigow.errors import BadInput
from paigow.piles import Bank, Hand, Pile
from paigow.ranks import Strength
from paigow.rules import RuleSet
from paigow.setting import Setting

Outcome: TypeAlias = Literal["win", "push", "lose", "trips", "no-action", "void"]


class Shown(NamedTuple):
    """A pile whose cards are known."""

    attempt: Setting | None  # as first set; None if only the cards were recorded
    house_way: Setting
    plays: Setting | None  # None for a foul that loses
    bound: bool  # it had to be set the house way
    fault: Literal["house-way", "foul"] | None


def is_bound(pile: Pile, rules: RuleSet) -> bool:
    """Whether it must be set the house way."""
    if isinstance(pile, Bank) and (pile.co_bank or rules.face_up):
        return True
    if isinstance(pile, Hand) and pile.dragon_of is not None:
        return True
    return pile.house_way or pile.seat == HOUSE


def reveal(pile: Pile, rules: RuleSet) -> Shown:
    setter, bound = rules.setter, is_bound(pile, rules)
    way = setter.set(pile.held)
    # A record can carry a house way of its own, which nobody has proved.
    right = setter.strengths(way.low, way.high)
    if right[0] > right[1]:
        raise BadInput("house-way-fouls", f"house_way: {setter.way.name} fouls {show(pile.held)}")
    if pile.cards:
        return Shown(None, way, way, bound, None)
    low, high = pile.low or (), pile.high or ()
    attempt = Setting(low, high)
    if low == way.low and high == way.high:
        return Shown(attempt, way, attempt, bound, None)
    foul = setter.is_foul(low, high)
    if bound and (foul or setter.strengths(low, high) != right):
        return Shown(attempt, way, way, bound, "house-way")
    if foul:
        reset = rules.foul == "reset" or isinstance(pile, Bank)
        return Shown(attempt, way, way if reset else None, bound, "foul")
    return Shown(attempt, way, attempt, bound, None)


def compare(hand: Setting, bank: Setting, rules: RuleSet) -> Outcome:
    """The outcome of one legal setting against another."""
    if pays_trips(hand.low + hand.high, rules):
        return "trips"
    strengths = rules.setter.strengths
    return judge(strengths(hand.low, hand.high), strengths(bank.low, bank.high), rules)


def pays_trips(cards: Cards, rules: RuleSet) -> bool:
    return rules.trips_pay is not None and len({RANK[card] for card in cards}) == 1


def judge(
    ours: tuple[Strength, Strength], theirs: tuple[Strength, Strength], rules: RuleSet
) -> Outcome:
    """The outcome of a low and a high against the bank's."""
    wins = (ours[0] > theirs[0]) + (ours[1] > theirs[1])
    if wins == 2:
        return "win"
    return "push" if wins or (rules.copies == "push" and ours == theirs) else "lose"


def pushes_all(bank: Pile, rules: RuleSet) -> bool:
    return rules.pushes_on(bank.held, bank.seat)


def outcome_of(hand: Hand, plays: Setting | None, bank: Setting, rules: RuleSet) -> Outcome:
    if hand.declared == "surrender":
        return "lose"
    if hand.held:
        return compare(plays, bank, rules) if plays else "lose"
    return hand.declared or "void"


def gross_cents(outcome: Outcome, action_cents: int, rules: RuleSet) -> int:
    """What a main wager wins or loses, before commission."""
    return action_cents * {"win": 1, "lose": -1, "trips": rules.trips_pay or 0}.get(outcome, 0)
