"""Changes to staff. Each is one command, which also writes the log."""

from collections.abc import Iterator
from contextlib import contextmanager

from axes.handlers.proxy import AxesProxyHandler
from axes.models import AccessAttempt
from axes.utils import reset
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest

from casino import locks
from casino.errors import Conflict
from casino.models import Role, Staff, Token
from tables.manage import log
from tables.manage.models import Change


def hire(by: Staff, person: Staff, pin: str, password: str) -> None:
    person.set_password(password or None)
    if pin:
        person.set_pin(pin)
    with _changing(by.username, person) as said:
        if Staff.objects.filter(username__iexact=person.username).exists():
            raise Conflict(f"The username {person.username} is taken.")
        person.save()
        said.append(_added(person))


def change(by: Staff, person: Staff, name: str, role: str, is_active: bool) -> None:
    with _changing(by.username, person) as said:
        person.refresh_from_db()
        before = _particulars(person)
        # A token has its holder's powers, so it must not outlive the role that it was issued for.
        keeps_tokens = is_active and role == person.role
        person.name, person.role, person.is_active = name, role, is_active
        person.save(update_fields=["name", "role", "is_active"])
        administrators = Staff.objects.filter(role=Role.ADMINISTRATOR, is_active=True)
        if not any(other.has_usable_password() for other in administrators):
            raise Conflict(
                f"{person.username} is the last administrator who can sign in. Add another first."
            )
        said += log.differences(before, _particulars(person))
        if not keeps_tokens and person.tokens.all().delete()[0]:
            said.append("API tokens revoked.")


def set_secrets(by: Staff, person: Staff, pin: str = "", password: str = "") -> None:
    # Hashing is slow by design, so it is done before any lock is taken.
    given = {"pin": pin, "password": password}
    hashes = {field: make_password(secret) for field, secret in given.items() if secret}
    with _changing(by.username, person) as said:
        Staff.objects.filter(pk=person.pk).update(**hashes)
        said += [Change.NEW_SECRET[field] for field in hashes]
    person.refresh_from_db()


def locked_out(request: HttpRequest) -> set[str]:
    tried = AccessAttempt.objects.filter(username__in=Staff.objects.values("username"))
    names = {str(name) for name in tried.values_list("username", flat=True)}
    return {name for name in names if AxesProxyHandler.is_locked(request, {"username": name})}


def unlock(by: Staff, person: Staff) -> None:
    with _changing(by.username, person) as said:
        if reset(username=person.username):
            said.append("Unlocked.")


def issue_token(by: str, person: Staff, table: str) -> str:
    """`by` is a username or `log.COMMAND_LINE`. A person who is not yet saved is added."""
    with _changing(by, person) as said:
        if person.pk is None:
            person.save()
            said.append(_added(person))
        person.refresh_from_db()
        if not person.is_active or person.role == Role.ADMINISTRATOR:
            raise Conflict("Only an active dealer, pit boss or accountant can hold a token.")
        secret = Token.issue(person, table)
        number = person.tokens.get(digest=Token.digest_of(secret)).pk
        said.append(f"API token {number} issued{f' for table {table}' if table else ''}.")
    return secret


def revoke_token(by: Staff, person: Staff, number: int) -> None:
    with _changing(by.username, person) as said:
        if person.tokens.filter(pk=number).delete()[0]:
            said.append(f"API token {number} revoked.")


@contextmanager
def _changing(by: str, person: Staff) -> Iterator[list[str]]:
    """One change to staff at a time, so that two administrators cannot remove each other."""
    with locks.command():
        locks.hold_property()
        said: list[str] = []
        yield said
        log.record(by, Change.Of.STAFF, person.username, *said)


def _added(person: Staff) -> str:
    return f"Added as {person.get_role_display().lower()}."


def _particulars(person: Staff) -> dict[str, str]:
    return {
        "Name": person.name,
        "Role": person.get_role_display(),
        "Active": "yes" if person.is_active else "no",
    }
