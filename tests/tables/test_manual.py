"""The manual's examples are true."""

import json
import re

from paigow.felt.moves import KINDS
from paigow.record import read_record
from paigow.settlement import settle
from tests.support import ROOT

API = (ROOT / "docs/programmers/api.md").read_text(encoding="utf-8")


def test_the_example_record_settles_to_the_example_result():
    record, result = map(json.loads, re.findall(r"```json\n(.*?)```", API, re.DOTALL))
    assert settle(read_record(record)).to_json() == result


def test_every_step_is_listed():
    listed = API.partition("| Step | Says |")[2]
    assert [kind for kind in KINDS if f"`{kind}`" not in listed] == []
