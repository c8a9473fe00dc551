from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils import timezone

from paigow.errors import BadInput
from pit.integrity.verify import heads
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
        try:
            heads.parse(text)
        except BadInput as error:
            raise forms.ValidationError(str(error)) from None
        return text


class _Day(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    default_validators = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2199, 1, 1))]


class ReauditForm(forms.Form):
    first = _Day(label="From gaming day")
    last = _Day(label="To")
    table = forms.ChoiceField(required=False)
    game = forms.ChoiceField(required=False)
    rules = forms.ChoiceField(label="Settle by", required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        versions = list(RuleVersion.objects.order_by("name", "-at"))
        choices = {
            "table": ("Every table", {table.code: table.code for table in Table.objects.all()}),
            "game": ("Every game", {version.name: version.name for version in versions}),
            "rules": (
                "The rules that each round was played by",
                {version.digest: describe(version) for version in versions},
            ),
        }
        for name, (default, others) in choices.items():
            field: Any = self.fields[name]
            field.choices = {"": default} | others

    def clean_last(self) -> date:
        last: date = self.cleaned_data["last"]
        if last < self.cleaned_data.get("first", last):
            raise forms.ValidationError("This is before the first day.")
        return last


def describe(version: RuleVersion) -> str:
    day = timezone.localdate(version.at)
    return f"{version.content['title']} · {version.digest[:8]} · saved {day}"
