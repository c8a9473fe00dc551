"""Openers, closers, fills and credits. A dealer and a pit boss sign each one.

`payouts.cage` has the steps that a fill or a credit takes away from the table.
"""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

from django.conf import settings
from django.db.models import Max, Sum
from django.utils import timezone
from django.utils.module_loading import import_string

from casino import seen
from casino.db import locks
from casino.history import chain
from casino.history.models import Sealed
from casino.models import House, Role, Staff
from paigow import money
from paigow.errors import BadInput, Conflict, NotAllowed, quote
from payouts import days, shift_counts, transfers
from payouts.models import Booking, ChipSlip, Total, TransferStep, Tray, VoidedSlip

Kind = ChipSlip.Kind

# Commission takes quarters and half-dollars, and a cardroom's fees take $2 and $10 chips.
DENOMINATIONS = tuple(
    money.parse(dollars)
    for dollars in (25_000, 5000, 1000, 500, 100, 25, 20, 10, 5, 2.5, 2, 1, 0.5, 0.25)
)
LOOSE = 1  # small coins, and chips of any other value, are counted as so many cents


@dataclass(frozen=True)
class Signers:
    """Who signed, and when. Check their PINs first, outside any transaction."""

    dealer: Staff
    pit_boss: Staff
    note: str = ""
    id: uuid.UUID = field(default_factory=uuid.uuid4)  # the same on a retry
    at: datetime = field(default_factory=timezone.now)
    seen: str | None = None  # the fingerprint of `tray_as_shown` on the form that they signed
    cashier: Staff | None = None  # for the void of a slip that the cage has signed

    def __post_init__(self) -> None:
        if self.dealer == self.pit_boss:
            raise NotAllowed("same-person-twice", "One person cannot give both signatures.")
        if (self.dealer.role, self.pit_boss.role) != (Role.DEALER, Role.PIT):
            raise NotAllowed(
                "wrong-signer", "This needs the signatures of a dealer and a pit boss."
            )


class Session(NamedTuple):
    opener: ChipSlip | None
    closer: ChipSlip | None

    @property
    def current_opener(self) -> ChipSlip | None:
        """The opener, while the table is open. Closing its gaming day ends the session."""
        opener = self.opener
        return opener if opener and not self.closer and not days.is_closed(opener.day) else None


def house_with_chip_counts(table: str) -> House:
    """The house, if it counts chips and has this table. Raises BadInput."""
    house = House.get()
    if not house.chip_counts:
        raise Conflict("chip-counts-off", "Chip counts are turned off for this property.")
    if not Tray.objects.filter(pk=table).exists():
        raise BadInput("unknown-table", f"table: {quote(table)} is not known here")
    return house


def session_of(table: str, number: int | None = None) -> Session:
    """One of a table's sessions: by default, the latest."""
    if number is None:
        number = ChipSlip.objects.filter(table=table).aggregate(n=Max("session"))["n"] or 0
    standing = ChipSlip.objects.filter(table=table, session=number, voiding__isnull=True)
    slips = {slip.kind: slip for slip in standing}
    return Session(slips.get(Kind.OPENER), slips.get(Kind.CLOSER))


def tray_as_shown(table: str, kind: str) -> list[object]:
    """What has moved the tray so far: a chip slip's form goes stale when this changes."""
    last = ChipSlip.objects.filter(table=table).order_by("-link").values_list("link", flat=True)
    if kind != Kind.CLOSER:
        return [last.first()]
    ended = (Booking.Event.SETTLE, Booking.Event.SLIP)
    played = Booking.objects.filter(chain=table, event__in=ended, late=False).order_by("-link")
    return [last.first(), played.values_list("link", flat=True).first()]


