import json
from datetime import date
from io import StringIO
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils.html import escape

from payouts.api import RakeReport
from payouts.exports.printout import Printout
from payouts.ledger import read_meter
from payouts.query import Query
from payouts.reports import drilldown
from payouts.reports.catalog import REPORTS
from payouts.reports.drilldown import Drilldown
from payouts.reports.journal import Journal
from payouts.reports.query_form import QueryForm
from payouts.reports.rake import Rake
from payouts.reports.registers import Corrections, Tax
from payouts.reports.side_bets import Progressive, SideBets
from tests.payouts.support import DAY, NEXT, SUMMED_REPORTS, at, play, report
from tests.refusals import refused
from tests.support import BANK, LOSER, WINNER, a_record, book


def command(*arguments):
    out = StringIO()
    call_command("report", *arguments, stdout=out)
    return out.getvalue()


def opened(url):
    """What a figure's link shows."""
    query = QueryForm(Drilldown(), dict(parse_qsl(urlsplit(url).query))).query()
    return Drilldown().on_screen(query)


@pytest.fixture
def three_rounds(db):
    """A rounded commission taken short, the worked player bank, and a cardroom's fees."""
    short = {"seat": 1, "wager": 13, "commission_taken": "0.50", **WINNER}
    hands = [{"seat": 1, "wager": 100, **LOSER}, {"seat": 2, "wager": 60, **WINNER}]
    house_hand = {"seat": 0, "wager": 50, "declared": "lose"}
    banker = {"seat": 3, **BANK}
    book(
        a_record(id="R1", rules={"rounding": "up-25"}, hands=[short]),
        a_record(
            id="R2", dealer="d2", at=at(26).isoformat(), bank=banker, hands=[house_hand, *hands]
        ),
        a_record(
            id="R3",
            table="T2",
            game="cardroom",
            at=at(31).isoformat(),
            bank=banker | {"stake": 500},
            hands=hands,
        ),
    )


def test_rake_keeps_commission_fees_banks_and_the_house_s_wagers_apart(three_rounds):
    assert report(Rake, DAY, NEXT)["total"] == {
        "rounds": 3,
        "commission": "8.25",
        "rounding": "0.10",
        "collected": "8.00",
        "fees": "4.00",
        "fees_collected": "4.00",
        "rake": "12.00",
        "house_banked": "0.50",
        "player_banked": "11.50",
        "house_wagers": "-63.00",
        "prepaid": "0.00",
        "waived": "0.00",
    }


@pytest.mark.parametrize(
    ("by", "rake"),
    [
        ("table", {"T1": "8.00", "T2": "4.00"}),
        ("dealer", {"d1": "4.50", "d2": "7.50"}),
        ("day", {"2026-03-14": "8.00", "2026-03-15": "4.00"}),
        ("shift", {"day": "4.00", "grave": "7.50", "swing": "0.50"}),
        ("game", {"cardroom": "4.00", "standard": "8.00"}),
        ("banked", {"house": "0.50", "player": "11.50"}),
    ],
)
def test_the_command_and_the_api_give_the_same_rake(cast, three_rounds, api_of, by, rake):
    printed = json.loads(command("rake", f"--from={DAY}", f"--to={NEXT}", f"--by={by}"))
    answer = api_of(cast.pit1).get(f"/api/v1/reports/rake/?from={DAY}&to={NEXT}&by={by}")
    assert (
        answer.json()
        == printed
        == RakeReport.model_validate(printed).model_dump(exclude_unset=True)
    )
    assert {row["key"]: row["rake"] for row in printed["rows"]} == rake


def test_filters_and_figures_to_date(three_rounds):
    play("february", -24 * 20, wins=100)
    to_date = Rake().to_date(Query(DAY, NEXT, "day", {"dealer": "d1"}))
    assert {label: row.cells["rake"] for label, row in to_date.items()} == {
        "Day 2026-03-15": 4_00,
        "Month to date": 4_50,
        "Year to date": 9_50,
    }


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("from=yesterday", "from"),
        ("from=2026-03-15&to=2026-03-14", "from"),
        ("from=2026-03-15&to=99999-01-01", "to"),
        ("to=soon", "to"),
        ("by=seat", "by"),
        ("table=T9", "table"),
        ("dealer=%00", "dealer"),
    ],
)
def test_a_bad_query_names_its_field(cast, api_of, client_of, query, field):
    answer = api_of(cast.books).get(f"/api/v1/reports/rake/?{query}")
    assert answer.status_code == 400
    assert answer.json()["code"] == "bad-report-query"
    assert answer.json()["error"].startswith(f"{field}: ")
    page = client_of(cast.books).get(f"/books/reports/rake/?{query}")
    assert page.status_code == 400
    assert escape(answer.json()["error"].partition(": ")[2]) in page.text


