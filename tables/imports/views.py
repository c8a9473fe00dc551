from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from casino.models import Role
from casino.roles import StaffRequest, for_roles, hidden_round
from casino.spreadsheet.upload import UploadForm
from casino.spreadsheet.writing import download
from paigow.errors import BadInput
from tables.imports import columns, importer, preview
from tables.imports.files import open_rounds


@for_roles(Role.PIT, only_to_act=True)
def upload(request: StaffRequest) -> HttpResponse:
    form = UploadForm.of(request)
    context: dict[str, Any] = {
        "form": form,
        "max_rounds": preview.MAX_ROUNDS,
    }
    if form.is_valid():
        try:
            with open_rounds(form.open(), form.order) as source:
                preview.check_upload(source, hidden_round(request.user))
                slips = preview.preview(source, request.user.username)
                if form.agrees_to(slips.shown):
                    done = importer.run(source, pit_boss=request.user)
                    messages.success(request, _outcome(done))
                    return redirect("imports:upload")
                context["preview"] = slips
        except BadInput as error:
            form.refuse(error)
    return render(request, "tables/imports/upload.html", context)


def _outcome(done: importer.Summary) -> str:
    said = f"Booked {done.rounds} round{pluralize(done.rounds)} as entered late."
    if done.payments:
        said += f" Recorded what was paid in {done.payments} that the books already held."
    return said + (f" Skipped {done.skipped} already booked." if done.skipped else "")


@for_roles(Role.PIT, only_to_act=True)
def template(request: StaffRequest) -> HttpResponse:
    return download("rounds.csv", columns.template())
