"""Sets any hand the house way, beside what the other ways would do with it."""

from typing import Any, Final, NamedTuple

from django import forms

from casino.forms import refusals_on
from paigow import cards, catalog
from paigow.checks import read_hand
from paigow.rules import RuleSet
from pit.forms import CardsField
from pit.replay import Split, split_of
from tables.models import Table

PAD: Final = (*cards.BY_SUIT, cards.JOKER)


class Answer(NamedTuple):
    way: str
    split: Split
    rule: str


class LookUpForm(forms.Form):
    cards = forms.CharField(
        max_length=80,
        widget=CardsField.widget,
        help_text="Type them, as in As Td 9c Jk, or tap them below.",
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.ways = _ways()
        labels = {key: label for key, (label, _) in self.ways.items()}
        self.fields["way"] = forms.ChoiceField(label="House way", choices=labels, required=False)

    @property
    def rules(self) -> RuleSet:
        return self.ways[self.cleaned_data["way"] or next(iter(self.ways))][1]

    def clean(self) -> None:
        if self.errors:
            return
        with refusals_on(self, "cards"):
            self.cleaned_data["cards"] = read_hand(self.cleaned_data["cards"], self.rules)

    def answers(self) -> list[Answer]:
        """By the way that was chosen, then by each other way for as many cards."""
        by_title = {self.rules.house_way.title: self.rules}
        for _, rules in self.ways.values():
            if rules.cards == self.rules.cards:
                by_title.setdefault(rules.house_way.title, rules)
        answers = []
        for title, rules in by_title.items():
            setting = rules.setter.set(self.cleaned_data["cards"])
            answers.append(Answer(title, split_of(setting, rules), setting.rule))
        return answers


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
