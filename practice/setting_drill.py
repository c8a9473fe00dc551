"""The drill of setting a hand the house way."""

from collections.abc import Mapping
from random import Random

from paigow.cards import NAMES, parse, show
from paigow.documents import Json
from paigow.houseway import low_size
from paigow.money import plain
from paigow.record import read_record
from paigow.rules import RuleSet
from paigow.settlement import settle
from practice import hands

QUESTIONS = 10
SECONDS = 15


def ask(rng: Random, rules: RuleSet, missed: Mapping[str, int]) -> tuple[Json, str]:
    """A round whose bank has yet to be set, and the rule that sets it."""
    cards = hands.drill_hand(rng, rules, missed)
    record = {
        "id": "drill",
        "dice": [8],
        "bank": {"seat": int(rules.banking == "players"), "house_way": True, "cards": show(cards)},
        # A round needs a wager, though only the bank's hand matters here.
        "hands": [{"seat": rules.seats, "wager": plain(rules.min_wager_cents), "declared": "push"}],
    }
    return record, rules.setter.set(cards).rule


def pose(record: Json, rules: RuleSet) -> Json:
    dealt = [(card, NAMES[card]) for card in parse(record["bank"]["cards"])]
    return {"dealt": dealt, "low_places": range(low_size(rules.cards))}


def read(record: Json, said: Mapping[str, str]) -> Json:
    return hands.split(parse(record["bank"]["cards"]), said.get("low", ""))


def mark(record: Json, answer: Json, rules: RuleSet) -> Json:
    """Audits the answer as a live table would."""
    bank = record["bank"] | (answer and answer | {"cards": None})
    shown = settle(read_record(record | {"bank": bank}), rules).bank.shown
    way, attempt = hands.playing(shown), shown and shown.attempt
    return {
        "right": bool(shown and attempt and not shown.fault),
        "way": hands.called(way, rules),
        "attempt": attempt and hands.called(attempt, rules),
        "foul": attempt and rules.setter.is_foul(attempt.low, attempt.high),
    }