def sign(
    table: str,
    kind: str,
    chips: Mapping[int, int],
    signed: Signers,
    *,
    carry_on: bool = False,
    through_cage: bool = False,
) -> ChipSlip:
    """Writes a chip slip. With `carry_on`, a closer is also the next session's opener."""
    with locks.locked_transaction(table):
        if earlier := _sent_before(signed, table, kind, chips):
            if kind == Kind.CLOSER and carry_on != _carried_on(earlier):
                raise Conflict(
                    "form-already-sent",
                    f"This form was already signed, as {earlier}. Open a new one.",
                )
            return earlier
        house = house_with_chip_counts(table)
        slip, session = _slip(table, kind, chips, signed), session_of(table)
        if house.cage_steps and not slip.is_count and not through_cage:
            raise Conflict(
                "cage-needed", f"A {kind} goes through the cage here. Ask for it on the Chips page."
            )
        today = _opening_day(signed.at, session, house)
        opener = session.current_opener
        rows: list[Sealed] = [slip]
        if kind == Kind.OPENER:
            if opener:
                raise Conflict("table-already-open", f"Table {table} is already open, by {opener}.")
            slip.day, slip.session = today, session.opener.session + 1 if session.opener else 1
            _check_against_last_closer(slip, session.closer)
        elif opener is None:
            raise Conflict("table-not-open", f"Table {table} is not open. Sign its opener first.")
        else:
            slip.day, slip.session = opener.day, opener.session
            if kind == Kind.CLOSER:
                _check_paid(slip)
                slip.shifts = shift_counts.shifts_between(_counted_at(opener), slip.at, house)
                import_string(settings.CHUNG_CLOSER_GUARD)(table)
                if carry_on:
                    rows.append(_next_opener(slip, today, signed))
        seen.check(signed.seen, tray_as_shown(table, kind), f"The tray of {table}")
        _seal(slip, rows)
    return slip


def void(slip: ChipSlip, signed: Signers) -> ChipSlip:
    """Voids a fill or a credit. It keeps its number, and stays in the register."""
    if slip.is_count:
        raise Conflict("count-cannot-be-voided", "A count cannot be voided. Correct it instead.")
    with locks.locked_transaction(slip.table):
        same = {"dealer": signed.dealer.username, "pit_boss": signed.pit_boss.username}
        if VoidedSlip.objects.filter(slip=slip, reason=signed.note, **same).exists():
            return slip  # the same form, sent again
        chain.seal(slip.table, f"void of {slip}", [_voiding(slip, signed)])
        if progress := transfers.of_slip(slip):
            by = signed.cashier if void_needs_cashier(slip) else signed.pit_boss
            if by is None or (by is signed.cashier and by.role != Role.CAGE):
                raise NotAllowed(
                    "wrong-signer", f"The cage has signed for {slip}, so a cashier must sign too."
                )
            cancelled = {"kind": TransferStep.Kind.CANCELLED, "reason": signed.note}
            transfers.write(progress, TransferStep(at=signed.at, by=by.username, **cancelled))
    return slip


def void_needs_cashier(slip: ChipSlip) -> bool:
    """Or a dealer and a pit boss could make chips vanish that the cage had signed for."""
    received = TransferStep.objects.filter(kind=TransferStep.Kind.RECEIVED)
    return received.filter(transfer__steps__slip=slip).exists()


def correct(slip: ChipSlip, chips: Mapping[int, int], signed: Signers) -> ChipSlip:
    """Voids a mistyped count and writes the right one in its place."""
    if not slip.is_count:
        raise Conflict(
            "transfer-cannot-be-changed",
            "A fill or a credit cannot be changed. Void it and sign another.",
        )
    with locks.locked_transaction(slip.table):
        if earlier := _sent_before(signed, slip.table, slip.kind, chips):
            return earlier
        rows: list[Sealed] = [_voiding(slip, signed)]
        right = _slip(slip.table, slip.kind, chips, signed)
        right.day, right.session, right.shifts = slip.day, slip.session, slip.shifts
        rows.append(right)
        following = session_of(slip.table, slip.session + 1).opener
        if slip.kind == Kind.OPENER:
            _check_against_last_closer(right, session_of(slip.table, slip.session - 1).closer)
        elif following:
            # The next opener was this same count, or else its gap was measured from it.
            opener = _next_opener(right, following.day, signed)
            if following.link != slip.link:
                opener.chips, opener.cents = following.chips, following.cents
                opener.gap_cents = opener.cents - right.cents
            rows += [_voiding(following, signed), opener]
        _seal(right, rows)
    return right


def _opening_day(at: datetime, last: Session, house: House) -> date:
    """If the clock steps back over the start of a day, the table stays in the later day."""
    day = days.gaming_day(at, house)
    if last.opener and last.opener.day == day + timedelta(days=1):
        day = last.opener.day
    return days.open_day(day, house)


def _counted_at(opener: ChipSlip) -> datetime:
    """A corrected opener was retyped later, so the first one says when the chips were counted."""
    openers = ChipSlip.objects.filter(table=opener.table, session=opener.session, kind=Kind.OPENER)
    return openers.earliest("link").at


