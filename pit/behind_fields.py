"""The part of the play form for the wagers behind a hand, and for the backers behind the bank."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from django import forms

from casino.forms import MoneyField
from paigow import money
from paigow.documents import Json
from paigow.piles import Moved
from paigow.rules import RuleSet

BACKER_ROWS: Final = 4  # at least


class BehindRow(NamedTuple):
    label: str
    fields: list[forms.BoundField]


class BehindRows:
    """Adds a row to `form` for each of `recorded`, and blank rows. With no `seat`, for backers."""

    def __init__(
        self,
        form: forms.Form,
        seat: int | None,
        recorded: Sequence[Moved] | None,
        rules: RuleSet,
    ) -> None:
        self._form, self._rows = form, list[dict[str, str]]()
        self._title, self._amount = ("Backer", "stake") if seat is None else ("Behind", "wager")
        known = [each.to_json() for each in recorded or ()]
        least = BACKER_ROWS if seat is None else rules.backline + 1
        for number in range(1, max(least, len(known) + 1) + 1):
            row = {}
            for name, field in self._fields(rules, named=recorded is not None).items():
                row[name] = key = f"behind-{seat or 'bank'}-{number}-{name}"
                whose = f"{f'Seat {seat}, ' if seat else ''}{self._title} {number}"
                field.required = False
                field.widget.attrs["aria-label"] = f"{whose}: {field.label}".capitalize()
                form.fields[key] = field
                if number <= len(known):
                    form.initial[key] = known[number - 1].get(name)
            self._rows.append(row)

    def rows(self) -> list[BehindRow]:
        return [
            BehindRow(f"{self._title} {number}", [self._form[key] for key in row.values()])
            for number, row in enumerate(self._rows, 1)
        ]

    def in_use(self) -> bool:
        return any(field.errors or field.value() for row in self.rows() for field in row.fields)

    def check(self, complaint: str | None = None) -> None:
        """Give a `complaint` if nothing may stand here."""
        for row in self._rows:
            said = self._said(row)
            if said and (complaint or self._amount not in said):
                lacking = f"Give the {self._amount}, or clear the row."
                self._form.add_error(row[self._amount], complaint or lacking)

    def entered(self) -> Json:
        """The `behind` of a record's hand or bank, if there is any."""
        behind = [said for row in self._rows if (said := self._said(row))]
        return {"behind": behind} if behind else {}

    def _said(self, row: dict[str, str]) -> Json:
        typed = {name: self._form.cleaned_data[key] for name, key in row.items()}
        return {
            name: money.plain(value) if type(value) is int else value
            for name, value in typed.items()
            if value or type(value) is int
        }

    def _fields(self, rules: RuleSet, named: bool) -> dict[str, forms.Field]:
        fields: dict[str, forms.Field] = {self._amount: MoneyField(label=self._amount.capitalize())}
        if named:
            fields["player"] = forms.CharField(label="Player", max_length=80)
        fields["paid"] = MoneyField(label="Paid, net", signed=True)
        fields["commission_taken"] = MoneyField(label="Commission taken")
        fields["fee_taken"] = MoneyField(label="Fee taken")
        if self._amount == "wager":
            fields["tip"] = forms.BooleanField(label="For the dealer")
            if rules.prepay:
                fields["prepaid"] = forms.BooleanField(label="Prepaid")
        return fields
