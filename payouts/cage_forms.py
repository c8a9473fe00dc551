import uuid
from typing import Any

from django import forms
from django.http import HttpRequest

from casino.forms import NoteField, PinField
from casino.models import Role, Staff
from casino.seen import SeenForm
from casino.signatures import signature
from payouts.forms import StacksForm, choice_of_staff


class RequestForm(StacksForm, SeenForm):
    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    note = NoteField(rows=2, required=False)


class SignerForm(SeenForm):
    """One person's PIN, on a screen that may be someone else's."""

    pin = PinField()

    def __init__(self, *args: Any, role: Role, **options: Any) -> None:
        super().__init__(*args, **options)
        self.role = role
        self.fields["signer"] = choice_of_staff(role)

    def signed(self, request: HttpRequest) -> Staff:
        """Raises NotAllowed."""
        return signature(request, self.cleaned_data["signer"], self.cleaned_data["pin"], self.role)


class CancelForm(SeenForm):
    reason = NoteField(rows=2)
