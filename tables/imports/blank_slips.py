"""Blank slips to print, each with a round number of its own."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.crypto import get_random_string

from casino.models import Role
from casino.roles import StaffRequest, for_roles
from paigow import catalog
from tables.models import Table

SLIPS = 10  # five sheets
# None that handwriting confuses with another.
_LETTERS = "23456789ACDEFHJKMNPRTWXY"


def slip_number(code: str) -> str:
    """Drawn at random, so that neither a tablet's count nor another slip can reach it."""
    number = f"P{get_random_string(8, _LETTERS)}"
    return f"{code[:54]}-{number}" if code else number


@for_roles(Role.DEALER, Role.PIT, Role.ADMINISTRATOR)
def slips(request: StaffRequest, code: str = "") -> HttpResponse:
    """They have a table's own seats and side bets, if one is named."""
    table = get_object_or_404(Table, code=code) if code else None
    rules = table.rule_set if table else catalog.game("standard")
    context = {
        "table": table,
        "tables": Table.objects.filter(is_active=True),
        "rules": rules,
        "seats": rules.positions,
        "is_cardroom": rules.banking == "players",
        "bets": [bet.title for bet in rules.side_bets] if table else ["Side bet"],
        "first_three": any(bet.judged_on == "first-three" for bet in rules.side_bets),
        "numbers": [slip_number(code) for _ in range(SLIPS)],
    }
    return render(request, "tables/imports/slips.html", context)
