"""The pit's small forms. The one for a whole round is in `play_form`."""

from dataclasses import fields
from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet

from casino.forms import MoneyField, NoteField, PinField, refusals_as_invalid
from casino.models import Role, Staff
from casino.seen import SeenForm
from paigow import cards
from payouts.forms import DayField
from pit import findings, search
from pit.models import State
from tables.models import Round, Table


class CardsField(forms.CharField):
    """Cards as people type them."""

    widget = forms.TextInput(
        {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=80, **options)

    def clean(self, value: Any) -> cards.Cards:
        with refusals_as_invalid():
            return cards.parse(super().clean(value))


class DiceField(forms.RegexField):
    def __init__(self, **options: Any) -> None:
        hint = {"invalid": "Give the three dice, as 3 4 2, or their total."}
        pattern = r"^([1-6]([ ,-]*[1-6]){2}|[1-9]|1[0-8])$"
        super().__init__(pattern, max_length=20, strip=True, error_messages=hint, **options)

    def clean(self, value: Any) -> list[int]:
        typed = super().clean(value)
        if len(typed) > 2:
            return [int(face) for face in typed if face.isdigit()]
        return [int(typed)] if typed else []


class MinuteField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"})
    default_validators = [
        MinValueValidator(datetime(2000, 1, 1, tzinfo=UTC), "Give a time from 2000 to 2199."),
        MaxValueValidator(datetime(2200, 1, 1, tzinfo=UTC), "Give a time from 2000 to 2199."),
    ]


def table_field() -> forms.ChoiceField:
    def choices() -> list[tuple[str, str]]:
        return [("", "Any"), *Table.objects.values_list("code", "code")]

    return forms.ChoiceField(choices=choices, required=False)


def dealer_field() -> forms.ChoiceField:
    def choices() -> list[tuple[str, Any]]:
        # Anyone may have dealt before their role changed.
        groups: dict[str, list[tuple[str, str]]] = {"Dealers": [], "Other staff": []}
        for staff in Staff.objects.all():
            group = "Dealers" if staff.role == Role.DEALER else "Other staff"
            groups[group].append((staff.username, staff.label))
        return [("", "Any"), *groups.items()]

    return forms.ChoiceField(choices=choices, required=False)


class QueueForm(forms.Form):
    state = forms.ChoiceField(choices=State.choices, required=False, widget=forms.HiddenInput)
    table = table_field()
    kind = forms.ChoiceField(choices={"": "Any", **findings.KINDS}, required=False)


class QueuePlaceForm(forms.Form):
    """The last finding of the page before."""

    after = forms.IntegerField(min_value=1, max_value=2**63 - 1)


class ReviewForm(SeenForm):
    state = forms.TypedChoiceField(choices=State.choices[1:], coerce=State)
    note = NoteField(required=False)


class SearchForm(forms.Form):
    table = table_field()
    dealer = dealer_field()
    since = MinuteField(label="From", required=False)
    until = MinuteField(label="To", required=False)
    seat = forms.TypedChoiceField(
        choices={"": "Any", "0": "Dealer"} | {str(seat): str(seat) for seat in range(1, 8)},
        coerce=int,
        empty_value=None,
        required=False,
    )
    player = forms.CharField(max_length=80, required=False)
    amount_cents = MoneyField(label="Wager or net", signed=True, required=False)
    cards = CardsField(label="Cards held", required=False)
    kind = forms.ChoiceField(
        label="Marked with",
        choices={
            "": "Anything or nothing",
            search.CORRECTED: "A correction",
            search.ANY_FINDING: "Any finding",
            **findings.KINDS,
        },
        required=False,
    )
    round = forms.CharField(label="Or a round's id", max_length=64, required=False)
    # Where the previous page of the search stopped.
    before = MinuteField(required=False)
    before_id = forms.SlugField(max_length=64, required=False)

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "This is before the start.")

    def query(self) -> search.SearchQuery:
        asked = {field.name: self.cleaned_data[field.name] for field in fields(search.SearchQuery)}
        if asked["until"]:
            asked["until"] += timedelta(minutes=1)  # the whole of the minute that was typed
        return search.SearchQuery(**asked)

    def mark(self) -> search.Mark | None:
        at = self.cleaned_data["before"]
        return search.Mark(at, self.cleaned_data["before_id"]) if at else None


class CorrectionForm(forms.Form):
    id = forms.UUIDField(widget=forms.HiddenInput)
    follows = forms.IntegerField(min_value=0, max_value=1000, widget=forms.HiddenInput)
    reason = NoteField(help_text="It stays on the round, in the ledger and in exports.")


class DecisionForm(SeenForm):
    """Someone other than the person signed in signs with their name and PIN."""

    approver = forms.CharField(max_length=80, required=False)
    pin = PinField(required=False)
    note = NoteField(required=False)


class DrawForm(forms.Form):
    day = DayField(label="Gaming day")
    table = table_field()
    dealer = dealer_field()


class NoVideoForm(forms.Form):
    why = NoteField(label="Why the video cannot be used")


class PeriodForm(forms.Form):
    MAX_DAYS = 92

    since = DayField(label="From")
    until = DayField(label="To")
    table = table_field()

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "This is before the start.")
        elif since and until and (until - since).days >= self.MAX_DAYS:
            self.add_error("until", f"A period is {self.MAX_DAYS} days at most.")

    def rounds(self) -> QuerySet[Round]:
        asked = self.cleaned_data
        rounds = Round.objects.filter(day__range=(asked["since"], asked["until"]))
        return rounds.filter(table=asked["table"]) if asked["table"] else rounds
