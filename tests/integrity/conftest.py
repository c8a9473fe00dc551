import os
import subprocess
import sys

import pytest

from tests.integrity import house as sample
from tests.support import ROOT


@pytest.fixture(autouse=True)
def _own_keys(settings, tmp_path):
    settings.CHUNG_DATA = tmp_path / "data"


@pytest.fixture
def house(db):
    sample.build()


@pytest.fixture
def chung(tmp_path):
    """Runs a command in a process and a data folder of its own, on SQLite unless told."""

    def run(*arguments, data="other", database=""):
        own = {
            "CHUNG_DATA": str(tmp_path / data),
            "DATABASE_URL": database,
            "DJANGO_SETTINGS_MODULE": "casino.settings",
        }
        command = [sys.executable, ROOT / "manage.py", *arguments]
        return subprocess.run(command, env=os.environ | own, capture_output=True, text=True)

    return run
