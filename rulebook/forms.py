"""Forms for a house way and its rules, and for a side bet and its pay lines."""

from collections.abc import Mapping
from typing import Any

from django import forms

from paigow.documents import Json
from paigow.houseway import SHAPES, Rule, low_size
from paigow.sidebets import PayLine, SideBet
from rulebook import wording
from rulebook.fields import DocumentForm, Dollars, Flag, choice, either, pattern_fields

_PARTS = {part: words.capitalize() for part, words in wording.PARTS.items()}
_KEEPS = {"made-hand": "Keep a straight or flush"} | {
    kind: f"Keep the {words}" for kind, words in wording.MADE_KINDS.items()
}
_MADE_KINDS = {kind: f"A {words}" for kind, words in wording.MADE_KINDS.items()}


def _span(part: str) -> forms.CharField:
    widget = forms.TextInput({"placeholder": "Any rank"})
    return forms.CharField(label=_PARTS[part], required=False, widget=widget)


class WayForm(DocumentForm):
    title = forms.CharField(label="Title")
    name = forms.CharField(label="Short name")


class RuleForm(DocumentForm):
    shape = choice("Shape", wording.SHAPES)
    when__group1 = _span("group1")
    when__group2 = _span("group2")
    when__group3 = _span("group3")
    when__single1 = _span("single1")
    when__single2 = _span("single2")
    when__gap = forms.IntegerField(
        label="Gap", required=False, help_text="The best single is this far under the first group."
    )
    when__made = either("Straight or flush", "The hand holds one", "The hand holds none")
    when__joker = either("Joker", "With the joker", "Without the joker")
    when__holds = choice("It can play high", {"": "Anything"} | _MADE_KINDS, required=False)
    when__holds_top = forms.CharField(
        label="Whose top card is",
        required=False,
        widget=forms.TextInput({"placeholder": "Any rank"}),
    )
    when__needs_joker = either("And which", "Needs the joker", "Needs no joker")
    when__lacks = choice("It cannot play high", {"": "—"} | _MADE_KINDS, required=False)
    when__low_at_least = forms.CharField(
        label="This rule's low is at least", required=False, help_text="One or two ranks, as in K."
    )
    when__made_low_under = forms.CharField(
        label="Keeping it leaves a low under", required=False, help_text="Two ranks, as in A 2."
    )
    when__improves_low = Flag(label="This rule's low beats that low", required=False)
    low = choice("Low card", _PARTS | _KEEPS)
    second_low = choice("Other low card", {"": "—"} | _PARTS, required=False)
    say = forms.CharField(
        label="What the dealer is told",
        help_text="It is printed on the rule card. Keep it true to the rule.",
    )

    def __init__(self, data: Mapping[str, Any] | None, rule: Rule | None, cards: int) -> None:
        super().__init__(data, rule)
        self.cards = cards
        low = rule.low if rule else ("single1", "single2")
        self.initial.update(zip(("low", "second_low"), low, strict=False))
        if low_size(cards) == 1:
            del self.fields["second_low"]

    def clean(self) -> None:
        """The engine passes over a rule that no hand can fit, which would hide a slip here."""
        if self.errors:
            return
        shape, low = self.cleaned_data["shape"], self._low()
        layouts = [g for g, name in SHAPES.items() if shape in (name, "made-hand")]
        sizes: dict[str, int] = {}
        for groups in (groups for groups in layouts if sum(groups) <= self.cards):
            sizes |= {f"group{number}": size for number, size in enumerate(groups, 1)}
            sizes |= {f"single{n + 1}": 1 for n in range(self.cards - sum(groups))}
        named = dict(zip(("low", "second_low"), low, strict=False))
        named |= {f"when__{p}": p for p in _PARTS if self.cleaned_data.get(f"when__{p}")}
        for name, part in named.items():
            if part in _PARTS and part not in sizes:
                self.add_error(name, f"A hand of this shape has no {wording.PARTS[part]}.")
        if self.errors or low[0] in wording.MADE_LOWS:
            return
        if len(low) < low_size(self.cards):
            self.add_error("second_low", "The low hand has two cards.")
        elif low.count(low[0]) > sizes[low[0]]:
            self.add_error("second_low", f"The {wording.PARTS[low[0]]} is only one card.")

    def apply(self, part: Json) -> Json:
        super().apply(part).pop("second_low", None)
        part["low"] = self._low()
        return part

    def _low(self) -> list[str]:
        first, second = self.cleaned_data["low"], self.cleaned_data.get("second_low")
        return [first, second] if second and first not in wording.MADE_LOWS else [first]