def worth(kind: str, chips: Mapping[int, int]) -> int:
    """In cents. Raises BadInput if a slip of this kind cannot hold these chips."""
    if any(value not in (*DENOMINATIONS, LOOSE) or count < 0 for value, count in chips.items()):
        raise BadInput(
            "bad-chip-count", "chips: give a count, from zero, of each of the house's denominations"
        )
    cents = sum(value * count for value, count in chips.items())
    if cents > money.MAX_CENTS:
        raise BadInput(
            "amount-too-large", f"That is over the limit of {money.dollars(money.MAX_CENTS)}."
        )
    if not cents and kind in (Kind.FILL, Kind.CREDIT):
        raise BadInput("no-chips", f"A {kind} needs some chips.")
    return cents


def _slip(table: str, kind: str, chips: Mapping[int, int], signed: Signers) -> ChipSlip:
    return ChipSlip(
        id=signed.id,
        table=table,
        kind=kind,
        at=signed.at,
        chips=stored(chips),
        cents=worth(kind, chips),
        dealer=signed.dealer.username,
        pit_boss=signed.pit_boss.username,
        note=signed.note,
    )


def stored(chips: Mapping[int, int]) -> dict[str, int]:
    return {str(value): count for value, count in chips.items() if count}


def _next_opener(closer: ChipSlip, day: date, signed: Signers) -> ChipSlip:
    chips = {int(value): count for value, count in closer.chips.items()}
    opener = _slip(closer.table, Kind.OPENER, chips, signed)
    opener.id, opener.day, opener.session = uuid.uuid4(), day, closer.session + 1
    return opener


def _sent_before(
    signed: Signers, table: str, kind: str, chips: Mapping[int, int]
) -> ChipSlip | None:
    slip = ChipSlip.objects.filter(pk=signed.id).first()
    said = (table, kind, stored(chips), signed.note)
    signers = (signed.dealer.username, signed.pit_boss.username)
    fields = ("table", "kind", "chips", "note", "dealer", "pit_boss")
    if slip and attrgetter(*fields)(slip) != (*said, *signers):
        raise Conflict(
            "form-already-sent", f"This form was already signed, as {slip}. Open a new one."
        )
    return slip


def _carried_on(closer: ChipSlip) -> bool:
    return ChipSlip.objects.filter(chain=closer.chain, link=closer.link, kind=Kind.OPENER).exists()


def _check_against_last_closer(opener: ChipSlip, closer: ChipSlip | None) -> None:
    if closer:
        opener.gap_cents = opener.cents - closer.cents
        if opener.gap_cents and not opener.note:
            raise Conflict(
                "opener-differs",
                f"This count is {money.dollars(opener.cents)}, but {closer} left "
                f"{money.dollars(closer.cents)}. Count again, or say why in the note.",
            )


def _check_paid(closer: ChipSlip) -> None:
    waiting = Total.objects.filter(table=closer.table, day__gte=closer.day, name="unconfirmed")
    if waiting.aggregate(rounds=Sum("value"))["rounds"]:
        raise Conflict(
            "payment-unconfirmed",
            f"A round at {closer.table} is settled but not yet paid. "
            "Finish it on the tablet, or import its paper slip.",
        )


def _voiding(slip: ChipSlip, signed: Signers) -> VoidedSlip:
    house_with_chip_counts(slip.table)
    if VoidedSlip.objects.filter(slip=slip).exists():
        raise Conflict("already-void", f"{slip} is already void.")
    if days.is_closed(slip.day):
        raise Conflict("day-closed", f"{slip.day} is closed, so {slip} can no longer be changed.")
    if not signed.note:
        raise BadInput("reason-needed", "Say why, in the note.")
    signers = {"dealer": signed.dealer.username, "pit_boss": signed.pit_boss.username}
    return VoidedSlip(slip_id=slip.id, at=signed.at, reason=signed.note, **signers)


def _seal(subject: ChipSlip, rows: list[Sealed]) -> None:
    locks.hold_property()  # every table draws on the same numbers
    for slip in rows:
        if isinstance(slip, ChipSlip):
            last = ChipSlip.objects.filter(kind=slip.kind).aggregate(n=Max("number"))["n"]
            slip.number = (last or 0) + 1
    chain.seal(subject.table, str(subject), rows)
