"""The shared cast, and short ways to put rounds in the books."""

import os
import uuid
from pathlib import Path

import pytest

from casino.models import Staff
from paigow.felt import moves
from tables.imports import importer
from tables.live import play
from tables.models import Round

ROOT = Path(__file__).parent.parent
PIN = "4321"
PASSWORD = "correct horse battery"

BANK = {"low": "Kd 9c", "high": "As 7h 5s 3d 2c"}  # set the house way
MIS_SET_BANK = {"low": "9c 7h", "high": "As Kd 5s 3d 2c"}
# Each of these against BANK, with no card in common.
WINNER = {"low": "Ah Qs", "high": "8s 8h 8c 4d 2d"}
PUSHER = {"low": "Jh Ts", "high": "6s 6h 9d 4c 3s"}
LOSER = {"low": "Qh Td", "high": "Ks 9s 7d 4h 2s"}


def need(available, what):
    """Skips a test whose tool is missing, unless this is CI, where nothing may be skipped."""
    if not available:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def a_record(**fields):
    """A round at T1 in which seat 1 wins $13."""
    return {
        "id": "R1",
        "table": "T1",
        "dealer": "d1",
        "at": "2026-03-14T21:05:00-07:00",
        "game": "standard",
        "dice": [3, 4, 2],
        "bank": {"seat": 0, **BANK},
        "hands": [{"seat": 1, "wager": "13.00", **WINNER}],
    } | fields


def book(*records):
    """Imports records, adding any new table or dealer, and returns the last one's round."""
    importer.run(lambda: ((record["id"], record) for record in records), create=True)
    return Round.objects.get(pk=records[-1]["id"])


def step(dealer, kind, /, table="T1", approver=None, **said):
    """Takes one tablet step, and returns the felt after it."""
    move = moves.KINDS[kind].read(said)
    return play.take_step(
        table, dealer, play.StepRequest(kind, uuid.uuid4().hex, None, move, approver)
    ).felt


def hire(username, role):
    """Someone beyond the cast, with PIN and PASSWORD."""
    person = Staff(username=username, role=role)
    person.set_pin(PIN)
    person.set_password(PASSWORD)
    person.save()
    return person
