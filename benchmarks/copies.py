"""Grows a PostgreSQL store by copying its really booked rounds in SQL, which takes seconds.

The copies read like any other rounds, on the same days. They are not sealed, so `verify` would
refuse this store: it is only for timing pages.
"""

from datetime import date

from django.apps import apps
from django.db import connection, models, transaction
from django.utils import timezone

from payouts.models import Booking, ChipSlip, ClosedDay, Drop, Entry, Total
from tables.models import Finding, Payment, Round
from tables.rounds import derived_rows

# How the nth copy's value differs, by column.
FRESH = {
    "round_id": "round_id || '-' || n",
    "booking_id": "md5(booking_id::text || n)::uuid",
    "finding_id": "finding_id + n * 1000000",
    "at": "at - n * interval '1 second'",
    "link": "link + n * 1000000",
}
FRESH_ID = {
    Round: "id || '-' || n",
    Booking: "md5(id::text || n)::uuid",
    Finding: "id + n * 1000000",
}

# The same, for the copy that is n days earlier.
EARLIER = {
    "day": "day - n",
    "played_on": "played_on - n",
    "at": "at - n * interval '1 day'",
    "link": "link - n * 1000",
    "session": "session - n",
    "number": "number - n * 1000",
}


def multiply(times: int) -> None:
    tickets = apps.get_model("pit", "Ticket")
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # no foreign key checks
        for model in (Round, *derived_rows.MODELS, Payment, Finding, tickets, Booking, Entry):
            cursor.execute(_copy(model, FRESH | {"id": FRESH_ID.get(model, "")}), [times - 1])
        Total.objects.update(value=models.F("value") * times)


def repeat_the_day(day: date, earlier: list[date]) -> None:
    """Gives the days just before `day` its totals, counts and drop, and closes them."""
    with transaction.atomic(), connection.cursor() as cursor:
        for model, new_id in ((Total, ""), (ChipSlip, FRESH_ID[Booking]), (Drop, "")):
            cursor.execute(_copy(model, EARLIER | {"id": new_id}), [len(earlier)])
        ClosedDay.objects.bulk_create(
            ClosedDay(day=one, at=timezone.now(), carried=[], link=(one - day).days)
            for one in earlier
        )


def _copy(model: type[models.Model], fresh: dict[str, str]) -> str:
    """A column whose `fresh` value is blank is left for the database to fill."""
    columns = (field.column for field in model._meta.concrete_fields)
    values = {name: value for name in columns if (value := fresh.get(name, f'"{name}"'))}
    table, listed = model._meta.db_table, ", ".join(f'"{column}"' for column in values)
    return (
        f"INSERT INTO {table} ({listed}) SELECT {', '.join(values.values())} "
        f"FROM (SELECT * FROM {table} ORDER BY 1) AS original, generate_series(1, %s) AS n"
    )
