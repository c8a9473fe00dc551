"""Taxable wins: their paperwork, the tax that is withheld, and who pays the prize."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from casino import seen
from casino.db import locks
from casino.models import House
from paigow.errors import Conflict, NotAllowed
from payouts import chips, days, ledger, prizes
from payouts.ledger import Posting
from payouts.models import Account, Booking, TaxFlag
from players.models import TaxForm, Thresholds, VoidedTaxForm
from tables.models import Payment, stored_rules


class Status(StrEnum):
    HELD = "Held"
    FORM_DUE = "Tax form due"
    FILED = "Filed"
    CHANGED = "Corrected since its form"
    NOT_DUE = "Held, and no longer due"
    GONE = "Taken back"


@dataclass
class Win:
    """One bet's taxable win, as it stands after its round's corrections."""

    booking: Booking
    seat: int
    bet: str
    player: str = ""
    stake_cents: int = 0
    win_cents: int = 0
    held_cents: int = 0
    form: TaxForm | None = None

    @property
    def status(self) -> Status:
        if self.form:
            return Status.FILED if self.form.win_cents == self.win_cents else Status.CHANGED
        if self.win_cents:
            return Status.HELD if self.held_cents else Status.FORM_DUE
        return Status.NOT_DUE if self.held_cents else Status.GONE

    @property
    def title(self) -> str:
        return stored_rules(self.booking.rules).bets[self.bet].title

    @property
    def prize_cents(self) -> int:
        """A meter's bet is taken before the deal, so its prize gives the stake back."""
        is_taken = stored_rules(self.booking.rules).bets[self.bet].meter
        return self.win_cents + (self.stake_cents if is_taken else 0)

    def withheld_cents(self, *, has_number: bool = True) -> int:
        thresholds = Thresholds.on(self.booking.day)
        return thresholds.withheld_cents(self.win_cents, self.stake_cents, has_number=has_number)

    @property
    def last_voided_form(self) -> TaxForm | None:
        forms = TaxForm.objects.filter(round_id=self.booking.round_id, seat=self.seat, bet=self.bet)
        return forms.exclude(voiding=None).order_by("link").last()

    @property
    def shown(self) -> list[object]:
        return [self.win_cents, self.held_cents, self.withheld_cents(), self.form and self.form.pk]

    @property
    def url(self) -> str:
        return reverse("desk:jackpot", args=[self.booking.round_id, self.seat, self.bet])


def standing_forms() -> QuerySet[TaxForm]:
    return TaxForm.objects.filter(voiding=None)


def of_rounds(round_ids: set[str]) -> list[Win]:
    if not round_ids:
        return []
    wins: dict[tuple[str, int, str], Win] = {}
    flags = TaxFlag.objects.filter(booking__round_id__in=round_ids).select_related("booking")
    for flag in flags.order_by("id"):
        key = (flag.booking.round_id, flag.seat, flag.bet)
        win = wins.setdefault(key, Win(flag.booking, flag.seat, flag.bet))
        win.player = flag.player
        win.stake_cents += flag.stake_cents
        win.win_cents += flag.win_cents
    for key, cents in prizes.still_held(round_ids).items():
        wins[key].held_cents = cents
    for form in standing_forms().filter(round_id__in=round_ids):
        wins[form.round_id, form.seat, form.bet].form = form
    return list(wins.values())


def find(round_id: str, seat: int, bet: str) -> Win | None:
    return next((win for win in of_rounds({round_id}) if (win.seat, win.bet) == (seat, bet)), None)


def waiting(hidden_round: str | None) -> list[Win]:
    """Those that need the pit. The first release's closed days had their forms done elsewhere."""
    filed_since = standing_forms().filter(
        round_id=OuterRef("booking__round_id"),
        seat=OuterRef("seat"),
        bet=OuterRef("bet"),
        link__gt=OuterRef("link"),
    )
    flags = TaxFlag.objects.filter(~Exists(filed_since))
    since = days.first_release_closed() or date.min
    # Filtered here, or the database may choose to walk the period's bookings instead.
    rows = flags.values_list("booking__round_id", "booking__day")
    wins = of_rounds(
        {round_id for round_id, day in rows if day > since and round_id != hidden_round}
    )
    return [win for win in wins if win.status not in (Status.FILED, Status.GONE)]


