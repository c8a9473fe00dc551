"""Filters and tags that every template has without loading them."""

from collections.abc import Iterable
from functools import cache

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from casino import navigation
from paigow import cards as deck
from paigow import money

register = template.Library()

_SUITS = [("spades", "♠"), ("hearts", "♥"), ("diamonds", "♦"), ("clubs", "♣")]


@register.filter
def dollars(amount: int | str | None) -> str:
    """Cents, or a JSON amount such as "23.75", as $23.75."""
    if amount is None or amount == "":
        return "—"
    return money.dollars(amount if isinstance(amount, int) else money.parse(amount))


@register.filter
def signed(amount: int | str | None) -> str:
    text = dollars(amount)
    return f"+{text}" if text.startswith("$") and text != "$0.00" else text


@register.filter
def chips(amount: int | str | None) -> str:
    """As a dealer says it: $25, but $12.50."""
    return dollars(amount).removesuffix(".00")


@register.simple_tag
@cache
def card(number: int) -> SafeString:
    if number == deck.JOKER:
        rank, (suit, pip), label = "JK", ("joker", "★"), "joker"
    else:
        rank = deck.rank_letter(deck.RANK[number]).replace("T", "10")
        suit, pip = _SUITS[deck.SUIT[number]]
        label = f"{rank} of {suit}"
    # U+FE0E keeps a tablet from drawing the suit as an emoji.
    face = '<span class="card {}" role="img" aria-label="{}"><b>{}</b><i>{}\ufe0e</i></span>'
    return format_html(face, suit, label, rank, pip)


@register.simple_tag
def cards(hand: str | Iterable[int] | None, size: str = "") -> SafeString:
    """Card faces, from notation or numbers. `size` is "small", "large" or empty."""
    numbers = deck.parse(hand) if isinstance(hand, str) else hand or ()
    faces = SafeString("".join(map(card, numbers)))
    return format_html('<span class="cards {}">{}</span>', size, faces)


@register.simple_tag(takes_context=True)
def menu_bars(context: template.RequestContext) -> navigation.Bars:
    return navigation.bars(context["user"], context["house"], context.request.path)


@register.filter
def beside(ours: Iterable[object], theirs: Iterable[object]) -> list[tuple[object, object]]:
    return list(zip(ours, theirs, strict=True))
