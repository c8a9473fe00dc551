"""Grows a PostgreSQL store by copying its really booked rounds in SQL, which takes seconds.

The copies read like any other rounds, on the same days. They are not sealed, so `verify` would
refuse this store: it is only for timing pages.
"""

from django.apps import apps
from django.db import connection, models, transaction

from payouts.models import Booking, Entry, Total
from tables.models import Finding, Payment, PlayedHand, Round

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


def multiply(times: int) -> None:
    tickets = apps.get_model("pit", "Ticket")
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # no foreign key checks
        for model in (Round, PlayedHand, Payment, Finding, tickets, Booking, Entry):
            cursor.execute(_copy(model), [times - 1])
        Total.objects.update(value=models.F("value") * times)


def _copy(model: type[models.Model]) -> str:
    values = {field.column: f'"{field.column}"' for field in model._meta.concrete_fields}
    values |= {column: value for column, value in FRESH.items() if column in values}
    values.pop("id", None)
    if model in FRESH_ID:
        values["id"] = FRESH_ID[model]
    table, columns = model._meta.db_table, ", ".join(f'"{column}"' for column in values)
    return (
        f"INSERT INTO {table} ({columns}) SELECT {', '.join(values.values())} "
        f"FROM (SELECT * FROM {table} ORDER BY 1) AS original, generate_series(1, %s) AS n"
    )
