"""A whole round's play as one form, for a correction and for a second look."""

from dataclasses import dataclass
from typing import Any, Final

from django import forms

from casino.forms import MoneyField, NoteField
from paigow import cards, money
from paigow.documents import Json
from paigow.piles import Pile
from paigow.record import Record
from paigow.rules import RuleSet
from pit.behind_fields import BehindRows
from pit.forms import CardsField, DiceField
from pit.replay import position

CALLS: Final = {"": "—"} | {
    call: call.capitalize() for call in ("win", "push", "lose", "surrender")
}
_ON_THE_BANK: Final = {"low", "high", "player", "paid", "commission_taken", "fee_taken"}
_ALWAYS_SHOWN: Final = ("wager", "prepaid", "side.", "low", "high", "declared", "paid")


@dataclass(frozen=True)
class PositionFields:
    seat: int
    main: list[forms.BoundField]
    more: list[forms.BoundField]
    behind: BehindRows | None

    @property
    def has_more(self) -> bool:
        return any(
            field.errors or (field.value() and "player" not in field.name) for field in self.more
        )


class PlayForm(forms.Form):
    """A row for each position. A row that is left blank had no hand.

    Fields are named after the record's: `3-side.fortune` is seat 3's `side`, entry `fortune`.
    """

    dice = DiceField(label="Dice, or their total", required=False)
    co_bank = forms.BooleanField(label="Co-bank", required=False)
    stake = MoneyField(label="Bank's stake", required=False)

    def __init__(self, data: Any, rules: RuleSet, record: Record | None = None) -> None:
        """It starts from `record`, or blank."""
        super().__init__(data, initial=_initial(record) if record else None)
        self.seats = range(rules.banking == "players", rules.seats + 1)
        bankers = self.seats[:1] if rules.banking == "house" else self.seats
        self.fields["bank_seat"] = forms.TypedChoiceField(
            label="Who banked",
            choices={seat: f"Seat {seat}" if seat else "The house" for seat in bankers},
            coerce=int,
        )
        if rules.dice == "none":
            del self.fields["dice"]
        if rules.banking != "rotating" or not rules.co_bank:
            del self.fields["co_bank"]
        if rules.banking != "players":
            del self.fields["stake"]
        for seat in self.seats:
            for name, field in _position_fields(seat, rules).items():
                if name == "player" and record is None:
                    continue  # a video does not show a name
                field.required = False
                field.widget.attrs["aria-label"] = f"{position(seat)}: {str(field.label).lower()}"
                self.fields[f"{seat}-{name}"] = field
        placed = {hand.seat: hand.behind for hand in record.hands} if record else {}
        self.behind = {
            seat: BehindRows(self, seat, placed.get(seat, ()) if record else None, rules)
            for seat in range(1, rules.seats + 1)
        }
        self.backers = None
        if rules.banking == "players":
            self.backers = BehindRows(self, None, record.bank.behind if record else None, rules)

    def round_fields(self) -> list[forms.BoundField]:
        names = ("dice", "bank_seat", "co_bank", "stake")
        return [self[name] for name in names if name in self.fields]

    def rows(self) -> list[PositionFields]:
        rows = [PositionFields(seat, [], [], self.behind.get(seat)) for seat in self.seats]
        for row in rows:
            for name in self._names(row.seat):
                group = row.main if name.startswith(_ALWAYS_SHOWN) else row.more
                group.append(self[f"{row.seat}-{name}"])
        return rows

    def clean(self) -> None:
        if self.errors:
            return
        for seat in self.seats:
            said = self._said(seat)
            if seat == self.cleaned_data["bank_seat"]:
                for name in said.keys() - _ON_THE_BANK:
                    self.add_error(f"{seat}-{name}", "This position banked: leave this blank.")
            elif said.keys() - {"player"} and "wager" not in said:
                self.add_error(f"{seat}-wager", "Give the wager, or clear the row.")
        if self.errors:
            return
        for seat, rows in self.behind.items():
            rows.check(
                None if "wager" in self._said(seat) else "This seat has no wager of its own."
            )
        if self.backers:
            self.backers.check(None if self.cleaned_data["stake"] else "Give the bank's stake too.")
        if not self.errors and not any("wager" in self._said(seat) for seat in self.seats):
            self.add_error("bank_seat", "No seat has a wager. Void the round if it had none.")

    def play(self, known: Record) -> Json:
        """Its `bank`, `hands` and any `dice`. `known` supplies what the form does not ask."""
        piles: dict[int, Pile] = {pile.seat: pile for pile in (known.bank, *known.hands)}
        banker, hands = self.cleaned_data["bank_seat"], []

        def kept(seat: int, *names: str) -> Json:
            before = piles[seat].to_json() if seat in piles else {}
            asked = self._names(seat)
            return {name: before[name] for name in names if name in before and name not in asked}

        for seat in self.seats:
            if seat != banker and "wager" in self._said(seat):
                hands.append(self._pile(seat) | kept(seat, "house_way", "player", "sampled"))
                hands[-1] |= self.behind[seat].entered() if seat else {}
        bank = self._pile(banker) | kept(banker, "house_way", "player")
        bank |= self.backers.entered() if self.backers else {}
        if self.cleaned_data.get("co_bank"):
            bank["co_bank"] = True
        if stake := self.cleaned_data.get("stake"):
            bank["stake"] = money.plain(stake)
        dice = self.cleaned_data.get("dice")
        return {"bank": bank, "hands": hands} | ({"dice": dice} if dice else {})

    def _names(self, seat: int) -> list[str]:
        prefix = f"{seat}-"
        return [name.removeprefix(prefix) for name in self.fields if name.startswith(prefix)]

    def _said(self, seat: int) -> Json:
        typed = {name: self.cleaned_data[f"{seat}-{name}"] for name in self._names(seat)}
        return {name: value for name, value in typed.items() if value or type(value) is int}

    def _pile(self, seat: int) -> Json:
        pile: Json = {"seat": seat}
        for name, value in self._said(seat).items():
            if isinstance(value, tuple):
                value = cards.show(value)
            elif type(value) is int:
                value = money.plain(value)
            group, _, bet = name.partition(".")
            if bet:
                pile.setdefault(group, {})[bet] = value
            elif name == "owner":
                how, owner = value.split(":")
                pile[how] = int(owner)
            else:
                pile[name] = value
        # With no low hand, the cards are known and their setting is not.
        if "high" in pile and "low" not in pile:
            pile["cards"] = pile.pop("high")
        return pile


