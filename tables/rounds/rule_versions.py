from django.utils import timezone

from casino.db import locks
from casino.history import chain
from paigow.rules import RuleSet
from tables.models import RuleVersion


def store_rules(rules: RuleSet, by: str = "") -> str:
    """Keeps a rule set, if it is new, and returns its digest."""
    stored = RuleVersion.objects.filter(pk=rules.digest)
    if not stored.exists():
        with locks.locked_transaction():
            locks.hold_property()
            if not stored.exists():
                version = RuleVersion(
                    digest=rules.digest,
                    name=rules.name,
                    content=rules.to_json(),
                    by=by,
                    at=timezone.now(),
                )
                chain.seal(chain.PROPERTY, f"rules {version}", [version])
    return rules.digest
