"""Each person's own page, where they change their password and PIN."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.errors import NotAllowed
from casino.forms import PinField
from casino.roles import EVERYONE, StaffRequest, for_roles
from casino.signatures import identify
from tables.manage import people
from tables.manage.forms import NewPasswordField


class OwnSecretForm(forms.Form):
    """A subclass gives `current`, `new` and `again`."""

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("new", again):
            raise forms.ValidationError("The two do not match.")
        return again


class OwnPasswordForm(OwnSecretForm):
    prefix = "password"

    current = forms.CharField(
        label="Current password", max_length=200, strip=False, widget=forms.PasswordInput
    )
    new = NewPasswordField(label="New password", help_text="At least 10 characters.")
    again = forms.CharField(label="New password again", strip=False, widget=NewPasswordField.widget)


class OwnPinForm(OwnSecretForm):
    prefix = "pin"

    current = PinField(label="Current PIN")
    new = PinField(label="New PIN", help_text="4 to 8 digits.")
    again = PinField(label="New PIN again")


@for_roles(*EVERYONE)
def page(request: StaffRequest) -> HttpResponse:
    """Each secret is changed by giving the old one, so an unattended screen is not enough."""
    me = request.user
    held = {"password": me.has_usable_password(), "PIN": bool(me.pin)}
    classes = {"password": OwnPasswordForm, "PIN": OwnPinForm}
    shown: dict[str, forms.Form] = {}
    for kind in filter(held.get, held):
        form = shown[kind] = classes[kind](request.POST if kind in request.POST else None)
        if not form.is_valid():
            continue
        try:
            identify(request, me.username, **{kind.lower(): form.cleaned_data["current"]})
        except NotAllowed as refusal:
            form.add_error("current", str(refusal))
        else:
            people.set_secrets(me, me, **{kind.lower(): form.cleaned_data["new"]})
            update_session_auth_hash(request, me)
            messages.success(request, f"Your {kind} is changed.")
            return redirect("manage:account")
    return render(request, "tables/manage/account.html", {"forms": shown})
