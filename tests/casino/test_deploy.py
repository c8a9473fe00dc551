"""The files in deploy/, with the programs that they are for."""

import http.client
import re
import shutil
import ssl
import subprocess
from contextlib import closing
from urllib.parse import urlencode

import pytest

from tests.server import Chung
from tests.services import Service, free_port
from tests.support import PASSWORD, ROOT, need

pytestmark = pytest.mark.standalone

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


class Nginx(Service):
    """deploy/nginx.conf, with only its ports, host name and certificate changed."""

    def __init__(self, upstream_port):
        super().__init__()
        site = (ROOT / "deploy/nginx.conf").read_text()
        for theirs, ours in {
            "127.0.0.1:8000": f"127.0.0.1:{upstream_port}",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "chung.example.com": "localhost",
            "/var/log/nginx": str(self.folder),
            "/etc/ssl/chung": str(self.folder),
        }.items():
            site = site.replace(theirs, ours)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; error_log stderr; events {}"
            f"http {{ access_log default.log; {scratch}\n{site} }}"
        )
        request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
        files = "-keyout key.pem -out certificate.pem"
        subprocess.run(f"{request} {files}".split(), cwd=self.folder, check=True)

    def command(self):
        return [NGINX, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


@pytest.fixture(scope="module")
def server():
    with Chung(CHUNG_TLS="1", CHUNG_HOSTS="chung.example.com") as server:
        yield server


def test_the_deployment_checks_are_clean_behind_tls(server):
    assert "no issues" in server.run("check", "--deploy", "--fail-level", "WARNING")


def test_the_first_administrator_is_made_through_nginx_over_tls(server):
    need(NGINX and shutil.which("openssl"), "nginx and openssl")
    with Nginx(server.port) as nginx:
        trust = ssl.create_default_context(cafile=nginx.folder / "certificate.pem")
        browser = http.client.HTTPSConnection("localhost", nginx.port, context=trust)

        def ask(*request):
            browser.request(*request)
            response = browser.getresponse()
            return response, response.read().decode()

        assert ask("GET", "/setup/")[0].status == 403
        setup = re.search(r"/setup/\?code=\w+", server.log)[0]
        response, page = ask("GET", setup)
        assert "max-age" in response.getheader("Strict-Transport-Security")
        assert "default-src 'self'" in response.getheader("Content-Security-Policy")
        assert "Secure" in response.getheader("Set-Cookie")

        form = dict.fromkeys(re.findall(r'<input[^>]* name="(\w+)"', page), PASSWORD)
        form["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', page)[1]
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": response.getheader("Set-Cookie").partition(";")[0],
            "Origin": f"https://localhost:{nginx.port}",
        }
        response, _ = ask("POST", setup, urlencode(form), headers)
        assert (response.status, response.getheader("Location")) == (302, "/pit/integrity/key/")
        browser.close()


def test_nginx_logs_no_query_string_even_when_chung_is_down():
    need(NGINX and shutil.which("openssl"), "nginx and openssl")
    with Chung(CHUNG_TLS="1") as server, Nginx(server.port) as nginx:
        certificate = (nginx.folder / "certificate.pem").read_text()
        trust = ssl.create_default_context(cadata=certificate)

        def status():
            browser = http.client.HTTPSConnection("localhost", nginx.port, context=trust)
            with closing(browser):
                browser.request("GET", "/setup/?code=secret", headers={"Referer": "/?q=secret"})
                return browser.getresponse().status

        assert status() == 403
        server.stop()
        assert status() == 502
        nginx.stop()
        logged = nginx.log + "".join(file.read_text() for file in nginx.folder.glob("*.log"))
    assert '"GET /setup/" 502' in logged
    assert "secret" not in logged
