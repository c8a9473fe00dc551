"""A house keeps its own time zone, which decides the gaming day and the shift of every round."""

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string

from casino.models import Clock
from paigow.errors import BadInput


def stored() -> str | None:
    return Clock.objects.values_list("time_zone", flat=True).first()


def follow_the_house() -> None:
    """Puts this process in the stored zone, if there is one, whatever the machine's is."""
    if (zone := stored()) and zone != settings.TIME_ZONE:
        check_agrees(zone)
        settings.TIME_ZONE = zone
        timezone.get_default_timezone.cache_clear()  # type: ignore[attr-defined]


def check_agrees(zone: str) -> None:
    if settings.CHUNG_TIME_ZONE not in ("", zone):
        raise BadInput(
            "time-zone-differs",
            f"CHUNG_TIME_ZONE is {settings.CHUNG_TIME_ZONE}, but this house keeps {zone} time: "
            "correct or unset the variable, or change the house's zone with set_time_zone",
        )


def check_fits_the_books() -> None:
    """For a house with no stored zone: its rounds show whether it has been keeping this one."""
    if import_string(settings.CHUNG_BOOKED_IN_ANOTHER_ZONE)():
        raise BadInput(
            "time-zone-differs",
            "this house has no stored time zone yet, and its latest rounds were not booked in "
            f"{settings.TIME_ZONE} time: set CHUNG_TIME_ZONE to the property's zone, "
            "or store it with set_time_zone",
        )


def adopt() -> None:
    """Stores this process's zone, unless the house has one."""
    Clock.objects.get_or_create(pk=1, defaults={"time_zone": settings.TIME_ZONE})
    follow_the_house()
