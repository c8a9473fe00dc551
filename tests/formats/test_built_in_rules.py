"""An exported round names a built-in game by its name and hash, so neither may ever change.

To change how a built-in game plays, add it under a new name.
"""

import pytest

from paigow import catalog

RELEASED = {
    "bonus": "f4e5b4405a53158e",
    "cardroom": "a24c0ff1b2a0b4be",
    "cardroom-face-up": "33a4e6b3f5ff8945",
    "cardroom-fortune": "deb6d979ec4745ca",
    "emperors": "b6d8e6869389fcfd",
    "ez": "c57dd6dff5f212be",
    "face-up": "edab7ed3ccb4cdcf",
    "fortune": "64d55a3734de1f71",
    "jackpot": "208e23b5f0f1e4c6",
    "mania": "2db5808f406aa366",
    "progressive": "46b5ea105f3b0785",
    "standard": "6abba57171b49518",
    "three-card": "30d394d32632db7b",
    "tiger-9": "b20b4d8c2e20eb58",
}


@pytest.mark.parametrize(("name", "digest"), RELEASED.items())
def test_a_released_game_keeps_its_hash(name, digest):
    assert catalog.game(name).digest.startswith(digest)
