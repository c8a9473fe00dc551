from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.utils.text import capfirst

from casino.models import Staff
from paigow import money
from paigow.errors import BadInput


@contextmanager
def refusals_on(form: forms.BaseForm, field: str | None = None, lead: str = "") -> Iterator[None]:
    """Ends the block at a refusal, and shows it on the form, or beside `field`, after `lead`."""
    try:
        yield
    except BadInput as refusal:
        form.add_error(field, f"{lead}{refusal}")


@contextmanager
def refusals_as_invalid() -> Iterator[None]:
    """For a field's `clean`: a refusal makes the field invalid."""
    try:
        yield
    except BadInput as refusal:
        raise forms.ValidationError(str(refusal), refusal.code) from None


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """For a button with no form: ends the block at a refusal, and shows it on the next page."""
    try:
        yield
    except BadInput as refusal:
        messages.error(request, capfirst(str(refusal)))


class NoteField(forms.CharField):
    """A reason or a remark, on one line unless it is given more `rows`."""

    def __init__(self, *, rows: int = 1, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows}) if rows > 1 else None
        super().__init__(max_length=500, widget=widget, **options)


class MoneyField(forms.CharField):
    """Dollars on the page, cents in `cleaned_data` and `initial`."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off"})

    def __init__(self, *, signed: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.signed = signed

    def prepare_value(self, value: Any) -> Any:
        return money.plain(value) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        text = super().clean(value)
        if not text:
            return None
        with refusals_as_invalid():
            cents = money.parse(money.ungroup(text))
        if cents < 0 and not self.signed:
            raise forms.ValidationError("This amount cannot be negative.")
        return cents


class PinInput(forms.PasswordInput):
    """Masked by its style. A browser would save a password field, and fill it in for anyone."""

    input_type = "text"


class PinField(forms.RegexField):
    widget = PinInput({"class": "masked", "inputmode": "numeric", "autocomplete": "off"})
    default_error_messages = {"invalid": "A PIN is 4 to 8 digits."}

    def __init__(self, *, label: str = "PIN", **options: Any) -> None:
        super().__init__(r"^[0-9]{4,8}\Z", label=label, **options)


class SignInForm(forms.Form):
    username = forms.CharField(
        max_length=80, widget=forms.TextInput({"autofocus": True, "autocapitalize": "none"})
    )
    password = forms.CharField(max_length=200, strip=False, widget=forms.PasswordInput)


class FirstAdministratorForm(forms.ModelForm[Staff]):
    house = forms.CharField(label="Property name", max_length=80)
    new_password = forms.CharField(
        label="Password",
        help_text="At least 10 characters.",
        strip=False,
        widget=forms.PasswordInput,
        validators=[validate_password],
    )
    again = forms.CharField(label="Password again", strip=False, widget=forms.PasswordInput)

    field_order = ["house", "name", "username"]

    class Meta:
        model = Staff
        fields = ["name", "username"]
        labels = {"name": "Your name"}

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("new_password", again):
            raise forms.ValidationError("The two passwords differ.")
        return again
