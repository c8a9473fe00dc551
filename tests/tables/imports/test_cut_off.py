"""An import books between live steps, and one that is cut off is finished later, once."""

import io
import json
from datetime import date, timedelta
from random import Random

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from casino import jobs, processes, sharing
from casino.models import House
from integrity.verify import verify
from paigow import catalog
from paigow.random_rounds import random_round
from payouts import closing, ledger
from payouts.models import Total
from tables.imports import batches, checking, importer
from tables.models import Finding, Import, ImportPart, Round, Table, UnbookedRound
from tests.refusals import refused
from tests.support import a_record, book

DAY = date(2026, 3, 14)
FIVE = [a_record(id=f"R{number}") for number in range(1, 6)]


class Killed(BaseException):
    pass


def source(records):
    return lambda: ((f"line {n}", record) for n, record in enumerate(records, 1))


@pytest.fixture
def command(cast, table, tmp_path, monkeypatch):
    House.objects.create(pk=1, chip_counts=False)
    monkeypatch.setattr(batches, "ROUNDS_AT_ONCE", 2)

    def run(records, stderr=None):
        (file := tmp_path / "rounds.jsonl").write_text("\n".join(map(json.dumps, records)))
        call_command("import_rounds", file, stdout=(out := io.StringIO()), stderr=stderr)
        return out.getvalue().strip()

    return run


@pytest.fixture
def after_first_batch(monkeypatch):
    def arrange(work):
        original = batches.book

        def once(*arguments):
            monkeypatch.setattr(batches, "book", original)
            done = original(*arguments)
            work()
            return done

        monkeypatch.setattr(batches, "book", once)

    return arrange


@pytest.fixture
def cut_off(command, after_first_batch):
    def die():
        raise Killed

    after_first_batch(die)
    with pytest.raises(Killed):
        command(FIVE)
    assert Round.objects.count() == 2


def test_ctrl_c_says_that_the_rest_will_still_be_booked(command, after_first_batch):
    def press():
        raise KeyboardInterrupt

    after_first_batch(press)
    with pytest.raises(KeyboardInterrupt):
        command(FIVE, said := io.StringIO())
    assert "Stopped after 2 of 5 rounds. The import is not called off" in said.getvalue()


def test_running_it_again_finishes_it(cut_off, command):
    with refused("close-blocked", "rounds.jsonl"):
        closing.close(DAY, "books", "All the same")
    closing.close(DAY - timedelta(days=1), "books")
    assert command(FIVE) == "Booked 3 rounds; skipped 2 already booked."
    assert not ImportPart.objects.exists()
    closing.close(DAY, "books")
    assert verify([]).intact


def test_the_sweep_finishes_it_once_its_lease_has_run_out(cut_off):
    jobs.sweep()
    assert Round.objects.count() == 2
    Import.objects.update(lease_until=timezone.now())
    jobs.sweep()
    assert (Round.objects.count(), Import.unfinished().count()) == (5, 0)


def test_two_that_finish_it_at_once_book_nothing_twice(command, after_first_batch):
    after_first_batch(lambda: importer.finish(Import.objects.get()))
    assert command(FIVE) == "Booked 5 rounds; skipped 0 already booked."
    assert verify([]).intact


def test_a_round_that_is_refused_after_the_check_is_kept_and_shown(
    command, after_first_batch, client_of, cast
):
    after_first_batch(lambda: book(a_record(id="r04", dice=[1, 1, 1]), FIVE[2]))
    with pytest.raises(CommandError, match="left-unbooked"):
        command(FIVE, io.StringIO())
    assert sorted(Round.objects.values_list("id", flat=True)) == ["R1", "R2", "R3", "R5", "r04"]
    kept, pit = UnbookedRound.objects.get(), client_of(cast.pit1)
    assert (kept.code, kept.place) == ("id-taken", "line 4")
    assert "1 round could not be booked" in pit.get("/import/").text
    assert json.loads(pit.get(f"/import/unbooked/{kept.pk}/").text) == FIVE[3]
    with refused("close-needs-reason", "R4"):
        closing.close(DAY, "books")
    pit.post(f"/import/unbooked/{kept.pk}/resolve/", {"note": "Imported as R9"})
    closing.close(DAY, "books")
    assert UnbookedRound.objects.get().resolved_by == "pit1"


