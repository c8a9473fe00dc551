"""The house's own certificate. Every server here listens on loopback alone."""

import re
import socket
import ssl
from contextlib import closing

import pytest
from playwright.sync_api import expect

from casino.management.commands import serve
from casino.server import certificates
from tests.server import Caller, Chung
from tests.support import PASSWORD


@pytest.fixture(scope="module")
def server():
    with Chung("--tls", PYTHONWARNINGS="default") as server:
        server.token = server.open_tables(1, "standard")["T1"]
        yield server


@pytest.mark.parametrize(
    ("host", "proxy", "flag", "expected"),
    [
        ("127.0.0.1", False, None, False),
        ("::1", False, None, False),
        ("0.0.0.0", False, None, True),
        ("192.168.1.5", False, None, True),
        ("0.0.0.0", True, None, False),
        ("0.0.0.0", False, False, False),
    ],
)
def test_tls_is_the_default_off_loopback(settings, host, proxy, flag, expected):
    settings.CHUNG_TLS = proxy
    assert serve.wants_tls(host, flag) is expected


@pytest.mark.standalone
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_caller_that_has_the_certificate_is_served_over_tls(server, host):
    with closing(Caller(server.port, server.token, server.certificate(), host)) as caller:
        assert caller.ask("GET", "/api/v1/tables/T1/")[0] == 200
    assert "PRIVATE" not in server.certificate()
    assert (server.folder / "data/keys/authority.pem").stat().st_mode & 0o077 == 0


@pytest.mark.standalone
def test_plain_http_takes_no_pin_session_or_token(server):
    with closing(Caller(server.port, server.token)) as caller:
        status, answer = caller.ask("GET", "/api/v1/tables/T1/")
        assert (status, f"https://127.0.0.1:{server.port}/" in answer["error"]) == (403, True)
        assert caller.ask("POST", "/sign-in/", b"", Accept="text/html")[0] == 403
        assert caller.ask("GET", "/tablet/", Accept="text/html")[0] == 302


@pytest.mark.standalone
def test_callers_that_hang_up_or_refuse_the_certificate_leave_no_error(server):
    socket.create_connection(("127.0.0.1", server.port)).close()
    with (
        socket.create_connection(("127.0.0.1", server.port)) as plain,
        pytest.raises(ssl.SSLCertVerificationError),
    ):
        ssl.create_default_context().wrap_socket(plain, server_hostname="localhost")
    assert server.is_ready()
    assert not re.search("Warning|Traceback|ERROR", server.log)


@pytest.mark.standalone
def test_a_new_tablet_is_led_to_the_certificate_and_a_trusting_one_straight_on(server, browser):
    setup = re.search(r"https(://\S+/setup/\S+)", server.log)[1]
    with browser.new_context(viewport={"width": 1024, "height": 768}) as new:
        page = new.new_page()
        page.goto(f"http{setup}")
        expect(page.get_by_role("heading", name="Set up this device")).to_be_visible()
        assert page.inner_text("code") in server.log
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        assert download.value.path().read_text() == server.certificate()

    with server.trusting(browser) as trusting:
        page = trusting.new_page()
        page.goto(f"http{setup}", wait_until="commit")
        page.wait_for_url(f"https{setup}")
        for field in page.locator("form input:visible").all():
            field.fill(PASSWORD)
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        assert {cookie["secure"] for cookie in page.context.cookies()} == {True}


def test_the_authority_cannot_vouch_for_a_public_site(settings, tmp_path):
    settings.CHUNG_DATA, settings.ALLOWED_HOSTS = tmp_path, ["*", ".pit.example.com"]
    authority = certificates.authority()
    ours = ["10.1.2.3", "192.168.7.9", "chung.local", "a.pit.example.com", "*.pit.example.com"]
    assert all(map(authority.covers, ours))
    assert not any(map(authority.covers, ["example.com", "spit.example.com", "203.0.113.9"]))
    assert certificates.authority().fingerprint == authority.fingerprint


@pytest.mark.standalone
def test_a_name_that_the_certificate_cannot_cover_is_refused_with_the_cure(server):
    other = Chung("--tls", CHUNG_DATA=server.env["CHUNG_DATA"], CHUNG_HOSTS="pit.example.com")
    with pytest.raises(RuntimeError, match=r"cannot vouch for pit\.example\.com.*delete"), other:
        pass
