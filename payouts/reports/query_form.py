"""Reads a report's query, whether it comes from a page, the API or the command line."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms

from casino.models import House, Staff
from paigow.errors import BadInput
from payouts import days
from payouts.forms import DayField
from payouts.models import Meter, Total, Tray
from payouts.query import LABELS, Query
from payouts.reports.base import Report


class QueryForm(forms.Form):
    """With no days, it asks for the month to date."""

    def __init__(self, report: Report, given: Mapping[str, Any]) -> None:
        last = days.current(House.get())
        data = {name: given.get(name) or "" for name in ("from", "to", "by", *report.filters)}
        data["to"] = data["to"] or last
        if not data["from"]:
            with suppress(forms.ValidationError):
                last = DayField().clean(data["to"])
            data["from"] = last.replace(day=1)
        data["by"] = data["by"] or next(iter(report.groupings), "")
        if "figure" in data:
            data["figure"] = data["figure"] or "rake"
        super().__init__(data)
        self.report = report
        self.fields["from"] = DayField(label="From")
        self.fields["to"] = DayField(label="To")
        if report.groupings:
            by = {name: LABELS[name] for name in report.groupings}
            self.fields["by"] = _choice("By", by, ", ".join(by))
        for name in report.filters:
            self.fields[name] = self._filter(name)

    def clean(self) -> None:
        first, last = self.cleaned_data.get("from"), self.cleaned_data.get("to")
        if first and last and first > last:
            self.add_error("from", f"{first} is after the last day, {last}.")

    def query(self) -> Query:
        """Raises BadInput, naming the field."""
        for name, errors in self.errors.items():
            raise BadInput("bad-report-query", f"{name}: {errors[0]}")
        data = self.cleaned_data
        filters = {name: str(data[name]) for name in self.report.filters if data[name]}
        return Query(
            data["from"], data["to"], data.get("by", ""), filters, self.report.hidden_round()
        )

    def offer_choices(self, query: Query) -> None:
        """Fills each list with what the period holds. Only a page needs them."""
        totals = Total.objects.filter(day__range=(query.first, query.last))
        seen = set(totals.filter(name="rounds").values_list("dealer", "shift", "game").distinct())
        offered = {name: {row[n] for row in seen} for n, name in enumerate(_FROM_TOTALS)}
        if "bet" in self.fields:
            names = totals.filter(name__startswith="bets/").values_list("name", flat=True)
            offered["bet"] = {name.partition("/")[2] for name in names.distinct()}
            offered["bet"] |= set(Meter.objects.values_list("bet", flat=True))
        for name, field in self.fields.items():
            if name in offered and not isinstance(field, forms.ChoiceField):
                values = sorted(offered[name] | {query.filters.get(name, ""), ""})
                field.widget = forms.Select(choices=[(v, v or "All") for v in values])

    def _filter(self, name: str) -> forms.Field:
        if name == "for":
            return DayField(label=LABELS[name], required=False)
        choices = self.report.choices(name)
        if name == "table":
            choices = {code: code for code in Tray.codes()}
        elif name == "banked":
            choices = {"house": "House", "player": "Player"}
        if choices is None:
            checks = [_on_the_staff] if name == "dealer" else []
            return forms.CharField(
                label=LABELS[name], max_length=80, required=False, validators=checks
            )
        return _choice(LABELS[name], choices if name == "figure" else {"": "All"} | choices)


def every_filter() -> list[str]:
    return sorted({name for report in Report.every().values() for name in report.filters})


def not_taken(report: Report, given: Mapping[str, Any]) -> str | None:
    """A grouping or a filter that only other reports have. To ignore it would mislead."""
    taken = {*report.filters, *(["by"] if report.groupings else [])}
    asked = (name for name in ("by", *every_filter()) if given.get(name))
    return next((name for name in asked if name not in taken), None)


_FROM_TOTALS = ("dealer", "shift", "game")


def _choice(label: str, choices: dict[str, str], listed: str = "") -> forms.ChoiceField:
    message = f"Choose one of {listed}." if listed else "There is none by that name."
    return forms.ChoiceField(
        label=label, choices=choices, required=False, error_messages={"invalid_choice": message}
    )


def _on_the_staff(username: str) -> None:
    if "\0" not in username and not Staff.objects.filter(username=username).exists():
        raise forms.ValidationError("There is none by that name.")
