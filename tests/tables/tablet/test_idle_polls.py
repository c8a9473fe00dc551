import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from casino.models import Role, Staff
from tables.live import booked_result, play
from tables.models import Table
from tables.tablet import idle_polls, screen
from tables.tablet.idle_polls import IdlePolls, Poll, idle_among
from tests.support import PIN, step

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def poll(cast, table, client):
    client.post("/tablet/tables/T1/sign-in/", {"username": "d1", "pin": PIN})
    Table.objects.update(seen_at=timezone.now())
    mark = screen.mark(Table.get("T1"), booked_result.meters_cents(table.rule_set))
    assert client.get("/tablet/tables/T1/poll/", {"mark": mark}).status_code == 204
    return Poll("T1", mark, client.session.session_key)


@pytest.mark.parametrize(
    "news",
    [
        lambda cast: step(cast.d1, "seat", seat=1),
        lambda cast: play.call_floor("T1"),
        lambda cast: Table.objects.update(seen_at=LONG_AGO),
        lambda cast: Session.objects.all().delete(),
        lambda cast: Session.objects.update(expire_date=LONG_AGO),
        lambda cast: Staff.objects.update(is_active=False),
        lambda cast: Staff.objects.update(role=Role.PIT),
        lambda cast: Staff.objects.update(session_stamp="ended"),
    ],
)
def test_a_poll_is_idle_until_there_is_news_or_its_access_ends(cast, poll, news):
    assert idle_among([poll]) == {poll}
    news(cast)
    assert idle_among([poll]) == set()


def test_a_session_is_good_only_for_its_own_table(poll, table):
    play.create_table("T2", table.rule_set)
    Table.objects.update(seen_at=timezone.now())
    other = screen.mark(Table.get("T2"), booked_result.meters_cents(table.rule_set))
    assert idle_among([poll, Poll("T2", other, poll.session)]) == {poll}


def test_polls_that_come_together_are_checked_together(monkeypatch):
    batches, answers = [], []

    def check(polls):
        batches.append(polls)
        return {poll for poll in polls if poll.mark == "same"}

    async def ask():
        is_idle = IdlePolls()
        scope = {"method": "GET", "headers": [(b"cookie", b"sessionid=abc")]}
        asked = [("T1/poll", b"mark=same"), ("T2/poll", b"mark=old"), ("T1", b"mark=same")]
        scopes = [
            scope | {"path": f"/tablet/tables/{path}/", "query_string": query}
            for path, query in asked
        ]
        answers.extend(await asyncio.gather(*map(is_idle, scopes)))

    monkeypatch.setattr(idle_polls, "idle_among", check)
    # In a thread, since Playwright may have an event loop on this one.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, ask()).result()
    assert (answers, len(batches)) == ([True, False, False], 1)
