import shutil
import time
from types import SimpleNamespace

import pytest
from django import conf
from django.contrib.staticfiles import handlers
from django.db import connection
from hypothesis import HealthCheck, settings

from casino.history import triggers
from casino.models import Role, Staff, Token
from paigow import catalog
from tables.live import play
from tests.services import Postgres, Redis
from tests.support import PASSWORD, PIN, need

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SLOW_FIXTURES = {"browser", "transactional_db", "postgres", "redis", "chung"}
SLOW_FOLDERS = {"faults", "simulator", "integrity", "odds"}
# These count every hand, or play or fuzz at length.
SLOW_FILES = {
    "test_drills",
    "test_exports",
    "test_files",
    "test_odds",
    "test_proof",
    "test_publishing",
    "test_random_play",
    "test_simulation",
}


def pytest_collection_modifyitems(items):
    """Marks as slow each test that needs a browser or another process, or works at length."""
    for item in items:
        if (
            SLOW_FIXTURES.intersection(getattr(item, "fixturenames", ()))
            or item.path.parent.name in SLOW_FOLDERS
            or item.path.stem in SLOW_FILES
            or item.get_closest_marker("standalone")
        ):
            item.add_marker("slow")


@pytest.fixture(autouse=True, scope="session")
def _flush_past_the_triggers():
    """Emptying the database between tests is the one time that history may be deleted."""
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def flush_history(self, statements):
        triggers.remove(self.connection.alias)
        flush(self, statements)
        triggers.install(self.connection.alias)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", flush_history)
        yield


@pytest.fixture(autouse=True)
def _forget_the_files():
    """The last verify and the pictures are in the data folder, and would outlive the database."""
    folders = [conf.settings.CHUNG_DATA / name for name in ("last-runs", "pictures")]
    yield
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def cast(db):
    """Two dealers, two pit bosses, an accountant and an administrator, with PIN and PASSWORD."""
    roles = {
        "d1": Role.DEALER,
        "d2": Role.DEALER,
        "pit1": Role.PIT,
        "pit2": Role.PIT,
        "books": Role.ACCOUNTING,
        "admin": Role.ADMINISTRATOR,
    }
    people = {name: Staff(username=name, role=role) for name, role in roles.items()}
    for person in people.values():
        person.set_pin(PIN)
        person.set_password(PASSWORD)
        person.save()
    return SimpleNamespace(**people)


@pytest.fixture
def table(db):
    return play.create_table("T1", catalog.game("standard"))


@pytest.fixture
def client_of(client):
    """The test client, signed in as someone."""

    def sign_in(person):
        client.force_login(person, "django.contrib.auth.backends.ModelBackend")
        return client

    return sign_in


@pytest.fixture
def api_of(db):
    """A client that sends someone's API token."""
    from rest_framework.test import APIClient

    def connect(person, table="T1"):
        client = APIClient()
        client.default_format = "json"
        secret = Token.issue(person, table if person.role == Role.DEALER else "")
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")
        return client

    return connect


@pytest.fixture
def postgres():
    """A PostgreSQL of this test's own. `postgres.new_database()` gives a DATABASE_URL."""
    need(Postgres.programs(), "PostgreSQL's initdb")
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    """A Redis of this test's own. `redis.url()` gives a CELERY_BROKER_URL."""
    need(Redis.program(), "redis-server on the PATH")
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium, "Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-quic", "--disable-gpu"]
        )


@pytest.fixture
def new_page(browser, live_server, transactional_db):
    """Opens a browser of its own on the live server, signed in as someone if they are given.

    A script error, a blocked resource or a server error fails the test.
    """
    contexts, faults = [], []

    def open_page(person=None, width=1024, height=768):
        size = {"width": width, "height": height}
        contexts.append(browser.new_context(base_url=live_server.url, viewport=size))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("response", lambda r: r.status == 500 and faults.append(f"500 at {r.url}"))
        if person:
            page.goto("/sign-in/")
            page.fill("[name=username]", person.username)
            page.fill("[name=password]", PASSWORD)
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_url(lambda url: "/sign-in/" not in url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def slow_scripts(monkeypatch):
    """Scripts reach the browser well after their page, as they do on a poor network."""
    serve = handlers.serve

    def serve_late(request, path, **options):
        if path.endswith(".js"):
            time.sleep(0.7)
        return serve(request, path, **options)

    monkeypatch.setattr(handlers, "serve", serve_late)
