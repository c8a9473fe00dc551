"""Side bets while a round is in play: what has moved already, and what is about to be lost."""

from collections import defaultdict

from paigow.cards import Cards
from paigow.felt.card_entry import Need, needs
from paigow.felt.state import Felt
from paigow.piles import Hand
from paigow.rules import RuleSet
from paigow.side_settlement import first_three_nets, lines_of
from paigow.sidebets import SideBet

# Seats, by the title of a side bet.
Seats = dict[str, tuple[int, ...]]


def moved_cents(felt: Felt, hand: Hand) -> dict[str, int]:
    """What each bet has paid the seat before Settle.

    A meter's bet is taken before the deal, and a bet on the first three cards is settled on them.
    """
    bets = felt.rules.bets
    taken = {name: -stake for name, stake in hand.side_cents.items() if bets[name].meter}
    return taken | first_three_nets(hand, felt.rules)


def taken_before_deal(felt: Felt) -> Seats:
    return _by_title(
        [
            (bet, seat)
            for seat, place in felt.bettors.items()
            for bet in felt.rules.side_bets
            if bet.meter and bet.name in place.side_cents
        ]
    )


def outliving_void(felt: Felt, hand: Hand) -> dict[str, int]:
    """What a hand was paid on its first three cards, if a void then ended it."""
    if (felt.void or hand.void) and felt.engine.paid_bets_outlive_void:
        return first_three_nets(hand, felt.rules)
    return {}


def settled_before_void(felt: Felt) -> Seats:
    return _by_title(
        [
            (felt.rules.bets[name], seat)
            for seat, hand in felt.hands.items()
            for name in outliving_void(felt, hand)
        ]
    )


def losing_unseen(felt: Felt) -> Seats:
    """The bets that Settle would take, and that the seat's own cards might have won."""
    wanted, bank = needs(felt), felt.bank.held
    unseen = [h for h in felt.live if bank and not h.held and Need("cards", h.seat) not in wanted]
    return _by_title(
        [
            (bet, hand.seat)
            for hand in unseen
            for bet in felt.rules.side_bets
            if bet.name in hand.side_cents
            and bet.judged_on != "first-three"
            and _could_win(bet, bank, felt.rules)
            and not lines_of(bet, hand, bank, felt.rules)
        ]
    )


def _could_win(bet: SideBet, bank: Cards, rules: RuleSet) -> bool:
    reading = bet.reading(rules.setter)
    return any(line.bank is None or line.bank.matches(bank, reading) for line in bet.lines)


def _by_title(bets: list[tuple[SideBet, int]]) -> Seats:
    seats = defaultdict(list)
    for bet, seat in bets:
        seats[bet.title].append(seat)
    return {title: tuple(sorted(numbers)) for title, numbers in seats.items()}
