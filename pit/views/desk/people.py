"""Finding, adding, barring and identifying players, and naming guests."""

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from casino.db import locks
from casino.forms import refusals_on
from casino.history import chain
from casino.models import House, Role
from casino.roles import StaffRequest, for_roles
from casino.seen import fingerprint
from payouts import days
from payouts.query import Query
from pit.desk import directory, forms
from pit.desk.directory import Directory, Entered
from pit.desk.reports import CashLog, Ratings
from pit.paging import page_of
from pit.views.desk.common import day_asked, form_page, posted
from players import cards
from players.cards import Details
from players.models import Identity, Player, PlayerChange, folded


@for_roles(Role.PIT)
def listing(request: StaffRequest) -> HttpResponse:
    form, search = forms.NewPlayerForm(posted(request)), forms.SearchForm(request.GET)
    if form.is_valid():
        with refusals_on(form, "card"):
            added = cards.add(Details(**form.cleaned_data), request.user.username)
            return redirect("desk:player", added.pk)
    found = Player.objects.all()
    if search.is_valid() and (typed := search.cleaned_data["q"]):
        found = found.filter(Q(name__icontains=typed) | Q(folded_card__startswith=folded(typed)))
    context = {"form": form, "search": search, "page": page_of(found, request)}
    return render(request, "pit/desk/players.html", context, status=400 if form.errors else 200)


@for_roles(Role.PIT)
def player(request: StaffRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)
    now = {"name": player.name, "barred": player.barred}
    seen = fingerprint(cards.as_shown(player))
    form = forms.PlayerForm(posted(request), initial=now | {"seen": seen})
    if form.is_valid():
        said = form.cleaned_data
        with refusals_on(form):
            details = Details(player.card, said["name"], said["barred"])
            cards.change(details, request.user.username, said["reason"], said["seen"])
            messages.success(request, "Saved.")
            return redirect("desk:player", player.pk)
    today = days.current(House.get())
    year = Query(today.replace(month=1, day=1), today, filters={"player": player.card})
    context = {
        "player": player,
        "form": form,
        "identity": Identity.latest_of(player.card),
        "changes": PlayerChange.objects.filter(card=player.card).order_by("-link")[:20],
        "links": {
            "Rating by visit": year.url(Ratings.url_name, "visit"),
            "Rating by day": year.url(Ratings.url_name, "day"),
            "Cash log": year.url(CashLog.url_name),
        },
    }
    return render(request, "pit/desk/player.html", context, status=400 if form.errors else 200)


@for_roles(Role.PIT, only_to_act=True)
def identify(request: StaffRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)
    back = reverse("desk:player", args=[player.pk])
    known = Identity.latest_of(player.card) or Identity(name=player.name)
    initial = {name: getattr(known, name) for name in forms.PAPERS}
    form = forms.IdentityForm(posted(request), initial=initial)
    if form.is_valid():
        with locks.locked_transaction():
            chain.seal(chain.PROPERTY, "an identity", [form.identity(player.card, request.user)])
        return redirect(back)
    about = "Take these from their own papers. A cash filing and a tax form both need them."
    return form_page(request, form, f"{player}'s identity", about, "Save", back)


@for_roles(Role.PIT)
def guests(request: StaffRequest) -> HttpResponse:
    day, _ = day_asked(request)
    people, house = Directory(day, day), House.get()
    stays = [
        stay
        for stay in people.stays
        if days.gaming_day(stay.since, house) <= day
        and (stay.until is None or day <= days.gaming_day(stay.until, house))
    ]
    people.look_up(people.text_for(stay.entered) for stay in stays)
    rows = [(stay, people.who(stay.entered)) for stay in reversed(stays)]
    context = {"form": forms.DayForm(initial={"day": day}), "rows": rows}
    return render(request, "pit/desk/guests.html", context)


@for_roles(Role.PIT, only_to_act=True)
def name_guest(request: StaffRequest) -> HttpResponse:
    asked = forms.GuestQuery(request.GET)
    if not asked.is_valid():
        raise Http404
    entered, by = Entered(*asked.cleaned_data.values()), request.user.username
    card, back = directory.naming_of(entered), reverse("desk:guests")
    form = forms.NamingForm(posted(request), initial={"card": card, "seen": fingerprint(card)})
    if form.is_valid():
        said = form.cleaned_data
        with refusals_on(form), locks.locked_transaction(entered.table):
            if said["card"] and said["name"]:
                cards.add(Details(said["card"], said["name"]), by)
            directory.name(entered, said["card"], by, said["seen"])
            messages.success(request, "Their play and their cash have gone with them.")
            return redirect(back)
    title = f"Name {entered.text or 'a guest'} at {entered.table}"
    about = (
        "All their play and cash from this visit goes to the player. The tablet shows no change."
    )
    return form_page(request, form, title, about, "Name them", back)
