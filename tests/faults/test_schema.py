"""Schemathesis makes requests, sound and unsound, from the API's own OpenAPI schema."""

import os
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest

from tests import dealing
from tests.server import ROOT, Caller, Chung

pytestmark = pytest.mark.standalone

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)


@pytest.mark.parametrize(("role", "method"), [("dealer", "POST"), ("pit", "GET")])
def test_no_request_made_from_the_schema_breaks_the_api(role, method, database_url):
    with Chung(DATABASE_URL=database_url) as server:
        token = server.open_tables(1, "fortune")["T1"]
        with closing(Caller(server.port, token)) as caller:
            record = next(dealing.rounds(Random(1), "fortune", "R"))
            assert caller.ask("POST", "/api/v1/rounds/", record)[0] == 201
        if role != "dealer":
            token = server.run("token", "pit1", "--role", role).strip()
        # A dealer's token is refused at any other table before its body is read.
        config = '[parameters]\ncode = "T1"\n' if role == "dealer" else ""
        (server.folder / "schemathesis.toml").write_text(config)
        options = {
            "--header": f"Authorization: Bearer {token}",
            "--include-method": method,
            "--checks": CHECKS,
            "--phases": "fuzzing",
            "--seed": "8",
            "--max-examples": "30" if role == "dealer" else "60",
            "--suppress-health-check": "all",
            "--generation-database": "none",
        }
        command = [sys.executable, "-m", "schemathesis.cli", "run"]
        command += [f"http://127.0.0.1:{server.port}/api/v1/schema/?format=json"]
        command += [f"{name}={value}" for name, value in options.items()]
        hooks = {"SCHEMATHESIS_HOOKS": "tests.faults.schema_hooks", "PYTHONPATH": str(ROOT)}
        env = os.environ | hooks | {"PORT": str(server.port), "TOKEN": token}
        run = subprocess.run(
            command, env=env, cwd=server.folder, capture_output=True, text=True, timeout=900
        )
        assert run.returncode == 0, run.stdout + run.stderr
        assert " generated" in run.stdout
        assert "Traceback" not in server.log
        if role == "dealer":
            with closing(Caller(server.port, token)) as caller:
                taken = caller.ask("GET", "/api/v1/tables/T1/")[1]["version"]
            assert taken > 10, "the requests never got past the checks on their envelope"
        server.run("verify")
