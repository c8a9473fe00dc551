"""One player against the house, with play money. The game lives in their session."""

from dataclasses import dataclass, field
from random import Random

from paigow.cards import Cards, parse, show
from paigow.documents import Json
from paigow.errors import BadInput, Conflict
from paigow.money import chips, dollars, plain
from paigow.random_rounds import deal
from paigow.record import read_record
from paigow.result import Result
from paigow.rules import RuleSet
from paigow.settlement import settle
from practice import hands

DEFAULT_GAME = "bonus"
BANKROLL_CENTS = 5_000_00
MAIN = "wager"


@dataclass
class Solo:
    game: str = DEFAULT_GAME
    balance_cents: int = BANKROLL_CENTS
    number: int = 0  # counts moves, so that a double tap or a stale tab does nothing
    wager_cents: int = 0
    side_cents: dict[str, int] = field(default_factory=dict)
    meters_cents: dict[str, int] = field(default_factory=dict)
    hand: str = ""  # as dealt, until it is played
    bank: str = ""
    played: Json | None = None  # the last hand's record, until the next is dealt

    @property
    def cards(self) -> Cards:
        return parse(self.hand)

    @property
    def staked_cents(self) -> int:
        return self.wager_cents + sum(self.side_cents.values())

    def choose(self, game: str) -> None:
        self._between_hands()
        self.game, self.played, self.meters_cents = game, None, {}
        self.wager_cents, self.side_cents = 0, {}

    def top_up(self) -> None:
        self._between_hands()
        self.balance_cents = max(self.balance_cents, BANKROLL_CENTS)

    def deal(self, rng: Random, rules: RuleSet, wager: int, side: dict[str, int]) -> None:
        self._between_hands()
        self.wager_cents, self.side_cents = wager, {n: c for n, c in side.items() if c}
        self._check_bets(rules)
        bank, hand, *_ = deal(rng, rules)
        self.bank, self.hand, self.played = show(bank), show(hand), None

    def play(self, rules: RuleSet, low: str) -> None:
        if not self.hand:
            raise Conflict("no-hand-dealt", "Deal a hand first.")
        hand = {
            "seat": 1,
            "wager": plain(self.wager_cents),
            "side": {name: plain(cents) for name, cents in self.side_cents.items()},
            **hands.split(self.cards, low),
        }
        if deals_three_first(rules):
            hand["first_three"] = show(self.cards[:3])
        # With one seat in play the dice decide nothing, but a record needs them.
        record: Json = {"id": "solo", "dice": [8], "bank": {"cards": self.bank}, "hands": [hand]}
        record["meters"] = {bet: plain(cents) for bet, cents in self.meters_cents.items()}
        result = settle(read_record(record), rules)
        if any(finding.kind == "foul" for finding in result.findings):
            raise BadInput("foul-hand", "That is a foul: the high hand must outrank the low hand.")
        self.balance_cents += result.hand(1).total_cents
        self.meters_cents = {bet: meter.after_cents for bet, meter in result.meters.items()}
        self.hand, self.bank, self.played = "", "", record

    def result(self, rules: RuleSet) -> Result | None:
        return settle(read_record(self.played), rules) if self.played else None

    def _between_hands(self) -> None:
        if self.hand:
            raise Conflict("hand-in-play", "Play this hand first.")

    def _check_bets(self, rules: RuleSet) -> None:
        if not rules.min_wager_cents <= self.wager_cents <= rules.max_wager_cents:
            raise BadInput("bet-out-of-limits", f"The main wager is {rules.limits}.")
        for name, cents in self.side_cents.items():
            bet = rules.side_bet(name)
            if not bet.allows(cents):
                steps = f", in steps of {chips(bet.step_cents)}" if bet.step_cents else ""
                raise BadInput("bet-out-of-limits", f"The {bet.title} bet is {bet.limits}{steps}.")
        if self.staked_cents > self.balance_cents:
            raise BadInput(
                "not-enough-play-money",
                f"You have {dollars(self.balance_cents)}: bet less, or top up.",
            )


def deals_three_first(rules: RuleSet) -> bool:
    return any(bet.judged_on == "first-three" for bet in rules.side_bets)
