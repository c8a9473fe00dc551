"""Most polls find nothing new. These are checked many at a time, and never take a thread.

A poll waits a moment for others, and all are then checked against the database as it stands after
they arrived. Any that is not plainly idle goes on to `views.poll`, which has the last word.
"""

import asyncio
import logging
import re
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, Final, NamedTuple
from urllib.parse import parse_qs

from a2wsgi.asgi_typing import HTTPScope
from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import connection
from django.http import parse_cookie
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from casino.models import Role, Staff
from casino.sessions import SessionStore
from tables.live import booked_result
from tables.models import Table, stored_rules
from tables.tablet import screen
from tables.tablet.sign_in import AT_TABLE
from tables.tablet.views import HEARTBEAT

logger = logging.getLogger(__name__)

GATHER_SECONDS: Final = 0.5
_LONGEST_SECONDS: Final = 1.5
_MOST_AT_ONCE: Final = 500
_REMEMBERED: Final = 2048  # tablets
_PATH: Final = re.compile(r"/tablet/tables/([\w-]{1,64})/poll/", re.ASCII)


class Poll(NamedTuple):
    table: str
    mark: str
    session: str


class IdlePolls:
    def __init__(self) -> None:
        self._reader = ThreadPoolExecutor(1, "polls")  # so it keeps one database connection
        self._gathered: set[Poll] = set()
        self._checked: asyncio.Task[set[Poll]] | None = None

    async def __call__(self, scope: HTTPScope) -> bool:
        """Whether this request is a poll that has nothing to be told."""
        poll = _poll_in(scope)
        if poll is None or len(self._gathered) >= _MOST_AT_ONCE:
            return False
        self._gathered.add(poll)
        self._checked = self._checked or asyncio.create_task(self._check())
        return poll in await asyncio.shield(self._checked)

    async def _check(self) -> set[Poll]:
        await asyncio.sleep(GATHER_SECONDS)
        polls, self._gathered, self._checked = self._gathered, set(), None
        reading = asyncio.wrap_future(self._reader.submit(_idle_or_none, polls))
        try:
            return await asyncio.wait_for(reading, _LONGEST_SECONDS)
        except TimeoutError:
            return set()


def idle_among(polls: Collection[Poll]) -> set[Poll]:
    now = timezone.now()
    live = Session.objects.filter(pk__in={poll.session for poll in polls}, expire_date__gt=now)
    sessions = {key: _decoded(data) for key, data in live.values_list("pk", "session_data")}
    people = {session[SESSION_KEY] for session in sessions.values() if SESSION_KEY in session}
    dealers = Staff.objects.filter(pk__in=people, role=Role.DEALER, is_active=True)
    secrets = dealers.order_by().values_list("pk", "password", "session_stamp")
    hashes = {str(pk): _auth_hash(password, stamp) for pk, password, stamp in secrets}
    # One whose heartbeat is due is left for the view, which writes it.
    heard = Table.objects.filter(pk__in={p.table for p in polls}, seen_at__gte=now - HEARTBEAT)
    tables = list(heard.order_by().defer("summary", "limits", "seen_at"))
    in_force = {table.rules_id for table in tables}
    meters = {rules: booked_result.meters_cents(stored_rules(rules)) for rules in in_force}
    marks = {table.code: screen.mark(table, meters[table.rules_id]) for table in tables}

    def is_signed_in(poll: Poll) -> bool:
        session = sessions.get(poll.session, {})
        due = hashes.get(session.get(SESSION_KEY, ""))
        if due is None or session.get(AT_TABLE) != poll.table:
            return False
        return constant_time_compare(due, session.get(HASH_SESSION_KEY, ""))

    return {poll for poll in polls if marks.get(poll.table) == poll.mark and is_signed_in(poll)}


@lru_cache(_REMEMBERED)
def _decoded(session_data: str) -> Mapping[str, Any]:
    return SessionStore().decode(session_data)


@lru_cache(_REMEMBERED)
def _auth_hash(password: str, stamp: str) -> str:
    return Staff(password=password, session_stamp=stamp).get_session_auth_hash()


def _idle_or_none(polls: Collection[Poll]) -> set[Poll]:
    try:
        return idle_among(polls)
    except Exception:
        logger.warning("the polls could not be checked together", exc_info=True)
        connection.close()
        return set()


def _poll_in(scope: HTTPScope) -> Poll | None:
    if scope["method"] != "GET" or not (path := _PATH.fullmatch(scope["path"])):
        return None
    cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
    session = cookies.get(settings.SESSION_COOKIE_NAME, "")
    marks = parse_qs(scope["query_string"].decode("latin-1")).get("mark")
    return Poll(path[1], marks[-1], session) if marks and session.isalnum() else None
