"""Proves, over every class of hand, that a house way sets each hand and fouls none."""

from functools import lru_cache

from paigow.cards import JOKER, show
from paigow.classes import classes
from paigow.errors import BadInput
from paigow.houseway import HouseWay
from paigow.ranks import Ranking
from paigow.rules import RuleSet
from paigow.setting import setter


def prove(rules: RuleSet, way: HouseWay | None = None) -> None:
    """Raises BadInput, with an example, if the house way leaves a hand unset or fouls one.

    `way` is one to prove instead of the game's own. Seven cards take a few seconds, the first time.
    """
    _prove(way or rules.house_way, rules.ranking, rules.decks)


@lru_cache(maxsize=256)
def _prove(way: HouseWay, ranking: Ranking, decks: int) -> None:
    house, wild = setter(way, ranking), ranking.joker == "wild"
    # Hands without the joker come first, so a wild joker's stand-ins are proved before it is.
    for cards, _ in classes(way.cards, decks, way.cards == 7).each():
        # A wild joker plays the best of its legal choices, so it is enough that it has one.
        if wild and JOKER in cards and any(house.wild_choices(cards)):
            continue
        low, high, say = house.set(cards)
        if ranking.low(low) > ranking.of(high):
            raise BadInput(
                "house-way-fouls",
                f"house_way: {way.name} fouls {show(low + high)}: it plays {show(low)} low, "
                f'over {show(high)}, by the rule "{say}"',
            )
