"""The checks of players, buy-ins and tax forms that `verify` runs."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from casino.history import keyring
from integrity.verify.report import Verification
from paigow import money
from payouts import buy_ins
from payouts.models import Account, Booking, BuyIn, Entry
from pit.desk import jackpots
from players.models import Identity, Player, PlayerChange, folded
from tables.live.buy_ins import STEP
from tables.models import Step


def check_players(report: Verification) -> None:
    """A player's row is not history, so an edit to it could lift a bar."""
    changes = PlayerChange.objects.order_by("link").values_list("card", "name", "barred")
    sealed = {folded(row[0]): row for row in changes.iterator()}
    rows = Player.objects.values_list("folded_card", "card", "name", "barred")
    stored = {row[0]: row[1:] for row in rows.iterator()}
    for card in sorted(sealed.keys() | stored.keys()):
        if sealed.get(card) != stored.get(card):
            report.add(f"player {card}", "they are not as their last change left them")


def check_buy_ins(report: Verification) -> None:
    steps = dict(Step.objects.filter(kind=STEP).values_list("id", "data"))
    due: Counter[tuple[Any, ...]] = Counter()
    for one in BuyIn.objects.select_related("voiding").iterator():
        said = steps.pop(one.id, None)
        if one.seat is not None and (not said or _of_step(said) != (one.seat, one.kind, one.cents)):
            report.add(f"buy-in {one.id}", "it is not what its step says")
        for voiding in (None, one.voiding) if one.is_void else (None,):
            posting = buy_ins.posting_of(one, voiding)
            due.update(_filed(posting.booking, entry) for entry in posting.entries)
    for step_id in steps:
        report.add(f"buy-in {step_id}", "its step is there, but it is gone")
    entries = _entries_of([Account.DROP_BOX, Account.CHIPS_SOLD])
    stored = Counter(_filed(entry.booking, entry) for entry in entries)
    for table, day in sorted({key[:2] for key in (stored - due) + (due - stored)}):
        report.add(f"the buy-ins of table {table} on {day}", "the ledger does not agree with them")


def check_tax_forms(report: Verification) -> None:
    accounts = [Account.PRIZES_HELD, Account.TAX_WITHHELD, Account.CAGE_PRIZES]
    left: Counter[tuple[str, int | None, str, str]] = Counter()
    for entry in _entries_of(accounts):
        if entry.booking.event != Booking.Event.HOLD:
            place = (entry.booking.round_id, entry.seat, entry.bet)
            left[*place, entry.credit] += entry.cents
            left[*place, entry.debit] -= entry.cents
    for form in jackpots.standing_forms():
        for account, cents in jackpots.off_tray(form).items():
            left[form.round_id, form.seat, form.bet, account] -= cents
    for round_id in sorted({key[0] for key, cents in left.items() if cents and key[3] in accounts}):
        what = "the ledger does not agree with its tax forms"
        report.add(f"round {round_id}", what, round_id=round_id)
    needed = Identity.objects.exclude(key_id="").values_list("key_id", flat=True).distinct()
    for key_id in sorted(set(needed) - keyring.held().keys()):
        report.notes.append(f"Some tax numbers cannot be read without key {key_id}.")


def _of_step(said: dict[str, Any]) -> tuple[int, str, int]:
    return said["seat"], said.get("kind", BuyIn.Kind.CASH), money.parse(said["amount"])


def _entries_of(accounts: list[Account]) -> Iterable[Entry]:
    entries = Entry.objects.filter(Q(debit__in=accounts) | Q(credit__in=accounts))
    return entries.select_related("booking").iterator()


def _filed(booking: Booking, entry: Entry) -> tuple[Any, ...]:
    return booking.table, booking.day, entry.debit, entry.credit, entry.cents, entry.bet
