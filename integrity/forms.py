from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils import timezone

from casino.forms import refusals_as_invalid
from casino.history import keyring
from integrity.verify import heads
from payouts.forms import DayField
from rulebook.models import Draft
from tables.models import RuleVersion, Table


class VerifyForm(forms.Form):
    heads = forms.CharField(
        label="Chain heads printed earlier (optional)",
        help_text="One a line. With them, a round deleted from the end of a chain shows too.",
        required=False,
        widget=forms.Textarea({"rows": 3, "placeholder": "T1:412:9f86d081884c7d65"}),
    )

    def clean_heads(self) -> str:
        text: str = self.cleaned_data["heads"]
        with refusals_as_invalid():
            heads.parse(text)
        return text


class _Day(DayField):
    default_validators = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2199, 1, 1))]


class ReauditForm(forms.Form):
    first = _Day(label="From gaming day")
    last = _Day(label="To")
    table = forms.ChoiceField(required=False)
    game = forms.ChoiceField(required=False)
    rules = forms.ChoiceField(label="Settle by", required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        tables = dict(Table.objects.values_list("code", "rules"))
        drafts = set(Draft.objects.filter(state=Draft.State.OPEN).values_list("rules", flat=True))
        games = RuleVersion.objects.order_by("name").values_list("name", "name").distinct()
        self._offer("table", "Every table", {code: code for code in tables})
        self._offer("game", "Every game", dict(games))
        shelves = _shelves(drafts, current=set(tables.values()))
        self._offer("rules", "The rules that each round was played by", shelves)
        # A draft is most often a change to the game that it was copied from.
        if (asked := self.initial.get("rules")) in drafts:
            origins = Draft.objects.filter(rules=asked).values_list("origin__name", flat=True)
            self.initial["game"] = origins.last()

    def _offer(self, name: str, blank: str, choices: dict[str, Any]) -> None:
        field: Any = self.fields[name]
        field.choices = {"": blank} | choices

    def clean_last(self) -> date:
        last: date = self.cleaned_data["last"]
        if last < self.cleaned_data.get("first", last):
            raise forms.ValidationError("This is before the first day.")
        return last


def _shelves(drafts: set[str], current: set[str]) -> dict[str, dict[str, str]]:
    """Every saved rule set's label by its digest, in groups."""
    shelves: dict[str, dict[str, str]] = {"Drafts": {}, "Current": {}, "Earlier": {}}
    for version in RuleVersion.objects.order_by("name", "-at").iterator(20):
        digest = version.digest
        shelf = "Current" if digest in current else "Drafts" if digest in drafts else "Earlier"
        shelves[shelf][digest] = describe(version)
    return {name: shelf for name, shelf in shelves.items() if shelf}


def describe(version: RuleVersion) -> str:
    day = timezone.localdate(version.at)
    return f"{version.content['title']} · {version.digest[:8]} · saved {day}"


class SavedKeyForm(forms.Form):
    copy = forms.FileField(label="Choose the file from where you put it")

    def clean_copy(self) -> list[str]:
        found = keyring.parse(self.cleaned_data["copy"].read(keyring.MAX_FILE_BYTES))
        held = list(keyring.held().values())
        if not held or not set(held) <= set(found):
            raise forms.ValidationError("That file is not this house's key. Download it again.")
        return held
