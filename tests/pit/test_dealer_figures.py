from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from math import comb
from random import Random

import numpy as np
import pytest

from paigow import catalog
from paigow.random_rounds import random_round
from pit import chance, dealers, tallies
from pit.tallies import Tally
from tables.live import step_authors
from tables.models import Round
from tests.pit.support import correct, deal, text, url
from tests.support import BANK, LOSER, MIS_SET_BANK, WINNER, a_record, book, step

MARCH = {"since": "2026-03-01", "until": "2026-03-31"}
START = datetime(2026, 3, 1, 20, tzinfo=UTC)
PLAYERS = [f"Card {4100 + n}" for n in range(40)]


def alerts(dealer, counted):
    return [
        name for name, check in dealers.checks(dealer, counted)._asdict().items() if check.alert
    ]


def exact_ends(terms, below, above):
    low = next(k for k in range(len(terms)) if sum(terms[: k + 1]) > below)
    return low, next(k for k in range(len(terms)) if sum(terms[k + 1 :]) <= above)


@pytest.mark.parametrize("trials", [0, 1, 30, 216])
def test_binomial_ranges_match_exact_fractions(trials):
    p, tail = Fraction(7, 53), Fraction(1, 1000)
    terms = [comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(trials + 1)]
    assert chance.binomial(trials, 7 / 53, 0.002) == exact_ends(terms, tail, tail)


@pytest.mark.parametrize(
    "case", [(100, 400, 30), (390, 400, 30), (5, 5, 2), (50, 90, 0), (0, 0, 0)]
)
def test_fair_shares_match_exact_fractions(case):
    own, everyone, events = case
    terms = [
        Fraction(comb(own, k) * comb(everyone - own, events - k), comb(everyone, events))
        for k in range(events + 1)
    ]
    assert chance.fair_share(*case, 0.001).high == exact_ends(terms, 0, Fraction(1, 1000))[1]


def a_month(
    rng, mis_sets=0.01, slips=0.005, voids=0.005, fixes=0.005, dice=None, joker=7 / 53, friend=0
):
    """One dealer's counts for 4,000 rounds of four hands."""
    rounds, hands = 4000, 16_000
    tally = Tally(rounds=rounds, voids=rng.binomial(rounds, voids))
    tally.checked["rule"], tally.missed["rule"] = rounds, rng.binomial(rounds, mis_sets)
    tally.dice = Counter(rng.choice(range(1, 7), (rounds, 3), p=dice).sum(axis=1).tolist())
    for is_bank, number in ((True, rounds), (False, hands)):
        tally.sampled[is_bank], tally.jokers[is_bank] = number, rng.binomial(number, joker)
    # Some players are there far more than others, so they also meet more errors.
    shares = np.arange(1, len(PLAYERS) + 1) / comb(len(PLAYERS) + 1, 2)
    for player, played in zip(PLAYERS, rng.multinomial(hands, shares), strict=True):
        tally.hands_of[player] = played
        errors = rng.binomial(played, slips / 4) + (friend if player == PLAYERS[20] else 0)
        for number in range(errors):
            tally.favoured[player].add((f"{player} {number}", 1))
            tally.mispaid_rounds.add(f"{player} {number}")
    tally.corrected = rng.binomial(rounds, fixes)
    return tally


@pytest.mark.slow
def test_honest_dealers_raise_no_more_alerts_than_the_stated_rate():
    rng, flagged = np.random.default_rng(1), 0
    for _ in range(50):
        month = {f"d{n}": a_month(rng) for n in range(10)}
        flagged += sum(bool(alerts(dealer, month)) for dealer in month)
    assert flagged <= 500 * dealers.FALSE_ALARM_RATE


@pytest.mark.parametrize(
    ("planted", "expected"),
    [
        ({"mis_sets": 0.025}, ["mis_sets"]),
        ({"slips": 0.015}, ["payments"]),
        ({"voids": 0.015}, ["voids"]),
        ({"fixes": 0.015}, ["corrections"]),
        ({"friend": 8}, ["favour"]),
        ({"dice": [0.15] * 5 + [0.25]}, ["dice"]),
        ({"joker": 0.17}, ["bank_joker", "players_joker"]),
        ({"joker": 0.10}, ["bank_joker", "players_joker"]),
    ],
)
def test_a_planted_pattern_raises_its_own_alert_and_no_other(planted, expected):
    rng = np.random.default_rng(2)
    month = {f"d{n}": a_month(rng) for n in range(5)} | {"odd": a_month(rng, **planted)}
    assert alerts("odd", month) == expected