def file(form: TaxForm, seen_win: str | None = None) -> TaxForm:
    """Fills in a form's amounts, seals it with its unsaved winner, and books the payment."""
    with locks.locked_transaction(form.table):
        if earlier := TaxForm.objects.filter(pk=form.pk).first():
            if (earlier.payer, earlier.winner.name) != (form.payer, form.winner.name):
                raise Conflict("form-already-sent", "This form was already sent. Open a new one.")
            return earlier
        win = find(form.round_id, form.seat, form.bet)
        seen.check(seen_win, win and win.shown, "This win")
        if win is None or win.status not in (Status.HELD, Status.FORM_DUE):
            raise Conflict("no-tax-form-due", "This win needs no tax form, or already has one.")
        _check_payer(form, win)
        form.stake_cents, form.win_cents = win.stake_cents, win.win_cents
        form.prize_cents, form.held_cents = win.prize_cents, win.held_cents
        withheld = win.withheld_cents(has_number=bool(form.winner.encrypted_number))
        form.withheld_cents = 0 if form.payer == TaxForm.Payer.ALREADY else withheld
        ledger.post(form.table, f"round {form.round_id}", [_posting(form)], [form.winner, form])
    return form


def void(form: TaxForm, by: str, reason: str, cashier: str = "") -> None:
    """Takes back a form with its payment, so that the win waits for the pit again."""
    if form.cashier and not cashier:
        raise NotAllowed("wrong-signer", "The cage paid this prize, so a cashier must sign too.")
    with locks.locked_transaction(form.table):
        if earlier := VoidedTaxForm.objects.filter(form=form).first():
            if (earlier.by, earlier.reason) == (by, reason):
                return  # the same form, sent again
            raise Conflict("already-void", f"{earlier.by} has already voided this tax form.")
        voiding = VoidedTaxForm(form=form, by=by, at=timezone.now(), reason=reason, cashier=cashier)
        ledger.post(form.table, f"round {form.round_id}", [_posting(form, sign=-1)], [voiding])


def end_hold(shown: Win) -> None:
    """A correction has taken the win back, so its chips are the tray's again."""
    table, round_id = shown.booking.table, shown.booking.round_id
    with locks.locked_transaction(table):
        win = find(round_id, shown.seat, shown.bet)
        if win and win.status == Status.NOT_DUE:
            held = {(win.seat, win.bet): win.held_cents}
            prizes.hold(table, round_id, held, timezone.now(), undo=True)


def _check_payer(form: TaxForm, win: Win) -> None:
    if not Payment.objects.filter(round=form.round_id).exists():
        raise Conflict(
            "payment-unconfirmed", f"The dealer must first confirm round {form.round_id}'s payment."
        )
    if form.payer == TaxForm.Payer.ALREADY and win.held_cents:
        raise Conflict("prize-is-held", "The dealer held this prize, so it is still to be paid.")
    is_shut = House.get().chip_counts and chips.session_of(form.table).closer
    if form.payer == TaxForm.Payer.TRAY and is_shut:
        raise Conflict(
            "table-closed", f"{form.table}'s tray is counted and closed: have the cage pay."
        )


def _posting(form: TaxForm, sign: int = 1) -> Posting:
    """Settlement took the whole prize from the tray. This puts back what stays there."""
    posting = prizes.posting(Booking.Event.TAX_FORM, form.table, form.round_id, timezone.now())
    for account, cents in off_tray(form).items():
        posting.move(Account.TRAY, account, sign * cents, form.seat, form.bet)
    return posting


def off_tray(form: TaxForm) -> dict[Account, int]:
    """What a form credits to each account."""
    return {
        Account.PRIZES_HELD: -form.held_cents,
        Account.TAX_WITHHELD: form.withheld_cents,
        Account.CAGE_PRIZES: form.paid_cents if form.payer == TaxForm.Payer.CAGE else 0,
    }
