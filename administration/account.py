"""Each person's own page, where they change their password and PIN, and confirm colleagues."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from administration import colleagues, people
from administration.forms import NewPasswordField
from casino.forms import PinField, refusals_as_messages, refusals_on
from casino.models import Staff
from casino.roles import EVERYONE, StaffRequest, for_roles
from casino.seen import fingerprint
from casino.signatures import identify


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


@for_roles(*EVERYONE, auditor_may_post=True)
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
        # A reset made while the old secret is being checked must not be overwritten.
        seen = fingerprint(people.version(me))
        with refusals_on(form, "current"):
            identify(request, me.username, **{kind.lower(): form.cleaned_data["current"]})
            people.set_secrets(me, me, seen=seen, **{kind.lower(): form.cleaned_data["new"]})
            update_session_auth_hash(request, me)
            messages.success(request, f"Your {kind} is changed.")
            return redirect("administration:account")
    context: dict[str, object] = {"forms": shown}
    if me.role in people.CONFIRMING_ROLES:
        others = colleagues.unconfirmed().exclude(pk=me.pk)
        context["colleagues"] = [(other, fingerprint(people.version(other))) for other in others]
        context["why_not"] = colleagues.why_not(me)
    return render(request, "administration/account.html", context)


@for_roles(*people.CONFIRMING_ROLES, only_to_act=True)
@require_POST
def confirm(request: StaffRequest, staff_id: int) -> HttpResponse:
    colleague = get_object_or_404(Staff, pk=staff_id)
    with refusals_as_messages(request):
        colleagues.confirm(request.user, colleague, request.POST.get("seen", ""))
        messages.success(request, f"{colleague.label}'s sign-in is confirmed.")
    return redirect("administration:account")