@pytest.mark.parametrize("id", ["R1", "r001"])
def test_a_files_own_rounds_are_compared_before_any_is_booked(command, id):
    with refused("id-taken", "line 6"):
        importer.run(source([*FIVE, a_record(id=id, dice=[1, 1, 1])]))
    assert (Round.objects.count(), Import.objects.count()) == (0, 0)
    assert command([*FIVE, a_record(id=id)]) == "Booked 5 rounds; skipped 1 already booked."


def test_a_later_line_confirms_an_earlier_ones_payment(command):
    said = command([a_record(unconfirmed=True), a_record()])
    assert said == "Booked 1 rounds and the payments of 1 more; skipped 0 already booked."


def test_a_tablet_moves_past_the_ids_that_a_batch_takes(command):
    command([a_record(id=f"T1-000{number}") for number in (1, 2, 3)])
    assert Table.get("T1").round_id == "T1-0004"


def test_progress_is_shown_only_on_a_terminal(command):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    command(FIVE[:2], terminal := Terminal())
    command(FIVE, pipe := io.StringIO())
    assert ("Checked 1 of" in terminal.getvalue(), pipe.getvalue()) == (True, "")


@pytest.mark.parametrize("game", ["progressive", "cardroom"])
@pytest.mark.slow
def test_a_batch_books_just_what_its_rounds_would_one_by_one(db, game, monkeypatch):
    rng, rules = Random(1), catalog.game(game)
    dealt = [
        random_round(rng, rules, id=f"R{n}", dealer="d", at=f"2026-03-14T21:{n:02}:00Z")
        for n in range(25)
    ]

    def booked(table):
        records = [record | {"id": table + record["id"], "table": table} for record in dealt]
        importer.run(source(records), create=True)
        totals = Total.objects.filter(table=table).exclude(name__startswith="meter")
        found = Finding.objects.filter(chain=table).order_by("link", "pk")
        return set(totals.values_list("banked", "name", "value")), [f.code for f in found]

    together, meter = booked("A"), ledger.read_meter("progressive")
    monkeypatch.setattr(batches, "_book_together", lambda batch: 0)
    assert booked("B") == together
    if meter:
        assert ledger.read_meter("progressive") - meter == meter - 10_000_00
    assert verify([]).intact


@pytest.mark.parametrize(("minutes_ago", "positions"), [(5, [5]), (0, [2, 4, 5])])
def test_transactions_are_shorter_while_a_tablet_is_in_use(
    cast, table, monkeypatch, minutes_ago, positions
):
    monkeypatch.setattr(batches, "ROUNDS_BESIDE_PLAY", 2)
    Table.objects.update(seen_at=timezone.now() - timedelta(minutes=minutes_ago))
    told = []
    with checking.checked(source(FIVE), create=False, by="") as file:
        importer.book(file, "a file", progress=lambda position, _: told.append(position))
    assert (told, Round.objects.count()) == (positions, 5)


@pytest.mark.slow
def test_a_second_process_drafts_just_what_the_first_would(db, monkeypatch):
    rng, games = Random(2), ["fortune", "cardroom"]
    where = {"dealer": "Zoë", "at": "2026-03-14T21:00:00", "rules": {"commission": 4}}
    dealt = [
        random_round(rng, catalog.game(games[n % 2]), error_rate=0.3, id=f"R{n}") | where
        for n in range(20)
    ]

    def booked(table):
        records = [record | {"id": table + record["id"], "table": table} for record in dealt]
        with timezone.override("Pacific/Auckland"):
            importer.run(source(records), create=True)
        totals = Total.objects.filter(table=table).values_list("day", "shift", "name", "value")
        found = Finding.objects.filter(chain=table).order_by("link", "pk")
        return sorted(totals), list(found.values_list("code", "cost_cents", "ticket__kind"))

    def taken_once_ready(helper, *work):
        helper._answers[0].result()
        answer = take(helper, *work)
        assert answer.result()
        return answer

    alone, take = booked("A"), sharing._Helper.take
    monkeypatch.setattr(processes, "cores", lambda: 2)
    monkeypatch.setattr(sharing, "LOTS_ALONE", 0)
    monkeypatch.setattr(sharing._Helper, "take", taken_once_ready)
    assert booked("B") == alone
    assert len(alone[1]) > 10
    assert verify([]).intact
