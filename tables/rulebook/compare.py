"""What differs between two rule sets, in words. Nothing that changes a digest may be left out."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from paigow.houseway import Rule
from paigow.rules import RuleSet
from paigow.sidebets import Line
from tables.rulebook import wording
from tables.rulebook.forms import BetForm
from tables.rulebook.settings_form import SettingsForm


class Fact(NamedTuple):
    label: str
    text: str


class Difference(NamedTuple):
    section: str
    label: str
    before: str  # empty if it is new
    after: str  # empty if it is gone

    def __str__(self) -> str:
        if self.before and self.after:
            return f"{self.section}, {self.label}: {self.before} → {self.after}"
        return f"{self.section}, {self.label}: {'added' if self.after else 'removed'}"


def differences(before: RuleSet, after: RuleSet) -> list[Difference]:
    old, new = _facts(before), _facts(after)
    return [
        difference
        for section in new | old
        for difference in _differences(section, old.get(section, []), new.get(section, []))
    ]


def _facts(rules: RuleSet) -> dict[str, list[Fact]]:
    way = rules.house_way
    settings = SettingsForm(None, rules).facts()
    push = wording.pattern(rules.push_on) if rules.push_on else "none"
    sections = {
        "Settings": [
            *(Fact(label, text) for name, label, text in settings if "push_on" not in name),
            Fact("Cards in a hand", str(rules.cards)),
            Fact("Bank's hand that pushes every wager", push),
            Fact("Side bets", ", ".join(rules.bets) or "none"),
            Fact("House way", f"{way.title} ({way.name})"),
        ],
        "House way": [_rule(rule) for rule in way.rules],
    }
    for name, bet in rules.bets.items():
        terms = BetForm(None, bet).facts()
        sections[f"Side bet {name}"] = [Fact(*fact[1:]) for fact in terms if fact[2] != "none"]
        sections[f"Pay table of {name}"] = [_line(line) for line in bet.lines]
    return sections


def _rule(rule: Rule) -> Fact:
    # The sentence is free text, so the reviewer is shown what the rule really does as well.
    when = wording.conditions(rule.when)
    does = f"{f'If {when}, play' if when else 'Play'} low: {wording.low(rule)}."
    return Fact(wording.SHAPES[rule.shape], f"{does} “{rule.say}”")


def _line(line: Line) -> Fact:
    envy = f", envy {wording.chips(line.envy_cents)}" if line.envy_cents else ""
    return Fact(line.name, f"{wording.pays(line)}{envy} ({wording.needs(line)})")


def _differences(section: str, old: list[Fact], new: list[Fact]) -> Iterator[Difference]:
    gone, come = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    for i, j, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        for step in range(1, size + 1):
            del gone[i + step], come[j + step]
    for place, fact in list(come.items()):
        if was := next((n for n in gone if gone[n] == fact), None):
            del gone[was], come[place]
            yield Difference(section, fact.label, f"place {was}", f"place {place}: {fact.text}")
    for place, fact in come.items():
        alike = (n for n in gone if gone[n].label == fact.label)
        was = min(alike, key=lambda n: abs(n - place), default=None)
        yield Difference(section, fact.label, gone.pop(was).text if was else "", fact.text)
    for fact in gone.values():
        yield Difference(section, fact.label, fact.text, "")
