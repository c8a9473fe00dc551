"""Rounds whose results were computed by a separate program, from the written rules."""

import json
from pathlib import Path

import pytest

from paigow.errors import BadInput
from paigow.record import read_record
from paigow.settlement import settle

CASES = Path(__file__).parents[1] / "cases"
CHECKED_FINDINGS = {"house-way", "foul", "payout"}


def only_fields_of(expected, actual):
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: only_fields_of(expected[key], actual.get(key)) for key in expected}
    if isinstance(expected, list) and len(expected) == len(actual):
        return list(map(only_fields_of, expected, actual))
    return actual


@pytest.mark.parametrize("name", ["standard", "corners", "banking", "games", "houses"])
def test_every_case_settles_as_expected(name):
    lines = (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        expected = case["expect"]
        if "error" in expected:
            with pytest.raises(BadInput) as refusal:
                settle(read_record(case["record"]))
            assert expected["error"].lower() in str(refusal.value).lower()
            continue
        result = settle(read_record(case["record"])).to_json()
        checked = [f for f in result["findings"] if f["kind"] in CHECKED_FINDINGS]
        result["findings"] = sorted(checked, key=lambda f: (f["seat"], f["kind"]))
        assert only_fields_of(expected, result) == expected, case["record"]["id"]
