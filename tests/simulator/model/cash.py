"""Buy-ins and held prizes, as they really happened."""

from dataclasses import dataclass
from datetime import date

from tests.simulator.model.chips import Round


@dataclass
class BuyIn:
    player: str
    day: date
    kind: str
    cents: int


@dataclass
class HeldPrize:
    """A taxable win whose chips are still in the tray."""

    round: Round
    seat: int
    bet: str
    stake: int
    win: int
    as_paid: dict  # the round's payments then, to tell whether it has since been corrected

    @property
    def cents(self):
        return self.win + self.stake * (self.bet == "progressive")

    @property
    def withheld(self):
        return (self.win * 24 + 50) // 100 if self.win > max(5000_00, 300 * self.stake - 1) else 0


def taxable_wins(round, dues):
    for seat, hand in round.play.hands.items():
        for bet, net in dues[seat].side.items() if hand.side else ():
            win = max(net, 0) + dues[seat].envy * (bet == "fortune")
            if win >= max(2000_00, 300 * hand.side[bet]):
                yield HeldPrize(round, seat, bet, hand.side[bet], win, {})
