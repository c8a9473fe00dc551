"""Which rules, and whose house ways, the odds are asked for."""

import re
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Count
from django.http import Http404, HttpRequest

from paigow import catalog
from paigow.errors import BadInput, quote
from paigow.houseway import HouseWay
from paigow.odds.outcomes import Player
from paigow.rules import RuleSet
from tables.models import RuleVersion, stored_rules

LISTED = 40


@dataclass(frozen=True)
class Choice:
    rules: RuleSet
    player: Player = None

    @property
    def player_name(self) -> str | None:
        return self.player.name if isinstance(self.player, HouseWay) else self.player


def choose(rules: RuleSet, way: str | None, player: str | None) -> Choice:
    """`way` replaces the game's own house way, and `player` is how the player sets."""
    if way:
        rules = catalog.read(rules.to_json() | {"house_way": _way(way, rules, "way").to_json()})
    if player and player.strip().lower() == "best":
        return Choice(rules, None if _usually_plays_best(rules) else "best")
    return Choice(rules, _way(player, rules, "player") if player else None)


def _usually_plays_best(rules: RuleSet) -> bool:
    return rules.face_up or rules.cards == 3


def _way(name: str, rules: RuleSet, field: str) -> HouseWay:
    way = catalog.house_way(name, field)
    if way.cards != rules.cards:
        raise BadInput(
            "house-way-for-other-game", f"{field}: {quote(name)} does not set {rules.cards} cards"
        )
    return way


def find_rules(name: str) -> RuleSet:
    """A built-in game, a stored version by its digest, or the house's own game by its name."""
    if name in catalog.names():
        return catalog.game(name)
    versions = RuleVersion.objects.annotate(in_play=Count("tables")).order_by("-in_play", "-at")
    if re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        found = versions.filter(name=name).first()
        if not found and len(name) >= 8:
            found = versions.filter(digest__startswith=name).first()
        if found:
            return stored_rules(found.digest)
    built_in = ", ".join(catalog.names())
    raise BadInput(
        "unknown-game", f"game: {quote(name)} is not a stored rule set, nor one of {built_in}"
    )


def asked_for(request: HttpRequest, default: str = "standard") -> Choice:
    try:
        rules = find_rules(request.GET.get("rules") or default)
    except BadInput as error:
        raise Http404(str(error)) from None
    # A house way may be left over in the form from a game with another number of cards.
    fitting = dict(_ways(rules))
    way, player = (request.GET.get(field, "") for field in ("way", "player"))
    plays = player if player in (*fitting, "best") else None
    return choose(rules, way if way in fitting else None, plays)


def _ways(rules: RuleSet) -> list[tuple[str, str]]:
    ways = map(catalog.house_way, catalog.names("house_ways"))
    return [(way.name, way.title) for way in ways if way.cards == rules.cards]


class ChoiceForm(forms.Form):
    """Only drawn: `asked_for` reads the answer."""

    rules = forms.ChoiceField(label="Game")
    way = forms.ChoiceField(label="The house sets by", required=False)
    player = forms.ChoiceField(label="The player sets by", required=False)

    def __init__(self, request: HttpRequest, rules: RuleSet) -> None:
        chosen = request.GET.get("rules") or rules.name
        super().__init__(initial=request.GET.dict() | {"rules": chosen})
        plays = [("", "The house's way"), ("best", "The best play")]
        if _usually_plays_best(rules):
            plays = [("", "The best play")]
        choices: dict[str, Any] = {
            "rules": _games(chosen, rules),
            "way": [("", "The game's own way"), *_ways(rules)],
            "player": [*plays, *_ways(rules)],
        }
        for name, field in self.fields.items():
            field.widget.choices = choices[name]


def _games(chosen: str, rules: RuleSet) -> dict[str, dict[str, str]]:
    built_in = {name: catalog.game(name) for name in catalog.names()}
    versions = RuleVersion.objects.exclude(pk__in=[game.digest for game in built_in.values()])
    in_play = versions.annotate(in_play=Count("tables")).order_by("-in_play", "-at")[:LISTED]
    own = {v.digest: f"{v.content['title']} ({v.digest[:8]})" for v in in_play}
    if chosen not in own and chosen not in built_in:
        own[chosen] = f"{rules.title} ({chosen[:8]})"
    groups = {"This house's": own, "Built in": {n: game.title for n, game in built_in.items()}}
    return {label: games for label, games in groups.items() if games}
