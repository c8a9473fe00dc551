from datetime import date

import pytest

from casino.seen import check, fingerprint
from tests.refusals import refused

SHOWN = {"day": date(2026, 3, 1), "variances": [("T1", -100_00)]}


def test_the_same_facts_pass_in_any_order():
    check(fingerprint(SHOWN), dict(reversed(SHOWN.items())), "The list")


@pytest.mark.parametrize("seen", ["", fingerprint(SHOWN | {"variances": [("T1", -1800_00)]})])
def test_other_facts_or_none_are_stale(seen):
    with refused("stale-page", "The list"):
        check(seen, SHOWN, "The list")
