"""What is due in a round, worked out from the published rules. Amounts are cents."""

from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from tests.simulator.model.cards import Pile, Setting, first_three_hold, strength

HOUSE = 0
SEED, TO_METER, PROGRESSIVE_BET = 10_000_00, 20, 1_00


class Game(NamedTuple):
    side_bets: tuple = ()
    commission: int = 5
    fee: int = 0
    bank_fee: int = 0
    pushes_on: str = ""
    players_only: bool = False
    seven_seats: bool = False  # with no dealer's position, and the dice counted clockwise
    backline: int = 0
    prepay: bool = False
    waived_from: float = inf  # the Fortune bet that frees a hand from commission


_SEVEN_SEATS = Game((), 0, 1_00, 2_00, players_only=True, seven_seats=True, backline=2)


GAMES = {
    "standard": Game(),
    "fortune": Game(("fortune",)),
    "progressive": Game(("fortune", "progressive")),
    "face-up": Game(("fortune", "ace-high"), commission=0, pushes_on="ace-high pai gow"),
    "mania": Game(("mania-3", "mania-7")),
    "cardroom": Game(commission=0, fee=1_00, bank_fee=2_00, players_only=True),
    "house-fortune": Game(("fortune",), backline=1, prepay=True, waived_from=25_00),
    "cardroom-fortune": _SEVEN_SEATS._replace(side_bets=("fortune",)),
    "cardroom-face-up": _SEVEN_SEATS._replace(
        side_bets=("fortune", "ace-high"), pushes_on="ace-high pai gow"
    ),
}

_JACKPOT = "seven-card straight flush"
_COMMON = {
    "straight flush": 50,
    "quads": 25,
    "full house": 5,
    "flush": 4,
    "trips": 3,
    "straight": 2,
}
_ODDS = {
    "fortune": {_JACKPOT: 8000, "five aces": 400, "royal": 150, **_COMMON},
    "mania-7": {_JACKPOT: 50, "five aces": 500, "royal": 250, **_COMMON},
    "mania-3": {"straight flush": 40, "trips": 30, "straight": 4, "flush": 3, "pair": 1},
}
_ENVY = {_JACKPOT: 5000_00, "five aces": 250_00, "royal": 50_00, "straight flush": 20_00}
_ENVY["quads"] = 5_00
_PRIZES = {"royal": 500_00, "straight flush": 100_00, "quads": 75_00, "full house": 4_00}
_METER_SHARES = {_JACKPOT: 1, "five aces": 10}


class Behind(NamedTuple):
    wager: int
    tip: bool = False


@dataclass
class Hand:
    wager: int
    side: dict
    pile: Pile
    setting: Setting
    dragon_of: int | None = None
    surrendered: bool = False
    void: bool = False
    keeps_first_three: bool = False  # that bet was settled before the hand was voided
    behind: tuple = ()
    prepaid: bool = False

    @property
    def needs_cards(self):
        """It holds something that a side bet or envy could pay on."""
        return self.pile.holds in _ODDS["fortune"]


@dataclass
class Play:
    """A round as it lay on the felt."""

    game: Game
    dice: int
    bank: Pile
    hands: dict  # by seat
    banker: int = HOUSE
    co_bank: bool = False
    stake: int | None = None
    backers: tuple = ()  # their stakes
    meter: int = SEED  # before this round's bets
    void: bool = False

    @property
    def all_push(self):
        return self.bank.holds == self.game.pushes_on

    @property
    def wins_from_meter(self):
        hands = (hand for _, hand in self.in_order() if "progressive" in hand.side)
        return any(hand.pile.holds in _METER_SHARES for hand in hands)

    @property
    def piles(self):
        return [self.bank, *(hand.pile for hand in self.hands.values())]

    def is_worth_showing(self, hand):
        """Whether its cards could change what a side bet pays."""
        both_ace_high = self.all_push and hand.pile.holds == self.bank.holds
        return bool(self.game.side_bets) and (hand.needs_cards or both_ace_high)

    def in_order(self):
        """The hands in play, as they meet the bank: the house's, then on from the first pile."""
        first = self.banker + (self.dice - 1) * (1 if self.game.seven_seats else -1)
        seats = sorted(self.hands, key=lambda seat: (seat != HOUSE, (seat - first) % 7))
        return [(s, self.hands[s]) for s in seats if not (self.void or self.hands[s].void)]


@dataclass
class Due:
    """To one player, from their side."""

    main: int = 0  # after commission
    commission: int = 0
    fee: int = 0
    side: dict = field(default_factory=dict)
    envy: int = 0
    behind: list = field(default_factory=list)  # to each wager or backer behind their seat

    @property
    def own(self):
        return self.main - self.fee + sum(self.side.values()) + self.envy

    @property
    def total(self):
        """To everyone at the seat."""
        return self.own + sum(due.own for due in self.behind)

    @property
    def rake(self):
        return sum(due.commission + due.fee for due in (self, *self.behind))


