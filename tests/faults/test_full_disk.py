import errno
import shutil
import subprocess
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from django.db import connection

from tables.models import Round
from tests import dealing
from tests.server import Caller, Chung
from tests.support import BANK, WINNER, need

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


class OnASmallDisk(Chung):
    """Its data is moved to a 12 MiB file system that only it has mounted."""

    def command(self):
        script = 'cp -a data seed && mount -t tmpfs -o size=12m none data && cp -a seed/. data && exec "$@"'  # noqa: E501
        return [*PRIVATE_MOUNTS, "sh", "-c", script, "sh", *super().command()]

    @property
    def disk(self):
        return Path(f"/proc/{self.process.pid}/root{self.folder}/data")


@pytest.mark.standalone
def test_a_full_disk_is_a_clear_refusal_and_play_resumes_with_space():
    mount = [*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "none", "/tmp"]
    can_mount = shutil.which("unshare") and not subprocess.run(mount).returncode
    need(can_mount, "a private mount namespace (unshare)")
    server = OnASmallDisk()
    token = server.open_tables(1, "fortune")["T1"]
    first, second = (next(dealing.rounds(Random(name), "fortune", name)) for name in "AB")
    with server, closing(Caller(server.port, token)) as caller:
        assert caller.ask("POST", "/api/v1/rounds/", first)[0] == 201
        with pytest.raises(OSError, match=f"Errno {errno.ENOSPC}"):
            (server.disk / "filler").write_bytes(bytes(13 * 1024 * 1024))

        status, answer = caller.ask("POST", "/api/v1/rounds/", second)
        assert status == 507
        assert answer["code"] == "disk-full"
        status, answer = caller.ask("GET", "/healthz")
        assert (status, answer["code"]) == (503, "disk-full")

        (server.disk / "filler").unlink()
        assert caller.ask("GET", "/healthz")[0] == 200
        assert caller.ask("POST", "/api/v1/rounds/", second)[0] == 201
        assert caller.ask("POST", "/api/v1/rounds/", first)[0] == 200
        shutil.copytree(server.disk, server.folder / "data", dirs_exist_ok=True)
        server.run("verify")


def test_postgresqls_word_for_a_full_disk_gets_the_same_refusal(cast, table, api_of):
    if connection.vendor != "postgresql":
        pytest.skip("runs on PostgreSQL")
    with connection.cursor() as cursor:
        cursor.execute("""
            SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED;
            CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN RAISE disk_full; END $$;
            CREATE TRIGGER no_space BEFORE INSERT ON payouts_entry EXECUTE FUNCTION no_space()
        """)
    api = api_of(cast.d1)
    api.raise_request_exception = False
    record = {
        "id": "R1",
        "bank": {"seat": 0, **BANK},
        "hands": [{"seat": 1, "wager": 13, **WINNER}],
    }
    response = api.post("/api/v1/rounds/", record | {"dice": [9]})
    assert response.status_code == 507
    assert response.json()["code"] == "disk-full"
    assert not Round.objects.exists()
