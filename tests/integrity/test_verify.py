import json
import threading
from datetime import date, datetime, timedelta
from functools import partial
from io import StringIO
from uuid import uuid4

from django.core.management import call_command
from django.db import connection, models

from casino.db import locks
from casino.history import chain
from casino.history.models import Link
from integrity.rebuilding import rebuild
from integrity.verify import heads, verify, windows
from paigow import catalog
from payouts import postings
from payouts.models import Booking, ChipSlip, Drop, Entry, Meter, TaxFlag, Total, Tray
from pit.models import Proposal, Ticket
from rulebook.models import Draft
from tables.models import (
    Correction,
    Finding,
    Payment,
    PlayedHand,
    Round,
    RuleVersion,
    Step,
    Table,
    stored_rules,
)
from tests.integrity.tampering import after, command, delete_links, reseal, said, sql, unguarded
from tests.refusals import refused
from tests.support import a_record, book


def swap(rows, column, old, new):
    """An edit that replaces text inside a JSON column of the first row that has it."""

    def edit():
        row = next(row for row in rows.all() if old in json.dumps(getattr(row, column)))
        value = json.loads(json.dumps(getattr(row, column)).replace(old, new, 1))
        rows.filter(pk=row.pk).update(**{column: value})

    return edit


def change(rows, **values):
    return lambda: rows.filter(pk=rows.first().pk).update(**values)


def copies():
    """Each stored copy of a wager, card or amount that can be worked out again, by its round."""
    plain = Round.objects.filter(pk="plain")
    fixes = Correction.objects.filter(round="fixed")

    def entries(round_id, event):
        return Entry.objects.filter(booking__round_id=round_id, booking__event=event)

    return [
        ("plain", swap(plain, "record", "13.00", "14.00")),
        ("plain", swap(plain, "record", "Ah Qs", "Ah Js")),
        ("plain", swap(plain, "result", "12.35", "12.36")),
        ("plain", swap(plain, "result", "Kd", "Qd")),
        ("plain", change(plain, wagered_cents=1)),
        ("plain", change(plain, house_cents=1)),
        ("plain", change(plain, dice=10)),
        ("plain", change(plain, banker=2)),
        ("plain", change(entries("plain", "settle"), cents=1)),
        ("plain", change(Booking.objects.filter(round_id="plain"), dealer="pit1")),
        ("plain", swap(Booking.objects.filter(round_id="plain"), "figures", "1300", "1")),
        ("overpaid", change(entries("overpaid", "pay"), cents=1)),
        ("mis-set", lambda: sql("DELETE FROM tables_finding WHERE round_id = 'mis-set'")),
        ("overpaid", change(Finding.objects.filter(round="overpaid"), seat=5)),
        ("fixed", swap(fixes, "content", "40.00", "41.00")),
        ("fixed", swap(fixes, "result", "38.00", "39.00")),
        ("fixed", change(entries("fixed", "reversal"), cents=1)),
        ("fixed", change(entries("fixed", "correction"), cents=1)),
        ("jackpot", change(TaxFlag.objects.filter(booking__round_id="jackpot"), win_cents=1)),
        ("T1-0001", swap(Payment.objects.filter(round="T1-0001"), "changes", '"20.00"', '"9"')),
    ]


def test_an_honest_house_is_intact_in_windows_of_any_size(house, monkeypatch):
    whole = verify()
    assert said(whole) == ""
    assert whole.intact
    assert whole.rounds == Round.objects.count() == 11 + len(catalog.names())
    assert sorted(whole.heads) == sorted(chain.heads())
    monkeypatch.setattr(windows, "SIZE", 3)
    assert verify() == whole


def test_an_edit_to_any_copy_of_a_wager_card_or_amount_names_its_round(house):
    steps = Step.objects.order_by("number")
    only_hashed = [
        ("T1-0001", swap(steps, "data", "25.00", "26.00")),
        ("T1-0002", swap(steps.filter(round_id="T1-0002"), "data", "Kd", "Qd")),
        ("overpaid", change(Finding.objects.filter(round="overpaid"), cost_cents=1)),
        ("fixed", swap(Proposal.objects, "change", "40.00", "41.00")),
    ]
    for round_id, edit in copies() + only_hashed:
        report = after(edit)
        assert f"The first damaged round is {round_id}." in report.verdict
        assert "changed, added or deleted" in said(report)
        assert report.heads == []


def test_settling_again_finds_an_edit_by_someone_who_has_the_key(house):
    for round_id, edit in copies():
        name = Round.objects.get(pk=round_id).chain
        report = after(lambda: (edit(), reseal(name)))  # noqa: B023 - called at once
        assert "changed, added or deleted" not in said(report)
        assert round_id in [damage.round_id for damage in report.damage]


