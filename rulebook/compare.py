"""What differs between two rule sets, in words. Nothing that changes a digest may be left out."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from paigow.houseway import Rule
from paigow.money import chips
from paigow.rules import RuleSet
from paigow.sidebets import PayLine
from rulebook import wording
from rulebook.forms import BetForm
from rulebook.settings_form import SettingsForm

_WAY = "House way"


class Fact(NamedTuple):
    label: str
    text: str


class RuleDifference(NamedTuple):
    section: str
    label: str
    before: str  # empty if it is new
    after: str  # empty if it is gone
    # Its number before and after, where order matters: in a house way, or for a moved line.
    was: int | None = None
    now: int | None = None

    def __str__(self) -> str:
        if not (self.before and self.after):
            change = "added" if self.after else "removed"
        elif self.before == self.after:
            change = f"moved from {self.was} to {self.now}"
        else:
            change = f"rule {self.now} changed" if self.now else f"{self.before} → {self.after}"
        return f"{self.section}, {self.label}: {change}"

    def runs(self) -> list[tuple[str, str, bool]]:
        """Before and after, cut into runs of words, each with whether the two differ."""
        old, new = self.before.split(), self.after.split()
        return [
            (" ".join(old[a:b]), " ".join(new[c:d]), kind != "equal")
            for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        ]


def differences(before: RuleSet, after: RuleSet) -> list[RuleDifference]:
    old, new = _facts(before), _facts(after)
    return [
        difference
        for section in new | old
        for difference in _differences(section, old.get(section, []), new.get(section, []))
    ]


def stale_sentences(before: RuleSet, after: RuleSet) -> list[int]:
    """The numbers of the rules that do something new, yet tell the dealer what they did before."""
    old = before.house_way.rules
    sentences = {rule.say for rule in old if rule not in after.house_way.rules}
    numbered = enumerate(after.house_way.rules, 1)
    return [number for number, rule in numbered if rule.say in sentences and rule not in old]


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
        _WAY: [_rule(rule) for rule in way.rules],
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


def _line(line: PayLine) -> Fact:
    envy = f", envy {chips(line.envy_cents)}" if line.envy_cents else ""
    group = f", in the group {line.group}" if line.group else ""
    return Fact(line.name, f"{line.terms}{envy}{group} ({wording.needs(line)})")


def _differences(section: str, old: list[Fact], new: list[Fact]) -> Iterator[RuleDifference]:
    gone, come = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    for i, j, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        for step in range(1, size + 1):
            del gone[i + step], come[j + step]
    for now, fact in list(come.items()):
        if was := next((n for n in gone if gone[n] == fact), None):
            del gone[was], come[now]
            yield RuleDifference(section, fact.label, fact.text, fact.text, was, now)

    def difference(label: str, was: int | None, now: int | None) -> RuleDifference:
        before, after = gone.pop(was).text if was else "", come[now].text if now else ""
        return RuleDifference(
            section, label, before, after, *((was, now) if section == _WAY else ())
        )

    for now, fact in come.items():
        alike = (n for n in gone if gone[n].label == fact.label)
        yield difference(fact.label, min(alike, key=lambda n: abs(n - now), default=None), now)
    for was, fact in list(gone.items()):
        yield difference(fact.label, was, None)
