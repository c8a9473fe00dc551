"""A limited bank: its stakes meet the bets one by one, until their money is used up."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Claim(NamedTuple):
    """One bet that wins or loses against the bank."""

    seat: int
    on: Literal["wager", "side", "envy"]
    behind: int = 0  # of a main wager: 0 is the seat's own, 1 the first behind it
    bet: str = ""  # the side bet's name


class Meeting(NamedTuple):
    """The part of one bet that one stake paid or collected."""

    claim: Claim
    stake: int  # 0 is the banker's own, 1 the first backer's
    cents: int  # from the bettor's side: negative if the stake collected it
    left_cents: int  # how much of that stake has yet to have action


class Stakes:
    """With no stakes at all, the bank covers everything and nothing is noted."""

    def __init__(self, stakes_cents: Sequence[int]) -> None:
        self._left = list(stakes_cents)
        self.meetings: list[Meeting] = []

    @property
    def used_up(self) -> bool:
        return bool(self._left) and not any(self._left)

    def meet(self, claim: Claim, cents: int, odds: int) -> int:
        """How much of `cents` has action. Each cent of that wins `odds`, which is -1 for a loss."""
        if not self._left:
            return cents
        unmet = cents
        for stake, left in enumerate(self._left):
            if part := min(left, unmet):
                self._left[stake], unmet = left - part, unmet - part
                self.meetings.append(Meeting(claim, stake, part * odds, left - part))
        return cents - unmet

    def meet_net(self, claim: Claim, net_cents: int) -> int:
        """As much of a win or a loss as there is money left for."""
        sign = 1 if net_cents > 0 else -1
        return sign * self.meet(claim, abs(net_cents), sign)
