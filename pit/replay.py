"""Lays a round out on the felt: as it was settled, or as it stood after any one step."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from paigow.cards import Cards
from paigow.deal import HOUSE
from paigow.felt.dealing import close_bets
from paigow.felt.state import Felt
from paigow.piles import Bank, Hand, Moved, Pile
from paigow.ranks import describe
from paigow.record import Record
from paigow.result import BankResult, Due, HandResult, Result
from paigow.rules import RuleSet
from paigow.setting import Setting
from paigow.showdown import Shown


def position(seat: int) -> str:
    return "Dealer" if seat == HOUSE else f"Seat {seat}"


class Split(NamedTuple):
    """A setting, with each hand in a dealer's words."""

    low: Cards
    high: Cards
    words: str


def split_of(setting: Setting, rules: RuleSet) -> Split:
    low, high, _ = setting
    if rules.setter.is_foul(low, high):
        return Split(low, high, "foul")
    return Split(low, high, " / ".join(map(describe, rules.setter.strengths(low, high))))


@dataclass(frozen=True)
class ReplaySpot:
    """One position at the table. An empty seat has no pile."""

    seat: int
    pile: Pile | None = None
    due: Due | None = None
    first: bool = False  # it was dealt the first pile

    @property
    def banks(self) -> bool:
        return isinstance(self.pile, Bank)

    @property
    def behind(self) -> list[tuple[Moved, Due | None]]:
        """Each wager or backer behind it, with what was due once that is known."""
        placed = self.pile.behind if isinstance(self.pile, Bank | Hand) else ()
        dues = self.due.behind if isinstance(self.due, BankResult | HandResult) else ()
        return list(zip_longest(placed, dues))

    @property
    def role(self) -> str:
        if isinstance(self.pile, Hand) and self.pile.dragon_of is not None:
            return f"Dragon hand of seat {self.pile.dragon_of}"
        if isinstance(self.pile, Hand) and self.pile.second_of is not None:
            return f"Second hand of seat {self.pile.second_of}"
        return "House's hand" if self.seat == HOUSE and isinstance(self.pile, Hand) else ""


class Layout(NamedTuple):
    dealer: ReplaySpot
    seats: list[ReplaySpot]
    dice: tuple[int, ...]


def as_settled(record: Record, result: Result, rules: RuleSet) -> Layout:
    dues: dict[int, Due] = {due.seat: due for due in (result.bank, *result.hands)}
    return _lay_out([record.bank, *record.hands], dues, record.dice, result.first_seat, rules)


def in_play(felt: Felt) -> Layout:
    piles: list[Pile] = [felt.bank, *felt.hands.values()]
    if felt.stage == "bets":
        # No hand exists until the bets close, so draw what each seat has put out.
        piles = [
            Hand.model_construct(seat=seat, **{name: value for name, value in at if name != "key"})
            for seat, at in felt.seats.items()
        ]
        piles.append(close_bets(felt).bank)
    return _lay_out(piles, {}, felt.dice, felt.first_seat, felt.rules)


def _lay_out(
    piles: list[Pile],
    dues: dict[int, Due],
    dice: tuple[int, ...] | None,
    first: int | None,
    rules: RuleSet,
) -> Layout:
    at = {pile.seat: pile for pile in piles}
    dealer, *seats = (
        ReplaySpot(n, at.get(n), dues.get(n), n == first) for n in range(rules.seats + 1)
    )
    return Layout(dealer, seats, dice or ())


class SettingCheck(NamedTuple):
    """A hand as it was set, beside the house way."""

    seat: int
    as_set: Split | None
    house_way: Split
    rule: str
    verdict: str
    at_fault: bool


def setting_checks(result: Result, rules: RuleSet) -> list[SettingCheck]:
    return [
        SettingCheck(
            due.seat,
            split_of(shown.attempt, rules) if shown.attempt else None,
            split_of(shown.house_way, rules),
            shown.house_way.rule,
            _verdict(shown, rules),
            shown.fault is not None,
        )
        for due in (result.bank, *result.hands)
        if (shown := due.shown)
    ]


def _verdict(shown: Shown, rules: RuleSet) -> str:
    if shown.attempt is None:
        return "Setting not recorded"
    if shown.fault == "house-way":
        return "Mis-set, and reset"
    if shown.fault == "foul":
        return "Foul, and reset" if shown.plays else "Foul: it loses"
    ours, theirs = (rules.setter.strengths(s.low, s.high) for s in (shown.attempt, shown.house_way))
    return "House way" if ours == theirs else "Player's choice"
