"""The few questions that the stored totals cannot answer, put to the ledger itself."""

from django.db.models import BigIntegerField, Q, QuerySet, Sum
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from payouts.models import Account, Booking
from payouts.models.ledger import UNUSUAL
from payouts.reports.base import Query

# Sums over bookings: their rounds, and what their entries put into the tray.
ROUNDS = Sum(Cast(KT("figures__rounds"), BigIntegerField()), default=0)
RECORDED_WIN = Sum("entries__cents", filter=Q(entries__debit=Account.TRAY), default=0) - Sum(
    "entries__cents", filter=Q(entries__credit=Account.TRAY), default=0
)


def unusual(query: Query) -> QuerySet[Booking]:
    """Voids, corrections and adjustments."""
    found = Booking.objects.filter(UNUSUAL, day__range=(query.first, query.last))
    # They are few, but PostgreSQL guesses a third of all bookings unless it is given their ids.
    ids = found.order_by("day").values_list("pk", flat=True)
    return Booking.objects.filter(pk__in=list(ids) if len(ids) < 5000 else ids, **query.filters)
