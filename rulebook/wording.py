"""The parts of a rule set in words, for the forms, the list of differences and the rule card."""

from typing import Final

from paigow.cards import rank_letter
from paigow.houseway import Conditions, RankRange, Rule
from paigow.money import chips
from paigow.patterns import Pattern
from paigow.rules import Tier
from paigow.sidebets import PayLine

SHAPES: Final = {
    "five-aces": "Five aces",
    "quads-with-pair": "Quads with a pair or trips",
    "quads": "Four of a kind",
    "two-trips": "Two sets of trips",
    "trips-with-two-pairs": "Trips with two pairs",
    "full-house": "Full house",
    "three-pairs": "Three pairs",
    "two-pairs": "Two pairs",
    "made-hand": "Straight or flush",
    "trips": "Three of a kind",
    "one-pair": "One pair",
    "no-pair": "No pair",
}
PARTS: Final = {
    "group1": "first group",
    "group2": "second group",
    "group3": "third group",
    "single1": "best single",
    "single2": "second single",
    "single3": "third single",
    "single4": "fourth single",
    "single5": "fifth single",
    "single6": "sixth single",
    "single7": "seventh single",
}
HOLDINGS: Final = {
    "seven-card-straight-flush": "Seven-card straight flush",
    "five-of-a-kind": "Five of a kind",
    "royal-flush": "Royal flush",
    "straight-flush": "Straight flush",
    "four-of-a-kind": "Four of a kind",
    "full-house": "Full house",
    "flush": "Flush",
    "straight": "Straight",
    "three-of-a-kind": "Three of a kind",
    "three-pairs": "Three pairs",
    "two-pairs": "Two pairs",
    "pair": "Pair",
    "pai-gow": "Pai gow",
}
JOKERS: Final = {"bug": "Ace, or fills a straight or flush", "wild": "Fully wild"}
MADE_KINDS: Final = {
    "straight": "straight",
    "flush": "flush",
    "straight-flush": "straight flush",
    "royal-flush": "royal flush",
}
MADE_LOWS: Final = {
    kind: f"the best low that leaves a {words} high"
    for kind, words in ({"made-hand": "straight or flush"} | MADE_KINDS).items()
}


def fee(tiers: tuple[Tier, ...]) -> str:
    """As the settings form reads it back: `$1; $2 over $100`."""
    return "; ".join(
        chips(tier.fee_cents) + (f" over {chips(tier.over_cents)}" if tier.over_cents else "")
        for tier in tiers
    )


def pattern(it: Pattern) -> str:
    words = [HOLDINGS[it.holds].lower()] if it.holds else []
    if it.low_top:
        words.append(f"low hand {rank_letter(it.low_top)} high by the house way")
    if it.of_one_colour:
        colour = f"{it.colour} cards" if it.colour else "cards of one colour"
        words.append(f"{it.of_one_colour} or more {colour}")
    if it.top:
        words.append(f"{rank_letter(it.top)} high")
    if it.plus:
        words.append(f"plus {'suited ' * it.suited}{_ranks(it.plus)}")
    elif it.suited:
        words.append("all one suit")
    if it.with_pair:
        words.append("with a pair")
    if it.joker is not None:
        with_or_without = (
            ("with the joker", "without the joker") if words else ("the joker", "no joker")
        )
        words.append(with_or_without[not it.joker])
    return ", ".join(words)


def needs(line: PayLine) -> str:
    hand = [pattern(line.hand)] if line.hand else []
    return "; ".join(hand + ([f"the bank holds {pattern(line.bank)}"] if line.bank else []))


def conditions(when: Conditions) -> str:
    words = [f"{PARTS[part]} {_span(span)}" for part, span in when if part in PARTS and span]
    if when.gap:
        words.append(f"best single {when.gap} or more ranks under the first group")
    if when.made is not None:
        words.append(f"{'with a' if when.made else 'no'} straight or flush")
    if when.joker is not None:
        words.append("with the joker" if when.joker else "without the joker")
    if when.holds or when.holds_top or when.needs_joker is not None:
        made = MADE_KINDS[when.holds] if when.holds else "straight or flush"
        top = f", {_span(when.holds_top)} high" if when.holds_top else ""
        joker = {True: ", that needs the joker", False: ", that needs no joker", None: ""}
        words.append(f"holding a {made}{top}{joker[when.needs_joker]}")
    if when.lacks:
        words.append(f"no {MADE_KINDS[when.lacks]}")
    if when.low_at_least:
        words.append(f"this low is {_ranks(when.low_at_least)} or better")
    if when.made_low_under:
        words.append(f"a straight or flush would leave a low under {_ranks(when.made_low_under)}")
    if when.improves_low:
        words.append("this low beats the one that a straight or flush would leave")
    return ", ".join(words)


def low(rule: Rule) -> str:
    if rule.keeps_made_hand:
        return MADE_LOWS[rule.keeps_made_hand]
    first, *rest = (PARTS[part] for part in rule.low)
    return f"two of the {first}" if rest == [first] else " and ".join([first, *rest])


def _span(span: RankRange) -> str:
    return str(span).replace("-", " to ")


def _ranks(ranks: tuple[int, ...]) -> str:
    return "-".join(map(rank_letter, ranks))
