"""An import whose process is really killed is finished later, once."""

import json
import signal
import subprocess
from random import Random

import pytest

from paigow import catalog
from paigow.random_rounds import random_round
from tests.server import ALL_DAYS, MANAGE, Chung

pytestmark = pytest.mark.standalone

ROUNDS, BOOKED_FIRST = 150, 60

# The command, which stops for good in its second transaction: written, but not committed.
STALLING = f"""
import sys, time, django
django.setup()
from casino.cli import main
from tables.imports import batches
from tables.models import Round

def stall(booked):
    if Round.objects.count() > {BOOKED_FIRST}:
        print("stalled", flush=True)
        time.sleep(600)

batches.ROUNDS_AT_ONCE, batches._move_tablets_on = {BOOKED_FIRST}, stall
main()
"""


def test_an_import_killed_part_way_is_finished_once(database_url, tmp_path):
    rng, rules, ids = Random(1), catalog.game("face-up"), [f"R{n:03}" for n in range(ROUNDS)]
    where = {"table": "T1", "dealer": "d1", "at": "2026-03-14T21:00:00Z"}
    dealt = [random_round(rng, rules, error_rate=0.1, id=id, **where) for id in ids]
    (file := tmp_path / "rounds.jsonl").write_text("\n".join(map(json.dumps, dealt)))
    house = Chung(DATABASE_URL=database_url, DJANGO_SETTINGS_MODULE="casino.settings")

    def booked():
        return sorted(
            json.loads(line)["id"] for line in house.run("export_rounds", *ALL_DAYS).splitlines()
        )

    try:
        command = [MANAGE[0], "-c", STALLING, "import_rounds", "--create", file]
        with subprocess.Popen(
            command, env=house.env, cwd=MANAGE[1].parent, stdout=subprocess.PIPE
        ) as importing:
            try:
                assert importing.stdout.readline() == b"stalled\n"
            finally:
                importing.kill()
        assert importing.returncode == -signal.SIGKILL
        assert booked() == ids[:BOOKED_FIRST]

        said = house.run("import_rounds", file)
        assert (
            said
            == f"Booked {ROUNDS - BOOKED_FIRST} rounds; skipped {BOOKED_FIRST} already booked.\n"
        )
        assert booked() == ids
        assert f"intact: {ROUNDS} rounds settled again" in house.run("verify")
    finally:
        house.__exit__()
