"""What a new house still needs before it can deal."""

from typing import NamedTuple

from django.urls import reverse

from casino.models import House, Role, Staff
from tables.models import Round, Table


class Task(NamedTuple):
    label: str
    why: str
    url: str
    done: bool


def tasks() -> list[Task]:
    """The steps to a first round; none once one is booked."""
    if Round.objects.exists():
        return []
    staff = Staff.objects.filter(is_active=True)

    def hire(label: str, why: str, role: Role) -> Task:
        url = f"{reverse('administration:hire')}?role={role}"
        return Task(label, why, url, staff.filter(role=role).exists())

    house = House.get()
    for_the_cage = [
        hire("Add a cashier", "Issues fills and receives credits.", Role.CAGE),
        hire("Add a security officer", "Carries fills and credits.", Role.SECURITY),
    ]
    has_table = Table.objects.filter(is_active=True).exists()
    return [
        hire("Add a dealer", "Signs in at the tablet by PIN.", Role.DEALER),
        hire("Add a pit boss", "Approves voids and large payouts.", Role.PIT),
        hire("Add an accountant", "Reads the reports and closes the day.", Role.ACCOUNTING),
        *(for_the_cage if house.chip_counts and house.cage_steps else []),
        Task(
            "Add a table",
            "Any game, ready to deal.",
            reverse("administration:add-table"),
            has_table,
        ),
    ]
