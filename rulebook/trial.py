"""Trying a hand or a whole round against a rule set. Nothing here is booked."""

from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from django import forms

from paigow import cards, money
from paigow.checks import read_hand
from paigow.deal import HOUSE
from paigow.documents import Json
from paigow.errors import BadInput
from paigow.houseway import low_size
from paigow.random_rounds import deal
from paigow.ranks import describe
from paigow.record import read_record
from paigow.result import Result
from paigow.rules import RuleSet
from paigow.setting import Setting
from paigow.settlement import settle
from rulebook.fields import Amounts, Dollars

_CARDS = forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "class": "hand"})


class TriedHand(NamedTuple):
    setting: Setting
    called: str
    is_foul: bool
    side: list[tuple[str, str]]  # each bet's title, and what it does on this hand


class HandForm(forms.Form):
    hand = forms.CharField(
        label="Cards", max_length=200, widget=_CARDS, help_text="As in Ks Kd 7h 7c As 4d Jk."
    )

    def run(self, rules: RuleSet) -> TriedHand:
        hand = read_hand(self.cleaned_data["hand"], rules)
        low, high, _ = setting = rules.setter.set(hand)
        side = []
        for bet in rules.side_bets:
            judged = hand[:3] if bet.judged_on == "first-three" else hand
            lines = bet.paying_lines(rules.setter, judged)
            does = "; and ".join(f"{line.name}, {line.terms}" for line in lines) or "loses"
            alone = bet.judged_on != "hand-and-bank" and not any(each.bank for each in bet.lines)
            side.append((bet.title, does if alone else "turns on the bank's cards: try a round"))
        called = "Low: {}. High: {}".format(*map(describe, rules.setter.strengths(low, high)))
        return TriedHand(setting, called, rules.setter.is_foul(low, high), side)


class RoundForm(forms.Form):
    bank = forms.TypedChoiceField(label="Who banks", coerce=int)
    dice = forms.IntegerField(label="Dice total", required=False, initial=9)
    stake = Dollars(label="Banker's stake", required=False)
    backers = Amounts(
        label="Backers' stakes",
        required=False,
        widget=forms.TextInput({"placeholder": "As in 500 2000"}),
    )
    co_bank = forms.BooleanField(label="Co-bank", required=False)

    def __init__(self, data: Mapping[str, Any] | None, rules: RuleSet) -> None:
        super().__init__(data)
        self.rules, self.positions = rules, rules.positions
        self.fields["bank"].choices = [(p, _place(p)) for p in self.positions]  # type: ignore[attr-defined]
        applies = {
            "stake": rules.banking == "players",
            "backers": rules.banking == "players",
            "co_bank": rules.banking == "rotating" and rules.co_bank,
        }
        self.fields = {name: f for name, f in self.fields.items() if applies.get(name, True)}
        for name in rules.meters:
            label = f"{rules.bets[name].title} meter"
            self.fields[f"meter-{name}"] = Dollars(label=label, required=False)
        self.general = list(self)
        for position in self.positions:
            row = {
                "cards": forms.CharField(label="cards", max_length=200, widget=_CARDS),
                "typed": forms.BooleanField(label="set as typed"),
                "wager": Dollars(label="wager"),
                **({"prepaid": forms.BooleanField(label="prepaid")} if rules.prepay else {}),
                **({"behind": Amounts(label="wagers behind")} if rules.backline else {}),
                "tip": Dollars(label="tip"),
                **{f"side-{name}": Dollars(label=bet.title) for name, bet in rules.bets.items()},
            }
            for name, field in row.items():
                field.required = False
                field.widget.attrs["aria-label"] = f"{_place(position)} {field.label}"
                self.fields[f"{position}-{name}"] = field

    def rows(self) -> dict[str, list[forms.BoundField]]:
        return {_place(p): [f for f in self if f.name.startswith(f"{p}-")] for p in self.positions}

    def run(self, rules: RuleSet) -> Result:
        given, banker = self.cleaned_data, self.cleaned_data["bank"]
        bank = self._pile(banker) | {"stake": given.get("stake")}
        bank["behind"] = [{"stake": stake} for stake in given.get("backers", ())]
        meters = {name: given[f"meter-{name}"] for name in rules.meters}
        record = {
            "id": "trial",
            "dice": None if given["dice"] is None else [given["dice"]],
            "meters": {name: amount for name, amount in meters.items() if amount},
            "bank": bank | {"co_bank": given.get("co_bank", False)},
            "hands": [self._hand(p) for p in self.positions if p != banker and given[f"{p}-wager"]],
        }
        return settle(read_record(record), rules)

    def _words(self, position: int) -> list[str]:
        try:
            return cards.show(cards.parse(self.cleaned_data[f"{position}-cards"])).split()
        except BadInput as error:
            raise error.at(_place(position)) from None

    def _pile(self, position: int) -> Json:
        words, size = self._words(position), low_size(self.rules.cards)
        if self.cleaned_data[f"{position}-typed"]:
            return {"seat": position, "low": words[:size], "high": words[size:]}
        return {"seat": position, "cards": words}

    def _hand(self, position: int) -> Json:
        stakes = {name: self.cleaned_data[f"{position}-side-{name}"] for name in self.rules.bets}
        side = {name: stake for name, stake in stakes.items() if stake}
        hand = self._pile(position) | {
            "wager": self.cleaned_data[f"{position}-wager"],
            "side": side,
            "prepaid": self.cleaned_data.get(f"{position}-prepaid", False),
            "behind": [{"wager": each} for each in self.cleaned_data.get(f"{position}-behind", ())],
        }
        if tip := self.cleaned_data[f"{position}-tip"]:
            hand["behind"].append({"wager": tip, "tip": True})
        if any(self.rules.bets[name].judged_on == "first-three" for name in side):
            hand["first_three"] = self._words(position)[:3]
        return hand


def dealt_at_random(rules: RuleSet) -> dict[str, str]:
    """Values for a `RoundForm`: a full table, with every bet at its minimum."""
    banker = 1 if rules.banking == "players" else HOUSE
    values = {"bank": str(banker), "dice": "9"}
    for position, pile in enumerate(deal(Random(), rules)):
        values[f"{position}-cards"] = cards.show(pile)
        if position not in (HOUSE, banker):
            values[f"{position}-wager"] = money.plain(rules.min_wager_cents)
            for name, bet in rules.bets.items():
                values[f"{position}-side-{name}"] = money.plain(bet.min_cents)
    return values


def _place(position: int) -> str:
    return "Dealer" if position == HOUSE else f"Seat {position}"
