from statistics import stdev

import numpy as np
import pytest

from paigow import catalog
from paigow.cards import DECK, parse, show
from paigow.odds import MainOdds, best_play, lookup
from paigow.odds.simulation import OPPONENTS, Showdowns, shuffle, simulate
from paigow.odds.strategy import strategy
from paigow.patterns import Pattern, Reading
from paigow.setting import Setting, splits
from paigow.showdown import compare
from tests.paigow.rounds import hand, pile, play
from tests.paigow.test_house_ways import ROWS

RESULTS = {"win": 1, "push": 0, "lose": -1}


def way(name):
    return catalog.game("standard", {"house_way": name}).house_way


def random_and_hard_deals():
    """Piles may share cards: the tables never look at two at once."""
    generator = np.random.default_rng(1)
    # Two suits make flushes, and the top five ranks make quads, royals and five aces.
    decks = [[c for c in DECK if c % 4 < 2], DECK[32:], [*DECK[:20], *DECK[48:]]]
    hard = [generator.choice(deck, 7, replace=False) for deck in decks for _ in range(7 * 20)]
    written = [parse(cards) for cards, _ in ROWS * 7]
    piles = np.array(hard + written[: 7 * 10], dtype=np.int8).reshape(-1, 7, 7)
    return np.concatenate([shuffle(generator, 40), piles])


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("standard", {}),
        ("standard", {"house_way": "foxwoods", "wheel": "lowest", "copies": "push"}),
        ("standard", {"joker": "wild"}),
        ("face-up", {}),
    ],
)
def test_the_tables_and_the_live_rules_agree(game, settings):
    rules, deals = catalog.game(game, settings), random_and_hard_deals()
    mgm = catalog.game(game, settings | {"house_way": "mgm"})
    showdowns = Showdowns(rules, deals)
    fast, best = (
        showdowns.between(mgm.house_way, rules.house_way),
        showdowns.best_replies(rules.house_way),
    )
    for number, piles in enumerate(deals.tolist()):
        for seat, bank in enumerate(piles):
            theirs, cards = rules.setter.set(bank), piles[OPPONENTS[seat, number % 6]]
            plays = not rules.pushes_on(bank)
            legal = [Setting(*s) for s in splits(cards) if not rules.setter.is_foul(*s)]
            live = RESULTS[compare(mgm.setter.set(cards), theirs, rules)]
            reply = max(RESULTS[compare(setting, theirs, rules)] for setting in legal)
            assert fast[seat, number % 6, number] == live * plays, (show(cards), show(bank))
            assert best[seat, number % 6, number] == reply * plays, (show(cards), show(bank))


def test_a_shuffle_puts_any_card_anywhere():
    piles = shuffle(np.random.default_rng(0), 53_000)
    decks = piles.reshape(-1, 49)
    assert (np.diff(np.sort(decks)) > 0).all()
    counts = np.array([np.bincount(place, minlength=53) for place in decks.T])
    assert abs(counts - 1000).max() < 150  # 4.8 standard errors


def test_a_push_on_suited_extras_looks_at_the_cards_themselves():
    pattern = Pattern.read({"holds": "three-of-a-kind", "plus": "K Q", "suited": True})
    hands = np.array([parse(f"7s 7h 7d 2c 3c Ks {queen}") for queen in ("Qs", "Qh")], dtype=np.int8)
    assert lookup.matching(
        pattern, Reading(catalog.game("standard").setter), hands, lookup.class_numbers(hands)
    ).tolist() == [True, False]


@pytest.mark.parametrize(
    ("game", "settings", "shares", "edge", "published_error"),
    [
        ("standard", {}, [28.61, 41.48, 29.91], 2.73, 0.005),
        ("standard", {"house_way": "foxwoods"}, [29.120, 40.496, 30.385], 2.721, 0.0005),
        ("face-up", {}, [24.81, 48.57, 26.62], 1.82, 0.01),
        ("tiger-9", {}, [27.37, 42.75, 29.88], 2.51, 0.005),
    ],
)
def test_the_published_figures(game, settings, shares, edge, published_error):
    player = simulate(catalog.game(game, settings), deals=60_000).player
    assert player.error <= 0.0004
    assert [100 * player.win, 100 * player.push, 100 * player.lose] == pytest.approx(
        shares, abs=0.2
    )
    assert 100 * player.edge == pytest.approx(edge, abs=300 * player.error + published_error)


