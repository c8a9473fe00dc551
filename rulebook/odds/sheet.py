"""The printable strategy sheet for a three-card game."""

from typing import NamedTuple

from django.http import Http404, HttpResponse
from django.shortcuts import render

from casino.roles import EVERYONE, StaffRequest, for_roles
from paigow.cards import ACE, rank_letter
from paigow.errors import BadInput
from paigow.odds import main_odds, three_card
from paigow.odds.three_card import ThreeCardHand
from rulebook.odds import wording
from rulebook.odds.choice import asked_for

RANKS = range(ACE, 1, -1)


class Cell(NamedTuple):
    low: str
    split: bool
    differs: bool  # from the house way


@for_roles(*EVERYONE)
def sheet(request: StaffRequest) -> HttpResponse:
    rules = asked_for(request, default="three-card").rules
    if rules.cards != 3:
        raise Http404("Only a three-card game has a strategy sheet.")
    try:
        odds = main_odds(rules)
    except BadInput as error:
        return render(request, "rulebook/odds/sheet.html", {"rules": rules, "error": error})
    hands = {hand.ranks: hand for hand in three_card.hands(rules)}
    pairs = {
        _letter(pair): [
            _cell(hands[tuple(sorted((pair, pair, kicker), reverse=True))], pair)
            for kicker in RANKS
        ]
        for pair in RANKS
    }
    # With no pair the top card would be a foul, so the low is the middle card or the lowest.
    lowest_low = [
        three_card.example(ranks)
        for ranks, hand in hands.items()
        if len(set(ranks)) == 3 and hand.best.low == ranks[2]
    ]
    context = {
        "rules": rules,
        "outcomes": wording.outcomes(odds),
        "kickers": [_letter(rank) for rank in RANKS],
        "pairs": pairs,
        "lowest_low": [(cards[2:], cards[:2]) for cards in reversed(lowest_low)],
    }
    return render(request, "rulebook/odds/sheet.html", context)


def _letter(rank: int) -> str:
    return rank_letter(rank).replace("T", "10")


def _cell(hand: ThreeCardHand, pair: int) -> Cell:
    split = hand.best.low == pair and len(set(hand.ranks)) > 1
    return Cell(_letter(hand.best.low), split, hand.best != hand.house_way)
