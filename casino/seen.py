"""A person signs what they saw: a form that changes something says what it was drawn from.

The page puts `fingerprint(shown)` in the form's hidden `seen` field. The code that makes the change
works out `shown` again under its lock, and first calls `check`.
"""

import hashlib
import json
from typing import Any

from django import forms
from django.core.serializers.json import DjangoJSONEncoder

from paigow.errors import Conflict


class Stale(Conflict):
    """What the page showed has changed since it was drawn. Draw it again, from what is true now."""


class SeenForm(forms.Form):
    """Give it `initial={"seen": fingerprint(shown)}`. A form sent without one is stale."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)


class KeepsTyping(forms.Form):
    """It sends back the values that it was drawn with, and so knows which ones were changed."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            field.show_hidden_initial = not field.widget.is_hidden

    def laid_over(self, fresh: forms.BaseForm) -> dict[str, Any]:
        """Data for this form after a stale refusal: what was changed in it, and `fresh` elsewhere.

        A field that was left alone must not undo what a colleague has done since.
        """
        data = {}
        for field in fresh:
            is_typed = not field.is_hidden and field.name in self.changed_data
            data[field.html_name] = (self[field.name] if is_typed else field).value()
            data[field.html_initial_name] = field.value()
        return data


def fingerprint(shown: object) -> str:
    """`shown` is plain data: text, numbers, dates, and lists, tuples and dicts of them."""
    text = json.dumps(shown, sort_keys=True, cls=DjangoJSONEncoder)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def check(seen: str | None, shown: object, subject: str) -> None:
    """`subject` starts the refusal's sentence. `seen` is None for a caller that is not a page."""
    if seen is not None and seen != fingerprint(shown):
        raise Stale(
            "stale-page",
            f"{subject} has changed since you opened the page, so nothing was done. "
            "Check it as it is now, then try again.",
        )