def test_the_standard_error_is_the_scatter_between_seeds():
    rules = catalog.game("standard")
    runs = [simulate(rules, way("mgm"), deals=500, error=1, seed=n).player for n in range(40)]
    assert stdev(run.edge for run in runs) == pytest.approx(runs[0].error, rel=0.35)


def test_a_seed_repeats_and_progress_ends_at_one():
    rules, seen = catalog.game("standard"), []
    odds = simulate(rules, deals=25_000, seed=7, progress=seen.append)
    assert odds == simulate(rules, deals=25_000, seed=7) == MainOdds.from_json(odds.to_json())
    assert seen == [0.4, 0.8, 1]


def test_a_run_goes_on_until_its_error_is_small_enough():
    odds = simulate(catalog.game("standard"), way("mgm"), deals=100, error=0.0004)
    assert odds.deals > 100
    assert odds.player.error <= 0.0004


def test_banking_a_full_table_is_worth_what_settling_those_rounds_gives():
    rules = catalog.game("standard")
    odds = simulate(rules, deals=20, error=1, seed=3)
    nets = []
    for piles in shuffle(np.random.default_rng(3), 20).tolist():
        for banker in range(7):
            # Seat 1 banks; the other six piles go to the house and the other seats.
            others = [piles[place] for place in OPPONENTS[banker]]
            hands = [hand(s, show(c)) for s, c in zip((0, 2, 3, 4, 5, 6), others, strict=True)]
            nets.append(play(*hands, bank=pile(1, show(piles[banker]))).bank.net_cents / 100_00)
    assert [row.hands for row in odds.banking] == [1, 2, 3, 4, 5, 6]
    assert odds.banking[-1].net == pytest.approx(np.mean(nets))
    assert odds.banking[-1].gain == pytest.approx(np.mean(nets) + odds.player.edge)


def test_only_a_game_with_a_player_bank_has_banking_figures():
    assert simulate(catalog.game("face-up"), deals=50, error=1).banker is None
    assert len(simulate(catalog.game("cardroom"), deals=50, error=1).banking) == 5


def test_the_best_play_against_classic_comes_near_the_published_edge():
    odds = simulate(catalog.game("standard"), "best", deals=100_000)
    assert 100 * odds.player.edge == pytest.approx(2.51, abs=0.05 + 200 * odds.player.error)
    assert 100 * (odds.house_way.edge - odds.player.edge) == pytest.approx(2.73 - 2.51, abs=0.05)


def test_a_hint_is_the_play_that_the_simulation_makes():
    rules, hands = catalog.game("standard"), random_and_hard_deals().reshape(-1, 7)
    lows, highs = best_play.best_strengths(rules)[:, lookup.class_numbers(hands)]
    bank = best_play.bank_hands(rules)
    advised = [bank.worth_of(best_play.advise(tuple(c), rules).setting) for c in hands.tolist()]
    assert advised == pytest.approx(bank.worth(lows, highs).tolist())


def test_the_strategy_splits_aces_and_keeps_small_pairs_with_a_good_low():
    plays = strategy(catalog.game("standard"))
    keep_with = {(each.higher, each.lower): each.keep_with for each in plays.two_pairs}
    assert keep_with[14, 13] is None
    assert keep_with[3, 2][0] <= 13
    assert plays.departures
    for each in plays.departures:
        assert sorted(each.best) == sorted(each.house_way)
        assert each.best[:2] != each.house_way[:2]


def test_a_banker_pays_the_commission_that_returns_and_has_no_automatic_push():
    rules = catalog.game("ez", {"banking": "rotating", "player_bank_commission": 5})
    ours, standard = (simulate(r, deals=200, error=1) for r in (rules, catalog.game("standard")))
    assert ours.banker == standard.banker
