"""The main wager of any game: exact for three cards, simulated for seven."""

from paigow.cards import RANK
from paigow.errors import BadInput, quote
from paigow.houseway import HouseWay
from paigow.odds import simulation, three_card
from paigow.odds.outcomes import MainOdds, Player, Progress
from paigow.proof import prove
from paigow.rules import RuleSet
from paigow.setting import setter


def main_odds(
    rules: RuleSet,
    way: Player = None,
    *,
    deals: int = simulation.DEALS,
    seed: int = 0,
    progress: Progress | None = None,
) -> MainOdds:
    """A player who sets by `way` against the game's house way. Raises BadInput.

    Without `way`, the player makes the best play in a three-card or face-up game, and
    otherwise copies the house. Fees are left out: their weight depends on the wager.
    """
    if isinstance(way, HouseWay) and way.cards != rules.cards:
        raise BadInput(
            "house-way-for-other-game", f"way: {quote(way.name)} does not set {rules.cards} cards"
        )
    if rules.cards == 7:
        return simulation.simulate(rules, way, deals=deals, seed=seed, progress=progress)

    prove(rules)
    hands, house = three_card.hands(rules), rules.house_way.name
    if not isinstance(way, HouseWay):
        best = three_card.overall([(hand, hand.best) for hand in hands])
        copied = three_card.overall([(hand, hand.house_way) for hand in hands])
        return MainOdds("best", house, best, copied)
    prove(rules, way)
    player = setter(way, rules.ranking)
    lows = [RANK[player.set(three_card.example(hand.ranks)).low[0]] for hand in hands]
    played = [(hand, hand.plays[low]) for hand, low in zip(hands, lows, strict=True)]
    return MainOdds(way.name, house, three_card.overall(played))
