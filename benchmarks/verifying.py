"""`verify` against the first release, and `verify --since` against a whole verify."""

import json
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks import houses
from benchmarks.figures import Figure
from benchmarks.scale import scaled
from tests.server import Chung
from tests.services import Postgres

STORED = scaled(100_000, 200)
DAYS = 100
# Dealing takes as long as importing, so the large house repeats this many rounds under new ids.
DEALT = min(STORED, 2_000)


def against_first_release(postgres: Postgres) -> Iterator[Figure]:
    both = [houses.imported(postgres, released=released) for released in (True, False)]
    for each in both:
        houses.vacuum(each.house)
    was, now = (each.timed("verify") for each in both)
    work = f"Verify {houses.ROUNDS:,} rounds on {os.cpu_count()} cores, against 15b69f6"
    yield Figure(work, f"{now:.2f} s against {was:.2f} s", was / now, 3, at_least=True)


def only_what_is_new(postgres: Postgres) -> Iterator[Figure]:
    with ExitStack() as cleanup:
        house = Chung(DATABASE_URL=postgres.new_database())
        cleanup.push(house)
        *old, new = _files(house.folder)
        house.call("benchmarks.inside.open_imported_tables")
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda file: house.run("import_rounds", file), old))
        heads = house.folder / "heads"
        heads.write_text("\n".join(house.call("casino.history.chain.heads")))
        house.run("import_rounds", new)
        houses.vacuum(house)
        since, whole = _seconds(house, "verify", "--since", heads), _seconds(house, "verify")
    work = f"`verify --since` with 1% new, of {STORED:,} rounds, against a whole verify"
    yield Figure(work, f"{since:.2f} s against {whole:.2f} s", whole / since, 20, at_least=True)


def _files(folder: Path) -> list[Path]:
    """Two of old rounds, at different tables so that they can go in at once; then the last 1%."""
    houses.deal_into(folder / "dealt.jsonl", DEALT)
    dealt = list(map(json.loads, (folder / "dealt.jsonl").read_text().splitlines()))
    paths, now = [folder / f"{name}.jsonl" for name in ("one", "two", "new")], datetime.now(UTC)
    with ExitStack() as stack:
        files = [stack.enter_context(path.open("w")) for path in paths]
        for number in range(STORED):
            at = now - timedelta(days=DAYS) * (1 - number / STORED)
            record = dealt[number % DEALT] | {"id": f"R{number}", "at": at.isoformat()}
            is_new = number >= STORED - STORED // 100
            half = 2 * int(record["table"].removeprefix("T")) // houses.TABLES
            print(json.dumps(record), file=files[2 if is_new else half])
    return paths


def _seconds(house: Chung, *command: object) -> float:
    start = time.perf_counter()
    house.run(*command)
    return time.perf_counter() - start
