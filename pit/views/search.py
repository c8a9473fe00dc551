from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino.models import Role
from casino.roles import StaffRequest, for_roles
from paigow.documents import Json
from pit import access, search
from pit.forms import SearchForm
from tables.models import Round


@for_roles(Role.PIT)
def page(request: StaffRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: Json = {"form": form}
    if form.is_valid() and (round_id := form.cleaned_data["round"]):
        for found_id in Round.objects.filter(pk__in=[round_id, round_id.upper()]).values_list("pk"):
            return redirect("pit:round", *found_id)
        form.add_error("round", "No round has this id.")
    if form.is_valid():
        context |= {
            "found": search.find(form.query(), form.mark(), access.hidden_from(request.user)),
            "continued": form.mark() is not None,
        }
    return render(request, "pit/search_rows.html" if request.htmx else "pit/search.html", context)