class LineForm(DocumentForm):
    name = forms.CharField(label="Name", help_text="As on the felt.")
    pays = forms.IntegerField(label="Pays", required=False, help_text="0 is a push.")
    to = forms.IntegerField(label="To", required=False, help_text="1, or 2 for odds of 3 to 2.")
    prize = Dollars(label="Or a flat prize", required=False)
    meter_percent = forms.IntegerField(label="Or a share of the meter, %", required=False)
    envy = Dollars(label="Envy", required=False, help_text="Paid to each other bettor.")
    group = forms.CharField(
        label="Group",
        required=False,
        help_text="The best line of each group pays. Leave it blank if only one line pays.",
    )

    def __init__(self, data: Mapping[str, Any] | None, line: PayLine | None) -> None:
        super().__init__(data, line)
        self.fields |= pattern_fields("hand", "Anything") | pattern_fields("bank", "Anything")
        if line and not line.envy_cents:
            del self.initial["envy"]


class BetForm(DocumentForm):
    title = forms.CharField(label="Title")
    name = forms.CharField(label="Short name", help_text="Bets of one name share one meter.")
    judged_on = choice(
        "Judged on",
        {
            "hand": "The player's cards",
            "first-three": "The first three cards dealt",
            "hand-and-bank": "The player's and dealer's cards",
        },
    )
    min = Dollars(label="Minimum bet")
    max = Dollars(label="Maximum bet")
    step = Dollars(label="In steps of", required=False)
    cap = Dollars(label="Most that a hand wins", required=False)
    round_cap = Dollars(label="Most that all hands win in a round", required=False)
    joker = choice("The joker", wording.JOKERS)
    envy_from = Dollars(label="Smallest bet for envy", required=False)
    meter__seed = Dollars(label="Meter starts at", required=False)
    meter__percent = forms.IntegerField(label="Meter's share of a bet, %", required=False)
    meter__ceiling = Dollars(
        label="Meter's ceiling",
        required=False,
        help_text="The rest goes to a reserve, which funds the next seed.",
    )


class PayTableForm(BetForm):
    """A bet with what each line pays, so that a whole pay table is typed on one page."""

    def __init__(self, data: Mapping[str, Any] | None, bet: SideBet) -> None:
        super().__init__(data, bet)
        self.bet = bet
        for number, line in enumerate(bet.lines, 1):
            written = line.to_json()
            way = next(key for key in ("pays", "prize", "meter_percent") if key in written)
            amount = Dollars if way == "prize" else forms.IntegerField
            fields = {way: amount(label="pays"), "envy": Dollars(label="envy", required=False)}
            for key, field in fields.items():
                field.widget.attrs["aria-label"] = f"{line.name} {field.label}"
                self.fields[f"lines__{number}__{key}"] = field
                self.initial[f"lines__{number}__{key}"] = written.get(key)

    def apply(self, part: Json) -> Json:
        lines = part["lines"]
        typed = super().apply(part)["lines"]
        part["lines"] = [line | {"envy": 0} | typed[str(n)] for n, line in enumerate(lines, 1)]
        return part

    def terms(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields]

    def rows(self) -> list[tuple[PayLine, str, *tuple[forms.BoundField, ...]]]:
        return [
            (line, wording.needs(line), *self.under(f"lines__{number}"))
            for number, line in enumerate(self.bet.lines, 1)
        ]
