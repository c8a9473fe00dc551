"""A dealer sees a known player's name, never their card."""

from paigow.felt.state import Felt, Place
from paigow.piles import Hand
from players import cards


def by_card(felt: Felt) -> dict[str, str]:
    """Of everyone with a card who is seated, bets behind a hand or backs the bank."""
    places: list[Place | Hand] = [*felt.seats.values(), *felt.hands.values()]
    backers = [*felt.bank.behind, *(felt.banker.behind if felt.banker else ())]
    texts = [
        felt.bank.player,
        *(place.player for place in places),
        *(wager.player for place in places for wager in place.behind),
        *(backer.player for backer in backers),
    ]
    return {card: one.name for card, one in cards.holders(filter(None, texts)).items()}
