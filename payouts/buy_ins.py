"""Books buy-ins. They check the drop, so their accounts stay out of table win and the journal."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from django.db.models import F, Sum
from django.utils import timezone

from casino.db import locks
from casino.history.models import Sealed
from casino.models import House
from paigow.errors import Conflict, NotAllowed
from payouts import chips, days, ledger
from payouts.ledger import Posting
from payouts.models import Account, Booking, BuyIn, VoidedBuyIn
from payouts.query import Query


def counting_day(table: str, house: House) -> date:
    """The gaming day whose count will hold chips that move at this table now."""
    session = chips.session_of(table)
    if session.opener and not session.closer and not days.is_closed(session.opener.day):
        return session.opener.day
    return days.current(house)


def book(buy_in: BuyIn, rows: Sequence[Sealed] = ()) -> None:
    """Call it in a transaction that holds its table. It is given its gaming day and shift here."""
    if buy_in.kind == BuyIn.Kind.MARKER and not buy_in.approved_by:
        raise NotAllowed("approval-needed", "A marker needs a pit boss's PIN.")
    house = House.get()
    buy_in.day, buy_in.shift = days.gaming_day(buy_in.at, house), days.shift_at(buy_in.at, house)
    is_today = buy_in.day == days.today(house)
    buy_in.counted_on = (
        counting_day(buy_in.table, house) if is_today else days.open_day(buy_in.day, house)
    )
    ledger.post(buy_in.table, f"buy-in {buy_in.id}", [posting_of(buy_in)], [*rows, buy_in])


def void(buy_in: BuyIn, by: str, reason: str) -> None:
    with locks.locked_transaction(buy_in.table):
        if earlier := VoidedBuyIn.objects.filter(buy_in=buy_in).first():
            if (earlier.by, earlier.reason) == (by, reason):
                return  # the same form, sent again
            raise Conflict("already-void", f"{earlier.by} has already voided this buy-in.")
        day = days.open_day(buy_in.counted_on, House.get())
        voiding = VoidedBuyIn(buy_in=buy_in, day=day, at=timezone.now(), by=by, reason=reason)
        subject = f"void of buy-in {buy_in.id}"
        ledger.post(buy_in.table, subject, [posting_of(buy_in, voiding)], [voiding])


def posting_of(buy_in: BuyIn, voiding: VoidedBuyIn | None = None) -> Posting:
    day = voiding.day if voiding else buy_in.counted_on
    posting = Posting(
        Booking(
            event=Booking.Event.BUY_IN,
            at=(voiding or buy_in).at,
            day=day,
            played_on=day,
            shift=buy_in.shift,
            table=buy_in.table,
        )
    )
    cents = -buy_in.cents if voiding else buy_in.cents
    posting.move(Account.DROP_BOX, Account.CHIPS_SOLD, cents, buy_in.seat, buy_in.kind)
    return posting


def recorded(query: Query) -> dict[tuple[date, str], Counter[str]]:
    """Cents of each kind, by the day and table whose drop holds them. The filters are table and
    shift. What the pit voids or records after its day's close leaves every day's drop as it was.
    """
    found = BuyIn.objects.filter(counted_on__range=(query.first, query.last), **query.filed())
    found = found.exclude(seat=None, day__lt=F("counted_on"))
    standing = found.exclude(voiding__day=F("counted_on")).values_list(
        "counted_on", "table", "kind"
    )
    sums: dict[tuple[date, str], Counter[str]] = defaultdict(Counter)
    for day, table, kind, cents in standing.annotate(Sum("cents")):
        sums[day, table][kind] = int(cents)
    return dict(sums)
