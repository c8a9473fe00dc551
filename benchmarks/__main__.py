"""`make bench`, or `make bench ARGS="booking load"`.

docs/operators/performance.md gives each method.

Every server is a throwaway on loopback, and every loop is bounded in count and time.
"""

import argparse
import os
import platform
import signal
import sys

from benchmarks import booking, growth, imports, load, office, reader, report_page, verifying
from benchmarks.figures import HEADING
from tests.services import Postgres, Redis

PARTS = {
    "booking": booking.measure,
    "load": load.measure,
    "growth": growth.measure,
    "imports": imports.measure,
    "verify": verifying.against_first_release,
    "since": verifying.only_what_is_new,
    "office": office.measure,
    "report": report_page.measure,
    "floor": load.with_floor_pages,
}


def main() -> None:
    names = ["engine", "reader", *PARTS]
    parser = argparse.ArgumentParser(prog="make bench")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(names)}; all by default")
    wanted = parser.parse_args().parts or names
    if unknown := set(wanted) - set(names):
        parser.error(f"{min(unknown)} is not one of {', '.join(names)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy is compiled only once
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that its servers are stopped too
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    if "engine" in wanted:
        from benchmarks import engine

        engine.main()
    if "reader" in wanted:
        reader.main()
    if parts := [PARTS[name] for name in wanted if name in PARTS]:
        if not (Postgres.programs() and Redis.program()):
            sys.exit("These parts need PostgreSQL and redis-server to be installed.")
        print(f"\n{HEADING}")
        with Postgres(durable=True) as postgres:
            for measure in parts:
                for figure in measure(postgres):
                    print(figure, flush=True)


if __name__ == "__main__":
    main()
