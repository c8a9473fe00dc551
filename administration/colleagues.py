"""A colleague confirms that a sign-in belongs to a real person, and to them alone.

An administrator can make any account and set any password, so two accounts need not be two people.
A pit boss counts as a second person once they have chosen their own password, and someone whom the
house already trusts has confirmed it.
"""

from datetime import timedelta

from django.db.models import Max, QuerySet
from django.utils import timezone

from administration import people
from casino.models import Staff, Trust
from paigow.errors import Conflict, NotAllowed

# Resetting every trusted person must not free an administrator's own accounts to confirm each
# other. The wait gives those people time to find that they cannot sign in.
WAIT_WITH_NOBODY_TRUSTED = timedelta(hours=24)


def unconfirmed() -> QuerySet[Staff]:
    return _eligible().exclude(trust=Trust.CONFIRMED)


def why_not(by: Staff) -> str | None:
    """What keeps this person from confirming colleagues."""
    if by.trust == Trust.CONFIRMED:
        return None
    if by.trust == Trust.GIVEN:
        return "Choose your own password before you confirm anyone."
    if any(each.has_usable_password() for each in _eligible().filter(trust=Trust.CONFIRMED)):
        return "Your own sign-in must be confirmed before you confirm anyone."
    # Nobody is trusted, as in a new house, so someone has to go first.
    lost_at = Staff.objects.aggregate(last=Max("trust_lost_at"))["last"]
    if lost_at and timezone.now() < (free := lost_at + WAIT_WITH_NOBODY_TRUSTED):
        return (
            "An administrator has changed everyone who could confirm a sign-in, so nobody can "
            f"until {timezone.localtime(free):%H:%M on %A}."
        )
    return None


def confirm(by: Staff, person: Staff, seen: str | None = None) -> None:
    with people.changing(by.username, person, seen) as said:
        by.refresh_from_db()
        if by == person or not _eligible().contains(by):
            raise NotAllowed(
                "needs-second-person",
                "Another pit boss or an accountant must confirm this sign-in.",
            )
        if reason := why_not(by):
            raise NotAllowed("needs-second-person", reason)
        if not unconfirmed().filter(trust=Trust.OWN).contains(person):
            raise Conflict("already-confirmed", f"{person} is not waiting for confirmation.")
        person.trust = Trust.CONFIRMED
        person.save(update_fields=["trust"])
        said.append("Sign-in confirmed as their own.")


def _eligible() -> QuerySet[Staff]:
    return Staff.objects.filter(role__in=people.CONFIRMING_ROLES, is_active=True)
