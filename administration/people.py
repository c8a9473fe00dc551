"""Changes to staff. Each is logged in the transaction that makes it."""

from collections.abc import Iterator
from contextlib import contextmanager

from axes.handlers.proxy import AxesProxyHandler
from axes.models import AccessAttempt
from axes.utils import reset
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest
from django.utils import timezone

from casino.db import locks
from casino.history import change_log
from casino.history.models import Change
from casino.models import Role, Staff, Token, Trust
from casino.seen import check
from paigow.errors import Conflict

# The roles whose sign-ins are confirmed, and who confirm each other's. See `colleagues`.
CONFIRMING_ROLES = (Role.PIT, Role.ACCOUNTING)
TOKEN_ROLES = (Role.DEALER, Role.PIT, Role.CAGE, Role.ACCOUNTING, Role.AUDITOR)


def version(person: Staff) -> object:
    """What a form about this person is drawn from. Every change to them is in the log."""
    return _particulars(person), change_log.latest(Change.Of.STAFF, person.username)


def hire(by: Staff, person: Staff, pin: str, password: str) -> None:
    person.set_password(password or None)
    person.trust = Trust.GIVEN
    if pin:
        person.set_pin(pin)
    with changing(by.username, person) as said:
        if Staff.named(person.username):
            raise Conflict("username-taken", f"The username {person.username} is taken.")
        person.save()
        said.append(_added(person))


def change(
    by: Staff, person: Staff, name: str, role: str, is_active: bool, seen: str | None = None
) -> None:
    with changing(by.username, person, seen) as said:
        before = _particulars(person)
        # A session or a token has its holder's powers, so it must not outlive their role.
        keeps_access = is_active and role == person.role
        if not keeps_access:
            person.end_sessions()
            _unconfirm(person)
        person.name, person.role, person.is_active = name, role, is_active
        person.save()
        administrators = Staff.objects.filter(role=Role.ADMINISTRATOR, is_active=True)
        if not any(other.has_usable_password() for other in administrators):
            raise Conflict(
                "last-administrator",
                f"{person.username} is the last administrator who can sign in. Add another first.",
            )
        said += change_log.differences(before, _particulars(person))
        if not keeps_access and person.tokens.all().delete()[0]:
            said.append("API tokens revoked.")


def set_secrets(
    by: Staff, person: Staff, pin: str = "", password: str = "", seen: str | None = None
) -> None:
    # Hashing is slow by design, so it is done before any lock is taken.
    given = {"pin": pin, "password": password}
    hashes = {field: make_password(secret) for field, secret in given.items() if secret}
    with changing(by.username, person, seen) as said:
        if by != person:
            _unconfirm(person)
            if password:
                person.trust = Trust.GIVEN
        elif password and person.trust == Trust.GIVEN:
            person.trust = Trust.OWN
        person.pin = hashes.get("pin", person.pin)
        person.password = hashes.get("password", person.password)
        person.end_sessions()
        person.save()
        said += ["New PIN." if field == "pin" else "New password." for field in hashes]


def locked_out(request: HttpRequest) -> set[str]:
    tried = AccessAttempt.objects.filter(username__in=Staff.objects.values("username"))
    names = {str(name) for name in tried.values_list("username", flat=True)}
    return {name for name in names if AxesProxyHandler.is_locked(request, {"username": name})}


def unlock(by: Staff, person: Staff) -> None:
    with changing(by.username, person) as said:
        if reset(username=person.username):
            said.append("Unlocked.")


def issue_token(by: str, person: Staff, table: str, seen: str | None = None) -> str:
    """`by` is a username or `change_log.COMMAND_LINE`. A person who is not yet saved is added."""
    with changing(by, person, seen) as said:
        if person.pk is None:
            person.save()
            said.append(_added(person))
        if not person.is_active or person.role not in TOKEN_ROLES:
            raise Conflict(
                "token-not-allowed",
                "Only an active dealer, pit boss, cashier, accountant or auditor can hold a token.",
            )
        secret = Token.issue(person, table)
        number = person.tokens.get(digest=Token.digest_of(secret)).pk
        said.append(f"API token {number} issued{f' for table {table}' if table else ''}.")
    return secret


def revoke_token(by: Staff, person: Staff, number: int) -> None:
    with changing(by.username, person) as said:
        if person.tokens.filter(pk=number).delete()[0]:
            said.append(f"API token {number} revoked.")


@contextmanager
def changing(by: str, person: Staff, seen: str | None = None) -> Iterator[list[str]]:
    """One change to staff at a time, so that two administrators cannot remove each other."""
    with locks.locked_transaction():
        locks.hold_property()
        if person.pk:
            person.refresh_from_db()
        check(seen, version(person), f"{person}'s account")
        said: list[str] = []
        yield said
        change_log.record(by, Change.Of.STAFF, person.username, *said)


def _unconfirm(person: Staff) -> None:
    if person.trust == Trust.CONFIRMED:
        person.trust = Trust.OWN
        if person.role in CONFIRMING_ROLES and person.has_usable_password():
            person.trust_lost_at = timezone.now()


def _added(person: Staff) -> str:
    return f"Added as {person.get_role_display().lower()}."


def _particulars(person: Staff) -> dict[str, str]:
    return {
        "Name": person.name,
        "Role": person.get_role_display(),
        "Active": "yes" if person.is_active else "no",
    }
