"""Work that is shared with another process gives just what it would have given alone."""

import os
import time
from functools import partial

import pytest

from casino import processes, sharing
from paigow.errors import BadInput
from tests.refusals import refused

pytestmark = pytest.mark.slow


def doubled(lot, leader, helper_dies=False):
    if helper_dies and os.getpid() != leader:
        os._exit(1)
    for number in lot:
        if number < 0:
            raise BadInput("bad-field", f"item {number}")
    return [(2 * number, os.getpid()) for number in lot]


@pytest.fixture
def helped(monkeypatch):
    """Numbers that go on, slowly, until the helper has been given some of them."""
    take, taken = sharing._Helper.take, []
    monkeypatch.setattr(processes, "cores", lambda: 2)

    def noting(*arguments):
        taken.append(answer := take(*arguments))
        return answer

    def numbers():
        for number in range(100_000):
            if any(taken):
                return
            time.sleep(0.002)
            yield number

    monkeypatch.setattr(sharing._Helper, "take", noting)
    return numbers()


@pytest.mark.parametrize("helper_dies", [False, True])
def test_every_result_comes_once_and_in_order(helped, helper_dies):
    done = list(
        sharing.mapped(partial(doubled, leader=os.getpid(), helper_dies=helper_dies), helped)
    )
    assert [(item, twice) for item, (twice, _) in done] == [(n, 2 * n) for n in range(len(done))]
    assert len({pid for _, (_, pid) in done}) == 2 - helper_dies


def test_the_first_fault_is_the_one_that_is_raised(helped):
    def items():
        yield from helped
        yield from [1, -1, *range(100), -2, 1]
        raise BadInput("not-json", "a later line")

    with refused("bad-field", "item -1"):
        list(sharing.mapped(partial(doubled, leader=os.getpid()), items()))
