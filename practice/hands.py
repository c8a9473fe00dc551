"""Deals practice hands, and reads and describes the settings that are made of them."""

from collections.abc import Iterable, Mapping
from random import Random

from paigow.cards import ACE, DECK, JOKER, RANK, Cards, parse, show
from paigow.documents import Json
from paigow.errors import BadInput
from paigow.houseway import SHAPES, Rule, low_size
from paigow.random_rounds import deal
from paigow.ranks import describe
from paigow.rules import RuleSet
from paigow.setting import Setting
from paigow.showdown import Shown

# The share of a drill's questions that aim at what the dealer has missed, if anything.
LEAN = 0.6
_TRIES = 3_000
_RANKS = range(2, ACE + 1)


def weak_spot(rng: Random, sentences: Iterable[str], missed: Mapping[str, int]) -> str | None:
    """Usually one of the rules that the dealer has missed, chosen by weight. Otherwise none."""
    weak = [say for say in sentences if missed.get(say)]
    if weak and rng.random() < LEAN:
        return rng.choices(weak, [missed[say] for say in weak])[0]
    return None


def drill_hand(rng: Random, rules: RuleSet, missed: Mapping[str, int]) -> Cards:
    """A hand to set. `missed` weighs the house way's sentences that the dealer has got wrong."""
    way = rules.house_way.rules
    if say := weak_spot(rng, [rule.say for rule in way], missed):
        rule = rng.choice([rule for rule in way if rule.say == say])
    elif rng.random() < 0.5:
        # A fair deal is mostly one pair or none, which nobody needs to practise for long.
        rule = rng.choice(way)
    else:
        return deal(rng, rules)[1]
    return hand_for(rng, rule, rules) or deal(rng, rules)[1]


def hand_for(rng: Random, rule: Rule, rules: RuleSet) -> Cards | None:
    """A hand that the house way sets by this rule. None if earlier rules leave it none."""
    shapes = [
        sizes
        for sizes, shape in SHAPES.items()
        if rule.shape in (shape, "made-hand") and sum(sizes) <= rules.cards
        if rule.shape != "made-hand" or sum(sizes) - len(sizes) <= 2
    ]
    for _ in range(_TRIES if shapes else 0):
        hand = _shaped(rng, rng.choice(shapes), rule, rules)
        if hand and rules.setter.set(hand).rule == rule.say:
            return tuple(rng.sample(hand, len(hand)))
    return None


def _shaped(rng: Random, sizes: tuple[int, ...], rule: Rule, rules: RuleSet) -> Cards | None:
    """A guess at such a hand: groups of these sizes, with ranks in the rule's spans."""
    parts = {f"group{n}": size for n, size in enumerate(sizes, 1)}
    parts |= {f"single{n + 1}": 1 for n in range(rules.cards - sum(sizes))}
    free, hand = set(_RANKS), list[int]()
    for part, size in parts.items():
        span = getattr(rule.when, part, None)
        fits = sorted(rank for rank in free if not span or span.first <= rank <= span.last)
        if not fits:
            return None
        rank = ACE if size == 5 else rng.choice(fits)
        free.discard(rank)
        held = [card for card in DECK if RANK[card] == rank and (card != JOKER or rules.cards == 7)]
        hand += rng.sample(held * rules.decks, size)
    return tuple(hand)


def split(hand: Cards, low_text: str) -> Json:
    """A record's `low` and `high`, from the cards that were put low."""
    low, high = parse(low_text), list(hand)
    size = low_size(len(hand))
    if len(low) != size:
        raise BadInput(
            "bad-low-hand", f"Put {'two cards' if size == 2 else 'one card'} in the low hand."
        )
    for card in low:
        if card not in high:
            raise BadInput("bad-low-hand", f"{show([card])} is not in this hand.")
        high.remove(card)
    return {"low": show(ranked(low)), "high": show(ranked(tuple(high)))}


def ranked(cards: Cards) -> Cards:
    """As they are spread to be read: the largest group first, then from the top down."""
    ranks = [RANK[card] for card in cards]
    return tuple(sorted(cards, key=lambda card: (ranks.count(RANK[card]), card), reverse=True))


def called(setting: Setting, rules: RuleSet) -> Json:
    """A setting as a page shows it: each hand's cards, and its name."""
    low, high = rules.setter.strengths(setting.low, setting.high)
    return {
        "low": ranked(setting.low),
        "high": ranked(setting.high),
        "low_name": describe(low).replace("T", "10"),
        "high_name": describe(high).replace("T", "10"),
    }


def playing(shown: Shown | None) -> Setting:
    """The setting on the felt: the one that plays, or the foul that lost."""
    setting = (shown.plays or shown.attempt) if shown else None
    if setting is None:
        raise ValueError("a practice hand is always dealt its cards")
    return setting


def duels(ours: Setting, banks: Setting, rules: RuleSet) -> Json:
    """How each of a player's hands stands to the bank's, to explain an outcome already settled."""
    pairs = zip(*(rules.setter.strengths(s.low, s.high) for s in (ours, banks)), strict=True)
    words = ["beats" if a > b else "copies" if a == b else "loses to" for a, b in pairs]
    return {"low_duel": words[0], "high_duel": words[1]}
