from datetime import datetime

from django import template
from django.utils import timezone

from casino.seen import fingerprint
from pit import findings, replay, timeline
from tables.models import Finding

register = template.Library()

register.filter(fingerprint)
register.filter(replay.position)
register.filter(timeline.step_words)


@register.filter
def kind_name(kind: str) -> str:
    return findings.KINDS.get(kind, kind)


@register.filter
def seen(finding: Finding) -> str:
    return fingerprint(findings.version(finding))


@register.filter
def elapsed(since: datetime) -> str:
    """Django's `timesince` stops at minutes, and a dealer who is waiting counts seconds."""
    seconds = max(int((timezone.now() - since).total_seconds()), 0)
    for size, unit in ((86_400, "d"), (3600, "h"), (60, "min")):
        if seconds >= size:
            return f"{seconds // size} {unit}"
    return f"{seconds} s"


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def spaced(slug: str) -> str:
    return slug.replace("-", " ")
