"""Seeded random play at a table, watched by an auditor that keeps its own notes."""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

import pytest
from django.core.management import call_command
from django.db.models import Sum

from paigow import catalog, money
from paigow.cards import show
from paigow.errors import BadInput, Conflict
from paigow.felt import banking, card_entry, dealing, endings, machine, moves
from paigow.felt.state import Opening, Stamp
from paigow.random_rounds import deal, set_hand
from paigow.settlement import settle
from payouts import postings
from payouts.ledger import Posting, sums
from payouts.models import Booking, Total
from tables.live import play
from tables.models import Round, Table
from tests.support import step


def choose(rng, felt, piles):
    """Mostly the step that the table is waiting for; often something else, legal or not."""
    rules = felt.rules
    seat = rng.randint(1, rules.seats)
    side = {bet.name: 5 for bet in rules.side_bets if rng.random() < 0.5}
    wager = money.plain(rng.choice([0, 500, 1301, 2500, 3333, 10_000]))
    if rng.random() < (0.45 if felt.stage == "bets" else 0.1):
        return rng.choice(
            [
                ("seat", {"seat": seat, "wager": wager, "side": side}),
                ("seat", {"seat": seat, "wager": wager, "second_of": seat - 1}),
                *[("wager", {"seat": seat, "wager": wager, "side": side})] * 4,
                ("leave", {"seat": seat}),
                ("move", {"seat": seat, "to": rng.randint(1, rules.seats)}),
                ("bank", {"seat": seat, "answer": "take"}),
                ("stake", {"stake": rng.choice([20, 75, 5000])}),
                ("handover", {}),
                ("undo", {}),
                ("irregularity", {"reason": rng.choice(moves.Reason.__args__), "seat": seat}),
            ]
        )
    if (offered := banking.offered_seat(felt)) and rng.random() < 0.8:
        return "bank", {"seat": offered, "answer": rng.choice(["take", "co-bank", "pass", "short"])}
    if felt.stage in ("bets", "dice"):
        return "dice", {"dice": [rng.randint(3, 18)]}
    if (queue := dealing.dragon_queue(felt)) and rng.random() < 0.6:
        return "dragon", {"seat": queue[0], "answer": rng.choice(["take", "pass"])}
    for kind, seat in card_entry.needs(felt):
        if kind == "first-three":
            return kind, {"seat": seat, "cards": show(piles[seat][:3])}
        if kind == "declare":
            return kind, {"seat": seat, "outcome": rng.choice(["win", "push", "lose", "surrender"])}
        return kind, {"seat": seat, **set_hand(rng, piles[seat], rules, 0.1)}
    return ("settle" if felt.stage == "cards" else "pay"), {}


class Auditor:
    """Knows nothing of the rotation's own state: only who sat, who wagered and who was asked."""

    def __init__(self, rules):
        self.rules = rules
        self.asked = []  # in this round: (player, answer)
        self.wagered_against_house = set()
        self.lead = Counter()  # (a, b): a's turns since b's last, while both have been seated
        self.bankers = []
        self.turns = Counter()

    def watch(self, before, after):
        offers = [offer for offer in after.offers if offer.of == "bank"]
        del self.asked[len(offers) :]
        self.asked += [(before.seats[o.seat].key, o.answer) for o in offers[len(self.asked) :]]

    def end_round(self, felt):
        seated = {place.key for place in felt.seats.values()}
        present = seated & {place.key for place in felt.opening.seats.values()}
        for player, answer in self.asked:
            self._turn(player, answer, present)
        self.asked = []
        if felt.stage == "void":
            return
        self.bankers.append(felt.seats[felt.bank_seat].key if felt.banker else None)
        if not felt.banker:
            self.wagered_against_house = {
                felt.seats[h.seat].key for h in felt.hands.values() if not h.dragon_of
            }
            for pair in self.lead:
                if pair[1] not in self.wagered_against_house:
                    self.lead[pair] = 0  # not eligible, so not owed a turn
        self._check_pattern()

    def _turn(self, player, answer, present):
        self.turns[answer] += 1
        if self.rules.banking == "rotating":
            assert (answer == "ineligible") == (player not in self.wagered_against_house)
        for other in present - {player}:
            self.lead[other, player] = 0
            self.lead[player, other] += 1
            # Last in one circuit and first in the next is two turns; a third would be a skip.
            per_circuit = 2 if self.rules.rotation == "two-rounds" else 1
            assert self.lead[player, other] <= 2 * per_circuit, f"{other} was skipped"

    def _check_pattern(self):
        *_, second_last, previous, last = [None, None, *self.bankers]
        if self.rules.banking == "players":
            assert last is not None
        if self.rules.rotation == "alternate":
            assert None in (previous, last)
        assert last is None or not second_last == previous == last


