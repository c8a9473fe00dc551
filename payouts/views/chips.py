"""The pit's pages: each table's tray, and signing its chip slips."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet, Subquery
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casino.history import chain
from casino.models import House, Role
from casino.roles import StaffRequest, for_roles
from casino.seen import fingerprint
from paigow import money
from payouts import chips, days, drop, transfers
from payouts.chips import Kind, Signers
from payouts.forms import ChipsForm, SignaturesForm, signing
from payouts.models import ChipSlip, Tray
from payouts.views.cage import stacks_of

RECENT_SLIPS = 20


@for_roles(Role.PIT)
def trays(request: StaffRequest) -> HttpResponse:
    today = days.today(House.get())
    tables = []
    for code in Tray.codes():
        session = chips.session_of(code)
        opener = session.current_opener
        overdue = opener and opener.day < today
        tables.append({"code": code, "opener": opener, "closer": session.closer, "due": overdue})
    context = {
        "tables": tables,
        "slips": _latest_slips(),
        "today": today,
        "unfinished": transfers.unfinished(),
    }
    return render(request, "payouts/trays.html", context)


@for_roles(Role.PIT, only_to_act=True)
def sign(request: StaffRequest, table: str, kind: str) -> HttpResponse:
    if kind not in Kind.values or table not in Tray.codes():
        raise Http404
    if request.method == "GET" and kind in (Kind.FILL, Kind.CREDIT) and House.get().cage_steps:
        return redirect("payouts:ask", table, kind)
    session = chips.session_of(table)
    overdue = session.opener and session.opener.day < days.today(House.get())
    seen = fingerprint(chips.tray_as_shown(table, kind))
    initial = {"pit_boss": request.user.username, "carry_on": overdue, "seen": seen}
    like = session.closer if kind == Kind.OPENER else None
    form = ChipsForm(
        request.POST or None,
        initial=initial,
        like=like,
        is_count=kind in (Kind.OPENER, Kind.CLOSER),
    )

    def act(signed: Signers) -> ChipSlip:
        return chips.sign(table, kind, form.chips(), signed, carry_on=form.cleaned_data["carry_on"])

    last = ChipSlip.objects.filter(table=table).order_by("link", "session").last()
    title = f"{Kind(kind).label} for {table}"
    return _signing(request, form, act, title=title, kind=kind, like=like, last=last)


@for_roles(Role.PIT, only_to_act=True)
def change(request: StaffRequest, slip_id: UUID) -> HttpResponse:
    """Corrects a count, or voids a fill or a credit."""
    chip_slip = get_object_or_404(ChipSlip, pk=slip_id)
    options: dict[str, Any] = {"initial": {"pit_boss": request.user.username}, "needs_reason": True}
    if chip_slip.is_count:
        form = ChipsForm(request.POST or None, like=chip_slip, is_count=True, **options)
        return _signing(
            request,
            form,
            lambda signed: chips.correct(chip_slip, form.chips(), signed),
            title=f"Correct {chip_slip} of {chip_slip.table}",
        )
    return _signing(
        request,
        SignaturesForm(
            request.POST or None, with_cashier=chips.void_needs_cashier(chip_slip), **options
        ),
        lambda signed: chips.void(chip_slip, signed),
        title=f"Void {chip_slip} of {chip_slip.table}, for {money.dollars(chip_slip.cents)}",
    )


@for_roles(Role.PIT, Role.ACCOUNTING)
def chip_slip(request: StaffRequest, slip_id: UUID) -> HttpResponse:
    chip_slip = get_object_or_404(ChipSlip, pk=slip_id)
    in_pit = request.user.role == Role.PIT
    context = {
        "slip": chip_slip,
        "stacks": stacks_of(chip_slip.chips),
        "progress": transfers.of_slip(chip_slip),
        "blind": not in_pit and drop.is_blind(chip_slip),
        "can_change": in_pit and not chip_slip.is_void and not days.is_closed(chip_slip.day),
    }
    return render(request, "payouts/slip.html", context)


def _latest_slips() -> QuerySet[ChipSlip]:
    """In the order in which they were sealed, whatever the clock said."""
    latest = [
        slip_id
        for kind in Kind.values
        for slip_id in ChipSlip.objects.filter(kind=kind)
        .order_by("-number")
        .values_list("pk", flat=True)[:RECENT_SLIPS]
    ]
    link = chain.own_link().values("id")
    slips = ChipSlip.objects.filter(pk__in=latest).annotate(sealed=Subquery(link))
    return slips.select_related("voiding").order_by("-sealed", "-session")[:RECENT_SLIPS]


def _signing(
    request: StaffRequest, form: SignaturesForm, act: Callable[[Signers], ChipSlip], **context: Any
) -> HttpResponse:
    if form.is_valid():
        with signing(form):
            chip_slip = act(form.signed(request))
            messages.success(request, "Signed.")
            return redirect("payouts:slip", chip_slip.id)
    return render(request, "payouts/sign.html", {"form": form, **context})
