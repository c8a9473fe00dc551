"""The built-in games, house ways and side bets, and rule sets made from them."""

import json
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

from paigow.documents import Json
from paigow.errors import BadInput, quote
from paigow.houseway import HouseWay
from paigow.rules import RuleSet

Folder = Literal["games", "house_ways", "side_bets"]


@cache
def _folder(folder: Folder) -> dict[str, Json]:
    return {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))
        for file in sorted((files("paigow") / "data" / folder).iterdir(), key=str)
        if file.name.endswith(".toml")
    }


def names(folder: Folder = "games") -> list[str]:
    return list(_folder(folder))


def _built_in(folder: Folder, name: str, field: str) -> Json:
    known = name.strip().lower()
    if known not in _folder(folder):
        raise BadInput(
            "unknown-built-in", f"{field}: {quote(name)} is not one of {', '.join(names(folder))}"
        )
    return {"name": known} | _folder(folder)[known]


def read(data: Json) -> RuleSet:
    """A rule set from a rule file's contents. A house way or side bet may be a built-in's name."""
    data = dict(data)
    if isinstance(way := data.setdefault("house_way", "classic"), str):
        data["house_way"] = _built_in("house_ways", way, "house_way")
    if isinstance(bets := data.get("side_bets"), list):
        data["side_bets"] = [
            _built_in("side_bets", bet, "side_bets") if isinstance(bet, str) else bet
            for bet in bets
        ]
    return RuleSet.read(data)


def house_way(name: str, field: str = "house_way") -> HouseWay:
    return HouseWay.read(_built_in("house_ways", name, field))


def game(name: str, settings: Json | None = None, rule_set: Json | None = None) -> RuleSet:
    """The game `name`, built in or spelt out in `rule_set`, with `settings` laid over it."""
    if not settings and rule_set is None:
        return _as_built_in(name)
    base = _built_in("games", name, "game") if rule_set is None else rule_set
    try:
        rules = _shared(base | (settings or {}))
    except BadInput as error:
        raise error.at("rules") from None
    if rules.name.lower() != name.lower():
        raise BadInput(
            "game-name-differs",
            f"game: {quote(name)} is not the name of its rules, {quote(rules.name)}",
        )
    return rules


@cache
def _as_built_in(name: str) -> RuleSet:
    return _shared(_built_in("games", name, "game"))


def _shared(data: Json) -> RuleSet:
    """The same contents give the same object, with all that it has worked out."""
    return _cached(json.dumps(data, sort_keys=True, default=str))


@lru_cache(maxsize=512)
def _cached(text: str) -> RuleSet:
    return read(json.loads(text))
