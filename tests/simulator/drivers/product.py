"""All that the simulator imports from the product: its addresses, its set-up and its commands."""

import json
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from io import StringIO
from tempfile import NamedTemporaryFile

from django.core.management import call_command, get_commands, load_command_class
from django.urls import reverse

from casino.house import Use
from casino.models import House, Role, Staff, Token
from paigow import catalog
from paigow.rules import RuleSet
from payouts.models import BuyIn
from tables.live import play
from tables.models import Finding
from tests.simulator.model.clock import START
from tests.support import PASSWORD, PIN

ALL_DAYS = ("--from", START.date() - timedelta(days=7), "--to", START.date() + timedelta(days=90))
PAGES = {
    "sign-in": "sign-in",
    "tablet": "tablet:table",
    "step": "tablet:step",
    "dialog": "tablet:dialog",
    "refused-steps": "tablet:refused",
    "adjust": "pit:adjust",
    "void": "pit:void",
    "import": "imports:upload",
    "publish": "rulebook:publish",
    "sign-chips": "payouts:sign",
    "day": "payouts:day",
    "drop": "payouts:enter-drop",
    "table-day": "payouts:table-day",
    "void-buy-in": "desk:void-buy-in",
    "limits": "pit:limits",
    "camera": "pit:camera",
    "camera-read": "tablet:camera-read",
    "camera-view": "tablet:camera-view",
    "meters": "payouts:meters",
    "jackpot": "desk:jackpot",
}
ROLES = {
    "pit1": Role.PIT,
    "pit2": Role.PIT,
    "pit3": Role.PIT,
    "books": Role.ACCOUNTING,
    "cashier": Role.CAGE,
    "guard": Role.SECURITY,
    "admin": Role.ADMINISTRATOR,
}


def url(page, *args):
    return reverse(PAGES[page], args=args)


def round_url(round_id):
    return f"/api/v1/rounds/{round_id}/"


@cache
def _rules(name):
    if name != "house-fortune":
        return catalog.game(name)
    own = {"name": name, "title": "House Fortune", "backline": 1, "prepay": True}
    waiver = {"commission_waived_by": {"bet": "fortune", "at_least": 25}}
    return RuleSet.read(catalog.game("fortune").to_json() | own | waiver)


def game_title(name):
    return _rules(name).title


def game_digest(name):
    return _rules(name).digest


def empty_the_house():
    call_command("flush", interactive=False, verbosity=0)


def hire(dealers):
    """Adds the staff, and returns a pit boss's API token."""
    for name, role in (ROLES | dict.fromkeys(dealers, Role.DEALER)).items():
        person = Staff(username=name, role=role)
        person.set_pin(PIN)
        person.set_password(PASSWORD)
        person.save()
    return Token.issue(Staff.objects.get(username="pit1"), "")


def add_table(code, game, depth):
    play.create_table(code, _rules(game), depth=depth)


@contextmanager
def cage_steps():
    House.objects.update_or_create(pk=1, defaults={"cage_steps": True})
    yield
    House.objects.update(cage_steps=False)


def findings(round_id):
    """The kind and seat of each."""
    return set(Finding.objects.filter(round=round_id).values_list("kind", "seat"))


def last_buy_in(table):
    return BuyIn.objects.filter(table=table).latest("link").pk


def command(name, *args, printed=None):
    """What a command prints. Raises CommandError."""
    program = load_command_class(get_commands()[name], name)
    # Looking for migrations to run would take longer than most commands do.
    program.use_with = lambda options: Use.NONE
    printed = printed or StringIO()
    call_command(program, *map(str, args), stdout=printed)
    return printed.getvalue()


def report(name, by=None):
    return json.loads(command("report", name, *ALL_DAYS, *(("--by", by) if by else ())))


def export_rounds():
    return command("export_rounds", *ALL_DAYS)


def import_rounds(text):
    with NamedTemporaryFile("w") as file:
        print(text, end="", file=file, flush=True)
        command("import_rounds", file.name)
