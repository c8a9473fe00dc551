from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.models import Role
from casino.roles import StaffRequest, for_roles
from casino.spreadsheet.asking import UploadForm, download
from paigow.errors import BadInput
from payouts import drop_import
from payouts.models import ClosedDay


@for_roles(Role.ACCOUNTING)
def upload(request: StaffRequest) -> HttpResponse:
    form = UploadForm.of(request)
    context: dict[str, Any] = {"form": form, "max_rows": drop_import.MAX_ROWS}
    if form.is_valid():
        try:
            counts = drop_import.read(form.open(), form.order)
            if "book" in request.POST:
                messages.success(request, drop_import.book(counts, request.user.username))
                return redirect(request.path)
            context |= {
                "preview": counts,
                "closed": set(ClosedDay.objects.values_list("day", flat=True)),
                "changes": sum(counted.changes for counted in counts),
                "total_cents": sum(counted.count.cents for counted in counts),
            }
        except BadInput as error:
            form.refuse(error)
    return render(request, "payouts/drop_import.html", context)


@for_roles(Role.ACCOUNTING)
def template(request: StaffRequest) -> HttpResponse:
    return download("drop.csv", drop_import.template())
