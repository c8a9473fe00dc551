"""Queries of the ledger, for the few things that the stored totals do not hold."""

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from payouts import days
from payouts.models import Account, Booking
from payouts.models.ledger import RESTATING, UNUSUAL
from payouts.query import Query

# What bookings' entries put into the tray.
RECORDED_WIN = Sum("entries__cents", filter=Q(entries__debit=Account.TRAY), default=0) - Sum(
    "entries__cents", filter=Q(entries__credit=Account.TRAY), default=0
)


def unusual(query: Query) -> QuerySet[Booking]:
    """Voids, corrections and adjustments."""
    found = Booking.objects.filter(UNUSUAL, day__range=(query.first, query.last))
    # They are few, but PostgreSQL guesses a third of all bookings unless it is given their ids.
    ids = found.order_by("day").values_list("pk", flat=True)
    return Booking.objects.filter(pk__in=list(ids) if len(ids) < 5000 else ids, **query.filed())


def restating_earlier_days(query: Query) -> QuerySet[Booking]:
    """Corrections of rounds that an earlier day counted. They change no later day's round count."""
    settled_earlier = Booking.objects.filter(
        round_id=OuterRef("round_id"), event=Booking.Event.SETTLE, day__lt=OuterRef("day")
    )
    found = unusual(query).filter(Exists(settled_earlier), event__in=RESTATING)
    if query.hidden_round:
        found = found.exclude(round_id=query.hidden_round)
    through = days.first_release_closed()
    return found.filter(day__gt=through) if through else found


def hidden(query: Query) -> QuerySet[Booking]:
    """The bookings that the query's reader may not see, with their entries."""
    if not query.hidden_round:
        return Booking.objects.none()
    found = Booking.objects.filter(round_id=query.hidden_round, **query.where())
    return found.prefetch_related("entries")