def test_a_row_added_to_a_later_link_by_someone_who_has_the_key_is_found(house, monkeypatch):
    monkeypatch.setattr(windows, "SIZE", 3)

    def copy_to_last_link(row):
        row.pk = uuid4() if isinstance(row, Booking) else None
        row.link = Link.objects.filter(chain="T1").latest("number").number
        row.save(force_insert=True)
        reseal("T1")

    for rows, complaint in [
        (Entry.objects.filter(booking__round_id="plain"), "sealed apart from its booking"),
        (Booking.objects.filter(round_id="plain", event="pay"), "holds settle, pay, pay for it"),
    ]:
        assert complaint in said(after(partial(copy_to_last_link, rows.first())))


def test_every_column_of_every_sealed_row_is_hashed(house):
    def other(value):
        if isinstance(value, date | datetime):
            return value + timedelta(days=1)
        return value + 1 if isinstance(value, int) else f"{value}x"

    rows = [row for model in chain.sealed_models() if (row := model.objects.first())]
    assert len(rows) >= 17
    for row in rows:
        for field in row._meta.concrete_fields:
            spelt = chain.canonical_row(row)
            setattr(row, field.attname, other(getattr(row, field.attname)))
            assert (chain.canonical_row(row) == spelt) == isinstance(field, models.AutoField), field


def test_a_row_deleted_from_any_sealed_table_is_found(house):
    for model in chain.sealed_models():
        if row := model.objects.last():
            report = after(lambda: model.objects.filter(pk=row.pk)._raw_delete("default"))  # noqa: B023
            assert f"link {row.link})" in said(report), model
            stored_rules.cache_clear()


def test_the_round_that_was_booked_first_is_named_first(house):
    edited = ["T1-0001", "jackpot", "cardroom-1"]
    report = after(lambda: PlayedHand.objects.filter(round__in=edited).update(wager_cents=1))
    named = [damage.round_id for damage in report.damage]
    assert list(dict.fromkeys(named)) == ["jackpot", "cardroom-1", "T1-0001"]


def test_a_round_deleted_with_its_link_leaves_a_gap(house):
    link = Round.objects.get(pk="banked").link
    report = after(lambda: delete_links("T1", link, link))
    assert "between round plain and round mis-set" in str(report.damage[0])


def test_the_last_round_deleted_is_found_by_a_head_printed_earlier(house, tmp_path):
    book(a_record(id="before", table="standard", at="2026-03-19T12:00:00-07:00"))
    book(a_record(id="last", table="standard", at="2026-03-20T12:00:00-07:00"))
    (tmp_path / "heads").write_text(command("verify")[0])
    with unguarded():
        delete_links("standard", Round.objects.get(pk="last").link)
        Total.objects.filter(day="2026-03-20").delete()
    rebuild()
    assert verify().intact

    out = StringIO()
    with refused("history-damaged"):
        call_command("verify", "--heads", tmp_path / "heads", stdout=out)
    assert "table standard: " in out.getvalue()
    assert "1 link after round before went missing" in out.getvalue()
    # Later play takes the missing link's number, but cannot take its hash.
    book(a_record(id="next", table="standard", at="2026-03-20T12:00:00-07:00"))
    assert "rewritten" in said(verify(heads.parse((tmp_path / "heads").read_text())))


def test_a_closed_day_keeps_heads_that_expose_a_rewrite(house):
    edit = change(Finding.objects.filter(round="overpaid"), cost_cents=1)
    assert "the head kept when 2026-03-14 closed" in said(after(lambda: (edit(), reseal("T1"))))


def test_heads_are_taken_as_typed_and_refused_when_mistyped(house):
    name, number, digest = chain.heads()[-1].split(":")
    assert "intact" in command("verify", "--head", f"{name}:{number}:{digest[:16].upper()}")[0]
    assert "whole chain is gone" in said(verify(heads.parse(f"T9:1:{digest}")))
    with refused("bad-heads", "'T1:4'"):
        command("verify", "--head", "T1:4")


