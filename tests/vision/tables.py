"""Drawn tables of 49 cards, for the tests and the benchmark."""

from random import Random

from paigow.cards import DECK, show


def dealt(seed):
    deck = Random(seed).sample(DECK, 49)
    piles = zip(["bank", *"123456"], range(0, 49, 7), strict=True)
    return {at: (show(deck[n : n + 2]), show(deck[n + 2 : n + 7])) for at, n in piles}


def as_dealt(hands):
    return {at: [set(row.split()) for row in rows] for at, rows in hands.items()}


def as_read(hands):
    """Like `as_dealt`, with a question mark after each card that is unsure."""
    return {
        at: [{i.card + "?" * (not i.sure) for i in row} for row in hand]
        for at, hand in hands.items()
        if any(hand)
    }
