"""Every setting of a rule set, with the words that the rule card and the pit's review also use."""

from collections.abc import Mapping
from typing import Any

from django import forms

from paigow.rules import RuleSet
from rulebook import wording
from rulebook.fields import DocumentForm, Dollars, Fee, choice, pattern_fields

_DIRECTIONS = {"counterclockwise": "Counterclockwise", "clockwise": "Clockwise"}
_REMEDIES = {
    "void-round": "Void the round",
    "void-hand": "Void that hand",
    "roll-again": "Roll again",
    "play-on": "Note it and play on",
}
# The field that each section starts with.
_SECTIONS = {
    "title": "Name",
    "min_wager": "Limits and commission",
    "fee": "Fees",
    "wheel": "Hands",
    "seats": "The deal",
    "banking": "The bank and extra hands",
    "remedies__wrong_card_count": "Irregularities",
    "side_cap": "Large wins",
    "push_on__holds": "Every main wager pushes when the bank…",
}


class SettingsForm(DocumentForm):
    title = forms.CharField(label="Title", help_text="On the tablet and the rule card.")
    name = forms.CharField(label="Short name", help_text="The game's name in reports and records.")

    min_wager = Dollars(label="Minimum wager")
    max_wager = Dollars(label="Maximum wager")
    commission = forms.DecimalField(label="Commission, %", max_digits=5, decimal_places=2)
    rounding = choice(
        "Commission is rounded",
        {"cent": "To the nearest cent", "up-25": "Up to 25¢", "down-25": "Down to 25¢"},
    )
    player_bank_commission = forms.DecimalField(
        label="With a player bank, %",
        max_digits=5,
        decimal_places=2,
        required=False,
        help_text="If given, such a round takes this commission, and has no automatic push.",
    )
    commission_waived_by__bet = forms.ChoiceField(
        label="Side bet that waives commission", required=False
    )
    commission_waived_by__at_least = Dollars(label="Smallest bet that waives it", required=False)
    prepay = forms.BooleanField(label="Commission may be prepaid", required=False)

    fee = Fee(label="Fee for each hand", required=False, help_text="Or tiers: $1; $2 over $100")
    bank_fee = Fee(label="Fee for banking", required=False, help_text="Or tiers, as for a hand.")
    bank_fee_on = choice(
        "The banking fee goes by", {"stake": "The bank's stakes", "action": "The total action"}
    )
    fees_before_dice = forms.BooleanField(
        label="Fees are collected before the dice", required=False
    )

    wheel = choice(
        "A-2-3-4-5 is", {"second": "The second-highest straight", "lowest": "The lowest straight"}
    )
    joker = choice("The joker", wording.JOKERS)
    foul = choice("A foul hand", {"lose": "Loses", "reset": "Is set the house way"})
    copies = choice("Copies", {"bank": "Go to the bank", "push": "Go to the bank, but two push"})
    trips_pay = forms.IntegerField(label="Three of a kind pays, to 1", required=False)

    seats = forms.IntegerField(label="Seats")
    decks = forms.IntegerField(label="Decks")
    dice = choice(
        "The first pile is picked by",
        {"dice": "Three dice", "generator": "The table's generator", "none": "Nothing: no dice"},
    )
    count = choice("The dice count", _DIRECTIONS)
    deal = choice("The piles are dealt", _DIRECTIONS)
    compare = choice(
        "Hands are compared",
        {"first-pile": "Clockwise from the first pile", "right-to-left": "Dealer's right to left"},
    )
    face_up = forms.BooleanField(label="Bank's hand is face up", required=False)

    banking = choice(
        "Who banks",
        {"rotating": "House and players in turn", "house": "The house", "players": "Players only"},
    )
    rotation = choice(
        "Rotation",
        {
            "alternate": "House after each player",
            "circuit": "House after a full circuit",
            "two-rounds": "Two rounds a player",
        },
    )
    offer = choice("The bank is offered", _DIRECTIONS)
    dragon = choice(
        "Dragon hand",
        {"up-to-own": "Up to own wager", "same-as-own": "Same as own wager", "off": "Not offered"},
    )
    seats_per_player = forms.IntegerField(label="Seats for one player")
    backline = forms.IntegerField(label="Wagers behind a seat", help_text="0 to 4, besides tips.")
    co_bank = forms.BooleanField(label="The house will co-bank", required=False)

    remedies__wrong_card_count = choice("Wrong card count", _REMEDIES)
    remedies__bad_stub = choice("Bad stub", _REMEDIES)
    remedies__exposed_card = choice("Exposed card", _REMEDIES)
    remedies__cocked_dice = choice("Cocked dice", _REMEDIES)
    remedies__wrong_first_pile = choice("Wrong first pile", _REMEDIES)
    remedies__shuffler_jam = choice("Shuffler jam", _REMEDIES)

    side_cap = Dollars(label="Cap on a round's side-bet wins", required=False)
    large_payout = Dollars(label="A pit boss approves payouts from")
    tax_multiple = forms.IntegerField(label="Tax flag: times the bet")
    tax_amount = Dollars(label="Tax flag: smallest win", help_text="A win must reach both.")

    def __init__(self, data: Mapping[str, Any] | None, rules: RuleSet) -> None:
        super().__init__(data, rules)
        self.fields |= pattern_fields("push_on", "Anything, or no such push")
        bets = [("", "None"), *((name, bet.title) for name, bet in rules.bets.items())]
        self.fields["commission_waived_by__bet"].choices = bets  # type: ignore[attr-defined]
        if rules.commission_waived_by and not rules.commission_waived_by.at_least_cents:
            del self.initial["commission_waived_by__at_least"]
        self.initial.update(fee=wording.fee(rules.fee), bank_fee=wording.fee(rules.bank_fee))
        for name in ("decks", "trips_pay") if rules.cards == 7 else ("joker", "wheel"):
            self.fields[name].disabled = True

    def sections(self) -> dict[str, list[forms.BoundField]]:
        sections: dict[str, list[forms.BoundField]] = {}
        for field in self:
            if field.name in _SECTIONS:
                section = sections[_SECTIONS[field.name]] = []
            section.append(field)
        return sections
