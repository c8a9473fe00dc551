"""What holds for every page of the pit."""

import uuid
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from casino.history import chain
from pit import corrections, findings, second_look
from pit.models import State
from tests.pit.support import ask, url
from tests.support import MIS_SET_BANK, a_record, book

LISTS = ["floor", "findings", "search", "corrections", "looks", "dealers"]


@pytest.mark.slow
def test_list_pages_take_the_same_queries_however_many_rounds_there_are(cast, client_of):
    def grow(numbers):
        at = timezone.now() - timedelta(minutes=5)
        for n in numbers:
            where = {"table": f"T{n}", "dealer": f"d{n}", "at": at, "bank": MIS_SET_BANK}
            round = book(*(a_record(id=f"{kind}{n}", **where) for kind in "ABCDE"))
            findings.review(round.findings.get(), cast.pit2, State.ESCALATED, "Again")
            corrections.approve(ask(cast.pit1, f"E{n}").id, cast.pit2)
            ask(cast.pit1, f"B{n}")
            second_look.give_up(second_look.draw(cast.pit2, round.day, f"T{n}"), "No camera")

    def queries():
        client, counts = client_of(cast.pit1), {}
        pages = [*map(url, LISTS), url("dealer", cast.d1.pk), url("findings") + "?state=escalated"]
        for page in [*pages, url("search") + "?kind=any&cards=As"]:
            client.get(page)
            with CaptureQueriesContext(connection) as made:
                assert client.get(page).status_code == 200
            counts[page] = len(made)
        return counts

    grow([1])
    few = queries()
    grow(range(2, 9))
    assert queries() == few


@pytest.mark.parametrize("role", ["d1", "books", "admin"])
def test_only_the_pit_gets_in_except_that_accounting_reads_a_replay(cast, client_of, role):
    round = book(a_record(bank=MIS_SET_BANK))
    proposal, client = ask(cast.pit1), client_of(getattr(cast, role))
    pages = [url(name) for name in (*LISTS, "house-way", "calls", "dismiss")]
    pages += [url(name, "R1") for name in ("adjust", "void", "look")]
    pages += [url("correction", proposal.id), url("review", round.findings.get().id)]
    pages += [url("answer", "T1"), url("dealer", cast.d1.pk)]
    assert {client.get(p).status_code for p in pages} == {403}
    assert {client.post(p).status_code for p in pages} == {403}
    assert client.get(url("round", "R1")).status_code == (200 if role == "books" else 403)


@pytest.mark.parametrize(
    "junk", ["\x00", "9" * 5000, "-1", "0001-01-01", "9999-12-31T23:59", "9999-12-31", "²", "'%_\\"]
)
@pytest.mark.slow
def test_junk_in_any_field_is_never_a_server_error(cast, client_of, junk):
    round = book(a_record(bank=MIS_SET_BANK))
    client, proposal = client_of(cast.pit1), ask(cast.pit2)
    asked = {
        url("search"): "round table dealer since until seat player amount_cents cards kind before",
        url("findings"): "state table kind page",
        url("round", "R1"): "version step",
        url("dealers"): "since until table",
        url("house-way"): "cards way",
        url("corrections"): "page",
    }
    for page, names in asked.items():
        for name in names.split():
            assert client.get(page, {name: junk}).status_code == 200
    posted = {
        url("looks"): "day table dealer",
        url("adjust", "R1"): "id follows reason bank_seat 1-wager 1-low 1-owner 1-player",
        url("correction", proposal.id): "approver pin note approve",
        url("review", round.findings.get().id): "state note",
        url("dismiss"): "step",
    }
    for page, names in posted.items():
        assert client.post(page, dict.fromkeys(names.split(), junk)).status_code in (200, 302, 404)


def test_what_does_not_exist_is_not_found(cast, client_of):
    client = client_of(cast.pit1)
    pages = [url(name, "nope") for name in ("round", "adjust", "void", "look")]
    pages += [url("correction", uuid.uuid4()), url("dealer", 10**30)]
    assert {client.get(page).status_code for page in pages} == {404}
    assert client.post(url("review", 10**30)).status_code == 404


def test_the_history_verifies_after_everything_that_the_pit_can_do(cast, capsys):
    round = book(a_record(id="R2"), a_record(bank=MIS_SET_BANK))
    findings.review(round.findings.get(), cast.pit1, State.ACKNOWLEDGED, "Retrained")
    corrections.decline(ask(cast.pit1), cast.pit2, "Not on the video")
    corrections.approve(ask(cast.pit1).id, cast.pit2)
    seen = {"bank": MIS_SET_BANK, "hands": [{"seat": 1, "wager": 50, "declared": "lose"}]}
    assert second_look.enter(second_look.draw(cast.pit1, round.day), seen).differences == 2
    call_command("verify")
    assert chain.heads()[-1] in capsys.readouterr().out
