"""Cards as small integers, and their notation.

>>> show(parse("a♠, 10H joker"))
'As Th Jk'
"""

import re
from collections.abc import Iterable
from typing import Final, TypeAlias

from paigow.errors import BadInput, quote

Card: TypeAlias = int
Cards: TypeAlias = tuple[Card, ...]

RANK_LETTERS: Final = "23456789TJQKA"
SUIT_LETTERS: Final = "shdc"
ACE: Final = 14
JOKER: Final = 52
DECK: Final = tuple(range(53))

NAMES: Final = (*(rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS), "Jk")
# The joker is an ace until something says otherwise, and has no suit.
RANK: Final = (*(2 + card // 4 for card in range(52)), ACE)
SUIT: Final = (*(card % 4 for card in range(52)), 4)

_AS_SHOWN = {name: card for card, name in enumerate(NAMES)}
_BY_NAME = {name.lower(): card for card, name in enumerate(NAMES)} | {"joker": JOKER, "🃏": JOKER}
# Phones put an emoji variation selector after a suit symbol.
_SUIT_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", "shdcshdc", "\ufe0e\ufe0f")
_ONE_CARD = re.compile("(joker|🃏|..?)(?:[-/](?=.))?")


def card_of(rank: int, suit: int) -> Card:
    return (rank - 2) * 4 + suit


# As a card pad lays them out: a row for each suit, from the ace down.
BY_SUIT: Final = tuple(card_of(rank, suit) for suit in range(4) for rank in range(ACE, 1, -1))


def parse(text: str) -> Cards:
    """Reads cards as people type them: any case, `10h`, `A♠`, `joker`, commas, spaces or none."""
    try:
        return tuple([_AS_SHOWN[word] for word in text.split()])
    except KeyError:
        return tuple(card for word in re.findall(r"[^\s,;]+", text) for card in _typed(word))


def _typed(word: str) -> list[Card]:
    """One card, or several run together as in KD9C or Kd-9c."""
    plain = word.lower().translate(_SUIT_SYMBOLS).replace("10", "t")
    try:
        return [_BY_NAME[name] for name in _ONE_CARD.findall(plain) or [plain]]
    except KeyError:
        raise BadInput(
            "not-a-card", f"{quote(word)} is not a card: write rank then suit, as in As Td 9c Jk"
        ) from None


def show(cards: Iterable[Card]) -> str:
    return " ".join([NAMES[card] for card in cards])


def parse_rank(text: str) -> int:
    letter = text.strip().upper().replace("10", "T")
    if len(letter) != 1 or letter not in RANK_LETTERS:
        raise BadInput("not-a-rank", f"{quote(text)} is not a rank: use 2 to 9, T, J, Q, K or A")
    return RANK_LETTERS.index(letter) + 2


def rank_letter(rank: int) -> str:
    return RANK_LETTERS[rank - 2]
