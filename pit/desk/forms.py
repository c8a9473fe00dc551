import re
import uuid
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms
from django.utils import timezone

from casino.forms import MoneyField, NoteField, PinField, refusals_as_invalid
from casino.models import Role, Staff
from casino.seen import SeenForm
from payouts.forms import DayField, choice_of_staff
from payouts.models import BuyIn, Tray
from players import cards, tax_numbers
from players.models import Identity, TaxForm

_NO_MEMORY = {"autocomplete": "off"}


class CardField(forms.CharField):
    widget = forms.TextInput(_NO_MEMORY)

    def clean(self, value: Any) -> str:
        text: str = super().clean(value)
        with refusals_as_invalid():
            return text and cards.card_number(text)


class DayForm(forms.Form):
    day = DayField(label="Gaming day", required=False)
    player = forms.CharField(max_length=160, required=False, widget=forms.HiddenInput)


class SearchForm(forms.Form):
    q = forms.CharField(label="Card or name", max_length=80, required=False)


class NewPlayerForm(forms.Form):
    card = CardField(label="Card number", help_text="Scan it or key it. It can never change.")
    name = forms.CharField(max_length=80)


class PlayerForm(SeenForm):
    name = forms.CharField(max_length=80)
    barred = forms.BooleanField(label="Barred: no dealer can seat them", required=False)
    reason = NoteField(required=False, help_text="Needed to set or lift a bar.")

    def clean(self) -> None:
        if "barred" in self.changed_data and not self.cleaned_data.get("reason"):
            self.add_error("reason", "Say why.")


class GuestQuery(forms.Form):
    table = forms.SlugField(max_length=64)
    visit = forms.SlugField(max_length=40)
    was = forms.CharField(max_length=80, required=False)


class NamingForm(SeenForm):
    card = CardField(
        label="Card number", required=False, help_text="Leave it empty to take a naming back."
    )
    name = forms.CharField(max_length=80, required=False, help_text="Only for a new card.")


class ReasonForm(forms.Form):
    reason = NoteField()


class VoidTaxFormForm(ReasonForm):
    """A payment that a cashier signed for is taken back only with a cashier."""

    def __init__(self, *args: Any, filed: TaxForm, **options: Any) -> None:
        super().__init__(*args, **options)
        if filed.cashier:
            self.fields["cashier"] = choice_of_staff(Role.CAGE, "Cashier")
            self.fields["cashier_pin"] = PinField(label="Cashier's PIN")


class LateBuyInForm(forms.Form):
    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    table = forms.ChoiceField(choices=lambda: [(code, code) for code in Tray.codes()])
    at = forms.DateTimeField(
        label="Time",
        initial=timezone.localtime,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )
    player = forms.CharField(label="Card or name, if known", max_length=80, required=False)
    kind = forms.ChoiceField(choices=BuyIn.Kind.choices)
    cents = MoneyField(label="Amount")

    def clean_cents(self) -> int:
        cents: int = self.cleaned_data["cents"]
        if not cents:
            raise forms.ValidationError("This must be more than zero.")
        return cents


class IdentityForm(forms.Form):
    name = forms.CharField(label="Legal name", max_length=80)
    address = forms.CharField(max_length=200)
    born = DayField(label="Date of birth")
    occupation = forms.CharField(max_length=80, required=False)
    document = forms.CharField(
        label="Document seen", max_length=80, help_text="Its kind, issuer and number."
    )
    # This widget never sends back what was typed, and a browser never saves it.
    tax_number = forms.CharField(max_length=20, required=False, widget=PinField.widget)
    no_number = forms.BooleanField(label="They give no tax number", required=False)

    def clean_born(self) -> date:
        born: date = self.cleaned_data["born"]
        if not date(1900, 1, 1) <= born < timezone.localdate():
            raise forms.ValidationError("That cannot be a date of birth.")
        return born

    def clean_tax_number(self) -> str:
        number = re.sub("[ -]", "", self.cleaned_data["tax_number"])
        if not re.fullmatch("([0-9]{9})?", number):
            raise forms.ValidationError("A tax number has nine digits.")
        return number

    def clean(self) -> None:
        data = self.cleaned_data
        if "tax_number" in data and bool(data["tax_number"]) == data["no_number"]:
            self.add_error("tax_number", "Key their number, or tick that they give none.")

    def identity(self, player: str, by: Staff) -> Identity:
        """Unsaved."""
        said = {name: self.cleaned_data[name] for name in PAPERS}
        identity = Identity(player=player, by=by.username, at=timezone.now(), **said)
        if number := self.cleaned_data["tax_number"]:
            tax_numbers.put(identity, number)
        return identity


PAPERS = ("name", "address", "born", "occupation", "document")


class JackpotForm(SeenForm, IdentityForm):
    id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    payer = forms.ChoiceField(label="Who pays the prize")
    cashier = forms.ChoiceField(required=False, help_text="If the cage pays.")
    cashier_pin = PinField(label="Cashier's PIN", required=False)
    signed = forms.BooleanField(label="The winner has signed for this win")
    pin = PinField(label="Your PIN")

    def __init__(self, *args: Any, is_held: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        fields: dict[str, Any] = self.fields
        payers = [p for p in TaxForm.Payer if not (is_held and p == TaxForm.Payer.ALREADY)]
        fields["payer"].choices = [("", "Choose"), *((p.value, p.label) for p in payers)]
        cashiers = Staff.objects.filter(role=Role.CAGE, is_active=True)
        fields["cashier"].choices = [("", "Nobody"), *((c.username, c.label) for c in cashiers)]
        if not cashiers:
            del fields["cashier"], fields["cashier_pin"]

    @property
    def needs_cashier(self) -> bool:
        return "cashier" in self.fields and self.cleaned_data.get("payer") == TaxForm.Payer.CAGE

    def clean(self) -> None:
        super().clean()
        for name in ("cashier", "cashier_pin") if self.needs_cashier else ():
            if self.cleaned_data.get(name) == "":
                self.add_error(name, "A cashier signs for what the cage pays.")


class RateField(forms.DecimalField):
    """A percentage on the page, and parts in 10,000 in `cleaned_data` and `initial`."""

    def __init__(self, *, least: int = 0, **options: Any) -> None:
        super().__init__(min_value=least, max_value=100, decimal_places=2, **options)

    def prepare_value(self, value: Any) -> Any:
        return Decimal(value) / 100 if isinstance(value, int) else value

    def clean(self, value: Any) -> int:
        return int(super().clean(value) * 100)


class ThresholdsForm(SeenForm):
    cash_log_cents = MoneyField(label="Log a player's cash from")
    cash_report_cents = MoneyField(label="A currency transaction report is due over")
    near_rate = RateField(label="Warn the pit at this percentage of each", least=1)
    withhold_over_cents = MoneyField(label="Withhold tax from a win over")
    withhold_multiple = forms.IntegerField(
        label="…that is at least this many times its bet", min_value=1, max_value=1_000_000
    )
    withhold_rate = RateField(label="Percentage withheld")
    comp_rate = RateField(label="Comps, as a percentage of theoretical loss")

    def clean(self) -> None:
        log, report = (self.cleaned_data.get(n) for n in ("cash_log_cents", "cash_report_cents"))
        if log is not None and report is not None and log > report:
            self.add_error("cash_log_cents", "The log cannot start above the report's threshold.")
