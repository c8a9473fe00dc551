import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import product
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from casino.forms import MoneyField, NoteField, PinField, refusals_on
from casino.models import House, Role, Staff
from casino.seen import SeenForm, Stale, fingerprint
from casino.signatures import signature
from paigow import money
from paigow.errors import NotAllowed
from payouts import days, drop
from payouts.chips import DENOMINATIONS, LOOSE, Signers
from payouts.models import ChipSlip, Tray

MAX_CHIPS = 100_000  # of one denomination
MAX_DROP_BOXES = 4_800  # on one page; Django's DATA_UPLOAD_MAX_NUMBER_FIELDS must allow for them

_SIGNERS = {"dealer": Role.DEALER, "pit_boss": Role.PIT}


@contextmanager
def signing(form: SeenForm) -> Iterator[None]:
    """As `refusals_on`. A stale form keeps what was typed, and now stands for the page redrawn."""
    with refusals_on(form):
        try:
            yield
        except Stale:
            form.data = {**dict(form.data.items()), "seen": form.initial["seen"]}
            raise


class DayField(forms.DateField):
    widget = forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d")
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": "Write a day as 2026-03-14."}


class SignaturesForm(SeenForm):
    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    note = NoteField(rows=2, required=False)
    dealer_pin = PinField(label="Dealer's PIN")
    pit_boss_pin = PinField(label="Pit boss's PIN")

    def __init__(self, *args: Any, needs_reason: bool = False, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, role in _SIGNERS.items():
            staff = Staff.objects.filter(role=role, is_active=True)
            people = [("", "Choose…"), *((person.username, person.label) for person in staff)]
            self.fields[name] = forms.ChoiceField(choices=people)
        if needs_reason:
            self.fields["note"] = NoteField(rows=2, label="Reason")

    def signed(self, request: HttpRequest) -> Signers:
        """Checks both PINs. Raises NotAllowed."""
        data, signers = self.cleaned_data, {}
        for name, role in _SIGNERS.items():
            try:
                signers[name] = signature(request, data[name], data[f"{name}_pin"], role)
            except NotAllowed as refusal:
                raise refusal.at(role.label) from None
        return Signers(
            signers["dealer"], signers["pit_boss"], data["note"], data["id"], seen=data["seen"]
        )


class ChipsForm(SignaturesForm):
    loose = MoneyField(label="Other, in dollars", required=False)
    carry_on = forms.BooleanField(
        label="The table stays open: this count is also the next opener", required=False
    )

    empty = forms.BooleanField(label="The tray really is empty", required=False)

    def __init__(
        self, *args: Any, is_count: bool, like: ChipSlip | None = None, **options: Any
    ) -> None:
        """Its fields start with the chips of the chip slip `like`."""
        super().__init__(*args, **options)
        self.is_count = is_count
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

    def clean(self) -> None:
        if not self.is_count or any(field.errors for field in self.stacks()):
            return
        if not any(self.chips().values()) and not self.cleaned_data["empty"]:
            self.add_error("empty", "No chips are entered. Enter them, or tick this box.")

    def stacks(self) -> list[forms.BoundField]:
        return [*(self[f"chips_{value}"] for value in DENOMINATIONS), self["loose"]]

    def chips(self) -> dict[int, int]:
        counts = {value: self.cleaned_data[f"chips_{value}"] or 0 for value in DENOMINATIONS}
        return counts | {LOOSE: self.cleaned_data["loose"] or 0}


class DropsForm(SeenForm):
    """A grid of a day's drop: a row a table, and one column for the whole day or one a shift."""

    def __init__(self, day: date, by_shift: bool, data: QueryDict | None) -> None:
        initial = {"seen": fingerprint(drop.as_shown(day))}
        super().__init__(data, auto_id=False, initial=initial)
        house, entered = House.get(), drop.entered_on(day)
        self.day = day
        self.entered = {table: entered[table] for table in Tray.codes()}
        self.shifts = [drop.WHOLE_DAY]
        if by_shift:
            begun = (shift for one in entered.values() for shift in one.shifts(house))
            self.shifts = list(dict.fromkeys(filter(None, (*days.shifts(house), *begun))))
        self.boxes_left_off = 0
        self._places: dict[tuple[str, str], str] = {}
        for (table, one), shift in product(self.entered.items(), self.shifts):
            label = f"{table} {shift}".strip()
            name = f"drop-{label}"
            due = shift in one.shifts(house) and shift not in one.cents
            # What someone else entered meanwhile stays on the form, so that a clash is refused.
            if not due and not self.data.get(name):
                continue
            if len(self._places) == MAX_DROP_BOXES:
                self.boxes_left_off += 1
                continue
            self._places[table, shift] = name
            self.fields[name] = MoneyField(required=False)
            self.fields[name].widget.attrs["aria-label"] = label

    @property
    def boxes(self) -> int:
        return len(self._places)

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


class RecountForm(SeenForm):
    cents = MoneyField(label="The right drop")
    reason = NoteField(
        rows=2,
    )

    def __init__(self, entered: drop.Entered, data: QueryDict | None, seen: str) -> None:
        super().__init__(data, initial={"seen": seen})
        if shifts := [(shift, shift) for shift in entered.cents if shift != drop.WHOLE_DAY]:
            self.fields["shift"] = forms.ChoiceField(choices=[("", "Choose…"), *shifts])
            self.order_fields(["shift"])


class ExplanationForm(SeenForm):
    variance = forms.IntegerField(widget=forms.HiddenInput)
    text = NoteField(rows=2, label="Explanation")


class CloseForm(SeenForm):
    reason = NoteField(rows=2, label="Reason for closing with items outstanding", required=False)
