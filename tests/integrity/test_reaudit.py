import csv
from datetime import date

from casino import jobs
from casino.history import chain
from casino.models import Job
from integrity import reaudit, replaying
from paigow import catalog
from tables.models import Finding, Round
from tables.rounds.rule_versions import store_rules
from tests.integrity.house import DAY, ROUNDS
from tests.integrity.tampering import unguarded
from tests.refusals import refused
from tests.support import BANK, LOSER, WINNER, a_record, book

EVER = (date(2000, 1, 1), date(2199, 1, 1))


def replayed(*period, **asked):
    audit_id = reaudit.start(None, *period, **asked)
    for job in reaudit.Reaudit.find(audit_id).parts:
        jobs.run(str(job.id))
    audit = reaudit.Reaudit.find(audit_id)
    assert (audit.finished, audit.percent, audit.failed) == (True, 100, [])
    return audit


def standard(**settings):
    return store_rules(catalog.game("standard", settings))


def test_by_its_own_rules_no_round_differs_and_nothing_is_booked(house, monkeypatch):
    monkeypatch.setattr(replaying, "_CHUNK", 3)
    heads = chain.heads()
    audit = replayed(*EVER)
    assert (audit.sums["rounds"], audit.listed, audit.house_change) == (ROUNDS, [], 0)
    assert chain.heads() == heads


def test_there_is_a_job_for_each_table_with_the_busiest_first(house):
    audit = replayed(DAY, DAY)
    started = Job.objects.order_by("key").values_list("arguments", flat=True)
    assert [(job["table"], job["size"]) for job in started] == [("T1", 7), ("progressive", 2)]
    assert audit.sums["rounds"] == 9
    assert replayed(*EVER, table="T1", game="standard").sums["rounds"] == 9
    with refused("no-rounds"):
        reaudit.start(None, DAY, DAY, game="fortune")


def test_a_draft_shows_what_it_would_have_changed(db):
    paid = {"seat": 1, "wager": 100, "paid": "95.00", **WINNER}
    book(
        a_record(),
        a_record(id="-R2", hands=[paid]),
        a_record(id="R3", hands=[{"seat": 1, "wager": 50, **LOSER}]),
        a_record(id="R4", game="fortune", hands=[paid | {"side": {"fortune": 5}}]),
    )
    audit = replayed(DAY, DAY, rules=standard(commission=4))
    sums = audit.sums
    assert (sums["rounds"], sums["changed"], sums["refused"]) == (4, 2, 1)
    assert (sums["commission_was"], sums["commission_now"], audit.house_change) == (565, 452, -113)
    assert [(row["round"], row["house_change"], row["changes"]) for row in audit.listed] == [
        ("-R2", -100, ["Seat 1: net 95.00 → 96.00, commission 5.00 → 4.00"]),
        ("R1", -13, ["Seat 1: net 12.35 → 12.48, commission 0.65 → 0.52"]),
        ("R4", None, ["Cannot be settled: seat 1: standard has no side bet 'fortune'"]),
    ]
    rows = {row["round"]: row["house_change"] for row in csv.DictReader(audit.csv_lines())}
    assert rows == {"'-R2": "-1.00", "R1": "-0.13", "R4": ""}


def test_rounds_that_cannot_be_settled_do_not_crowd_out_a_change(db, monkeypatch):
    monkeypatch.setattr(reaudit, "MAX_LISTED", 1)
    side_bet = {"seat": 1, "wager": 50, "side": {"fortune": 5}, **WINNER}
    book(a_record(id="R0", game="fortune", hands=[side_bet]), a_record())
    assert [row["round"] for row in replayed(DAY, DAY, rules=standard(min_wager=25)).listed] == [
        "R1"
    ]


def test_a_draft_shows_the_findings_that_it_would_have_raised(db):
    book(a_record(), a_record(id="R2", hands=[{"seat": 1, "wager": 50, "declared": "win"}]))
    audit = replayed(DAY, DAY, rules=standard(min_wager=25))
    assert [row["changes"] for row in audit.listed] == [["Seat 1: a new limit finding"]]
    assert audit.sums["declared"] == 1


def test_a_stored_result_or_finding_that_its_round_does_not_give_is_a_difference(db):
    round = book(a_record(bank=BANK, hands=[{"seat": 1, "wager": 13, "paid": 13, **WINNER}]))
    with unguarded():
        Round.objects.update(result=round.result | {"house": "-10.00"})
        Finding.objects.update(kind="foul")
    (row,) = replayed(DAY, DAY).listed
    assert row["house_change"] == -2_35
    assert row["changes"] == [
        "The round: house -10.00 → -12.35",
        "Seat 1: a new payout finding, no foul finding",
    ]
