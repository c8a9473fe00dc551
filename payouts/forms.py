import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import product
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from casino.errors import NotAllowed
from casino.forms import MoneyField, PinField
from casino.models import House, Role, Staff
from casino.signatures import signature
from paigow import money
from paigow.errors import BadInput
from payouts import days, drop
from payouts.chips import DENOMINATIONS, LOOSE, Signed
from payouts.models import ChipSlip, Tray

MAX_CHIPS = 100_000  # of one denomination

_SIGNERS = {"dealer": Role.DEALER, "pit_boss": Role.PIT}


@contextmanager
def refusals_on(form: forms.Form) -> Iterator[None]:
    """Puts a refusal on the form that asked for it, for the view to show again."""
    try:
        yield
    except BadInput as refusal:
        form.add_error(None, str(refusal))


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
    """A grid of a day's drop: a row a table, and one column for the whole day or one a shift."""

    def __init__(self, day: date, by_shift: bool, data: QueryDict | None) -> None:
        super().__init__(data, prefix="drop", auto_id=False)
        house, entered = House.get(), drop.entered_on(day)
        self.day = day
        self.entered = {table: entered[table] for table in Tray.codes()}
        self.shifts = [drop.WHOLE_DAY]
        if by_shift:
            begun = (shift for one in entered.values() for shift in one.shifts(house))
            self.shifts = list(dict.fromkeys(filter(None, (*days.shifts(house), *begun))))
        self._places: dict[tuple[str, str], str] = {}
        for (table, one), shift in product(self.entered.items(), self.shifts):
            name = f"{table} {shift}".strip()
            due = shift in one.shifts(house) and shift not in one.cents
            # What someone else entered meanwhile stays on the form, so that a clash is refused.
            if due or self.data.get(self.add_prefix(name)):
                self._places[table, shift] = name
                self.fields[name] = MoneyField(required=False)
                self.fields[name].widget.attrs["aria-label"] = name

    def rows(self) -> Iterator[tuple[str, drop.Entered, list[dict[str, Any]]]]:
        """Each table, with a cell for each column: its field, or else the amount entered."""
        for table, one in self.entered.items():
            cells: list[dict[str, Any]] = [
                {"field": self[name]}
                if (name := self._places.get((table, shift)))
                else {"cents": one.cents.get(shift) if shift else one.total_cents}
                for shift in self.shifts
            ]
            yield table, one, cells

    def clean(self) -> None:
        if not self.errors and not self.counts():
            raise forms.ValidationError("Enter the drop of at least one table. An empty box is 0.")

    def counts(self) -> list[drop.DropCount]:
        return [
            drop.DropCount(table, self.day, cents, shift=shift)
            for (table, shift), name in self._places.items()
            if (cents := self.cleaned_data[name]) is not None
        ]


class RecountForm(forms.Form):
    cents = MoneyField(label="The right drop")
    reason = NoteField()

    def __init__(self, entered: drop.Entered, data: QueryDict | None) -> None:
        super().__init__(data)
        if shifts := [(shift, shift) for shift in entered.cents if shift != drop.WHOLE_DAY]:
            self.fields["shift"] = forms.ChoiceField(choices=[("", "Choose…"), *shifts])
            self.order_fields(["shift"])


class ExplanationForm(forms.Form):
    variance = forms.IntegerField(widget=forms.HiddenInput)
    text = NoteField(label="Explanation")


class CloseForm(forms.Form):
    reason = NoteField(label="Reason for closing with items outstanding", required=False)
