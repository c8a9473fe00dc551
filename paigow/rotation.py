"""Whose turn it is to be offered the bank.

Turns belong to players, not seats: in one circuit each player is reached exactly once, however they
move about. The offer goes on from the last seat that it reached, and picks up at the end anyone who
has moved in behind it.
"""

from collections.abc import Mapping
from typing import Self, TypeAlias

from paigow.deal import HOUSE, around
from paigow.documents import Bet, Document
from paigow.rules import RuleSet

# Each taken seat, with a key that stays with its player.
Seating: TypeAlias = Mapping[int, str]


class Rotation(Document):
    reached: int = HOUSE  # the last position offered in this circuit
    served: tuple[str, ...] = ()  # who has had their turn in it
    house_due: bool = True
    holder: str | None = None  # who banked the last round
    run: int = 0  # for how many rounds running
    again: str | None = None  # who has the second of two rounds to come
    last_wagers_cents: dict[str, Bet] = {}  # in the last house-banked round

    def waiting(self, seating: Seating, rules: RuleSet) -> list[int]:
        """The seats still to be reached before the house banks, in order."""
        if rules.banking == "house" or (rules.banking == "rotating" and self.house_due):
            return []
        return self._wrapped(seating, rules)._unserved(seating, rules)

    def bar(self, player: str, rules: RuleSet) -> str | None:
        """Why a player may not bank now, if they may not."""
        if rules.banking == "rotating" and player not in self.last_wagers_cents:
            return "had no wager in the last house-banked round"
        if player == self.holder and self.run >= 2:
            return "has banked two rounds running"
        return None

    def offered(self, seating: Seating, rules: RuleSet) -> int | None:
        """The seat that is to answer now; None if it is the house's bank, or nobody can take it."""
        waiting = self.waiting(seating, rules)
        if rules.banking == "players":
            waiting += self._new_circuit()._unserved(seating, rules)
        return next((seat for seat in waiting if not self.bar(seating[seat], rules)), None)

    def passed(self, seat: int, seating: Seating, rules: RuleSet) -> Self:
        now = self._wrapped(seating, rules)
        return now._with(reached=seat, served=(*now.served, seating[seat]), again=None)

    def taken(self, seat: int, seating: Seating, rules: RuleSet) -> Self:
        first_of_two = rules.rotation == "two-rounds" and seating[seat] != self.holder
        if first_of_two:
            return self._wrapped(seating, rules)._with(reached=seat, again=seating[seat])
        return self.passed(seat, seating, rules)

    def after_player_bank(self, player: str, rules: RuleSet) -> Self:
        run = self.run + 1 if player == self.holder else 1
        return self._with(holder=player, run=run, house_due=rules.rotation == "alternate")

    def after_house_bank(
        self, wagers_cents: dict[str, int], seating: Seating, rules: RuleSet
    ) -> Self:
        after = self._with(holder=None, run=0, house_due=False, last_wagers_cents=wagers_cents)
        mid_circuit = self.house_due and after.offered(seating, rules) is not None
        return after if mid_circuit else after._new_circuit()

    def _unserved(self, seating: Seating, rules: RuleSet) -> list[int]:
        order = around(self.reached, rules.offer, rules)
        seats = [
            s for s in (*order[1:], order[0]) if s in seating and seating[s] not in self.served
        ]
        seats.sort(key=lambda seat: seating[seat] != self.again)
        first_seats = {seating[seat]: seat for seat in reversed(seats)}
        return [seat for seat in seats if first_seats[seating[seat]] == seat]

    def _wrapped(self, seating: Seating, rules: RuleSet) -> Self:
        """Where the house never banks, one circuit runs straight into the next."""
        if rules.banking == "players" and not self._unserved(seating, rules):
            return self._new_circuit()
        return self

    def _new_circuit(self) -> Self:
        return self._with(reached=HOUSE, served=(), again=None)

    def _with(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


def cover_cents(wagers_cents: int, co_bank: bool) -> int:
    """What a banking player must have in chips."""
    return wagers_cents // 2 if co_bank else wagers_cents
