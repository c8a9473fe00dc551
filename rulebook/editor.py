"""The pages on which an administrator changes a draft. Rules and lines count from one."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from casino.models import Role
from casino.roles import StaffRequest, for_roles
from paigow import catalog
from paigow.documents import Json
from paigow.errors import BadInput
from paigow.houseway import Conditions, HouseWay
from paigow.rules import RuleSet
from paigow.sidebets import SideBet
from rulebook import compare, drafts, forms, wording
from rulebook.fields import DocumentForm
from rulebook.models import Draft
from rulebook.settings_form import SettingsForm

T = TypeVar("T")

administrator = for_roles(Role.ADMINISTRATOR)


@administrator
def settings(request: StaffRequest, draft_id: int) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    form = SettingsForm(request.POST or None, draft.rule_set)
    if _saved(request, draft, form, form.apply):
        return _onward(request, "rulebook:draft", draft_id)
    return _page(request, draft, "settings", form=form)


@administrator
def way(request: StaffRequest, draft_id: int) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    house_way = draft.rule_set.house_way
    form = forms.WayForm(request.POST or None, house_way)
    if _saved(request, draft, form, lambda data: form.apply(data["house_way"]), "house_way"):
        return _onward(request, "rulebook:way", draft_id)
    built_in = map(catalog.house_way, catalog.names("house_ways"))
    others = [other for other in built_in if other.cards == house_way.cards]
    return _page(request, draft, "way", form=form, rows=list(_rule_rows(house_way)), ways=others)


@administrator
@require_POST
def arrange_way(request: StaffRequest, draft_id: int) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    moved_to = None
    with _reporting(request), _editing(request, draft) as data:
        if "built_in" in request.POST:
            data["house_way"] = request.POST["built_in"]
        else:
            moved_to = _arrange(_amended_rules(data), request.POST.get("do", ""))
    fragment = f"row-{moved_to}" if moved_to else None
    return redirect(reverse("rulebook:way", args=[draft_id], fragment=fragment))


@administrator
def rule(request: StaffRequest, draft_id: int, number: int | None = None) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    before, house_way = draft.rule_set, draft.rule_set.house_way
    old = None if number is None else _numbered(house_way.rules, number)
    form = forms.RuleForm(request.POST or None, old, house_way.cards)
    place = number or _place_for_rule(house_way, request.POST.get("shape", ""))

    def edit(data: Json) -> None:
        _amended_rules(data)[place - 1 : place - (old is None)] = [form.apply({})]

    if _saved(request, draft, form, edit, f"house_way rules #{place}"):
        if compare.stale_sentences(before, draft.rule_set):
            messages.warning(request, f"Rule {place} changed, but not what the dealer is told.")
        return _onward(request, "rulebook:way", draft_id)
    return _page(request, draft, "rule", form=form, number=number, when=form.under("when"))


@administrator
def bets(request: StaffRequest, draft_id: int) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    if request.method == "POST":
        with _reporting(request), _editing(request, draft) as data:
            side_bets = data.setdefault("side_bets", [])
            if "built_in" in request.POST:
                side_bets.append(request.POST["built_in"])
            else:
                _arrange(side_bets, request.POST.get("do", ""))
        return redirect("rulebook:bets", draft_id)
    return _page(request, draft, "bets", offered=list(_addable_bets(draft.rule_set)))


@administrator
def bet(request: StaffRequest, draft_id: int, bet_number: int) -> HttpResponse:
    """Every button here saves the form first, so that nothing typed is lost."""
    draft = get_object_or_404(Draft, pk=draft_id)
    form = forms.PayTableForm(request.POST or None, _numbered(draft.rule_set.side_bets, bet_number))
    action = request.POST.get("do", "")

    def edit(data: Json) -> None:
        _arrange(form.apply(data["side_bets"][bet_number - 1])["lines"], action)

    if not _saved(request, draft, form, edit, f"side_bets #{bet_number}"):
        return _page(request, draft, "bet", form=form)
    if action == "add":
        return redirect("rulebook:line", draft_id, bet_number)
    if number := _row(action, "edit", len(form.bet.lines)):
        return redirect("rulebook:line", draft_id, bet_number, number)
    return _onward(request, "rulebook:bet", draft_id, bet_number)


@administrator
def line(
    request: StaffRequest, draft_id: int, bet_number: int, number: int | None = None
) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    side_bet = _numbered(draft.rule_set.side_bets, bet_number)
    old = None if number is None else _numbered(side_bet.lines, number)
    form = forms.LineForm(request.POST or None, old)
    if form.is_valid():
        new = form.apply({})
        # A new line goes where a reader would look for it: above the first that pays less.
        pays = [math.inf if each.pays is None else each.pays / each.to for each in side_bet.lines]
        less = (
            n
            for n, odds in enumerate(pays, 1)
            if odds < new.get("pays", math.inf) / (new.get("to") or 1)
        )
        place = number or next(less, len(pays) + 1)

        def edit(data: Json) -> None:
            data["side_bets"][bet_number - 1]["lines"][place - 1 : place - (old is None)] = [new]

        if _saved(request, draft, form, edit, f"side_bets #{bet_number} lines #{place}"):
            return _onward(request, "rulebook:bet", draft_id, bet_number)
    patterns = {"The player's hand": form.under("hand"), "The bank's hand": form.under("bank")}
    shown = {"bet": side_bet, "bet_number": bet_number, "number": number, "patterns": patterns}
    return _page(request, draft, "line", form=form, **shown)


@administrator
@require_POST
def restore(request: StaffRequest, draft_id: int, revision_id: int) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    earlier = get_object_or_404(draft.revisions, pk=revision_id).rule_set
    what = f"Went back to version {earlier.digest[:8]}"
    with _reporting(request), _editing(request, draft, what) as data:
        data.clear()
        data.update(earlier.to_json())
    return redirect("rulebook:draft", draft_id)


@administrator
def discard(request: StaffRequest, draft_id: int) -> HttpResponse:
    draft = get_object_or_404(Draft, pk=draft_id)
    if request.method != "POST":
        return _page(request, draft, "discard")
    with _reporting(request):
        drafts.discard(request.user, draft, request.POST.get("seen", ""))
    return redirect("rulebook:draft", draft_id)


@contextmanager
def _editing(request: StaffRequest, draft: Draft, what: str = "") -> Iterator[Json]:
    seen = request.POST.get("seen", "")
    with drafts.editing(request.user, draft, seen, what) as data:
        yield data
    if draft.rules_id != seen:
        messages.success(request, "The draft is saved.")


@contextmanager
def _reporting(request: StaffRequest) -> Iterator[None]:
    try:
        yield
    except BadInput as refusal:
        messages.error(request, capfirst(str(refusal)))


def _saved(
    request: StaffRequest,
    draft: Draft,
    form: DocumentForm,
    edit: Callable[[Json], object],
    at: str = "",
) -> bool:
    if form.is_valid():
        try:
            with _editing(request, draft) as data:
                edit(data)
        except BadInput as refusal:
            form.refuse(refusal, at)
    return form.is_valid()


def _onward(request: StaffRequest, view: str, *arguments: int) -> HttpResponse:
    """After a save: to the tab that was chosen, if choosing it is what sent the form."""
    chosen = request.POST.get("next", "")
    if chosen.startswith("/") and url_has_allowed_host_and_scheme(chosen, None):
        return HttpResponseRedirect(chosen)
    return redirect(view, *arguments)


def _page(request: StaffRequest, draft: Draft, template: str, **shown: Any) -> HttpResponse:
    # A refused form keeps the digest that it began from: its numbering may no longer hold.
    context = {"draft": draft, "seen": request.POST.get("seen", draft.rules_id), "tab": template}
    return render(request, f"rulebook/{template}.html", context | shown)


def _numbered(items: Sequence[T], number: int) -> T:
    if not 1 <= number <= len(items):
        raise Http404("The draft has no such part.")
    return items[number - 1]


def _row(action: str, verb: str, count: int) -> int | None:
    """The number in a button's value, such as `up 3`."""
    return next((n for n in range(1, count + 1) if action == f"{verb} {n}"), None)


