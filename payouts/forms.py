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


def choice_of_staff(role: Role, label: str = "") -> forms.ChoiceField:
    staff = Staff.objects.filter(role=role, is_active=True)
    people = [("", "Choose…"), *((person.username, person.label) for person in staff)]
    return forms.ChoiceField(label=label or role.label, choices=people)


class SignaturesForm(SeenForm):
    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    note = NoteField(rows=2, required=False)

    def __init__(
        self, *args: Any, needs_reason: bool = False, with_cashier: bool = False, **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self.signers = _SIGNERS | ({"cashier": Role.CAGE} if with_cashier else {})
        for name, role in self.signers.items():
            self.fields[name] = choice_of_staff(role)
            self.fields[f"{name}_pin"] = PinField(label=f"{role.label}'s PIN")
        if needs_reason:
            self.fields["note"] = NoteField(rows=2, label="Reason")

    def signed(self, request: HttpRequest) -> Signers:
        """Checks each PIN. Raises NotAllowed."""
        data, signers = self.cleaned_data, {}
        for name, role in self.signers.items():
            try:
                signers[name] = signature(request, data[name], data[f"{name}_pin"], role)
            except NotAllowed as refusal:
                raise refusal.at(role.label) from None
        return Signers(
            signers["dealer"],
            signers["pit_boss"],
            data["note"],
            data["id"],
            seen=data["seen"],
            cashier=signers.get("cashier"),
        )


class StacksForm(forms.Form):
    loose = MoneyField(label="Other, in dollars", required=False)

    def __init__(self, *args: Any, like: ChipSlip | None = None, **options: Any) -> None:
        """Its fields start with the chips of the chip slip `like`."""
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


class ChipsForm(StacksForm, SignaturesForm):
    carry_on = forms.BooleanField(
        label="The table stays open: this count is also the next opener", required=False
    )
    empty = forms.BooleanField(label="The tray really is empty", required=False)

    def __init__(self, *args: Any, is_count: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        self.is_count = is_count

    def clean(self) -> None:
        if not self.is_count or any(field.errors for field in self.stacks()):
            return
        if not any(self.chips().values()) and not self.cleaned_data["empty"]:
            self.add_error("empty", "No chips are entered. Enter them, or tick this box.")


class DropsForm(SeenForm):
    """A grid of a day's drop: a row a table, and one column for the whole day or one a shift."""

    def __init__(
        self, day: date, by_shift: bool, data: QueryDict | None, *, by_kind: bool = False
    ) -> None:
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
        self.by_kind = by_kind
        # For each box, the names of its fields: one, or one for each kind.
        self._places: dict[tuple[str, str], list[str]] = {}
        kinds = drop.Kinds.labels() if by_kind else ("",)
        for (table, one), shift in product(self.entered.items(), self.shifts):
            label = f"{table} {shift}".strip()
            names = {f"{kind.lower() or 'drop'}-{label}": kind for kind in kinds}
            due = shift in one.shifts(house) and shift not in one.cents
            # What someone else entered meanwhile stays on the form, so that a clash is refused.
            if not due and not any(map(self.data.get, names)):
                continue
            if len(self._places) == MAX_DROP_BOXES // len(kinds):
                self.boxes_left_off += 1
                continue
            self._places[table, shift] = list(names)
            for name, kind in names.items():
                self.fields[name] = MoneyField(label=kind, required=False)
                self.fields[name].widget.attrs["aria-label"] = f"{label} {kind.lower()}".strip()

    @property
    def boxes(self) -> int:
        return len(self._places)

    def rows(self) -> Iterator[tuple[str, drop.Entered, list[dict[str, Any]]]]:
        """Each table, with a cell for each column: its fields, or else the amount entered."""
        for table, one in self.entered.items():
            cells: list[dict[str, Any]] = [
                {"fields": [self[name] for name in names]}
                if (names := self._places.get((table, shift)))
                else {"cents": one.cents.get(shift) if shift else one.total_cents}
                for shift in self.shifts
            ]
            yield table, one, cells

    def clean(self) -> None:
        if not self.errors and not self.counts():
            raise forms.ValidationError("Enter the drop of at least one table. An empty box is 0.")

    def counts(self) -> list[drop.DropCount]:
        counts = []
        for (table, shift), names in self._places.items():
            typed = [self.cleaned_data[name] for name in names]
            if any(cents is not None for cents in typed):
                parts = [cents or 0 for cents in typed]
                kinds = drop.Kinds(*parts) if self.by_kind else None
                counts.append(drop.DropCount(table, self.day, sum(parts), "", shift, kinds))
        return counts


class RecountForm(SeenForm):
    cents = MoneyField(label="The right drop")
    markers = MoneyField(label="Of which markers", required=False)
    coupons = MoneyField(label="Of which coupons", required=False)
    reason = NoteField(rows=2)

    def __init__(self, entered: drop.Entered, data: QueryDict | None, seen: str) -> None:
        super().__init__(data, initial={"seen": seen})
        if shifts := [(shift, shift) for shift in entered.cents if shift != drop.WHOLE_DAY]:
            self.fields["shift"] = forms.ChoiceField(choices=[("", "Choose…"), *shifts])
            self.order_fields(["shift"])
        self.entered = entered

    def clean(self) -> None:
        if self.errors:
            return
        was_by_kind = self.entered.kinds.get(self.cleaned_data.get("shift", drop.WHOLE_DAY))
        for name in ("markers", "coupons"):
            if was_by_kind and self.cleaned_data[name] is None:
                self.add_error(name, "This drop was counted by kind. Enter 0 if there were none.")

    def count(self, table: str, day: date) -> drop.DropCount:
        said, kinds = self.cleaned_data, None
        if (said["markers"], said["coupons"]) != (None, None):
            paper = (said["markers"] or 0, said["coupons"] or 0)
            kinds = drop.Kinds(said["cents"] - sum(paper), *paper)
        shift = said.get("shift", drop.WHOLE_DAY)
        return drop.DropCount(table, day, said["cents"], said["reason"], shift, kinds)


class ExplanationForm(SeenForm):
    variance = forms.IntegerField(widget=forms.HiddenInput)
    text = NoteField(rows=2, label="Explanation")


class CloseForm(SeenForm):
    reason = NoteField(rows=2, label="Reason for closing with items outstanding", required=False)
