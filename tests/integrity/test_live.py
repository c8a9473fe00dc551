"""A table's rules and the meter decide money, and neither is a row of history."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from integrity.verify import verify
from paigow import catalog
from paigow.record import read_record
from payouts.models import Meter
from rulebook import publishing
from tables.api import live_rounds
from tables.live import play
from tables.models import Round, Table
from tables.rounds.rule_versions import store_rules
from tests.integrity.house import JACKPOT
from tests.integrity.tampering import said
from tests.pit.support import correct
from tests.support import BANK, WINNER, a_record, book, step

STANDARD, FORTUNE = catalog.game("standard"), catalog.game("fortune")


@pytest.fixture
def an_hour_passes(monkeypatch):
    def wait():
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(hours=1))

    return wait


def send(dealer, round_id, **hand):
    hands = [{"seat": 1, "wager": 20, **WINNER} | hand]
    record = read_record({"id": round_id, "dice": [9], "bank": BANK, "hands": hands})
    live_rounds.book_live(record, "T1", dealer, approver=dealer)


def start(dealer):
    step(dealer, "wager", seat=1, wager=20)
    step(dealer, "dice", dice=[9])


def finish(dealer):
    step(dealer, "cards", **BANK)
    step(dealer, "cards", seat=1, **WINNER)
    step(dealer, "settle")
    step(dealer, "pay")


def test_a_round_under_way_at_a_publication_keeps_its_rules(cast, table, an_hour_passes):
    step(cast.d1, "seat", seat=1)
    start(cast.d1)
    publishing.publish(cast.pit1, FORTUNE, ["T1"])
    an_hour_passes()
    assert said(verify()) == ""
    finish(cast.d1)
    send(cast.d1, "new")
    book(a_record(id="slip", game="face-up"))
    assert dict(Round.objects.values_list("id", "game")) == {
        "T1-0001": "standard",
        "new": "fortune",
        "slip": "face-up",
    }
    assert said(verify()) == ""


def test_a_clock_that_steps_back_after_a_publication_damages_nothing(cast, table, monkeypatch):
    send(cast.d1, "before")
    publishing.publish(cast.pit1, FORTUNE, ["T1"])
    now = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() - timedelta(minutes=5))
    send(cast.d1, "after")
    step(cast.d1, "seat", seat=1)
    start(cast.d1)
    finish(cast.d1)
    publishing.publish(cast.pit1, STANDARD, ["T1"])
    assert said(verify()) == ""


def test_five_hundred_publications_to_a_table_verify(cast, table):
    step(cast.d1, "seat", seat=1)
    start(cast.d1)
    for rules in [STANDARD, FORTUNE] * 250:
        publishing.publish(cast.pit1, rules, ["T1"])
    finish(cast.d1)
    send(cast.d1, "after")
    assert said(verify()) == ""


def test_a_table_set_to_rules_that_were_not_published_to_it_is_named(table):
    Table.objects.update(rules=store_rules(FORTUNE))
    assert said(verify()) == (
        f"table T1: it is set to rules {FORTUNE.digest[:8]}, "
        f"and was last given {STANDARD.digest[:8]}"
    )


def test_rules_that_were_swapped_and_put_back_name_the_rounds_between(cast, table, an_hour_passes):
    publishing.publish(cast.pit1, FORTUNE, ["T1"])
    step(cast.d1, "seat", seat=1)
    an_hour_passes()
    Table.objects.update(rules=STANDARD.digest)
    send(cast.d1, "sent")
    for _ in range(2):
        start(cast.d1)
        finish(cast.d1)
    Table.objects.update(rules=FORTUNE.digest)
    send(cast.d1, "honest")
    # T1-0001 opened before the swap, and T1-0003 is open now.
    assert [damage.round_id for damage in verify().damage] == ["sent", "T1-0002", "T1-0003"]


def test_a_meter_that_was_raised_for_one_jackpot_and_put_back_names_the_round(cast):
    play.create_table("T1", catalog.game("progressive"))
    bet = {"side": {"progressive": 1}}
    send(cast.d1, "first", **bet)
    book(a_record(game="progressive", hands=[{"seat": 1, "wager": 5, **WINNER, **bet}]))
    send(cast.d1, "won", **bet, **JACKPOT)
    correct("won", void=True)
    send(cast.d1, "next", **bet)
    assert said(verify()) == ""

    Meter.objects.update(cents=F("cents") + 5000_00)
    send(cast.d1, "rigged", **bet, **JACKPOT)
    Meter.objects.update(cents=F("cents") - 5000_00)
    assert said(verify()) == (
        "round rigged: it was settled with the meter at $15,000.60, "
        "where the ledger gives $10,000.60"
    )
