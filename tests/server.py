"""A real Chung in processes of its own, for the fault tests and the benchmarks."""

import base64
import hashlib
import http.client
import json
import os
import shutil
import ssl
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.services import Service

ROOT = Path(__file__).parent.parent
MANAGE = [sys.executable, ROOT / "manage.py"]
ALL_DAYS = ["--from", "2020-01-01", "--to", "2099-12-31"]
LOST = (OSError, http.client.HTTPException)


class Chung(Service):
    """`serve`, with a data folder of its own. Keywords are environment variables."""

    def __init__(self, *arguments, program=MANAGE, **variables):
        super().__init__()
        self.program, self.arguments = program, arguments
        ours = ("CHUNG_", "DJANGO_", "DATABASE_URL", "CELERY_", "PYTHONPATH")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"CHUNG_DATA": str(self.folder / "data"), "CHUNG_TIME_ZONE": "UTC", **variables}
        self.options = {"env": self.env}

    def command(self):
        return [*self.program, "serve", "--port", self.port, *self.arguments]

    def is_ready(self):
        with suppress(*LOST), closing(Caller(self.port)) as caller:
            return caller.ask("GET", "/healthz")[0] == 200
        return False

    def certificate(self):
        """The house's certificate, fetched as a tablet would. The server needs `--tls`."""
        with closing(Caller(self.port)) as caller:
            return caller.ask("GET", "/certificate/chung.crt")[1]

    def trusting(self, browser):
        """Another Chromium, which acts as if the house's certificate were installed in it."""
        key = x509.load_pem_x509_certificate(self.certificate().encode()).public_key()
        digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))
        flag = f"--ignore-certificate-errors-spki-list={base64.b64encode(digest.digest()).decode()}"
        return browser.browser_type.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--disable-quic", "--disable-gpu", flag],
        )

    def run(self, *arguments, input=None):
        """The output of a command on the same books, which must succeed."""
        command = list(map(str, [*self.program, *arguments]))
        done = subprocess.run(command, env=self.env, input=input, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{arguments[0]} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def call(self, function, *arguments):
        """Calls a function, named by its dotted path, in a process on the same books."""
        script = (
            "import json, sys; from django.utils.module_loading import import_string;"
            "from casino.house import ready_database; ready_database();"
            f"print(json.dumps(import_string({function!r})(*json.load(sys.stdin))))"
        )
        return json.loads(self.run("shell", "-v0", "-c", script, input=json.dumps(arguments)))

    def open_tables(self, count, game):
        """Makes tables T1, T2..., and returns each one's dealer's token."""
        return self.call("tests.floor.open_tables", count, game)


class Celery(Service):
    """A worker, or beat, beside a server."""

    def __init__(self, server, *arguments):
        super().__init__()
        self.arguments = arguments
        self.options = {"env": server.env | {"PYTHONPATH": str(ROOT)}}

    def command(self):
        return [sys.executable, "-m", "celery", "-A", "casino", *self.arguments]

    def is_ready(self):
        return True  # work waits for it in the broker


class Caller:
    """One connection to the server, kept open."""

    def __init__(self, port, token=None, trusting=None, host="127.0.0.1"):
        """With `trusting`, a certificate, it speaks TLS."""
        if trusting:
            context = ssl.create_default_context(cadata=trusting)
            context.verify_flags |= ssl.VERIFY_X509_STRICT
            self.connection = http.client.HTTPSConnection(host, port, timeout=120, context=context)
        else:
            self.connection = http.client.HTTPConnection(host, port, timeout=120)
        self.headers = {"Content-Type": "application/json"}
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def ask(self, method, path, body=None, **headers):
        """The status, and the body: parsed if it is JSON."""
        try:
            sent = json.dumps(body).encode() if isinstance(body, dict) else body
            self.connection.request(method, path, sent, self.headers | headers)
            response = self.connection.getresponse()
            content = response.read()
        except LOST:
            self.close()
            raise
        is_json = response.getheader("Content-Type") == "application/json"
        return response.status, json.loads(content) if is_json else content.decode()

    def close(self):
        self.connection.close()
