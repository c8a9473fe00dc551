"""A simulated dealer, who takes the same steps as the tablet."""

import uuid
from random import Random

from casino.models import Staff
from paigow.cards import show
from paigow.felt import banking, card_entry, moves
from paigow.felt.state import Felt
from paigow.random_rounds import WAGERS, deal, set_hand
from paigow.showdown import compare, reveal
from tables.cameras import drawn, reading
from tables.live import play
from tables.models import Table


class Dealer:
    def __init__(self, rng: Random, staff: Staff, table: Table) -> None:
        self.rng, self.staff, self.table = rng, staff, table
        self.rules = table.rule_set

    def take(self, kind: str, approver: Staff | None = None, /, **said: object) -> Felt:
        move = moves.KINDS[kind].read(said)
        step_request = play.StepRequest(kind, uuid.uuid4().hex, None, move, approver)
        return play.take_step(self.table.code, self.staff, step_request).felt

    def seat_players(self, count: int, party: int = 0) -> None:
        """Each `party`, from 0 to 6, has its own cards, so that nobody sits at two tables."""
        bets = {bet.name: min(bet.max_cents // 100, 5) for bet in self.rules.side_bets}
        for seat in sorted(self.rng.sample(range(1, self.rules.seats + 1), count)):
            player = str(4100 + seat * 7 + party) if seat % 2 else None
            wager = self.rng.choice(WAGERS)
            behind = [{"wager": 25}] if self.rules.backline and seat % 2 else []
            side = bets if seat % 3 else {}
            self.take("seat", seat=seat, player=player, wager=wager, side=side, behind=behind)

    def play_round(self, *, mis_set: bool = False, bank: bool = False) -> None:
        """`bank` has the second player to be offered the bank take it."""
        rules, piles = self.rules, deal(self.rng, self.rules)
        felt = play.felt_of(Table.objects.get(pk=self.table.pk))
        for answer in ("pass", "take") if bank or rules.banking == "players" else ():
            if offered := banking.offered_seat(felt):
                felt = self.take("bank", seat=offered, answer=answer)
        if felt.banker and rules.banking == "players":
            self.take("stake", stake=100, behind=[{"stake": 500}])
        felt = self.take("dice", dice=[self.rng.randint(1, 6) for _ in range(3)])
        while needs := card_entry.needs(felt):
            kind, seat = needs[0]
            cards = piles[seat]
            if kind == "first-three":
                felt = self.take(kind, seat=seat, cards=show(cards[:3]))
            elif kind == "cards" or any(
                bet.paying_lines(rules.setter, cards) for bet in rules.side_bets
            ):
                wrongly = mis_set and seat == felt.bank_seat
                felt = self.take("cards", seat=seat, **set_hand(self.rng, cards, rules, wrongly))
            else:
                against = reveal(felt.bank, rules).house_way
                outcome = compare(rules.setter.set(cards), against, rules)
                felt = self.take("declare", seat=seat, outcome=outcome)
        self.take("settle")
        self.take("pay")

    def play_round_by_camera(self) -> None:
        """The real reader reads the drawn felt, and the dealer enters what it asks for."""
        felt = self.take("dice", dice=[self.rng.randint(1, 6) for _ in range(3)])
        proposed = reading.read(self.table.code, b"")
        hands = [{"seat": seat, **hand} for seat, hand in drawn.hands_dealt(felt).items()]
        self.take("read", reading=proposed.reading.id, hands=hands)
        self.take("settle")
        self.take("pay")
