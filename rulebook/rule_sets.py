"""The rule sets that a house has, by digest."""

from django.db.models import Max, QuerySet
from django.http import Http404

from paigow import catalog
from paigow.rules import RuleSet
from rulebook.models import Draft, Publication
from tables.models import RuleVersion, stored_rules


def built_in() -> list[RuleSet]:
    """The standard game first."""
    return [catalog.game(name) for name in sorted(catalog.names(), key=lambda n: n != "standard")]


def published() -> list[RuleSet]:
    """The house's own rule sets, the most lately published first."""
    latest = Publication.objects.values("rules").annotate(last=Max("link")).order_by("-last")
    ours = latest.exclude(rules__in=[rules.digest for rules in built_in()])
    return [stored_rules(digest) for digest in ours.values_list("rules", flat=True)]


def find(digest: str) -> RuleSet:
    """A built-in game is stored only once something uses it, so those are looked at first."""
    try:
        return next((r for r in built_in() if r.digest == digest), None) or stored_rules(digest)
    except RuleVersion.DoesNotExist:
        raise Http404("There is no such rule set.") from None


def open_drafts(rules: RuleSet) -> QuerySet[Draft]:
    return Draft.objects.filter(rules=rules.digest, state=Draft.State.OPEN)


def is_approved(rules: RuleSet) -> bool:
    """Whether it is built in, or a pit boss has published it."""
    return rules in built_in() or Publication.objects.filter(rules=rules.digest).exists()


def is_only_drafted(rules: RuleSet) -> bool:
    """Rules can also reach a table with imported rounds, and those are not a draft's."""
    stored = RuleVersion.objects.filter(pk=rules.digest, revisions__isnull=False, tables=None)
    return not is_approved(rules) and stored.exists()
