from dataclasses import asdict, fields
from random import SystemRandom
from typing import Any

from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from casino.forms import MoneyField
from casino.roles import EVERYONE, StaffRequest, for_roles
from paigow.cards import NAMES, parse, show
from paigow.documents import Json
from paigow.errors import BadInput, Conflict
from paigow.houseway import low_size
from paigow.money import dollars
from paigow.odds import best_play
from paigow.result import Result
from paigow.rules import RuleSet
from paigow.setting import Setting, splits
from paigow.sidebets import AND
from practice import games, hands
from practice.solo import BANKROLL_CENTS, MAIN, Solo, deals_three_first

CHIPS = (1, 5, 25, 100, 500)
_SESSION_KEY = "practice-solo"


class BetsForm(forms.Form):
    def __init__(self, rules: RuleSet, data: Any) -> None:
        super().__init__(data)
        self.fields[MAIN] = MoneyField(required=False)
        for name in rules.bets:
            self.fields[f"side-{name}"] = MoneyField(required=False)

    def amounts(self) -> tuple[int, dict[str, int]]:
        for errors in self.errors.values():
            raise BadInput("bad-field", str(errors[0]))
        side = {name: cents or 0 for name, cents in self.cleaned_data.items()}
        return side.pop(MAIN), {name.removeprefix("side-"): cents for name, cents in side.items()}


@for_roles(*EVERYONE, only_to_act=True)
def play(request: StaffRequest) -> HttpResponse:
    offered = games.solo_games()
    solo = _saved(request, offered)
    refusal = ""
    if request.POST.get("number") == str(solo.number):
        try:
            _move(solo, request.POST, offered)
        except BadInput as error:
            refusal = str(error)
        else:
            solo.number += 1
            request.session[_SESSION_KEY] = asdict(solo)
            if not request.htmx:
                return redirect("practice:solo")
    rules = offered[solo.game].rules
    context = {"solo": solo, "rules": rules, "games": offered, "refusal": refusal}
    page = "practice/solo_table.html" if request.htmx else "practice/solo.html"
    return render(request, page, context | _felt(solo, rules))


@for_roles(*EVERYONE, only_to_act=True)
def hint(request: StaffRequest) -> HttpResponse:
    """The best play of the hand in play. It is asked for apart, since the first takes seconds."""
    offered = games.solo_games()
    solo = _saved(request, offered)
    if not solo.hand or request.GET.get("number") != str(solo.number):
        return JsonResponse(Conflict("no-hand-dealt", "That hand is over.").to_json(), status=409)
    rules = offered[solo.game].rules
    setting, gain = best_play.advise(solo.cards, rules, parse(solo.bank) if rules.face_up else ())
    worth = round(gain * solo.wager_cents)
    say = "The house way is the best play here."
    if gain > 0:
        by = (
            f"{'' if rules.face_up else 'about '}{dollars(worth)} more"
            if worth
            else "a little more"
        )
        say = f"Best play: worth {by} than the house way{'' if rules.face_up else ', on average'}."
    return JsonResponse({"low": show(setting.low), "rule": say})


def _saved(request: StaffRequest, offered: dict[str, games.Game]) -> Solo:
    saved = request.session.get(_SESSION_KEY, {})
    solo = Solo(**{each.name: saved[each.name] for each in fields(Solo) if each.name in saved})
    if solo.game not in offered:  # its table has changed rules since
        solo = Solo(balance_cents=solo.balance_cents, number=solo.number + 1)
    return solo


def _move(solo: Solo, said: Any, offered: dict[str, games.Game]) -> None:
    rules = offered[solo.game].rules
    match said.get("do"):
        case "deal":
            solo.deal(SystemRandom(), rules, *BetsForm(rules, said).amounts())
        case "play":
            solo.play(rules, said.get("low", ""))
        case "top-up":
            solo.top_up()
        case "choose" if said.get("game") in offered:
            solo.choose(said["game"])
        case _:
            raise BadInput("not-on-offer", "That is not on offer at this table.")


def _felt(solo: Solo, rules: RuleSet) -> Json:
    result = solo.result(rules)
    felt: Json = {
        "chips": CHIPS,
        "spots": _spots(solo, rules, result),
        "low_places": range(low_size(rules.cards)),
        "high_places": range(rules.cards - low_size(rules.cards)),
        "balance_cents": solo.balance_cents - (solo.staked_cents if solo.hand else 0),
        "may_top_up": not solo.hand and solo.balance_cents < BANKROLL_CENTS / 5,
    }
    if solo.hand:
        felt |= _to_set(solo, rules)
    if result:
        due = result.hand(1)
        ours, banks = hands.playing(due.shown), hands.playing(result.bank.shown)
        felt |= {
            "due": due,
            "pushes_all": rules.pushes_on(banks.low + banks.high),
            "ours": hands.called(ours, rules) | hands.duels(ours, banks, rules),
            "bank": hands.called(banks, rules),
        }
    return felt


def _to_set(solo: Solo, rules: RuleSet) -> Json:
    """The engine names every setting and marks the fouls, so the script only looks them up."""
    setter, way = rules.setter, rules.setter.set(solo.cards)
    settings = {}
    for low, high in splits(solo.cards):
        named = hands.called(Setting(low, high), rules)
        settings[" ".join(sorted(NAMES[card] for card in low))] = {
            "low": named["low_name"],
            "high": named["high_name"],
            "foul": setter.is_foul(low, high),
        }
    return {
        "dealt": [(card, NAMES[card]) for card in sorted(solo.cards, reverse=True)],
        "advice": {"settings": settings, "low": show(way.low), "rule": way.rule},
        "first_three": solo.cards[:3] if deals_three_first(rules) else (),
        "bank": hands.called(setter.set(parse(solo.bank)), rules) if rules.face_up else None,
    }


def _spots(solo: Solo, rules: RuleSet, result: Result | None) -> list[Json]:
    """The betting circles, the main wager's first."""
    due = result and result.hand(1)
    main = {
        "field": MAIN,
        "title": "Wager",
        "cents": solo.wager_cents,
        "most_cents": rules.max_wager_cents,
        "limits": rules.limits,
        "won": due,
    }
    side = [
        {
            "field": f"side-{bet.name}",
            "title": bet.title,
            "cents": solo.side_cents.get(bet.name, 0),
            "most_cents": bet.max_cents,
            "limits": bet.limits,
            "won": due and due.side.get(bet.name),
            "bet": bet,
            "hit": due.side[bet.name].line.split(AND) if due and bet.name in due.side else (),
            "meter_cents": bet.meter and solo.meters_cents.get(bet.name, bet.meter.seed_cents),
        }
        for bet in rules.side_bets
    ]
    return [main, *side]
