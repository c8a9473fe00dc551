from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from casino.models import Role
from casino.roles import StaffRequest, for_roles
from paigow import cards, catalog
from paigow.checks import check_shoe
from paigow.documents import Json
from paigow.errors import BadInput
from paigow.rules import RuleSet
from pit.forms import CardsField
from pit.replay import split_of
from tables.models import Table


class LookUpForm(forms.Form):
    cards = CardsField(help_text="Type them, as in As Td 9c Jk, or tap them below.")

    def __init__(self, data: Any, ways: dict[str, tuple[str, RuleSet]]) -> None:
        super().__init__(data)
        self.ways = ways
        labels = {key: label for key, (label, _) in ways.items()}
        self.fields["way"] = forms.ChoiceField(label="House way", choices=labels, required=False)

    @property
    def rules(self) -> RuleSet:
        return self.ways[self.cleaned_data["way"] or next(iter(self.ways))][1]

    def clean(self) -> None:
        if self.errors:
            return
        hand, rules = self.cleaned_data["cards"], self.rules
        try:
            if len(hand) != rules.cards:
                raise BadInput(f"This house way sets {rules.cards} cards, and this is {len(hand)}.")
            check_shoe([("the hand", hand)], rules)
        except BadInput as error:
            self.add_error("cards", str(error))


@for_roles(Role.PIT)
def look_up(request: StaffRequest) -> HttpResponse:
    ways = _ways()
    form = LookUpForm(request.GET if "cards" in request.GET else None, ways)
    ranks = range(cards.ACE, 1, -1)
    pad = [cards.card_of(rank, suit) for suit in range(4) for rank in ranks] + [cards.JOKER]
    context: Json = {"form": form, "pad": [(card, cards.NAMES[card]) for card in pad]}
    if form.is_valid():
        hand, rules = form.cleaned_data["cards"], form.rules
        setting = rules.setter.set(hand)
        ours = split_of(setting, rules)
        others = {r.house_way.title: r for _, r in ways.values() if r.cards == rules.cards}
        others.pop(rules.house_way.title)
        settings = {title: (r.setter.set(hand), r) for title, r in others.items()}
        context |= {
            "rules": rules,
            "split": ours,
            "reason": setting.rule,
            "others": [(title, split_of(s, r), s.rule) for title, (s, r) in settings.items()],
        }
    return render(request, "pit/house_way.html", context)


def _ways() -> dict[str, tuple[str, RuleSet]]:
    """Each table's own rules, then the built-in ways, with their labels."""
    ways = {}
    tables = sorted(Table.objects.filter(is_active=True), key=lambda t: -t.rule_set.cards)
    for table in tables:
        rules = table.rule_set
        ways[f"table:{table}"] = f"Table {table}: {rules.house_way.title}", rules
    for name in catalog.names("house_ways"):
        game = name if name in catalog.names() else "standard"
        rules = catalog.game(game, {"house_way": name})
        ways[name] = f"Built in: {rules.house_way.title}", rules
    return ways
