"""The hands that a finding speaks of, so that a page can draw them as cards.

A stored finding is sealed, and holds only a sentence. The hands come from its round's record.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeAlias

from integrity.unreadable import UNREADABLE
from paigow import cards
from pit.models import Look
from tables.models import Finding, Round
from tables.rounds import records

# All of a hand's cards together, or its low and then its high.
Layout: TypeAlias = tuple[tuple[int, ...], ...]

KINDS_WITH_CARDS = ("house-way", "foul", "irregularity", "second-look")


def layouts(findings: Iterable[Finding]) -> dict[str, set[Layout]]:
    """By round: each hand as it was entered, corrected, seen on video or due to be set."""
    ids = {finding.round_id for finding in findings if finding.kind in KINDS_WITH_CARDS}
    seen = dict(Look.objects.filter(sample__in=ids).values_list("sample", "seen"))
    found = {}
    for round in records.with_history(Round.objects.filter(pk__in=ids)):
        # A damaged round must not take the queue down. Its findings stay as they were written.
        with suppress(*UNREADABLE):
            entered = _entered([records.full_json(round), seen.get(round.id)])
            found[round.id] = {*entered, *_settings(round)}
    return found


def pieces(sentence: str, hands: Iterable[Layout]) -> list[str | Layout]:
    """The sentence, with each of `hands` in the place where it is written out."""
    for hand in sorted(hands, key=_written_length, reverse=True):
        before, written, after = sentence.partition(_written(hand))
        if written:
            return [*pieces(before, hands), hand, *pieces(after, hands)]
    return [sentence]


def _written(hand: Layout) -> str:
    return " / ".join(map(cards.show, hand))


def _written_length(hand: Layout) -> int:
    return len(_written(hand))


def _entered(part: Any) -> Iterator[Layout]:
    """Every hand in a stored record, those of its steps and corrections included."""
    if isinstance(part, dict):
        fields = [part.get(name) for name in ("low", "high", "cards")]
        if hand := tuple(tuple(cards.parse(text)) for text in fields if isinstance(text, str)):
            held = sorted((card for row in hand for card in row), reverse=True)
            yield from [hand, (tuple(held),)] if held else []
        part = list(part.values())
    if isinstance(part, list):
        for each in part:
            yield from _entered(each)


def _settings(round: Round) -> Iterator[Layout]:
    for _, result in records.versions(round):
        for due in (result.bank, *result.hands):
            if shown := due.shown:
                for setting in filter(None, (shown.attempt, shown.house_way, shown.plays)):
                    yield tuple(setting.low), tuple(setting.high)