def test_the_api_wants_a_token_of_the_right_role(cast, client, api_of):
    assert client.get("/api/v1/reports/rake/").status_code == 401
    assert api_of(cast.d1).get("/api/v1/reports/rake/").status_code == 403


def test_the_command_refuses_an_option_that_its_report_lacks(cast):
    with refused("bad-option", "--dealer"):
        command("master", f"--from={DAY}", f"--to={DAY}", "--dealer=d1")


def test_every_figure_opens_to_rounds_that_add_up_to_it(busy_days):
    checked = 0
    for kind, by in ((Rake, "shift"), (SideBets, "bet"), (Progressive, "day"), (Journal, "day")):
        sheet = kind().sheet(Query(DAY, NEXT, by))
        for row in (*sheet.rows, sheet.total):
            for key, url in row.links.items():
                if "figure=" in url:
                    rounds = [round.cells["amount"] for round in opened(url).rows]
                    assert sum(rounds) == row.cells[key] * (-1 if key == "debit" else 1), url
                    checked += 1
    assert checked > 60


def test_many_rounds_are_reached_through_days_and_tables(busy_days, monkeypatch):
    monkeypatch.setattr(drilldown, "ROUNDS_ON_A_PAGE", 3)
    row, headings = Rake().sheet(Query(DAY, NEXT, "table")).total, []
    while url := row.links.get("rake"):
        sheet = opened(url)
        assert (
            sum(r.cells.get("rake", r.cells.get("amount")) for r in sheet.rows) == row.cells["rake"]
        )
        row = sheet.rows[0]
        headings.append(sheet.columns[0].label)
    assert headings == ["Day", "Table", "Round"]


def test_the_progressive_liability_ends_at_the_meter(busy_days):
    first, second = report(Progressive, DAY, NEXT)["rows"]
    assert (first["opening"], first["jackpots"]) == ("0.00", "1000.02")
    assert second["opening"] == first["closing"]
    [idle] = Progressive().sheet(Query(date(2026, 4, 1), date(2026, 4, 2), "bet")).rows
    assert idle.cells["opening"] == idle.cells["closing"] == read_meter("progressive")


@pytest.mark.parametrize("by", Progressive.groupings)
def test_a_balance_opens_to_every_round_up_to_then(busy_days, by):
    sheet = Progressive().sheet(Query(NEXT, NEXT, by))
    for row in (*sheet.rows, sheet.total):
        for key, days in (("opening", {DAY}), ("closing", {DAY, NEXT})):
            rounds = opened(row.links[key]).rows
            assert sum(round.cells["amount"] for round in rounds) == row.cells[key]
            assert {round.cells["day"] for round in rounds} == days


def test_every_sum_to_date_opens(busy_days):
    for kind in SUMMED_REPORTS:
        query = Query(DAY, NEXT, next(iter(kind.groupings), ""))
        _, month, _ = kind().to_date(query).values()
        assert month.links.keys() >= {key for key, value in month.cells.items() if value} != set()
    assert month.links["debit"].endswith("/journal/?from=2026-03-01&to=2026-03-15&by=account")


def test_tax_flags_voids_and_corrections_are_listed(busy_days):
    [flag] = report(Tax, table="T2")["rows"]
    assert (flag["round"], flag["player"], flag["win"]) == ("J1", "Card 4107", "999.02")
    assert report(Tax, NEXT, table="T2")["rows"] == []
    assert [(r["round"], r["event"], r.get("recorded")) for r in report(Corrections)["rows"]] == [
        ("V1", "Void round", None),
        ("C1", "Reversed", "12.35"),
        ("C1", "Corrected", "0.00"),
    ]


@pytest.mark.parametrize("by", Journal.groupings)
def test_the_journal_balances(busy_days, by):
    total = report(Journal, DAY, NEXT, by)["total"]
    assert total["debit"] == total["credit"] != "0.00"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts SQLite's own instructions")
def test_ten_times_the_rounds_cost_a_report_no_more_than_half_as_much_again(busy_days):
    def work(kind):
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        Printout.of(kind(), Query(DAY, NEXT, next(iter(kind.groupings), "")))
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    before = {kind.name: work(kind) for kind in REPORTS}
    book(*(a_record(id=f"more-{n}") for n in range(9 * 39)))
    ratios = {kind.name: work(kind) / before[kind.name] for kind in REPORTS}
    assert {name: ratio for name, ratio in ratios.items() if ratio > 1.5} == {}