def _position_fields(seat: int, rules: RuleSet) -> dict[str, forms.Field]:
    bets = rules.side_bets
    fields: dict[str, forms.Field] = {
        "wager": MoneyField(label="Wager"),
        **{f"side.{bet.name}": MoneyField(label=bet.title) for bet in bets},
        "low": CardsField(label="Low"),
        "high": CardsField(label="High"),
        "declared": forms.ChoiceField(label="Called", choices=CALLS),
        "paid": MoneyField(label="Paid, net", signed=True),
        "player": forms.CharField(label="Player", max_length=80),
        "commission_taken": MoneyField(label="Commission taken"),
        "fee_taken": MoneyField(label="Fee taken"),
        **{f"side_paid.{b.name}": MoneyField(label=f"{b.title} paid", signed=True) for b in bets},
        "envy_paid": MoneyField(label="Envy paid"),
        "first_three": CardsField(label="First three cards"),
        "void": NoteField(label="Hand void because"),
    }
    if rules.prepay and seat:
        fields["prepaid"] = forms.BooleanField(label="Prepaid")
    owners = {"": "Its own player"}
    for how, words in (("dragon_of", "dragon hand"), ("second_of", "second hand")):
        others = (other for other in range(1, rules.seats + 1) if other != seat)
        owners |= {f"{how}:{other}": f"Seat {other}, as a {words}" for other in others}
    fields["owner"] = forms.ChoiceField(label="Played by", choices=owners)
    return fields


def _initial(record: Record) -> Json:
    bank = record.bank
    initial: Json = {"bank_seat": bank.seat, "co_bank": bank.co_bank, "stake": bank.stake_cents}
    initial["dice"] = " ".join(map(str, record.dice or ()))
    for pile in (bank, *record.hands):
        for name, value in pile.to_json().items():
            if isinstance(value, dict):
                initial |= {f"{pile.seat}-{name}.{bet}": amount for bet, amount in value.items()}
            elif name in ("dragon_of", "second_of"):
                initial[f"{pile.seat}-owner"] = f"{name}:{value}"
            else:
                initial[f"{pile.seat}-{'high' if name == 'cards' else name}"] = value
    return initial
