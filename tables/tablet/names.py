"""A dealer sees a known player's name, and the tablet never holds their card number.

It gets a stand-in for the card, which is the number enciphered, and sends that back in its steps.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.utils.crypto import salted_hmac

from paigow.documents import Json
from paigow.errors import BadInput
from paigow.felt.state import Felt, Place
from paigow.piles import Hand
from players import cards

STAND_IN = "#card:"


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


def stand_in(card: str) -> str:
    return STAND_IN + urlsafe_b64encode(_cipher().encrypt(card.encode(), None)).decode()


def with_stand_ins(bets: Json, stand_ins: dict[str, str]) -> Json:
    return _each_player(bets, lambda player: stand_ins.get(player, player))


def with_cards(step: Json) -> Json:
    return _each_player(step, _card)


def _card(player: str) -> str:
    if not player.startswith(STAND_IN):
        return player
    try:
        return _cipher().decrypt(urlsafe_b64decode(player.removeprefix(STAND_IN)), None).decode()
    except (InvalidTag, ValueError):
        raise BadInput("no-such-player", "Scan or key that player's card again.") from None


def _each_player(bets: Json, change: Callable[[str], str]) -> Json:
    """A step names a player of its own, and one in each wager or stake behind."""

    def changed(one: Any) -> Any:
        named = isinstance(one, dict) and isinstance(one.get("player"), str)
        return one | {"player": change(one["player"])} if named else one

    behind = bets.get("behind")
    others = {"behind": [changed(one) for one in behind]} if isinstance(behind, list) else {}
    return {**changed(bets), **others}


def _cipher() -> AESSIV:
    return AESSIV(salted_hmac(__name__, "stand-ins", algorithm="sha256").digest())
