"""What a verification found."""

import math
from collections import Counter
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Final, NamedTuple

from casino.history import chain
from casino.history.models import Link, Sealed
from paigow.documents import Json

MAX_LISTED: Final = 50


class Damage(NamedTuple):
    order: float  # the link's id, so that what was booked first is named first
    where: str
    what: str
    round_id: str = ""

    def __str__(self) -> str:
        return f"{self.where}: {self.what}"


@dataclass
class Verification:
    links: int = 0
    seen: Counter[type[Sealed]] = field(default_factory=Counter)  # rows, by model
    rounds: int = 0
    totals: int = 0
    heads_checked: int = 0
    faults: int = 0
    damage: list[Damage] = field(default_factory=list)  # the first MAX_LISTED of them
    unproved: Counter[str] = field(default_factory=Counter)  # links, by the key that is not here
    key_trouble: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    heads: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)  # empty for a whole verification

    def take_in(self, part: "Verification") -> None:
        self.links += part.links
        self.rounds += part.rounds
        self.totals += part.totals
        self.heads_checked += part.heads_checked
        self.faults += part.faults
        self.seen += part.seen
        self.unproved += part.unproved
        self.heads += part.heads
        self.notes = (self.notes + part.notes)[:MAX_LISTED]
        self.damage = sorted(self.damage + part.damage, key=attrgetter("order"))[:MAX_LISTED]

    def add(self, where: str, what: str, order: float = math.inf, round_id: str = "") -> None:
        self.faults += 1
        self.damage.append(Damage(order, _text(where), _text(what), _text(round_id)))
        self.damage.sort(key=lambda damage: damage.order)
        del self.damage[MAX_LISTED:]

    def add_at(self, link: Link, what: str, subject: str = "") -> None:
        subject = subject or str(link.subject)
        round_id = subject.removeprefix("round ") if subject.startswith("round ") else ""
        self.add(
            f"{subject} ({chain_name(link.chain)}, link {link.number})", what, link.pk, round_id
        )

    @property
    def rows(self) -> int:
        return self.seen.total()

    @property
    def limits(self) -> str:
        """What it did not check, in words; or nothing."""
        if not self.not_checked:
            return ""
        return f"Not checked: {'; '.join(self.not_checked)}. Only a whole verify checks those."

    @property
    def intact(self) -> bool:
        return not (self.faults or self.key_trouble)

    @property
    def verdict(self) -> str:
        if self.faults:
            first = next((damage for damage in self.damage if damage.round_id), None)
            named = f" The first damaged round is {first.round_id}." if first else ""
            return f"The record is damaged: {counted(self.faults, 'fault')} found.{named}"
        if self.key_trouble:
            return "The books agree with the rounds, but the record cannot be proved untouched."
        what = "What was added since those heads" if self.not_checked else "The record"
        return (
            f"{what} is intact: {counted(self.rounds, 'round')} settled again, "
            f"{counted(self.links, 'link')} and {counted(self.totals, 'total')} checked."
        )

    def to_json(self) -> Json:
        plain = ("links", "rows", "rounds", "totals", "heads_checked", "faults", "heads", "notes")
        return {
            name: getattr(self, name)
            for name in (*plain, "key_trouble", "intact", "verdict", "limits")
        } | {
            "damage": [
                {"where": damage.where, "what": damage.what, "round_id": damage.round_id}
                for damage in self.damage
            ]
        }


def chain_name(name: str) -> str:
    return "the property's chain" if name == chain.PROPERTY else f"table {name}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _text(text: str) -> str:
    """Messages quote damaged rows, which must not be able to drive a terminal or fill a page."""
    return "".join(letter if letter.isprintable() else "?" for letter in text[:400])