class Bank:
    """Its stakes in their order, as the action uses them up."""

    def __init__(self, play):
        self.left = [play.stake or inf, *play.backers]
        self.won = [0] * len(self.left)

    def meet(self, net):
        """As much of a bettor's win or loss as there is money for."""
        sign, met = (1 if net > 0 else -1), 0
        for number, left in enumerate(self.left):
            part = min(left, abs(net) - met)
            self.left[number] -= part
            self.won[number] -= sign * part
            met += part
        return sign * met


def outcome(play, hand):
    if play.all_push:
        return "push"
    if hand.surrendered or hand.setting.is_foul:
        return "lose"
    pairs = zip(hand.setting, play.bank.house_way, strict=True)
    return ("lose", "push", "win")[sum(strength(own) > strength(bank) for own, bank in pairs)]


def dues(play):
    """What is due to each player's seat."""
    game, bank = play.game, Bank(play)
    due = {seat: Due() for seat in (*play.hands, play.banker)}
    prizes, _ = run_meter(play, play.meter)
    for seat, hand in play.in_order():
        sign = {"win": 1, "push": 0, "lose": -1}[outcome(play, hand)]
        terms = (
            game._replace(commission=0) if hand.side.get("fortune", 0) >= game.waived_from else game
        )
        due[seat] = _charged(bank.meet(sign * hand.wager), terms, game.fee, hand.prepaid)
        due[seat].behind = [
            _charged(bank.meet(sign * wager), game, 0 if tip else game.fee)
            for wager, tip in hand.behind
        ]
        due[seat].side = {name: _side(play, hand, name, prizes.get(seat, 0)) for name in hand.side}
        due[seat].envy = _envy(play, seat)
    if game.players_only:
        for seat, _ in play.in_order():
            sides = due[seat].side
            due[seat].side = {
                name: bank.meet(sides[name]) for name in game.side_bets if name in sides
            }
        for seat, _ in play.in_order():
            due[seat].envy = bank.meet(due[seat].envy)
    for seat, hand in play.hands.items():
        if hand.keeps_first_three:
            due[seat].side["mania-3"] = _side(play, hand, "mania-3", 0)
    if not play.void:
        won, *backers = bank.won
        due[play.banker] = _charged(int(won / 2) if play.co_bank else won, game, game.bank_fee)
        due[play.banker].behind = [_charged(theirs, game, 0) for theirs in backers]
    due.pop(HOUSE, None)
    return due


def tips(play):
    """What the dealer gets: each winning bet for the dealer, with its winnings."""
    due = dues(play)
    return sum(
        wager + its_due.main
        for seat, hand in play.in_order()
        if seat != HOUSE
        for (wager, tip), its_due in zip(hand.behind, due[seat].behind, strict=True)
        if tip and its_due.main > 0
    )


def run_meter(play, meter):
    """Each seat's progressive prize, and the meter after the round."""
    bettors = [(seat, hand) for seat, hand in play.in_order() if "progressive" in hand.side]
    meter, prizes = meter + TO_METER * len(bettors), {}
    for seat, hand in bettors:
        if share := _METER_SHARES.get(hand.pile.holds):
            prizes[seat] = meter // share
            meter = meter - prizes[seat] or SEED
        else:
            prizes[seat] = _PRIZES.get(hand.pile.holds, 0)
    return prizes, meter


def needs_tax_form(hand, due):
    """A side bet won $2,000 and 300 times its stake, with the envy that it earned."""
    wins = {name: max(net, 0) + due.envy * (name == "fortune") for name, net in due.side.items()}
    return any(win >= max(2000_00, 300 * hand.side[name]) for name, win in wins.items())


def _charged(won, game, fee, prepaid=False):
    out_of = 100 + game.commission * prepaid
    commission = (2 * max(won, 0) * game.commission + out_of) // (2 * out_of)
    return Due(won - commission, commission, fee)


def _side(play, hand, name, prize):
    stake, holds = hand.side[name], hand.pile.holds
    if name == "progressive":
        return prize - stake
    if name == "ace-high":
        if play.bank.holds != "ace-high pai gow":
            return -stake
        return stake * (40 if holds == "ace-high pai gow" else 5)
    return stake * _ODDS[name].get(first_three_hold(hand.pile) if name == "mania-3" else holds, -1)


def _envy(play, seat):
    if play.hands[seat].side.get("fortune", 0) < 5_00:
        return 0
    others = [h.pile for s, h in play.in_order() if s not in (seat, HOUSE) and not h.dragon_of]
    if play.banker != HOUSE:
        others.append(play.bank)
    return sum(_ENVY.get(pile.holds, 0) for pile in others)
