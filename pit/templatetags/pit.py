from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from casino.seen import fingerprint
from casino.templatetags.chung import cards
from pit import finding_cards, findings, replay, timeline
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
def with_cards(finding: Finding) -> SafeString:
    """The finding's sentence, with its hands drawn. `finding` comes from `with_detail`."""

    def drawn(hand: finding_cards.Layout) -> SafeString:
        rows = format_html_join("", "{}", ([cards(row, "small")] for row in hand))
        return format_html('<span class="split">{}</span>', rows)

    pieces = finding_cards.pieces(finding.message, vars(finding)["layouts"])
    return format_html_join("", "{}", ([p if isinstance(p, str) else drawn(p)] for p in pieces))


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