def test_what_is_kept_outside_the_chains_is_checked_against_them(house):
    rake = Total.objects.filter(name="commission", table="T1", day="2026-03-14")
    forged = {"day": "2026-01-01", "table": "T1", "name": "fees", "value": 5}
    stray = {"round_id": "plain", "day": "2026-03-14", "kind": "x", "seat": 1, "chain": "T1"}
    rules = RuleVersion.objects.filter(name="cardroom")
    for edit, complaint in [
        (change(rake, value=1), "the commission total of table T1 on 2026-03-14"),
        (lambda: rake.delete(), "it is stored as 0"),
        (lambda: Total.objects.create(**forged), "the fees total of table T1 on 2026-01-01"),
        (change(Meter.objects, cents=1), "the progressive meter: it shows $0.01"),
        (lambda: Meter.objects.all().delete(), "the progressive meter"),
        (change(Table.objects.filter(pk="T1"), version=3), "table T1: it stands at step 3"),
        (change(Table.objects.filter(pk="T1"), round_id="T1-0001"), "of round T1-0001, but"),
        (lambda: Tray.objects.filter(pk="T1").delete(), "whether it exists"),
        (lambda: Finding.objects.create(link=999, **stray), "round plain: no link of any chain"),
        (change(Ticket.objects, rank_cents=7), "is not there as it was sealed"),
        (change(Ticket.objects, state="acknowledged"), "is not there as it was sealed"),
        (lambda: Ticket.objects.all().delete(), "round overpaid: its payout finding is missing"),
        (change(Draft.objects, rules=rules.get()), "not those of its last revision"),
        (change(ChipSlip.objects.filter(kind="fill"), cents=1), "Fill 1 (table T1"),
        (change(Drop.objects, cents=1), "drop of T1 for 2026-03-14 (table T1"),
        (swap(rules, "content", "2.00", "3.00"), "its content does not match its hash"),
        (change(Link.objects.filter(chain="T1", number=2), digest="0" * 64), "link 2)"),
    ]:
        assert complaint in said(after(edit))


def test_a_fault_in_the_posting_code_is_found_though_its_rows_were_sealed(db, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(postings, "_enter_charges", lambda *charges: None)
        book(a_record())
    assert "the ledger's rows for its settle are not what its record gives" in said(verify())


def test_a_finding_may_be_worded_differently_by_a_later_release(house, monkeypatch):
    monkeypatch.setattr("paigow.audit.dollars", str)
    assert verify().intact


def test_nonsense_in_any_column_is_reported_without_a_traceback(house):
    nonsense = [
        ("tables_round", "record", "[]"),
        ("tables_round", "record", '{"id": 5, "hands": 7}'),
        ("tables_round", "result", "null"),
        ("tables_payment", "changes", '{"steps": 1}'),
        ("tables_correction", "content", '"x"'),
        ("tables_ruleversion", "content", "7"),
        ("payouts_booking", "figures", '{"rounds": "x"}'),
        ("payouts_closedday", "heads", "[1]"),
    ]
    if connection.vendor == "sqlite":
        sql("PRAGMA ignore_check_constraints = ON")
        nonsense += [
            ("tables_round", "record", '{"cut": '),
            ("tables_step", "data", "[" * 5000),
            ("tables_round", "at", "2026-13-45 00:00:00"),
            ("tables_playedhand", "cards", b"\xff"),
            ("payouts_entry", "cents", "many"),
            ("payouts_entry", "booking_id", "x"),
            ("payouts_meter", "cents", 1.5),
            ("payouts_link", "key_id", b"\xff"),
        ]
    else:
        nonsense += [("tables_round", "at", "infinity")]
    try:
        for table, column, value in nonsense:
            report = after(lambda: sql(f'UPDATE {table} SET "{column}" = %s', value))  # noqa: B023
            assert not report.intact, (table, column)
            json.dumps(report.to_json())
    finally:
        if connection.vendor == "sqlite":
            sql("PRAGMA ignore_check_constraints = OFF")


def test_a_flag_that_reads_as_it_was_sealed_but_filters_otherwise_is_found(db):
    if connection.vendor == "sqlite":
        book(a_record())
        report = after(lambda: sql("UPDATE tables_round SET void = 2"))
        assert said(report) == "round R1 (table T1, link 2): its void is neither true nor false"


def test_values_that_change_type_in_the_database_are_sealed_as_they_will_be_read(table):
    data = {10: 1e22, 2: -0.0, 3: (1.5, "é")}
    step = Step(id="s", table=table, number="-1", data=data, by=7, at="2026-03-14 21:05:00+02:00")
    with locks.locked_transaction("T1"):
        chain.seal("T1", "a step", [step])
    assert said(verify()) == ""


def test_play_goes_on_during_a_verification_which_sees_none_of_it(transactional_db):
    book(a_record())
    played = []

    def play():
        book(a_record(id=f"meanwhile-{len(played)}"))
        played.append(True)
        connection.close()

    def meanwhile(done, total):
        dealer = threading.Thread(target=play)
        dealer.start()
        dealer.join()

    report = verify(progress=meanwhile)
    assert (said(report), report.rounds, len(played)) == ("", 1, 2)
    assert verify().rounds == 3
