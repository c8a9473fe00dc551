"""Checks stored bookings against a time zone, for a house that has not stored its zone."""

from typing import Final

from casino.models import House
from payouts import days
from payouts.models import Booking

_SAMPLE: Final = 200


def booked_in_another_zone() -> bool:
    """Whether this process's zone would put most of the latest rounds in another shift.

    Not every round need agree: the shifts' hours may have been changed since.
    """
    house = House.get()
    settled = Booking.objects.filter(event=Booking.Event.SETTLE, shift__in=list(house.shifts))
    latest = list(settled.order_by("-day", "-at").values_list("at", "shift")[:_SAMPLE])
    return 2 * sum(days.shift_at(at, house) != shift for at, shift in latest) > len(latest)