def check_money(record, rules):
    result = settle(record, rules)
    posting = Posting(Booking())
    postings.enter_due(posting, record, result)
    totals = sums(posting.booking, posting.entries)
    players = sum(place.total_cents for place in (result.bank, *result.hands) if place.seat)
    assert totals["tray"] == players == -result.house_cents
    assert totals["player-bank"] == 0
    against_bank = sum(hand.gross_cents for hand in result.hands)
    assert against_bank + result.bank.gross_cents + result.bank.house_share_cents == 0


@pytest.mark.parametrize("offer", ["counterclockwise", "clockwise"])
@pytest.mark.parametrize(
    ("game", "settings", "depth"),
    [
        ("standard", {"rotation": "alternate"}, "bank"),
        ("fortune", {"rotation": "circuit", "rounding": "up-25"}, "sampled"),
        ("mania", {"rotation": "two-rounds", "fee": 1, "bank_fee": 2}, "full"),
        ("cardroom", {}, "bank"),
    ],
)
def test_money_is_conserved_and_nobody_is_skipped(game, settings, depth, offer):
    rng, rules = Random(f"{game} {offer}"), catalog.game(game, settings | {"offer": offer})
    felt = machine.begin("R1", Opening(number=1, rules=rules.digest, depth=depth, draw=3), rules)
    auditor, piles = Auditor(rules), deal(rng, rules)
    for number in range(2500):
        kind, said = choose(rng, felt, piles)
        stamp = Stamp(number, datetime(2026, 3, 14, tzinfo=UTC), "pit1")
        try:
            after = machine.apply(felt, moves.KINDS[kind].read(said), stamp)
        except (BadInput, Conflict):
            continue
        auditor.watch(felt, after)
        felt = after
        if felt.is_over:
            check_money(endings.record_of(felt), rules)
            auditor.end_round(felt)
            opening = endings.carry_over(felt, number, rules, depth, rng.getrandbits(20))
            # Through JSON, as after a restart.
            felt = machine.begin(f"R{number}", Opening.read(opening.to_json()), rules)
            piles = deal(rng, rules)
    assert len(auditor.bankers) > 80
    assert min(auditor.turns[answer] for answer in ("take", "pass", "short")) > 10


def test_random_three_card_play_leaves_books_that_verify(cast, transactional_db):
    """The simulator plays only the seven-card games."""
    rng, rules = Random("three-card"), catalog.game("three-card")
    felt = play.felt_of(play.create_table("T1", rules, depth="sampled"))
    piles = {}
    for _ in range(250):
        kind, said = choose(rng, felt, piles.setdefault(felt.round_id, deal(rng, rules)))
        with suppress(BadInput):
            felt = step(cast.d1, kind, approver=cast.pit1, **said)
        # What the step returned is what a restart would find.
        assert play.felt_of(Table.objects.get()) == felt
    assert Round.objects.count() > 5
    tray = Total.objects.filter(name="tray").aggregate(cents=Sum("value"))["cents"]
    assert -tray == Round.objects.aggregate(cents=Sum("house_cents"))["cents"]
    call_command("verify")
