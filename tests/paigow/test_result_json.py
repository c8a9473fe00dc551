"""A result's JSON is written by hand, so it must be held to the shape that the API publishes."""

import json
from random import Random

import pytest

from paigow import catalog
from paigow.random_rounds import random_round
from paigow.record import read_record
from paigow.result_json import ResultJson
from paigow.settlement import settle


@pytest.mark.parametrize("game", catalog.names())
def test_a_result_has_just_the_published_fields_in_their_order(game):
    rng, rules = Random(game), catalog.game(game)
    for _ in range(20):
        result = settle(read_record(random_round(rng, rules, error_rate=0.3, id="R1"))).to_json()
        published = ResultJson.model_validate(result, strict=True).model_dump(exclude_defaults=True)
        assert json.dumps(result) == json.dumps(published)
