"""A verification that is shared among processes."""

import os
import threading
from functools import partial

import pytest
from django.db import connection

from integrity import snapshot
from integrity.verify import crew, verify, windows
from tables.models import Round
from tests.integrity import house as sample
from tests.integrity.tampering import said, unguarded
from tests.support import a_record, book

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


def count_rounds(report):
    report.notes.append((os.getpid(), Round.objects.count()))


def die_unless_in(report, pid):
    if os.getpid() != pid:
        os._exit(1)
    report.rounds += 1


def play(round_id):
    def at_a_table():
        book(a_record(id=round_id))
        connection.close()

    dealer = threading.Thread(target=at_a_table)
    dealer.start()
    dealer.join()


def test_two_processes_find_just_what_one_does(monkeypatch):
    sample.build()
    with unguarded():
        Round.objects.filter(pk__in=["plain", "jackpot"]).update(house_cents=1)
    monkeypatch.setattr(windows, "SIZE", 3)
    alone = verify()
    assert "round plain" in said(alone)
    monkeypatch.setattr(crew, "helpers_for", lambda links: 1)
    assert verify() == alone


def test_a_helper_sees_the_leaders_moment_though_play_comes_between(monkeypatch):
    book(a_record())
    moment, between = snapshot.moment, ["between"]

    def moment_and_then_play():
        named = moment()
        if between:
            play(between.pop())
        return named

    monkeypatch.setattr(snapshot, "moment", moment_and_then_play)
    with crew.in_one_snapshot(1) as (helper,):
        play("after")
        helper.send(crew.Part("rounds", count_rounds))
        [(pid, count)] = helper.recv().notes
        assert pid != os.getpid()
        assert count == Round.objects.count() < 3

        # What a helper drops is done again.
        part = crew.Part("rounds", partial(die_unless_in, pid=os.getpid()))
        helper.send(part)
        assert [one.rounds for one in crew.run([part] * 50, [helper], id)] == [1] * 50
