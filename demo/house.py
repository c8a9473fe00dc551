"""The demo casino: its staff, its tables and a few days of play."""

import secrets
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from django.conf import settings
from django.utils import timezone

from casino.db import locks
from casino.models import House, Role, Staff
from demo import cage, patrons
from demo.books import keep_books
from demo.dealer import Dealer
from paigow import catalog
from paigow.random_rounds import random_round
from paigow.record import read_record
from tables.cameras import setup
from tables.live import play, whole_rounds
from tables.models import Round, Table
from tables.rounds import booking

STAFF = {
    Role.DEALER: 4,
    Role.PIT: 2,
    Role.ACCOUNTING: 1,
    Role.CAGE: 1,
    Role.SECURITY: 1,
    Role.AUDITOR: 1,
    Role.ADMINISTRATOR: 1,
}
TABLES = (
    ("T1", "standard", "full"),
    ("T2", "fortune", "bank"),
    ("T3", "face-up", "sampled"),
    ("T4", "progressive", "bank"),
    ("T5", "cardroom-fortune", "bank"),
    ("T6", "three-card", "full"),
)
DAYS = 5
ROUNDS_A_DAY = 36
# The first table has a quiet month before those, which its hold is judged against.
QUIET_DAYS, QUIET_ROUNDS_A_DAY = 32, 4
COUNTED_BY_SHIFT = "T3"
DRAWN = "T1"  # its camera is a drawn felt


def exists() -> bool:
    return Table.objects.exists()


def sign_ins() -> str:
    return _sign_ins_file().read_text()


def build() -> None:
    rng = Random(7)
    with locks.locked_transaction():
        House.objects.update_or_create(pk=1, defaults={"name": "Demo Casino", "cage_steps": True})
        _hire_staff()
        patrons.enrol()
        dealers = list(Staff.objects.filter(role=Role.DEALER))
        tables = [
            play.create_table(code, catalog.game(game), depth=depth) for code, game, depth in TABLES
        ]
        setup.choose(DRAWN, Table.Camera.DRAWN, "pit1")
        count, now = DAYS * ROUNDS_A_DAY, timezone.now()
        quiet = QUIET_DAYS * QUIET_ROUNDS_A_DAY
        for number in range(quiet):
            days_ago, place = divmod(quiet - number - 1, QUIET_ROUNDS_A_DAY)
            ago = timedelta(days=DAYS + days_ago, minutes=2 * place)
            _play_round(rng, tables[0], dealers[0], now - ago, f"Q{number + 1:03d}", days_ago)
        by_shift = cage.ShiftCounts(rng, COUNTED_BY_SHIFT, now - timedelta(days=DAYS))
        for number in range(count):
            for index, table in enumerate(tables):
                # Play comes in sessions of a dozen rounds, three sessions a day.
                session, place = divmod(count - number - 1, 12)
                ago = timedelta(hours=8 * session, seconds=105 * place + rng.randint(60, 100))
                dealer = dealers[(session + index) % len(dealers)]
                if table.code == COUNTED_BY_SHIFT:
                    by_shift.catch_up(now - ago)
                _play_round(rng, table, dealer, now - ago, f"{number + 1:04d}", session + 2 * index)
        by_shift.catch_up(now)
        dealing = []
        for index, table in enumerate(tables):
            # The last rounds are dealt step by step, so that their replays have a timeline.
            at_work = Dealer(rng, dealers[index % len(dealers)], table)
            at_work.seat_players(6 if index == 0 else 4, party=index)
            at_work.play_round(mis_set=index == 0)
            at_work.play_round(bank=index == 1)
            if table.code == DRAWN:
                at_work.play_round_by_camera()
            dealing.append(at_work)
        keep_books(DAYS, COUNTED_BY_SHIFT)
        cage.leave_work_in_hand()
        patrons.buy_in_today(*dealing[:2])
        patrons.win_jackpots(dealing[1])


def _sign_ins_file() -> Path:
    return Path(settings.CHUNG_DATA, "sign-ins.txt")


def _hire_staff() -> None:
    lines = [f"{'Username':<16}{'PIN':<7}Password"]
    for role, count in STAFF.items():
        for number in range(1, count + 1):
            suffix = str(number) if count > 1 else ""
            staff = Staff(username=role + suffix, name=f"{role.label} {suffix}".strip(), role=role)
            pin, password = f"{secrets.randbelow(10_000):04d}", secrets.token_hex(5)
            staff.set_pin(pin)
            staff.set_password(password)
            staff.save()
            lines.append(f"{staff.username:<16}{pin:<7}{password}")
    _sign_ins_file().write_text("\n".join(lines) + "\n")


def _play_round(
    rng: Random, table: Table, dealer: Staff, at: datetime, number: str, party: int
) -> None:
    """Each `party` is the same seven players, one to a seat."""
    where = {
        "id": f"{table}-{number}",
        "table": table.code,
        "dealer": dealer.username,
        "at": at,
    }
    data = random_round(rng, table.rule_set, seats=None, error_rate=0.02, **where)
    for hand in data["hands"]:
        if hand["seat"]:
            hand["player"] = str(4100 + party % 12 * 7 + hand["seat"])
            if "behind" not in hand and rng.random() < 0.04:
                hand["behind"] = [{"wager": "5", "tip": True}]
    settled = booking.prepare(read_record(data), table.rule_set, live=True)
    whole_rounds.book_whole(table, settled, Round.Source.API)
