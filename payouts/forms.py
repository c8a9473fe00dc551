import uuid
from collections.abc import Iterable
from datetime import date
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from casino.errors import NotAllowed
from casino.forms import MoneyField, PinField
from casino.models import Role, Staff
from casino.signatures import signature
from paigow import money
from payouts.chips import DENOMINATIONS, LOOSE, Signed
from payouts.drop import DropCount
from payouts.models import ChipSlip

MAX_CHIPS = 100_000  # of one denomination

_SIGNERS = {"dealer": Role.DEALER, "pit_boss": Role.PIT}


class DayField(forms.DateField):
    widget = forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d")
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": "Write a day as 2026-03-14."}


class NoteField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, widget=forms.Textarea({"rows": 2}), **options)


class SignaturesForm(forms.Form):
    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    note = NoteField(required=False)
    dealer_pin = PinField(label="Dealer's PIN")
    pit_boss_pin = PinField(label="Pit boss's PIN")

    def __init__(self, *args: Any, needs_reason: bool = False, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, role in _SIGNERS.items():
            staff = Staff.objects.filter(role=role, is_active=True)
            people = [("", "Choose…"), *((person.username, str(person)) for person in staff)]
            self.fields[name] = forms.ChoiceField(choices=people)
        if needs_reason:
            self.fields["note"] = NoteField(label="Reason")

    def signed(self, request: HttpRequest) -> Signed:
        """Checks both PINs. Raises NotAllowed."""
        data, signers = self.cleaned_data, {}
        for name, role in _SIGNERS.items():
            try:
                signers[name] = signature(request, data[name], data[f"{name}_pin"], role)
            except NotAllowed as refusal:
                raise NotAllowed(f"{role.label}: {refusal}") from None
        return Signed(signers["dealer"], signers["pit_boss"], data["note"], data["id"])


class ChipsForm(SignaturesForm):
    loose = MoneyField(label="Other, in dollars", required=False)
    carry_on = forms.BooleanField(
        label="The table stays open: this count is also the next opener", required=False
    )

    def __init__(self, *args: Any, like: ChipSlip | None = None, **options: Any) -> None:
        """It starts from the chips of the slip that it is `like`."""
        super().__init__(*args, **options)
        held = like.chips if like else {}
        for value in DENOMINATIONS:
            self.fields[f"chips_{value}"] = forms.IntegerField(
                label=money.dollars(value).removesuffix(".00"),
                min_value=0,
                max_value=MAX_CHIPS,
                required=False,
                initial=held.get(str(value)),
                widget=forms.NumberInput({"inputmode": "numeric", "data-cents": value}),
            )
        self.fields["loose"].initial = held.get(str(LOOSE))
        self.fields["loose"].widget.attrs["data-cents"] = 100

    def stacks(self) -> list[forms.BoundField]:
        return [*(self[f"chips_{value}"] for value in DENOMINATIONS), self["loose"]]

    def chips(self) -> dict[int, int]:
        counts = {value: self.cleaned_data[f"chips_{value}"] or 0 for value in DENOMINATIONS}
        return counts | {LOOSE: self.cleaned_data["loose"] or 0}


class DropsForm(forms.Form):
    """A field for each table whose drop is still to come."""

    def __init__(self, tables: Iterable[str], data: QueryDict | None) -> None:
        super().__init__(data, prefix="drop")
        for table in tables:
            self.fields[table] = MoneyField(label=table, required=False)

    def counts(self, day: date) -> list[DropCount]:
        entered = self.cleaned_data.items()
        return [DropCount(table, day, cents) for table, cents in entered if cents is not None]


class RecountForm(forms.Form):
    cents = MoneyField(label="The right drop")
    reason = NoteField()


class ExplanationForm(forms.Form):
    variance = forms.IntegerField(widget=forms.HiddenInput)
    text = NoteField(label="Explanation")


class CloseForm(forms.Form):
    reason = NoteField(label="Reason for closing with items outstanding", required=False)
