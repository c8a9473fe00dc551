"""Writes the stored data set for a format: `python -m tests.formats.make 3`.

Run it once for each release that changes the format, and never again for a released one: its data
set is what holds every later release to reading it.
"""

import os
import sys
from pathlib import Path

import django
from django.core.management import call_command


def make(number):
    # These settings give a new data folder, and so a new key that guards nothing.
    os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "DATABASE_URL": ""}
    django.setup()
    from casino.house import ready_database
    from tests.formats import more_history
    from tests.integrity import house

    ready_database()
    house.build()
    more_history.add()
    folder = Path(__file__).parent / str(number)
    folder.mkdir(exist_ok=True)
    (folder / "chain-key.txt").unlink(missing_ok=True)
    call_command("backup", folder / "house.backup", replace=True, key=folder / "chain-key.txt")
    with (folder / "heads.txt").open("w") as heads:
        call_command("verify", stdout=heads)


if __name__ == "__main__":
    make(int(sys.argv[1]))
