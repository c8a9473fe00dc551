"""Most of a tablet's screen is as it was a step ago, so its parts are drawn once and kept."""

from collections.abc import Hashable
from functools import lru_cache

from django.template import Context, Engine, Library
from django.utils.safestring import SafeString

register = Library()


@register.simple_tag
@lru_cache(maxsize=8192)  # about 14 parts a screen, on a floor of 500 tables
def draw(name: str, **values: Hashable) -> SafeString:
    """As `{% include name with ... only %}`, for a template that shows nothing but its values."""
    return Engine.get_default().get_template(name).render(Context(values, use_l10n=False))
