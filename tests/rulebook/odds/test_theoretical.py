from datetime import date
from types import SimpleNamespace

import numpy as np
import pytest
from django.urls import reverse

from casino.models import Job
from paigow import catalog
from paigow.cards import show
from paigow.odds import MainOdds, theory
from paigow.odds.outcomes import Figures
from paigow.odds.simulation import OPPONENTS, shuffle, simulate
from payouts.query import Query
from rulebook.odds import runs
from rulebook.odds.choice import Choice
from rulebook.odds.theoretical import Theoretical
from tables.models import stored_rules
from tests.paigow.rounds import hand, pile, play
from tests.support import BANK, LOSER, WINNER, a_record, book

DAY = date(2026, 3, 14)


@pytest.fixture
def played(cast):
    side = {"side": {"fortune": "10.00", "progressive": "1.00"}}
    book(
        a_record(id="R1", hands=[{"seat": 1, "wager": "1000.00", **WINNER}]),
        a_record(id="R2", hands=[{"seat": 1, "wager": "500.00", **LOSER}]),
        a_record(
            id="R3",
            table="T2",
            game="progressive",
            hands=[{"seat": 1, "wager": "100.00", **WINNER, **side}],
        ),
        a_record(id="R4", at="2026-03-16T21:05:00-07:00"),
    )


@pytest.fixture
def get(played, cast, client_of):
    def response(**query):
        days = {"from": DAY, "to": DAY}
        return client_of(cast.books).get(reverse("odds:theoretical"), days | query)

    return response


def test_it_waits_for_a_job_for_each_rule_set(get, finish_jobs):
    assert b"<progress" in get().content
    assert [job.state for job in Job.objects.all()] == ["queued", "queued"]
    finish_jobs()
    assert b"$1,500.00" in get().content
    assert b",-124.20," in get(format="csv").getvalue()
    assert get(format="pdf").getvalue().startswith(b"%PDF")


def test_theoretical_and_actual_by_table_and_game(get, finish_jobs):
    get()
    finish_jobs()
    sheet = Theoretical().sheet(Query(DAY, DAY))
    plain, progressive = (SimpleNamespace(**row.cells) for row in sheet.rows)
    assert (plain.table, plain.game) == ("T1", "standard")
    assert (plain.main_wagered, plain.main_actual) == (1500_00, -450_00)
    assert plain.main_theoretical == pytest.approx(1500_00 * 0.0273, rel=0.02)
    assert plain.difference == -450_00 - plain.main_theoretical
    # Trips win $30 on Fortune. Of the lost $1, 20 cents go to the meter; its seed is left out.
    assert (progressive.side_wagered, progressive.side_actual) == (11_00, -30_00 + 80)
    assert progressive.side_theoretical == round(10_00 * 0.077656 + 100 * 0.3373)
    assert sheet.total.cells["actual"] == -450_00 - 95_00 - 29_20


def test_odds_that_failed_leave_the_theory_unknown_and_not_zero(get, finish_jobs):
    get()
    Job.objects.filter(title__contains="Progressive").update(state="failed", error="It broke.")
    finish_jobs()
    sheet = Theoretical().sheet(Query(DAY, DAY))
    assert [row.cells["theoretical"] is None for row in (*sheet.rows, sheet.total)] == [0, 1, 1]
    assert b"It broke." in get().content


@pytest.mark.parametrize(
    ("banker", "rules"), [(0, {}), (2, {"commission": 0, "player_bank_commission": 5})]
)
def test_commission_that_is_waived_or_prepaid_is_not_expected(cast, banker, rules):
    rules = rules | {"prepay": True, "commission_waived_by": {"bet": "fortune", "at_least": 5}}
    waived, prepaid = {"side": {"fortune": 5}}, {"prepaid": True}
    for number, terms in enumerate([{}, waived, prepaid, waived | prepaid], 1):
        hands = [{"seat": 1, "wager": 1050, **WINNER, **terms}]
        where = {"id": f"R{number}", "table": f"T{number}", "bank": {"seat": banker, **BANK}}
        booked = book(a_record(game="fortune", rules=rules, hands=hands, **where))
    odds = MainOdds("classic", "classic", Figures(0.28, 0.42, 0.3, 0.034))
    job = runs.job_for(Choice(stored_rules(booked.rules_id)))
    result = {"main": odds.to_json(), "side": {"fortune": 0.08}}
    Job.objects.filter(pk=job.pk).update(state="done", result=result)
    full, *others = (
        row.cells["main_theoretical"] for row in Theoretical().sheet(Query(DAY, DAY)).rows
    )
    # 28% of them win. Each of those would pay $52.50, and a prepaid one pays $50.
    assert [full - cents for cents in others] == [14_70, 70, 14_70]


def test_it_is_not_for_dealers(cast, client_of):
    assert client_of(cast.d1).get(reverse("odds:theoretical")).status_code == 403
    assert client_of(cast.pit1).get(reverse("odds:theoretical")).status_code == 200


@pytest.mark.parametrize("co_bank", [False, True])
def test_the_theory_of_a_player_bank_is_what_settling_the_same_deals_gives(co_bank):
    rules, deals = catalog.game("standard"), 30
    odds = simulate(rules, deals=deals, error=1, seed=3)
    seats = (2, 3, 4, 5, 6) if co_bank else (0, 2, 3, 4, 5, 6)
    won = rounds = 0
    for piles in shuffle(np.random.default_rng(3), deals).tolist():
        for banker, turn in np.ndindex(7, 6):
            others = np.roll(OPPONENTS[banker], turn)
            hands = [hand(seat, show(piles[n])) for seat, n in zip(seats, others, strict=False)]
            won += play(*hands, bank=pile(1, show(piles[banker]), co_bank=co_bank)).house_cents
            rounds += 1
    wagered = rounds * 500_00
    action = theory.PlayerBanked(
        rounds, 5 * rounds, wagered, wagered * co_bank, 0 if co_bank else rounds * 100_00
    )
    assert theory.player_banked_cents(rules, odds, action) == pytest.approx(won, rel=0.02)
