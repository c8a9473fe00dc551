from datetime import timedelta
from math import sqrt
from random import Random

import pytest

from payouts import reconciliation
from payouts.reconciliation import TableDay
from payouts.reports.hold import HoldReview
from tests.payouts.support import DAY, report


@pytest.fixture
def house(db, monkeypatch):
    """Four honest tables for 130 days up to DAY. They hold 20%, give or take 10% on $5,000."""
    rng, lines = Random(5), {}
    for ago in range(130):
        for table in ("T1", "T2", "T3", "T4"):
            drop = rng.randrange(2_000_00, 9_000_00)
            win = round(rng.gauss(0.2 * drop, 500_00 * sqrt(drop / 5_000_00)))
            day = DAY - timedelta(days=ago)
            slips = {"closer": win - drop}
            lines[ago, table] = TableDay(day, table, was_counted=True, slips=slips, drop=drop)
    ordered = sorted(lines.values(), key=lambda line: (line.day, line.table))
    monkeypatch.setattr(
        reconciliation,
        "table_days",
        lambda query: [line for line in ordered if query.has_day(line.day)],
    )
    return lines


def listed(days=7):
    rows = report(HoldReview, DAY - timedelta(days=days - 1), DAY)["rows"]
    return [(row["table"], row["from"], row["to"]) for row in rows]


def test_chance_alone_seldom_lists_an_honest_day(house):
    assert len(listed(30)) <= 1  # of 120, at one in a thousand each


def test_one_bad_day_is_listed(house):
    house[0, "T2"].slips["closer"] -= 2_800_00

    assert listed() == [("T2", str(DAY), str(DAY))]


def test_a_small_steady_loss_is_listed_though_no_day_stands_out(house):
    for ago in range(30):
        house[ago, "T3"].slips["closer"] -= 500_00

    assert listed(1) == [("T3", str(DAY - timedelta(days=29)), str(DAY))]


def test_a_day_with_too_little_history_is_not_judged(house):
    house[127, "T2"].slips["closer"] -= 9_000_00
    sheet = report(HoldReview, DAY - timedelta(days=127))

    assert sheet["rows"] == []
    assert "4 table days" in sheet["notes"][0]


def test_a_stray_is_on_the_page_and_in_every_export(house, cast, client_of):
    house[0, "T2"].slips["closer"] -= 2_800_00
    client, url = client_of(cast.books), f"/books/reports/hold-review/?from={DAY}&to={DAY}"

    assert "table=T2" in client.get(url).text
    assert b"T2" in client.get(f"{url}&format=csv").getvalue()
    assert [client.get(f"{url}&format={name}").status_code for name in ("xlsx", "pdf")] == [200] * 2
    assert (
        client.get("/books/reports/hold-review/?from=0001-01-01&to=9999-12-31").status_code == 200
    )
