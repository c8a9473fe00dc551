from argparse import ArgumentParser
from typing import Any

from administration import people
from casino.commands import ChungCommand
from casino.db import locks
from casino.history import change_log
from casino.house import Use
from casino.models import Role, Staff
from paigow.errors import BadInput, quote
from tables.imports.checking import new_staff
from tables.models import Table


class Command(ChungCommand):
    help = "Prints a new API token, once, adding that person if they are new."
    use = Use.MAKES

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--role", required=True, choices=[role.value for role in people.TOKEN_ROLES]
        )
        parser.add_argument(
            "--table", default="", metavar="CODE", help="where a dealer's token works"
        )

    def handle(self, *, name: str, role: str, table: str, **options: Any) -> None:
        if bool(table) != (role == Role.DEALER):
            raise BadInput(
                "bad-option", "--table: a dealer's token needs one, and no other role's takes one"
            )
        if table and not Table.objects.filter(code=table).exists():
            raise BadInput(
                "unknown-table",
                f"--table: there is no table {quote(table)}; an administrator can add it, "
                "and so can import_rounds --create",
            )
        with locks.locked_transaction():
            locks.hold_property()
            staff = Staff.objects.filter(username=name).first() or new_staff(name, Role(role))
            if staff.role != role:
                raise BadInput("role-differs", f"--role: {name}'s role is {staff.role}")
            if not staff.is_active:
                raise BadInput("staff-inactive", f"{name} is no longer active")
            secret = people.issue_token(change_log.COMMAND_LINE, staff, table)
        self.stdout.write(secret)
