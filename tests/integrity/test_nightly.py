import os
from datetime import timedelta

import pytest
from django.utils import timezone

from casino import jobs
from casino.history import keyring
from casino.models import Job
from integrity import last_runs, nightly
from integrity.backups import archive
from integrity.last_runs import LastBackup, LastVerify
from integrity.rebuilding import rebuild
from integrity.verify import heads, verify
from payouts.models import Total
from tables.models import Round
from tests.integrity.tampering import command, delete_links, unguarded
from tests.refusals import refused
from tests.support import a_record, book


@pytest.fixture(autouse=True)
def _an_old_house(cast, settings, _own_keys):
    settings.CHUNG_ROUTINES = ["integrity.nightly.queue_due"]
    book(a_record())
    long_ago = (timezone.now() - timedelta(days=30)).timestamp()
    os.utime(keyring.path(), (long_ago, long_ago))


@pytest.fixture
def backups(settings, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    settings.CHUNG_BACKUPS, settings.CHUNG_BACKUPS_KEPT = str(folder), 2
    return folder


@pytest.fixture
def first_pages(cast, client_of):
    return lambda: [
        client_of(person).get("/", follow=True).text for person in (cast.pit1, cast.books)
    ]


def a_night():
    Job.objects.all().delete()
    for _ in range(3):
        jobs.sweep()
    return Job.objects.get(task="verify").result


def alarms():
    return " ".join(alarm.sentence for alarm in last_runs.alarms())


def test_a_check_is_overdue_until_the_night_brings_one(first_pages):
    assert all("check of the record is overdue" in page for page in first_pages())
    assert a_night()["intact"]
    assert Job.objects.count() == 1
    assert not any("overdue" in page for page in first_pages())


def test_a_house_that_opened_today_owes_no_check():
    keyring.path().touch()
    jobs.sweep()
    assert (Job.objects.count(), alarms()) == (0, "")


def test_damage_shows_until_a_whole_check_finds_none(first_pages, tmp_path):
    (tmp_path / "heads").write_text(command("verify")[0])
    was = Round.objects.get().house_cents
    with unguarded():
        Round.objects.update(house_cents=1)
    a_night()
    assert (
        "still stands: The record is damaged" in command("verify", "--since", tmp_path / "heads")[0]
    )
    assert all("The first damaged round is R1." in page for page in first_pages())
    with unguarded():
        Round.objects.update(house_cents=was)
    a_night()
    assert alarms() == ""


def test_the_night_finds_a_chain_cut_short_since_the_last():
    book(a_record(id="last", at="2026-03-20T12:00:00-07:00"))
    a_night()
    with unguarded():
        delete_links("T1", Round.objects.get(pk="last").link)
        Total.objects.filter(day="2026-03-20").delete()
    rebuild()
    for _ in range(2):
        assert "went missing" in a_night()["damage"][0]["what"]


def test_a_large_house_is_checked_whole_once_a_week():
    def last_whole(days_ago):
        at, seconds = timezone.now() - timedelta(days=days_ago), nightly.QUICK_SECONDS + 1
        LastVerify.read().model_copy(update={"whole_at": at, "whole_seconds": seconds}).write()

    a_night()
    assert a_night()["limits"] == ""
    last_whole(1)
    assert "Not checked" in a_night()["limits"]
    last_whole(10)
    assert "A check of the whole record is overdue" in alarms()
    assert a_night()["limits"] == ""


def test_the_night_keeps_the_newest_backups_and_touches_no_other_file(backups):
    prefix = f"chung-{next(iter(keyring.held()))[:8]}"
    names = [f"{prefix}-2020-01-0{day}.backup" for day in (1, 2)]
    others = ["chung-00000000-2019-01-01.backup", "by-hand.backup"]
    for name in names + others:
        (backups / name).touch()
    assert "The nightly backup is overdue" in alarms()
    a_night()
    [new] = {file.name for file in backups.iterdir()} - {names[1], *others}
    with archive.opened(backups / new) as (_, manifest):
        assert manifest.rows_in("tables_round") == 1
    assert (len(list(backups.iterdir())), alarms()) == (4, "")

    (backups / names[0]).touch()
    with unguarded():
        Round.objects.update(house_cents=1)
    a_night()
    assert (backups / names[0]).exists()


def test_a_backup_that_fails_says_why_and_is_tried_again_in_an_hour(backups):
    backups.rmdir()
    a_night()
    assert "The nightly backup failed" in alarms()
    assert "no such folder" in Job.objects.get(task="backup").error
    backups.mkdir()
    Job.objects.update(made_at=timezone.now() - nightly.RETRY_AFTER)
    jobs.sweep()
    assert alarms() == ""


def test_the_commands_count_as_a_check_and_a_backup(tmp_path):
    command("backup", tmp_path / "one.backup")
    assert LastBackup.read().at
    with refused("history-damaged"):
        command("verify", "--head", f"T9:1:{'0' * 16}")
    assert "The record is damaged" in alarms()


def test_a_wrong_head_is_told_that_it_may_be_the_fault():
    [note] = verify([heads.Head("T1", 1, "0" * 16)]).notes
    assert "A head that is mistyped, or is another house's" in note


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_heads_that_windows_saved_are_read(tmp_path, encoding):
    (file := tmp_path / "heads").write_text(command("verify")[0], encoding, newline="\r\n")
    assert "is intact: 0 rounds" in command("verify", "--since", file)[0]
