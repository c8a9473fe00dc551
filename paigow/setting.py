"""Sets a hand the house way.

>>> from paigow import cards, catalog
>>> setting = catalog.game("standard").setter.set(cards.parse("Ks Kd 7h 7c As 4d 2s"))
>>> cards.show(setting.low)
'7c 7h'
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations
from operator import eq, itemgetter
from typing import Final, NamedTuple, TypeAlias

from paigow.cards import DECK, JOKER, RANK, SUIT, Card, Cards, show
from paigow.errors import BadInput
from paigow.holdings import runs
from paigow.houseway import SHAPES, HouseWay, Rule, low_size
from paigow.made_hands import MadeHands
from paigow.ranks import MADE, Ranking, Strength, short_strength


class Setting(NamedTuple):
    low: Cards
    high: Cards
    rule: str = ""  # the house way's sentence, where the house way set it


def splits(cards: Sequence[Card]) -> Iterator[tuple[Cards, Cards]]:
    """Every way to part a hand into a low and a high, fouls included."""
    size = low_size(len(cards))
    # Combinations come in order, so the complements are those of the other size, backwards.
    highs = reversed(list(combinations(cards, len(cards) - size)))
    return zip(combinations(cards, size), highs, strict=True)


# Takes the cards at some places in a hand that is sorted highest first.
_Picker: TypeAlias = Callable[[Cards], Cards]
# A low's picker and the high's.
_Split: TypeAlias = tuple[_Picker, _Picker]
# The same, with the sentence of the rule that chose them.
_Plan: TypeAlias = tuple[_Picker, _Picker, str]
# The places of the ranks that a low hand plays.
_Low: TypeAlias = tuple[int, ...]
# Whether each card of a sorted hand has the rank of the next.
_Ties: TypeAlias = tuple[bool, ...]

# A hand's keys add up to the count of each rank, above a hex digit for the count of each suit.
# Each digit starts at 3, so its top bit is set by five of a suit. The joker counts in all four.
_KEYS: Final = [
    8**13 << 16 | 0x1111 if card == JOKER else 8 ** (RANK[card] - 2) << 16 | 16 ** SUIT[card]
    for card in DECK
]
_KEY_START: Final = 0x3333
_FLUSH_BITS: Final = 0x8888


@cache
def _picker(places: tuple[int, ...]) -> _Picker:
    if len(places) == 1:
        return lambda hand: (hand[places[0]],)
    return itemgetter(*places)


class _Layout:
    """Where equal ranks fall in a sorted hand. K-K-9-7-7-4-2 and A-A-Q-5-5-3-2 share a layout.

    A rank is known by the place of its first card.
    """

    def __init__(self, ties: _Ties) -> None:
        places, first = range(len(ties) + 1), [0]
        for place, tied in enumerate(ties, 1):
            first.append(first[-1] if tied else place)
        counted = Counter(first).most_common()
        groups = [(place, count) for place, count in counted if count > 1]
        singles = counted[len(groups) :]
        self.shape = SHAPES[tuple(count for _, count in groups)]
        self.parts = {f"group{n}": place for n, (place, _) in enumerate(groups, 1)}
        self.parts |= {f"single{n}": place for n, (place, _) in enumerate(singles, 1)}
        # The splits that play each choice of ranks low, the best low first.
        self.lows: dict[tuple[int, ...], list[_Split]] = {}
        for low, high in sorted(splits(places), key=lambda s: first[s[0][0]] != first[s[0][-1]]):
            ranks = tuple(first[place] for place in low)
            self.lows.setdefault(ranks, []).append((_picker(low), _picker(high)))
        self.highs = [(high, low) for low, ways in self.lows.items() for _, high in ways]


_layout = cache(_Layout)


class _Fit:
    """A rule with its parts turned into places. KeyError if the layout lacks one of them."""

    def __init__(self, rule: Rule, layout: _Layout) -> None:
        when, parts = rule.when, layout.parts
        self.say, self.when, self.keeps = rule.say, when, rule.keeps_made_hand
        self.highs = layout.highs
        self.spans = [
            (parts[part], *span)
            for part in ("group1", "group2", "group3", "single1", "single2")
            if (span := getattr(when, part))
        ]
        self.gap = (parts["group1"], parts["single1"], when.gap) if when.gap else None
        self.low = None if rule.keeps_made_hand else tuple(sorted(parts[p] for p in rule.low))
        self.under = short_strength(when.made_low_under) if when.made_low_under else None
        self.least = short_strength(when.low_at_least) if when.low_at_least else None
        needs_made = rule.shape == "made-hand" or not self.low or self.under or when.improves_low
        self.made = {True} if needs_made else {True, False}
        self.made &= {True, False} if when.made is None else {when.made}
        asked = {name for name, value in when if value is not None}
        self.tells_kinds_apart = self.keeps not in (None, "made-hand") or bool(
            asked & {"holds", "holds_top", "needs_joker", "lacks"}
        )

    def low_of(
        self, hand: Cards, ranks: tuple[int, ...], made_low: _Low | None, ranking: Ranking
    ) -> _Low | None:
        """The low that it plays, or None if it does not fit the hand."""
        when = self.when
        if (made_low is not None) not in self.made:
            return None
        for place, first, last in self.spans:
            if not first <= ranks[place] <= last:
                return None
        if self.gap and ranks[self.gap[0]] - ranks[self.gap[1]] < self.gap[2]:
            return None
        if when.joker not in (None, hand[0] == JOKER):
            return None
        low = self.low or made_low
        if self.tells_kinds_apart:
            highs = self.highs if made_low else ()
            made = MadeHands(((high(hand), low) for high, low in highs), ranking)
            if not made.meet(when):
                return None
            low = made.best_low(self.keeps) if self.keeps else low
        if low is None or not (self.least or self.under or when.improves_low):
            return low
        ours, kept = (short_strength([ranks[p] for p in each]) for each in (low, made_low or low))
        if (self.least and ours < self.least) or (self.under and kept >= self.under):
            return None
        return low if not when.improves_low or kept < ours else None


class Setter:
    """One house way under one ranking. Get one from `setter`."""

    def __init__(self, way: HouseWay, ranking: Ranking) -> None:
        self.way = way
        self.ranking = ranking
        self._fits: dict[_Ties, tuple[_Layout, list[_Fit]]] = {}
        # Without a flush, ranks alone decide: 67,600 plans at most.
        self._plans: dict[int, _Plan] = {}

    def set(self, cards: Sequence[Card]) -> Setting:
        hand = tuple(sorted(cards, reverse=True))
        low, high, say = self._plan(hand)
        return Setting(low(hand), high(hand), say)

    def strengths(self, low: Cards, high: Cards) -> tuple[Strength, Strength]:
        ranking = self.ranking
        return ranking.low(low), ranking.high(high) if len(high) == 5 else ranking.low(high)

    def is_foul(self, low: Cards, high: Cards) -> bool:
        if len(low) != low_size(self.way.cards):
            return True
        weaker, stronger = self.strengths(low, high)
        return weaker > stronger

    def wild_choices(self, cards: Sequence[Card]) -> Iterator[Setting]:
        """The legal settings that the house way gives with the joker as each card not held."""
        hand = tuple(sorted(cards, reverse=True))
        return (Setting(low(hand), high(hand), say) for low, high, say in self._wild_plans(hand))

    def _plan(self, hand: Cards) -> _Plan:
        key = sum(itemgetter(*hand)(_KEYS), _KEY_START)
        if key & _FLUSH_BITS:
            return self._work_out(hand, flush=True)
        plan = self._plans.get(key >> 16)
        if plan is None:
            plan = self._plans[key >> 16] = self._work_out(hand, flush=False)
        return plan

    def _work_out(self, hand: Cards, flush: bool) -> _Plan:
        if hand[0] == JOKER and self.ranking.joker == "wild":
            return self._best_wild(hand)
        ranks = itemgetter(*hand)(RANK)
        ties = tuple(map(eq, ranks, ranks[1:]))
        layout, fits = self._fits.get(ties) or self._fit(ties)
        made = flush or (len(hand) == 7 and runs(hand))
        made_low = self._made_low(hand, layout) if made else None
        for fit in fits:
            if low := fit.low_of(hand, ranks, made_low, self.ranking):
                ways = layout.lows[low]
                # The same ranks can leave different highs only through a suit or the joker.
                if ways[1:] and made:
                    return *max(ways, key=lambda way: self.ranking.of(way[1](hand))), fit.say
                return *ways[0], fit.say
        raise BadInput(
            "house-way-has-gap", f"house_way: no rule of {self.way.name} sets {show(hand)}"
        )

    def _fit(self, ties: _Ties) -> tuple[_Layout, list[_Fit]]:
        layout, fits = _layout(ties), []
        for rule in self.way.rules:
            if rule.shape in (layout.shape, "made-hand"):
                try:
                    fit = _Fit(rule, layout)
                except KeyError:
                    continue
                if fit.low is None or fit.low in layout.lows:
                    fits.append(fit)
        self._fits[ties] = layout, fits
        return layout, fits

    def _made_low(self, hand: Cards, layout: _Layout) -> tuple[int, ...] | None:
        """The best low that leaves a straight or flush high."""
        strength = self.ranking.high
        for high, low in layout.highs:
            if strength(high(hand)) >> 20 in MADE:
                return low
        return None

    def _best_wild(self, hand: Cards) -> _Plan:
        plans = self._wild_plans(hand)
        best = max(plans, key=lambda p: self.strengths(p[0](hand), p[1](hand)), default=None)
        if best is None:
            raise BadInput(
                "house-way-fouls",
                f"house_way: {self.way.name} fouls {show(hand)} with a wild joker",
            )
        return best

    def _wild_plans(self, hand: Cards) -> Iterator[_Plan]:
        tried = set()
        others = sum(itemgetter(*hand[1:])(_KEYS), _KEY_START)
        for stand_in in DECK:
            # Cards of one rank are alike, unless one of them adds to a flush.
            in_flush = (others + _KEYS[stand_in]) & 8 << 4 * SUIT[stand_in]
            if stand_in in hand or (RANK[stand_in], in_flush) in tried:
                continue
            tried.add((RANK[stand_in], in_flush))
            natural = (stand_in, *hand[1:])
            way = self.set(natural)
            wanted = self.ranking.high(way.high)
            for low, high in _splits_playing(natural, RANK[way.low[0]], RANK[way.low[1]]):
                same = self.ranking.high(high(natural)) == wanted
                if same and not self.is_foul(low(hand), high(hand)):
                    yield low, high, way.rule


_SEVEN_CARD_SPLITS: Final = {low: (_picker(low), _picker(high)) for low, high in splits(range(7))}


def _splits_playing(cards: Cards, top: int, other: int) -> list[_Split]:
    """The splits of seven cards, in any order, that play these two ranks low."""
    places = [place for place, card in enumerate(cards) if RANK[card] in (top, other)]
    return [
        _SEVEN_CARD_SPLITS[a, b]
        for a, b in combinations(places, 2)
        if RANK[cards[a]] + RANK[cards[b]] == top + other
    ]


@lru_cache(maxsize=16)
def setter(way: HouseWay, ranking: Ranking) -> Setter:
    """Games with the same house way and ranking share what their setter has worked out."""
    return Setter(way, ranking)
