"""Fills and credits through the cage: the list, a request, and each signature on one."""

from collections.abc import Mapping
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from casino.models import Role
from casino.roles import StaffRequest, for_roles
from casino.seen import fingerprint
from payouts import cage, chips, transfers
from payouts.cage_forms import CancelForm, RequestForm, SignerForm
from payouts.chips import Kind
from payouts.forms import SignaturesForm, signing
from payouts.models import Transfer, Tray
from payouts.transfers import Progress

RECENT = 20

_SIGNERS = (Role.PIT, Role.CAGE, Role.SECURITY)


@for_roles(*_SIGNERS, Role.ACCOUNTING)
def listing(request: StaffRequest) -> HttpResponse:
    latest = transfers.with_progress(Transfer.objects.order_by("-number")[:RECENT])
    context = {
        "unfinished": transfers.unfinished(),
        "finished": [progress for progress in latest if not progress.due],
    }
    return render(request, "payouts/cage.html", context)


@for_roles(Role.PIT, only_to_act=True)
def ask(request: StaffRequest, table: str, kind: str) -> HttpResponse:
    if kind not in (Kind.FILL, Kind.CREDIT) or table not in Tray.codes():
        raise Http404
    initial = {"seen": fingerprint(cage.requests_as_shown(table))}
    form = RequestForm(request.POST or None, initial=initial)
    if form.is_valid():
        with signing(form):
            said = form.cleaned_data
            transfer = cage.ask(
                table,
                kind,
                form.chips(),
                request.user,
                said["note"],
                form_id=said["id"],
                seen_as=said["seen"],
            )
            return redirect("payouts:transfer", transfer.id)
    others = [progress for progress in transfers.unfinished() if progress.transfer.table == table]
    context = {"form": form, "table": table, "kind": kind, "unfinished": others}
    return render(request, "payouts/request.html", context)


@for_roles(*_SIGNERS, Role.ACCOUNTING)
def transfer(request: StaffRequest, transfer_id: UUID) -> HttpResponse:
    found = get_object_or_404(Transfer, pk=transfer_id)
    progress, sent = transfers.progress(found), request.POST
    # A form names its step, so that one sent twice or late can never sign the step after.
    step = sent.get("step", progress.due)
    form = _step_form(request, progress, step, sent if "step" in sent else None)
    if form and form.is_valid():
        with signing(form):
            if isinstance(form, SignaturesForm):
                cage.sign_at_table(found, form.signed(request))
            else:
                cage.sign(found, str(step), form.signed(request))
            messages.success(request, "Signed.")
            return redirect(progress.url)
    cancel = CancelForm(
        sent if "reason" in sent else None, initial={"seen": fingerprint(list(progress.steps))}
    )
    if cancel.is_valid():
        with signing(cancel):
            said = cancel.cleaned_data
            cage.cancel(found, request.user, said["reason"], said["seen"])
            return redirect(progress.url)
    context = {
        "progress": progress,
        "stacks": stacks_of(found.chips),
        "step": step,
        "form": form,
        "cancel": cancel
        if cancel.errors or not cage.why_not_cancel(progress, request.user)
        else None,
    }
    return render(request, "payouts/transfer.html", context)


def stacks_of(stored: Mapping[str, int]) -> list[tuple[int, int, int]]:
    """Each denomination, largest first, with its count and amount. Loose change's is 0."""
    counts = sorted(((int(value), count) for value, count in stored.items()), reverse=True)
    return [(0 if value == chips.LOOSE else value, count, value * count) for value, count in counts]


def _step_form(
    request: StaffRequest, progress: Progress, step: str | None, data: QueryDict | None
) -> SignaturesForm | SignerForm | None:
    """The cage and the table each sign on their own screen. Security signs on either."""
    me = request.user
    if step not in transfers.STEPS or me.role not in _SIGNERS:
        return None
    role = transfers.signer_of(progress.transfer, str(step))
    if role not in (me.role, Role.SECURITY):
        return None
    if role == Role.PIT:
        is_new = me.username not in progress.signers
        return SignaturesForm(data, initial={"pit_boss": me.username} if is_new else {})
    return SignerForm(data, role=role, initial={"signer": me.username})