def _arrange(items: list[Any], action: str) -> int | None:
    """Removes or moves a row. Gives a moved row's new number."""
    if number := _row(action, "remove", len(items)):
        del items[number - 1]
    for verb, step in (("up", -1), ("down", 1)):
        if number := _row(action, verb, len(items)):
            items.insert(max(0, number - 1 + step), items.pop(number - 1))
            return number + step
    return None


def _amended_rules(data: Json) -> list[Json]:
    """The rules, to be changed. The way then stops going by a built-in way's name."""
    house_way = data["house_way"]
    if house_way["name"] in catalog.names("house_ways"):
        house_way["name"] += "-amended"
        house_way["title"] = f"{house_way['title'][:70]}, amended"
    rules: list[Json] = house_way["rules"]
    return rules


def _addable_bets(rules: RuleSet) -> Iterator[SideBet]:
    data = rules.to_json()
    for name in catalog.names("side_bets"):
        with suppress(BadInput):
            added = catalog.read(data | {"side_bets": [*data.get("side_bets", []), name]})
            yield added.side_bets[-1]


def _place_for_rule(house_way: HouseWay, shape: str) -> int:
    """Just above the rule that would otherwise take every hand of this shape."""
    shapes = list(wording.SHAPES)
    this_and_later = shapes[shapes.index(shape) :] if shape in shapes else []
    for number, each in enumerate(house_way.rules, 1):
        if each.shape in this_and_later and each.when == Conditions():
            return number
    return len(house_way.rules) + 1


def _rule_rows(house_way: HouseWay) -> Iterator[dict[str, Any]]:
    taken = set()
    for each in house_way.rules:
        when = wording.conditions(each.when)
        words = {"shape": wording.SHAPES[each.shape], "when": when, "low": wording.low(each)}
        yield words | {"say": each.say, "unreached": each.shape in taken}
        if not when and each.keeps_made_hand == (
            "made-hand" if each.shape == "made-hand" else None
        ):
            taken.add(each.shape)
