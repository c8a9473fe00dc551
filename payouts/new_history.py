"""What is sealed while a close works out its checklist, and whether it bears on the close."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, Final

from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from casino.db import locks
from casino.history import chain
from casino.history.models import Change, Link, Sealed
from payouts.models import Booking, ChipSlip, ClosedDay
from payouts.models.ledger import RESTATING
from payouts.query import Query

# A paper slip's written time can be after the count that holds its chips, by a wrong watch.
_LATE_SLACK: Final = timedelta(hours=1)


class NewHistory:
    """Make one before reading the days. Ask it in a transaction that holds every table."""

    def __init__(self, days: Query) -> None:
        # With no write under way, every link that is still to come will have a higher id.
        with locks.locked_transaction(closing_day=True):
            last = Link.objects.aggregate(last=Max("pk"))["last"] or 0
        self._links = Link.objects.filter(pk__gt=last)
        self._heads = {link.chain: link for link in chain.last_links()}
        self._day = days.last
        slips = ChipSlip.objects.filter(day__range=(days.first, days.last))
        self._counted_at = slips.aggregate(last=Max("at"))["last"]

    def changes_the_days(self) -> bool:
        """Later days' play does not, which is all that a busy floor adds."""
        bearing: list[QuerySet[Any]] = [
            ClosedDay.objects.all(),
            Change.objects.filter(of=Change.Of.PROPERTY),
            Booking.objects.filter(self._may_be_carried()),
            *self._filed_under_the_days(),
        ]
        its_own = {"chain": OuterRef("chain"), "link": OuterRef("number")}
        return self._links.exists() and any(
            self._links.filter(Exists(rows.filter(**its_own))).exists() for rows in bearing
        )

    def heads(self) -> list[str]:
        """As `chain.heads` would give them now."""
        heads = self._heads | {link.chain: link for link in self._links.order_by("number")}
        return [str(heads[name]) for name in sorted(heads)]

    def _may_be_carried(self) -> Q:
        """Bookings of a later day whose chips may be in these days' counts."""
        carried = Q(event__in=RESTATING)
        if at := self._counted_at:
            carried |= Q(at__lte=at) | Q(late=True, at__lte=at + _LATE_SLACK)
        return carried

    def _filed_under_the_days(self) -> Iterator[QuerySet[Sealed]]:
        for model in chain.sealed_models():
            if model._meta.app_label == Booking._meta.app_label:
                for field in model._meta.concrete_fields:
                    if field.name in ("day", "played_on"):
                        yield model._default_manager.filter(**{f"{field.name}__lte": self._day})