def test_surrendered_hands_do_not_make_the_joker_look_too_common():
    tally = a_month(np.random.default_rng(3))
    tally.sampled[False] -= 3000  # none of which held the joker
    assert alerts("d1", {"d1": tally}) == ["players_joker"]
    tally.unseen = 3000
    assert alerts("d1", {"d1": tally}) == []


def test_an_honest_month_through_the_books_raises_no_alert(cast, client_of):
    rng, rules, month = Random(1), catalog.game("standard"), []
    for n in range(450):
        at = START + timedelta(days=n // 15, seconds=100 * (n % 15))
        where = {"id": f"R{n}", "table": "T1", "dealer": f"d{n // 15 % 2 + 1}", "at": at}
        month.append(random_round(rng, rules, seats=2, error_rate=0.04, **where))
        for hand, player in zip(month[-1]["hands"], rng.sample(PLAYERS[:6], 2), strict=True):
            hand["player"] = player
    book(*month)
    page = client_of(cast.pit1).get(url("dealers"), MARCH)
    checks = [check for _, _, checks in page.context["rows"] for check in checks]
    assert len(checks) == 2 * len(dealers.ChanceChecks._fields)
    assert not any(check.too_few or check.alert for check in checks)


def test_a_dealer_who_types_what_suits_them_is_worth_a_review(cast, client_of):
    def played(n):
        friend = {"player": "Card 4107", "paid": 20} if n % 20 == 0 else {"player": "Card 4200"}
        at = START + timedelta(seconds=90 * n)
        return a_record(id=f"R{n}", at=at, hands=[{"seat": 1, "wager": 13, **WINNER, **friend}])

    book(*map(played, range(220)))
    client = client_of(cast.pit1)
    page = text(client.get(url("dealers"), MARCH))
    for words in (
        "Worth a review: d1 . Errors favouring Card 4107: 11 in 11 hands, where 0 to",
        "Joker in the bank's hand: 0 in 220 hands",
        "Dice totalling",
    ):
        assert words in page
    page = text(client.get(url("dealer", cast.d1.pk), MARCH))
    assert "Overpaid, 11 times $84.15 Underpaid, 0 times $0.00 A round takes 90 s" in page


def test_a_small_sample_says_too_few_hands_and_still_names_the_rule_missed(cast, client_of):
    book(*(a_record(id=f"R{n}", bank=MIS_SET_BANK if n else BANK) for n in range(4)))
    page = client_of(cast.pit1).get(url("dealer", cast.d1.pk), MARCH)
    assert all(check.too_few and not check.alert for check in page.context["checks"])
    assert "Mis-sets 3 4 hands 75.0%" in text(page)
    assert "Too few hands" in text(page)
    assert [bar["tip"] for bar in page.context["charts"]["missed"]["bars"]] == ["Mar 14: 75.0%"]
    ((rule, missed, checked),) = page.context["missed"]
    assert (rule.startswith("No pair"), missed, checked) == (True, 3, 4)


def test_only_fair_samples_count_toward_the_joker_and_only_real_dice_toward_the_curve(db):
    joker = {"seat": 1, "wager": 5, "low": "Jk Qs", "high": WINNER["high"]}
    called = {"seat": 2, "wager": 5, "declared": "lose"}
    three = {"bank": {"cards": "As Kd 2c"}, "hands": [{"seat": 1, "wager": 5, "cards": "3s 4d 9c"}]}
    book(
        a_record(id="bonus-hit", depth="bank", hands=[joker, called]),
        a_record(id="drawn", depth="sampled", hands=[joker | {"sampled": True}, called]),
        a_record(id="full", depth="full", hands=[joker, called | {"declared": "surrender"}]),
        a_record(id="generator", rules={"dice": "generator"}, dice=[5]),
        a_record(id="no-joker", game="three-card", **three),
        a_record(id="void", void="misdeal", dice=None),
        a_record(id="void-hand", depth="bank", hands=[joker, called | {"void": "exposed card"}]),
    )
    tally = tallies.count(Round.objects.all())["d1"]
    assert (tally.sampled, tally.jokers[False], tally.unseen) == ({True: 5, False: 3}, 2, 1)
    assert (tally.dice, tally.rounds, tally.voids) == ({9: 5}, 7, 2)


def counted():
    return tallies.count(Round.objects.all())["d1"]


def seat(wager=20, player="Ann", cards=WINNER, **more):
    return [{"seat": 1, "wager": wager, "player": player, **cards, **more}]


def test_a_correction_that_changes_no_fact_changes_no_count_but_its_own(db):
    where = {"table": "T1", "dealer": "d1", "at": START}
    rounds = [
        random_round(Random(game), catalog.game(game), error_rate=0.5, id=game, **where)
        for game in catalog.names()
    ]
    surrender = [{"seat": 2, "wager": 5, "declared": "surrender"}]
    book(*rounds, a_record(depth="full", hands=seat(paid=25) + surrender))
    before = counted()
    for round_id in Round.objects.values_list("id", flat=True):
        correct(round_id)
    after = counted()
    assert after.corrected == after.rounds == len(rounds) + 1
    assert after == replace(before, corrected=after.rounds)


def test_putting_an_error_right_does_not_take_it_off_the_dealer(db):
    book(a_record(bank=MIS_SET_BANK, hands=seat(paid=9)))
    correct("R1", bank=BANK, hands=seat(paid=15))
    correct("R1", hands=seat())
    for voids in (0, 1):
        tally = counted()
        assert (tally.missed.total(), tally.checked.total(), tally.hands) == (1, 1, 1)
        assert (tally.underpaid_cents, tally.corrected, tally.voids) == ([10_00], 1, voids)
        correct("R1", void=True)


def test_what_a_correction_brings_to_light_counts(db):
    book(a_record(hands=seat(player="Bo", paid=21)))
    with_joker = {"low": "Jk Qs", "high": WINNER["high"]}
    correct("R1", bank=MIS_SET_BANK, hands=seat(cards=with_joker, paid=30))
    tally = counted()
    assert (tally.missed.total(), tally.jokers[False], tally.overpaid_cents) == (1, 1, [11_00])
    assert (tally.hands_of, tally.favoured_cents) == ({"Ann": 1}, {"Ann": 11_00})


def test_a_loser_that_was_entered_as_a_winner_is_an_error_in_its_favour(db):
    book(a_record(hands=seat()), a_record(id="R2", hands=seat(player="Bo", cards=LOSER)))
    correct("R1", hands=seat(cards=LOSER))
    correct("R2", hands=seat(player="Bo"))
    assert counted().favoured_cents == {"Ann": 19_00 + 20_00}


def test_across_a_relief_each_error_is_its_own_dealers(cast, table, client_of):
    step(cast.d1, "seat", seat=1, wager=20)
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **MIS_SET_BANK)
    step(cast.d2, "handover")
    step(cast.d2, "cards", seat=1, **WINNER)
    round_id = step(cast.d2, "settle").round_id
    step(cast.d1, "handover")
    step(cast.d1, "pay", moved=[{"seat": 1, "paid": 25}])

    def figures():
        counted = tallies.count(Round.objects.all())
        return {name: (t.rounds, t.missed.total(), t.overpaid_cents) for name, t in counted.items()}

    assert figures() == {"d1": (0, 1, [6_00]), "d2": (1, 0, [])}
    client = client_of(cast.pit1)
    assert [f.dealer for f in client.get(url("findings")).context["findings"]] == [cast.d1] * 2
    assert "1 in 1" in text(client.get(url("dealers")))
    assert client.get(url("dealer", cast.d1.pk)).status_code == 200
    correct(round_id, hands=[{"seat": 1, "wager": 20, **WINNER}])
    assert figures() == {"d1": (0, 1, [6_00]), "d2": (1, 0, [])}


def test_a_relief_before_any_card_needs_no_replay(cast, table):
    deal(cast.d1, relief=cast.d2)
    assert step_authors.across_reliefs(Round.objects.all()) == {}
