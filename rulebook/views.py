"""The shelf of rule sets, and the pages for reading, copying and publishing one."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Value
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from casino.forms import refusals_as_messages, refusals_on
from casino.models import Role
from casino.roles import EVERYONE, StaffRequest, for_roles
from casino.seen import SeenForm, fingerprint
from paigow.documents import MAX_BYTES
from paigow.errors import BadInput, quote
from paigow.rules import RuleSet
from rulebook import card, compare, drafts, files, proofs, publishing, rule_sets
from rulebook.draft_views import against_origin, reviewers
from rulebook.models import Draft, Publication, Revision
from tables.models import Table, stored_rules


class ImportForm(forms.Form):
    file = forms.FileField(label="Rule file", widget=forms.FileInput({"accept": ".toml,.txt"}))


class PublishForm(SeenForm):
    tables = forms.ModelMultipleChoiceField(
        Table.objects.all(), error_messages={"required": "Choose at least one table."}
    )


@for_roles(*EVERYONE)
def listing(request: StaffRequest) -> HttpResponse:
    return _shelf_page(request, ImportForm())


@for_roles(*EVERYONE)
def rule_card(request: StaffRequest, digest: str) -> HttpResponse:
    rules = rule_sets.find(digest)
    context = {
        "rules": rules,
        "terms": card.terms(rules),
        "pay_tables": [card.pay_table(bet) for bet in rules.side_bets],
        "unpublished": rule_sets.is_only_drafted(rules),
    }
    return render(request, "rulebook/card.html", context)


@for_roles(Role.ADMINISTRATOR, Role.PIT, Role.ACCOUNTING)
def export(request: StaffRequest, digest: str) -> HttpResponse:
    rules = rule_sets.find(digest)
    response = HttpResponse(files.write(rules), content_type="application/toml; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{rules.name}.toml") or ""
    return response


@for_roles(Role.ADMINISTRATOR)
def import_file(request: StaffRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        with refusals_on(form, "file", lead="Nothing was imported: "):
            rules = files.read(file.read(MAX_BYTES + 1), file.name)
            new = drafts.start(request.user, rules, f"Imported from {quote(file.name, 80)}")
            if new.rules_id != rules.digest:
                messages.info(request, "It was renamed, so that it cannot pass for built-in rules.")
            return redirect("rulebook:draft", new.pk)
    return _shelf_page(request, form)


@for_roles(Role.ADMINISTRATOR)
@require_POST
def copy(request: StaffRequest, digest: str) -> HttpResponse:
    rules = rule_sets.find(digest)
    # A copy of a draft would shed its authors, and one of them could then publish it.
    if rule_sets.is_only_drafted(rules):
        messages.error(request, "Only published or built-in rules can be copied.")
        return redirect("rulebook:list")
    with refusals_as_messages(request):
        return redirect("rulebook:settings", drafts.copy(request.user, rules).pk)
    return redirect("rulebook:list")


@reviewers
def prove(request: StaffRequest, digest: str) -> HttpResponse:
    job = proofs.job_for(rule_sets.find(digest), retry="waiting" not in request.GET)
    fault = job.result.get("fault", "").removeprefix("house_way: ")
    return render(request, "rulebook/proof.html", {"job": job, "fault": fault})


@for_roles(Role.PIT, only_to_act=True)
def publish(request: StaffRequest, digest: str) -> HttpResponse:
    """The address holds the digest, so what is published is exactly what was reviewed."""
    rules, barred = rule_sets.find(digest), ""
    form = PublishForm(request.POST if request.method == "POST" else None)
    try:
        publishing.check(request.user, rules)
    except BadInput as refusal:
        barred = str(refusal)
    if not barred and form.is_valid():
        codes = [table.code for table in form.cleaned_data["tables"]]
        with refusals_on(form, lead="Not published: "):
            publishing.publish(request.user, rules, codes, form.cleaned_data["seen"])
            news = f"{rules.title} is published to {', '.join(codes)}, from the next round."
            messages.success(request, news)
            return redirect("rulebook:list")
    found, groups = rule_sets.open_drafts(rules).first(), _tables_by_rules()
    context = {
        "rules": rules,
        "form": form,
        "barred": barred,
        # A built-in game may not be stored yet, so the odds know it only by name.
        "odds_of": rules.name if rules in rule_sets.built_in() else digest,
        "draft": found,
        "authors": sorted(publishing.authors(rules)),
        "chosen": request.POST.getlist("tables"),
        "groups": [(now, tables, compare.differences(now, rules)) for now, tables in groups],
        "seen": fingerprint(publishing.in_force(each for _, tables in groups for each in tables)),
    }
    return render(request, "rulebook/publish.html", context | against_origin(found))


@reviewers
def history(request: StaffRequest) -> HttpResponse:
    columns = ("link", "at", "by", "rules")
    edits = Revision.objects.order_by().values_list(*columns, "what", "draft")
    put = Publication.objects.order_by().values_list(*columns, "table", Value(0))
    page = Paginator(edits.union(put, all=True).order_by("-link"), 50).get_page(
        request.GET.get("page")
    )
    rows = []
    for _, at, by, digest, what, draft_id in page:
        rules = stored_rules(digest)
        doubts = [] if draft_id else publishing.changes_by_authors(by, rules, at)
        rows.append((at, by, rules, what, draft_id, doubts))
    return render(request, "rulebook/history.html", {"page": page, "rows": rows})


def _shelf_page(request: StaffRequest, form: ImportForm) -> HttpResponse:
    context = {
        "form": form,
        "in_force": _tables_by_rules(),
        "drafts": Draft.objects.filter(state=Draft.State.OPEN).order_by("-pk"),
        "published": rule_sets.published(),
        "built_in": rule_sets.built_in(),
        "reviews": request.user.role in (Role.ADMINISTRATOR, Role.PIT),
    }
    return render(request, "rulebook/list.html", context)


def _tables_by_rules() -> list[tuple[RuleSet, list[Table]]]:
    groups: dict[str, list[Table]] = {}
    for table in Table.objects.all():
        groups.setdefault(table.rules_id, []).append(table)
    return [(stored_rules(digest), tables) for digest, tables in groups.items()]
