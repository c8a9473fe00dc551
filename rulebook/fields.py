"""Forms over a part of a rule file. The rule set's own validation has the last word."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.utils.text import capfirst

from casino.forms import MoneyField
from paigow import money
from paigow.cards import RANK_LETTERS
from paigow.documents import Document, Json
from paigow.errors import BadInput
from rulebook import wording


class DocumentForm(forms.Form):
    """A field is named by its path in the file, as `when__group1`; one left blank is absent."""

    def __init__(self, data: Mapping[str, Any] | None, document: Document | None) -> None:
        values = document.model_dump(mode="json") if document else {}
        super().__init__(data, initial=dict(_flat(values)))

    def apply(self, part: Json) -> Json:
        """Writes the form's values over `part`, leaving whatever the form has no field for."""
        for name in self.fields:
            part.pop(name.partition("__")[0], None)
        for name, value in self.cleaned_data.items():
            if value not in (None, ""):
                *path, key = name.split("__")
                place = part
                for step in path:
                    place = place.setdefault(step, {})
                place[key] = value
        return part

    def refuse(self, error: BadInput, at: str = "") -> None:
        """Shows `error` beside the field that it names. `at` is this form's place in the file."""
        rest = message = str(error).removeprefix(at).lstrip(": ")
        path: list[str] = []
        while word := re.match(r"#?(\w+):? ", rest):
            path, rest = [*path, word[1]], rest[word.end() :]
            if (name := "__".join(path)) in self.fields:
                self.add_error(name, capfirst(rest))
                return
        self.add_error(None, capfirst(message))

    def facts(self) -> Iterator[tuple[str, str, str]]:
        """Each field's name and label, with the document's value in words."""
        for name, field in self.fields.items():
            value = self.initial.get(name)
            if value is None:
                text = "none"
            elif isinstance(field, forms.ChoiceField):
                text = dict(field.widget.choices)[str(value)]
            elif isinstance(field, forms.BooleanField):
                text = "yes" if value else "no"
            elif isinstance(field, Dollars):
                text = field.prepare_value(value)
            else:
                text = str(value)
            yield name, str(field.label), text

    def under(self, prefix: str) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(f"{prefix}__")]


class Dollars(MoneyField):
    """Its value is as in a rule file, "1000.00", and it is shown as $1,000."""

    def prepare_value(self, value: Any) -> Any:
        stored = isinstance(value, str) and re.fullmatch(r"[0-9]{1,9}\.[0-9]{2}", value)
        return money.chips(money.parse(value)) if stored else value

    def clean(self, value: Any) -> Any:
        cents = super().clean(value)
        return None if cents is None else money.plain(cents)


class Amounts(forms.CharField):
    """Several amounts, with spaces between."""

    def clean(self, value: Any) -> list[str]:
        return [Dollars().clean(word.rstrip(",;")) for word in super().clean(value).split()]


class Flag(forms.BooleanField):
    """Absent unless it is ticked, so that it never keeps an otherwise blank part in being."""

    def clean(self, value: Any) -> bool | None:
        return super().clean(value) or None


class Fee(forms.CharField):
    """One amount, or tiers: `1; 2 over 100`."""

    def clean(self, value: Any) -> list[Json]:
        tiers = []
        for tier in re.split(r";|, ", super().clean(value).rstrip(";") or "0"):
            fee, tiered, over = tier.lower().partition("over")
            amounts = {"fee": fee, "over": over if tiered else "0"}
            tiers.append({key: Dollars().clean(text) for key, text in amounts.items()})
        return tiers


def choice(label: str, choices: Mapping[str, str], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=list(choices.items()), **options)


def either(label: str, yes: str, no: str) -> forms.TypedChoiceField:
    choices = [("", "Either"), ("True", yes), ("False", no)]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce="True".__eq__, required=False
    )


def pattern_fields(prefix: str, absent: str) -> dict[str, forms.Field]:
    ranks = {"": "Any"} | {letter: letter for letter in reversed(RANK_LETTERS)}
    fields = {
        "holds": choice("Holds", {"": absent} | wording.HOLDINGS, required=False),
        "top": choice("Highest card", ranks, required=False),
        "joker": either("Joker", "With the joker", "Without the joker"),
        "plus": forms.CharField(
            label="Plus", required=False, help_text="One or two more ranks, as in A K."
        ),
        "suited": Flag(label="Suited", required=False, help_text="The plus cards, or else all."),
        "with_pair": Flag(label="With a pair", required=False, help_text="The other two cards."),
        "low_top": choice(
            "Low hand is no pair, topped by",
            ranks,
            required=False,
            help_text="As the house way sets it.",
        ),
        "of_one_colour": forms.IntegerField(label="Cards of one colour, at least", required=False),
        "colour": choice(
            "That colour", {"": "Either", "red": "Red", "black": "Black"}, required=False
        ),
    }
    return {f"{prefix}__{name}": field for name, field in fields.items()}


def _flat(values: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}__")
        else:
            yield prefix + key, value
