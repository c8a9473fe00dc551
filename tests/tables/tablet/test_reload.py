"""The page is reloaded while the server is out of reach, in a real browser."""

from types import SimpleNamespace

import pytest
from django.contrib.sessions.models import Session
from django.contrib.staticfiles.handlers import StaticFilesHandler
from playwright.sync_api import expect

from tables.live import play
from tables.models import Payment, Table
from tests.server import Chung
from tests.services import wait_for
from tests.support import BANK as BANK_SETTING
from tests.support import PIN, WINNER, step
from tests.tables.tablet.driver import BANK, Tablet

PAGE = "/tablet/tables/T1/"
COPY = """async (page) => {
    const worker = await navigator.serviceWorker.getRegistration();
    return worker?.active ? (await caches.match(page))?.text() : "";
}"""


@pytest.fixture
def server(monkeypatch):
    """While `down`, it answers everything as a proxy does for a server that has stopped."""
    server, serve = SimpleNamespace(down=False), StaticFilesHandler.__call__

    def answer(self, environ, start_response):
        if not server.down:
            return serve(self, environ, start_response)
        start_response("502 Bad Gateway", [("Content-Type", "text/plain")])
        return [b"Bad gateway"]

    monkeypatch.setattr(StaticFilesHandler, "__call__", answer)
    return server


@pytest.fixture
def tablet(new_page, cast, table):
    step(cast.d1, "seat", seat=1, wager=13, player="Mrs Wong")
    return Tablet(new_page())


def copied(tablet, text):
    wait_for(lambda: text in (tablet.page.evaluate(COPY, PAGE) or ""), "the page's copy")


def test_a_reload_with_no_server_shows_the_last_screen_and_its_queue(tablet, server):
    page = tablet.page
    tablet.wager(2, 40)
    copied(tablet, "$40")
    server.down = True
    tablet.dice(9)
    tablet.cards(BANK[:8])
    page.reload()
    expect(tablet.seat(2)).to_contain_text("$40")
    expect(page.locator("#unsent")).to_contain_text("the table as at")
    expect(page.locator("#unsent")).to_contain_text("1 step unsent")
    expect(page.locator("#entry-slots .card")).to_have_count(3)
    tablet.look("reloaded")
    tablet.cards(BANK[8:])
    tablet.in_mode("paper")
    server.down = False
    expect(page.locator(".way")).to_contain_text("House way")
    expect(page.locator("#unsent")).to_be_hidden()


def test_a_reload_with_no_server_shows_no_payout(tablet, server, cast):
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **BANK_SETTING)
    step(cast.d1, "cards", seat=1, **WINNER)
    tablet.tap("Settle")
    expect(tablet.stop(1)).to_have_text("Pay$12.35")
    copied(tablet, 'data-stage="settled"')
    server.down = True
    tablet.page.reload()
    expect(tablet.page.get_by_text("Round T1-0001 is settled")).to_be_visible()
    assert "12.35" not in tablet.page.content()
    tablet.look("reloaded-settled")
    server.down = False
    expect(tablet.stop(1)).to_have_text("Pay$12.35")
    tablet.tap("Paid as shown")
    tablet.at_round("T1-0002")
    assert Payment.objects.count() == 1


def sign_out_at_the_table(tablet):
    tablet.tap("☰ d1")
    tablet.tap("Sign out")
    expect(tablet.page.get_by_text("Pick your table")).to_be_visible()


def sign_out_elsewhere(tablet):
    tablet.page.goto("/practice/")
    tablet.tap("Sign out")
    tablet.page.wait_for_url("**/sign-in/")


def lose_the_session(tablet):
    Session.objects.all().delete()
    tablet.page.wait_for_url("**/sign-in/")


@pytest.mark.parametrize("leave", [sign_out_at_the_table, sign_out_elsewhere, lose_the_session])
def test_no_copy_is_left_once_the_dealer_is_signed_out(tablet, server, leave):
    copied(tablet, "Mrs Wong")
    leave(tablet)
    wait_for(lambda: not tablet.page.evaluate("caches.keys()"), "the copy to go")
    server.down = True
    assert tablet.page.goto(PAGE).status == 502


def test_on_plain_http_there_is_no_copy_and_the_queue_is_still_kept(new_page, cast, table, server):
    page = new_page()
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    tablet = Tablet(page)
    server.down = True
    tablet.wager(1, 13)
    assert page.reload().status == 502
    server.down = False
    page.goto(PAGE)
    tablet.settled_down()
    assert play.felt_of(Table.objects.get()).seats[1].wager_cents == 13_00


def test_a_copy_older_than_a_shift_is_not_shown(new_page, cast, table, server):
    page = new_page()
    page.clock.set_fixed_time("2020-01-01T12:00:00Z")  # the page's clock, and not the worker's
    copied(Tablet(page), "T1-0001")
    server.down = True
    assert page.reload().status == 502


@pytest.mark.standalone
def test_a_reload_over_tls_with_the_server_stopped_keeps_the_screen_and_the_queue(browser):
    with Chung("--tls") as server, server.trusting(browser) as chromium:
        server.open_tables(1, "standard")
        server.call("tests.floor.give_pin", "dealer1", PIN)
        size = {"width": 1024, "height": 768}
        page = chromium.new_page(base_url=f"https://127.0.0.1:{server.port}", viewport=size)
        tablet = Tablet(page, "dealer1")
        tablet.wager(2, 40)
        copied(tablet, "$40")
        server.kill()
        tablet.dice(9)
        expect(page.locator("#unsent")).to_contain_text("1 step unsent")
        page.reload()
        expect(tablet.seat(2)).to_contain_text("$40")
        expect(page.locator("#unsent")).to_contain_text("the table as at")
        tablet.cards(BANK)
        expect(page.locator("#unsent")).to_contain_text("2 steps unsent")
        server.start()
        expect(page.locator(".way")).to_contain_text("House way")
        expect(page.locator("#unsent")).to_be_hidden()
