"""A process goes on from its last replay of a round, which must never differ from a whole one."""

from django.db import transaction

from paigow.felt import machine
from tables.live import play
from tables.models import Step, Table
from tests.support import BANK, WINNER, step


def felt():
    return play.felt_of(Table.get("T1"))


def test_it_agrees_with_a_whole_replay_after_every_step(cast, table):
    moves = [
        ("seat", {"seat": 1, "wager": 25}),
        ("wager", {"seat": 1, "wager": 50}),
        ("undo", {}),
        ("dice", {"dice": [3, 4, 2]}),
        ("cards", BANK),
        ("cards", {"seat": 1, **WINNER}),
        ("settle", {}),
        ("pay", {}),
    ]
    for kind, said in moves:
        step(cast.d1, kind, **said)
        assert felt() == play.felt_after(list(Step.objects.order_by("number")))


def test_a_step_that_was_rolled_back_is_forgotten(cast, table, monkeypatch):
    step(cast.d1, "seat", seat=1, wager=25)
    with transaction.atomic():
        step(cast.d1, "wager", seat=1, wager=50)
        assert felt().seats[1].wager_cents == 50_00
        transaction.set_rollback(True)
    with monkeypatch.context() as another_process:
        another_process.setattr(play, "_last_replayed", {})
        step(cast.d1, "wager", seat=1, wager=75)
    assert felt().seats[1].wager_cents == 75_00


def test_a_step_is_replayed_only_once(cast, table, monkeypatch):
    step(cast.d1, "seat", seat=1, wager=25)
    before = felt()
    monkeypatch.delattr(machine, "apply")
    assert felt() == before
