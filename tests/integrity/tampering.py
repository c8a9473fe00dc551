"""Edits history as someone with the database's password could, and then undoes it."""

from contextlib import contextmanager
from io import StringIO

from django.core.management import call_command
from django.db import connection, transaction

from casino.history import chain, keyring, triggers
from casino.history.models import Link
from integrity.verify import verify


@contextmanager
def unguarded():
    connection.check_constraints()
    triggers.remove()
    yield
    triggers.install()


def after(edit, earlier=(), since=()):
    """What verify says after `edit`, which is then rolled back."""
    with transaction.atomic():
        with unguarded():
            edit()
        report = verify(earlier, since=since)
        transaction.set_rollback(True)
    return report


def sql(statement, *values):
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        return cursor.rowcount


def delete_links(name, first, last=10**9):
    for model in chain.sealed_models():
        where = "WHERE chain = %s AND link BETWEEN %s AND %s"
        sql(f"DELETE FROM {model._meta.db_table} {where}", name, first, last)
    Link.objects.filter(chain=name, number__range=(first, last)).delete()


def reseal(name):
    """Makes a chain's hashes fit its rows again, as someone who also has the key could."""
    previous = ""
    for link in Link.objects.filter(chain=name).order_by("number"):
        rows = [
            row
            for model in chain.sealed_models()
            for row in model.objects.filter(chain=name, link=link.number)
        ]
        previous = chain.digest(
            keyring.sealing_key(), previous, link, map(chain.canonical_row, rows)
        )
        Link.objects.filter(pk=link.pk).update(digest=previous)


def said(report):
    return "\n".join(map(str, report.damage))


def command(*arguments):
    """A command's standard output and standard error."""
    out, errors = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=errors)
    return out.getvalue(), errors.getvalue()
