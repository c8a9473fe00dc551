"""The progressive meters, and adjusting one."""

import uuid
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino import seen
from casino.forms import MoneyField, NoteField, PinField
from casino.models import Role
from casino.roles import StaffRequest, for_roles
from casino.signatures import signature
from paigow.money import dollars
from payouts import meter_adjustments
from payouts.forms import choice_of_staff, signing
from payouts.models import Meter, MeterAdjustment

RECENT = 20


class AdjustmentForm(seen.SeenForm):
    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    way = forms.TypedChoiceField(
        label="Change", coerce=int, choices=[("", "Choose…"), (1, "Put on"), (-1, "Take off")]
    )
    cents = MoneyField(label="Amount, in dollars")
    reason = NoteField(rows=2)
    pin = PinField(label="Their PIN")

    def __init__(self, *args: Any, meters: list[Meter], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["bet"] = forms.ChoiceField(
            label="Meter", choices=[(meter.bet, meter.bet) for meter in meters]
        )
        self.fields["approver"] = choice_of_staff(Role.PIT, "Approved by another pit boss")
        self.order_fields(["bet", "way", "cents", "reason", "approver", "pin"])


@for_roles(*meter_adjustments.ROLES)
def page(request: StaffRequest) -> HttpResponse:
    meters = list(Meter.objects.order_by("bet"))
    initial = {"seen": seen.fingerprint(meter_adjustments.as_shown())}
    form = AdjustmentForm(request.POST or None, meters=meters, initial=initial)
    if form.is_valid():
        with signing(form):
            said = form.cleaned_data
            made = meter_adjustments.adjust(
                said["bet"],
                said["way"] * said["cents"],
                said["reason"],
                request.user,
                signature(request, said["approver"], said["pin"], Role.PIT),
                form_id=said["id"],
                seen_as=said["seen"],
            )
            messages.success(request, f"The meter was adjusted to {dollars(made.after_cents)}.")
            return redirect("payouts:meters")
    context = {
        "meters": meters,
        "form": form,
        "adjustments": MeterAdjustment.objects.order_by("-link")[:RECENT],
    }
    return render(request, "payouts/meters.html", context)
