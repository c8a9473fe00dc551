"""Adds, changes and finds players. Every change is sealed."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Final, NamedTuple

from django.utils import timezone

from casino import seen
from casino.db import locks
from casino.history import chain
from paigow.errors import BadInput, Conflict, quote
from players.models import Player, PlayerChange, folded

_CARD: Final = re.compile(r"[A-Za-z0-9]([A-Za-z0-9 ._-]{0,38}[A-Za-z0-9])?")
# Few enough for one query's parameters, and for one turn at the database's lock.
AT_ONCE: Final = 500


class Details(NamedTuple):
    card: str
    name: str
    barred: bool | None = None  # None leaves a bar as it is


def card_number(text: str) -> str:
    if not _CARD.fullmatch(text):
        raise BadInput(
            "not-a-card-number",
            f"{quote(text)} is not a card number: use up to 40 letters and digits, "
            "with spaces or ._- between them",
        )
    return text


def holders(texts: Iterable[str]) -> dict[str, Player]:
    """Those of `texts` that are a card number, each with its player."""
    spellings = {text: folded(text) for text in texts if text}
    wanted, found = iter(set(spellings.values())), dict[str, Player]()
    while some := list(islice(wanted, AT_ONCE)):
        found |= {one.folded_card: one for one in Player.objects.filter(folded_card__in=some)}
    return {text: found[card] for text, card in spellings.items() if card in found}


def holder(text: str) -> Player | None:
    return holders([text]).get(text)


def known(text: str) -> Player:
    if player := holder(text):
        return player
    raise BadInput("no-such-player", f"No player has card {quote(text)}. Add them first.")


def add(details: Details, by: str) -> Player:
    with locks.locked_transaction():
        locks.hold_property()
        if (other := holder(details.card)) and other.name != details.name:
            raise Conflict("card-taken", f"Card {other.card} is already {other.name}'s.")
        save([details], by)
    return known(details.card)


def as_shown(player: Player) -> list[object]:
    return [player.name, player.barred]


def change(details: Details, by: str, reason: str, seen_player: str | None = None) -> None:
    with locks.locked_transaction():
        locks.hold_property()
        seen.check(seen_player, as_shown(known(details.card)), "The player")
        save([details], by, reason)


def differing(people: Sequence[Details]) -> list[Player]:
    """Unsaved: the players that `people` would add or change."""
    stored, changed = holders(one.card for one in people), []
    for card, name, barred in people:
        player = stored.get(card) or Player(card=card, folded_card=folded(card))
        before = as_shown(player)
        player.name, player.barred = name, player.barred if barred is None else barred
        if as_shown(player) != before:
            changed.append(player)
    return changed


def save(people: Sequence[Details], by: str, reason: str = "") -> list[Player]:
    """Returns those who were new or different."""
    with locks.locked_transaction():
        locks.hold_property()
        if changed := differing(people):
            Player.objects.bulk_update([p for p in changed if p.pk], ["name", "barred"])
            Player.objects.bulk_create(p for p in changed if not p.pk)
            signed = {"by": by, "at": timezone.now(), "reason": reason}
            rows = [
                PlayerChange(card=p.card, name=p.name, barred=p.barred, **signed) for p in changed
            ]
            chain.seal(chain.PROPERTY, "change to players", rows)
    return changed
