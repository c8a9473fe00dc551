"""Rows that follow from sealed history, laid out for reading.

They are written with the history behind them, `verify` checks them, and `rebuild` makes them again.
So nothing may point to one by its id, and nothing that a person enters may be kept in one.
A migration that changes what they hold deletes every `PlayedHand`, and all are then made again.
"""

from django.db import models

from casino.db.plentiful import Plentiful
from tables.models.history import Round, Table


def _round(related_name: str) -> "models.ForeignKey[Round, Round]":
    # A round is never deleted, so the database need not check each of these as it is booked.
    return models.ForeignKey(
        Round, models.DO_NOTHING, db_constraint=False, related_name=related_name
    )


class Seat(Plentiful):
    """Who sat where, from when to when.

    At a tablet it runs from the step that seated the player to the one that took them off, moved
    or renamed them. Rounds that came in whole say only who played, so there it runs from the first
    to the last of a run of rounds. One player's rows can overlap: with two seats, or paper slips.
    """

    table = models.ForeignKey(
        Table, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="seats"
    )
    number = models.SmallIntegerField()
    player = models.CharField(max_length=80, blank=True)
    since = models.DateTimeField()
    until = models.DateTimeField(null=True)  # null while they still sit there
    # At a tablet: one person's visit to this table, through every change of seat or name.
    visit = models.CharField(max_length=24, blank=True)
    # From whole rounds: the gaming day that they were booked on.
    day = models.DateField(null=True)

    class Meta:
        indexes = [models.Index(fields=["table", "day"])]
        constraints = [
            models.UniqueConstraint(
                fields=["table", "number"], condition=models.Q(until=None), name="one_to_a_seat"
            )
        ]

    def __str__(self) -> str:
        return f"{self.player or 'a guest'} at {self.table_id} seat {self.number}"

    def wagers(self) -> "models.QuerySet[Wager]":
        """What was bet from this seat while they sat in it."""
        found = Wager.objects.filter(
            round__table=self.table_id, owner_seat=self.number, round__at__gte=self.since
        )
        if self.until:
            found = found.filter(round__at__lte=self.until)
        return found.filter(player=self.player, round__day=self.day) if self.day else found


class Wager(Plentiful):
    """An owner, an amount and what became of it, as the round stands after its corrections.

    Results are from the owner's side. The time, gaming day and rules are the round's.
    """

    class Kind(models.TextChoices):
        MAIN = "main"
        DRAGON = "dragon"
        SIDE = "side"
        TIP = "tip"  # a bet for the dealer
        BANK = "bank"  # what a player put up to bank the round

    round = _round("wagers")
    seat = models.SmallIntegerField()  # of the hand that it rode on
    behind = models.SmallIntegerField(default=0)  # its place behind that hand; 0 is the hand's own
    owner_seat = models.SmallIntegerField(null=True)  # 0 is the house; null, someone with no seat
    player = models.CharField(max_length=80, blank=True)
    kind = models.CharField(max_length=8, choices=Kind)
    bet = models.CharField(max_length=64, blank=True)  # a side bet's name
    amount_cents = models.BigIntegerField()
    action_cents = models.BigIntegerField()  # how much of it was in play; none, if it was returned
    # Each of these lowers its edge.
    waived = models.BooleanField(default=False)  # a side bet freed it from commission
    prepaid = models.BooleanField(default=False)

    # What was due.
    won_cents = models.BigIntegerField()  # before commission; negative for a loss
    envy_cents = models.BigIntegerField(default=0)
    commission_cents = models.BigIntegerField(default=0)
    fee_cents = models.BigIntegerField(default=0)
    # What was done: all of those together, as the chips moved. Null until payment is confirmed.
    paid_cents = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.round_id} seat {self.seat} {self.bet or self.kind}"

    @property
    def due_cents(self) -> int:
        return self.won_cents + self.envy_cents - self.commission_cents - self.fee_cents


class BankTurn(Plentiful):
    """One stop on the bank's way round the table. In each round, exactly one holds the chung."""

    class Answer(models.TextChoices):
        TAKE = "take", "took the bank"
        CO_BANK = "co-bank", "took a co-bank"
        PASS = "pass", "passed the bank"
        SHORT = "short", "could not cover the bank"
        INELIGIBLE = "ineligible", "could not take the bank"

    class Chung(models.TextChoices):
        WHOLE = "whole"
        HALF = "half"  # a co-bank: the house has the other half

    round = _round("bank_turns")
    order = models.SmallIntegerField()
    seat = models.SmallIntegerField()  # 0 is the house
    player = models.CharField(max_length=80, blank=True)
    answer = models.CharField(max_length=12, choices=Answer, blank=True)  # blank with no offer
    implied = models.BooleanField(default=False)  # nobody tapped it: a later step closed the offer
    note = models.TextField(blank=True)
    at = models.DateTimeField(null=True)
    chung = models.CharField(max_length=8, choices=Chung, blank=True)

    def __str__(self) -> str:
        return f"{self.round_id} seat {self.seat} {self.answer or self.chung}"


class PlayedHand(Plentiful):
    """The cards at one position, the bank's included, in each version of a round."""

    round = _round("played_hands")
    version = models.SmallIntegerField()  # how many corrections the round had by then
    seat = models.SmallIntegerField()
    is_bank = models.BooleanField()
    player = models.CharField(max_length=80, blank=True)
    wager_cents = models.BigIntegerField()
    total_cents = models.BigIntegerField()  # all that was due to its player
    cards = models.CharField(max_length=30, blank=True)
    surrendered = models.BooleanField()
    # The house way's sentence, where a dealer's attempt was checked against it.
    audited_rule = models.TextField(blank=True)
    mis_set = models.BooleanField()
    # Its cards would have been entered whatever they were, so it is a fair sample of the deck.
    unbiased = models.BooleanField()

    # It was entered otherwise when the round was first booked.
    restated = models.BooleanField(default=False)
    # It is of the last version that is not void: a round voided afterwards was still dealt.
    was_dealt = models.BooleanField(default=False)
    # Its setting counts for the dealer: as dealt, except that no correction takes back a mis-set.
    setting_counts = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.round_id} seat {self.seat}"


class CorrectedRound(Plentiful):
    """What a round's own columns would say after its corrections, had they not been sealed."""

    round = models.OneToOneField(
        Round, models.DO_NOTHING, db_constraint=False, related_name="corrected"
    )
    void = models.BooleanField()
    dice = models.SmallIntegerField(null=True)
    wagered_cents = models.BigIntegerField()
    house_cents = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.round_id} as corrected"


class OtherDealer(Plentiful):
    """A dealer who took a step in a round that someone else settled."""

    round = _round("other_dealers")
    dealer = models.CharField(max_length=80, db_index=True)  # a username

    def __str__(self) -> str:
        return f"{self.dealer} in {self.round_id}"
