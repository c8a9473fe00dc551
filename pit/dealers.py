"""Sets each dealer's counts beside what chance would give.

A dealer gets several checks, and some of those look at several counts. The false-alarm rate is
shared out among them all, so it holds for the page as a whole and not just for each line.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Final, NamedTuple

from paigow.cards import DECK
from pit import chance
from pit.tallies import Tallies, Tally

# The most that an honest dealer risks of any alert at all, in one period.
FALSE_ALARM_RATE: Final = 0.01
_RISK: Final = FALSE_ALARM_RATE / 8  # for each field of `ChanceChecks`

THREE_DICE: Final = Counter(map(sum, product(range(1, 7), repeat=3)))
JOKER_CHANCE: Final = 7 / len(DECK)
ENOUGH: Final = 100
ENOUGH_ROLLS: Final = THREE_DICE.total()
ENOUGH_ERRORS: Final = 3


@dataclass(frozen=True)
class ChanceCheck:
    title: str
    count: int
    sample: int
    unit: str
    basis: str  # where the expected range comes from
    expected: chance.Range
    too_few: str  # why it is not judged, if it is not

    @property
    def share(self) -> float:
        return self.count / self.sample if self.sample else 0

    @property
    def alert(self) -> bool:
        return not self.too_few and not self.expected.low <= self.count <= self.expected.high


class ChanceChecks(NamedTuple):
    mis_sets: ChanceCheck
    payments: ChanceCheck
    voids: ChanceCheck
    corrections: ChanceCheck
    favour: ChanceCheck
    dice: ChanceCheck
    bank_joker: ChanceCheck
    players_joker: ChanceCheck


class Favour(NamedTuple):
    player: str
    cents: int
    check: ChanceCheck


def checks(dealer: str, tallies: Tallies) -> ChanceChecks:
    own = tallies[dealer]

    def compare(title: str, unit: str, counts: Callable[[Tally], tuple[int, int]]) -> ChanceCheck:
        return _against_others(title, unit, counts(own), list(map(counts, tallies.values())))

    return ChanceChecks(
        compare("Mis-sets", "hands", lambda each: (each.missed.total(), each.checked.total())),
        compare("Wrong payments", "rounds", lambda each: (len(each.mispaid_rounds), each.rounds)),
        compare("Voids", "rounds", lambda each: (each.voids, each.rounds)),
        compare("Corrected rounds", "rounds", lambda each: (each.corrected, each.rounds)),
        next((favour.check for favour in favours(own)), None) or _favour(own, None),
        _dice(own),
        _joker("Joker in the bank's hand", own.jokers[True], own.sampled[True], 0),
        _joker("Joker in players' hands", own.jokers[False], own.sampled[False], own.unseen),
    )


def favours(tally: Tally) -> list[Favour]:
    """The players whom errors favoured, the hardest to put down to chance first."""
    found = [Favour(p, tally.favoured_cents[p], _favour(tally, p)) for p in tally.favoured]
    return sorted(found, key=lambda f: (f.check.expected.high - f.check.count, -f.cents))


def dice_checks(tally: Tally) -> list[ChanceCheck]:
    """Each total from 3 to 18; then the high half, which a die that leans one way shifts."""
    rolls = tally.dice.total()
    groups = {f"Dice totalling {total}": [total] for total in sorted(THREE_DICE)}
    groups["Dice totalling 11 or more"] = list(range(11, 19))
    return [
        ChanceCheck(
            title,
            sum(tally.dice[total] for total in totals),
            rolls,
            "rolls",
            "the three-dice curve",
            chance.binomial(
                rolls, sum(THREE_DICE[t] for t in totals) / THREE_DICE.total(), _RISK / len(groups)
            ),
            "Too few rolls" if rolls < ENOUGH_ROLLS else "",
        )
        for title, totals in groups.items()
    ]


def _dice(tally: Tally) -> ChanceCheck:
    each = dice_checks(tally)
    return next((check for check in each if check.alert), each[-1])


def _against_others(
    title: str, unit: str, own: tuple[int, int], everyone: list[tuple[int, int]]
) -> ChanceCheck:
    """Each pair is a count and the sample that it is out of. `everyone` includes `own`."""
    count, sample = own
    events, cases = map(sum, zip(*everyone, strict=True))
    too_few = ""
    if sample < ENOUGH:
        too_few = f"Too few {unit}"
    elif cases - sample < ENOUGH:
        too_few = f"Too few {unit} by others"
    basis = f"other dealers: {events - count:,} in {cases - sample:,}"
    expected = chance.fair_share(sample, cases, events, _RISK)
    return ChanceCheck(title, count, sample, unit, basis, expected, too_few)


def _favour(tally: Tally, player: str | None) -> ChanceCheck:
    errors = sum(map(len, tally.favoured.values()))
    hands, own = tally.hands_of.total(), tally.hands_of[player] if player else 0
    # Any of the players could have been the lucky one.
    expected = chance.fair_share(own, hands, errors, _RISK / max(len(tally.hands_of), 1))
    return ChanceCheck(
        f"Errors favouring {player or 'one player'}",
        len(tally.favoured[player]) if player else 0,
        own if player else hands,
        "hands",
        f"errors favouring any named player: {errors:,} in {hands:,}",
        expected,
        "Too few hands" if hands < ENOUGH else "Too few errors" if errors < ENOUGH_ERRORS else "",
    )


def _joker(title: str, jokers: int, hands: int, unseen: int) -> ChanceCheck:
    # A surrendered hand seldom holds the joker, so the hands that are shown hold it more often.
    most = chance.binomial(hands + unseen, JOKER_CHANCE, _RISK).high
    expected = chance.binomial(hands, JOKER_CHANCE, _RISK)._replace(high=min(most, hands))
    too_few = "Too few hands" if hands < ENOUGH else ""
    return ChanceCheck(title, jokers, hands, "hands", "7 in 53", expected, too_few)
