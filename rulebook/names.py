"""Changed rules must not pass for built-in ones: reports, records and tablets go by the name."""

from paigow import catalog
from paigow.errors import BadInput, quote
from paigow.rules import RuleSet
from rulebook import rule_sets


def of_the_house(rules: RuleSet) -> RuleSet:
    """The same rules, with "house" before a name or title that is a built-in game's."""
    data = rules.to_json()
    if _takes_name(rules):
        data["name"] = f"house-{rules.name}"
    if _takes_title(rules):
        data["title"] = f"House {rules.title}"
    if _takes_way_name(rules):
        data["house_way"]["name"] += "-amended"
    return catalog.read(data)


def made_distinct(rules: RuleSet) -> RuleSet:
    return rules if rules in rule_sets.built_in() else of_the_house(rules)


def check(rules: RuleSet, before: RuleSet | None = None) -> None:
    """Refuses a built-in's name, unless the rules already had it `before`."""
    if rules in rule_sets.built_in():
        return
    way = rules.house_way
    for field, name, earlier, taken in (
        ("name", rules.name, before and before.name, _takes_name(rules)),
        ("title", rules.title, before and before.title, _takes_title(rules)),
        ("house_way name", way.name, before and before.house_way.name, _takes_way_name(rules)),
    ):
        if taken and name != earlier:
            raise BadInput(
                "built-in-name",
                f"{field}: built-in rules are called {quote(name)}, so choose another",
            )


def _takes_name(rules: RuleSet) -> bool:
    return rules.name.casefold() in catalog.names()


def _takes_title(rules: RuleSet) -> bool:
    return rules.title.casefold() in (game.title.casefold() for game in rule_sets.built_in())


def _takes_way_name(rules: RuleSet) -> bool:
    name = rules.house_way.name.casefold()
    built_in = name in catalog.names("house_ways")
    return built_in and rules.house_way.rules != catalog.house_way(name).rules
