from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from casino.forms import MoneyField, PinField
from casino.models import ROLES_WITHOUT_PASSWORD, SIGNING_ROLES, House, Role, Staff
from casino.seen import KeepsTyping, SeenForm
from rulebook import rule_sets
from tables.models import Table


class NewPasswordField(forms.CharField):
    # Without this hint, a browser fills in the administrator's own password.
    widget = forms.PasswordInput({"autocomplete": "new-password"})

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=200, strip=False, validators=[validate_password], **options)


class HireForm(forms.ModelForm[Staff]):
    new_pin = PinField(
        required=False,
        help_text="4 to 8 digits. A dealer signs in with it. Others approve and sign with it.",
    )
    new_password = NewPasswordField(
        label="Password",
        required=False,
        help_text="At least 10 characters. Dealers and security officers need none.",
    )

    class Meta:
        model = Staff
        fields = ["username", "name", "role"]
        help_texts = {"username": "The books name people by it, so it never changes."}
        widgets = {"username": forms.TextInput({"autocapitalize": "none", "autocomplete": "off"})}

    def clean_new_pin(self) -> str:
        pin: str = self.cleaned_data["new_pin"]
        if not pin and self.cleaned_data.get("role") in SIGNING_ROLES:
            raise forms.ValidationError("Someone in this role signs by PIN, so they need one.")
        return pin

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        if not password and self.cleaned_data.get("role") not in (None, *ROLES_WITHOUT_PASSWORD):
            raise forms.ValidationError("Someone in this role needs a password.")
        return password


class PersonForm(KeepsTyping, SeenForm):
    name = forms.CharField(max_length=80, required=False)
    role = forms.ChoiceField(
        choices=Role.choices, help_text="A new role signs them out, and revokes their API tokens."
    )
    is_active = forms.BooleanField(
        label="Active",
        required=False,
        help_text="Someone who is not active cannot sign in, and loses their API tokens.",
    )


class SecretsForm(SeenForm):
    pin = PinField(
        label="New PIN", required=False, help_text="4 to 8 digits. It signs them out everywhere."
    )
    password = NewPasswordField(
        label="New password",
        required=False,
        help_text="At least 10 characters. It signs them out everywhere.",
    )

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["pin"] or self.cleaned_data["password"]):
            raise forms.ValidationError("Enter a new PIN, a new password, or both.")


class TokenForm(SeenForm):
    table = forms.ModelChoiceField(
        Table.objects.all(),
        empty_label="Choose a table",
        help_text="A dealer's token works at one table.",
    )

    def __init__(self, *args: Any, holder: Staff, **options: Any) -> None:
        super().__init__(*args, **options)
        if holder.role != Role.DEALER:
            del self.fields["table"]


_DEPTH_HELP = "How many cards the dealer enters. More cards audit more, and take more taps."


def _games() -> list[tuple[str, list[tuple[str, str]]]]:
    published = [(r.digest, f"{r.title} ({r.digest[:8]})") for r in rule_sets.published()]
    built_in = [(rules.digest, rules.title) for rules in rule_sets.built_in()]
    groups = [("This house's rules", published), ("Built in", built_in)]
    return [group for group in groups if group[1]]


class NewTableForm(forms.ModelForm[Table]):
    game = forms.ChoiceField(
        choices=_games, help_text="After this, only a pit boss changes it, by publishing."
    )

    field_order = ["code", "name", "game"]

    class Meta:
        model = Table
        fields = ["code", "name", "depth"]
        help_texts = {
            "code": "Such as T1. It starts each round's id, and never changes.",
            "name": "Optional, such as High limit.",
            "depth": _DEPTH_HELP,
        }


class TableForm(KeepsTyping, SeenForm):
    name = forms.CharField(max_length=80, required=False)
    depth = forms.ChoiceField(
        label="Capture depth",
        choices=Table.Depth.choices,
        help_text=f"{_DEPTH_HELP} A round under way keeps the depth that it has.",
    )
    is_active = forms.BooleanField(label="In service", required=False)


class HouseForm(KeepsTyping, SeenForm, forms.ModelForm[House]):
    day_starts = forms.TypedChoiceField(
        label="Gaming day starts at",
        coerce=int,
        choices=[(hour, f"{hour:02d}:00") for hour in range(24)],
        help_text="Rounds already booked keep their day and shift.",
    )
    variance_threshold_cents = MoneyField(
        label="Variance threshold",
        help_text="In dollars: how far a count may be from the recorded play before it is flagged.",
    )

    picture_days = forms.IntegerField(
        label="Keep cameras' pictures for",
        min_value=1,
        max_value=365,
        help_text="In days. Older pictures are deleted, and only their hashes stay.",
    )

    class Meta:
        model = House
        fields = [
            "name",
            "day_starts",
            "chip_counts",
            "cage_steps",
            "variance_threshold_cents",
            "picture_days",
        ]
        labels = {
            "name": "Property name",
            "chip_counts": "Count each table's chips",
            "cage_steps": "Fills and credits go through the cage",
        }
        help_texts = {
            "cage_steps": "Each then needs a cashier, a security officer, a dealer and two pit "
            "bosses. A small house may turn this off, and keep two signatures."
        }


class ShiftForm(KeepsTyping):
    name = forms.CharField(max_length=80, required=False)
    start = forms.TimeField(required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))

    def clean(self) -> None:
        if self.cleaned_data.get("name") and self.cleaned_data.get("start", True) is None:
            self.add_error("start", "Say when this shift starts.")


class BaseShifts(forms.BaseFormSet[ShiftForm]):
    @property
    def named(self) -> list[tuple[str, str]]:
        rows = [form.cleaned_data for form in self.forms if form.cleaned_data.get("name")]
        return [(row["name"], f"{row['start']:%H:%M}") for row in rows]

    def clean(self) -> None:
        if any(self.errors):
            return
        if not self.named:
            raise forms.ValidationError("A property needs at least one shift.")
        if len({name.casefold() for name, _ in self.named}) < len(self.named):
            raise forms.ValidationError("Two shifts have the same name.")
        if len({start for _, start in self.named}) < len(self.named):
            raise forms.ValidationError("Two shifts start at the same time.")


Shifts = forms.formset_factory(
    ShiftForm, BaseShifts, extra=2, max_num=12, absolute_max=12, validate_max=True
)
