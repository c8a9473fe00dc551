"""The published figures. They are the outside proof that the rules are written right."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from math import comb

import pytest

from paigow import catalog
from paigow.cards import DECK
from paigow.odds import MainOdds, deals, main_odds, side, side_odds, three_card
from paigow.odds.kinds import Draw, kinds
from paigow.patterns import Pattern, Reading
from tests.refusals import refused

COMMON = [184_644, 307_472, 4_188_528, 6_172_088, 7_672_500, 11_034_204]
LOW_PAI_GOWS = [31_080, 248_640, 963_480]
SEVEN_CARDS = 154_143_080


def custom(*lines, game="standard", **bet):
    lines = [{"name": f"Line {n}"} | line for n, line in enumerate(lines)]
    rules = catalog.game(game, {"side_bets": [{"name": "x", "title": "X", "lines": lines, **bet}]})
    return side_odds(rules)["x"]


COUNTS = {
    "fortune": [32, 72, 196, 1128, 26_020, *COMMON],
    "bonus": [32, 144, 196, 1128, 25_948, *COMMON, *LOW_PAI_GOWS],
    "emperors": [32, 196, 1128, 26_092, *COMMON, *LOW_PAI_GOWS],
    "mania-7": [1128, 26_132, 184_832, *COMMON[1:]],
    "insurance": [*LOW_PAI_GOWS, 2_719_500, 6_386_940, 14_430_780],
    "queens-dragon": [2_719_500],
    "tiger-9": [3_853_596],
    "jackpot": [
        12, 72, 1560, 1056, 24_560, 11_748, 57_648, 173_084, 249_824, 150_480, 489_260, 1_155_536,
        4_024_560, 5_631_420, 10_145_388, 7_470_676,
    ],
    "mania-3": [48, 58, 100, 1020, 1308, 3912],
    "pyramid": [1040, 10_368, 25_272, 155_520, 292_896, 977_184],
    "redgreen": [
        9_160_128, 80_761_536, 160_884_724, 5_708_967_264, 23_325_903_744, 20_325_718_152,
        17_816_526_720, 78_860_770_560,
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("game", "name", "hands", "edge"),
    [
        ("fortune", "fortune", SEVEN_CARDS, 7.7656),
        ("bonus", "bonus", SEVEN_CARDS, 4.0095),
        ("emperors", "emperors", SEVEN_CARDS, 4.1714),
        ("mania", "mania-7", SEVEN_CARDS, 6.3667),
        ("emperors", "insurance", SEVEN_CARDS, 7.3457),
        ("ez", "queens-dragon", SEVEN_CARDS, 10.0222),
        ("tiger-9", "tiger-9", SEVEN_CARDS, 22.4996),
        ("jackpot", "jackpot", SEVEN_CARDS, 2.2088),
        ("mania", "mania-3", 23_426, 3.8590),
        ("three-card", "pyramid", 5_013_320, 3.0441),
        ("three-card", "redgreen", 1_220_651_676_244, 4.4414),
    ],
)
def test_side_bets_exactly(game, name, hands, edge):
    odds = side_odds(catalog.game(game))[name]
    assert ([line.count for line in odds.lines[:-1]], odds.hands) == (COUNTS[name], hands)
    assert round(100 * side_odds(catalog.game(game))[name].edge, 4) == edge


def test_lines_that_no_built_in_table_has():
    match = {"hand": {"holds": "royal-flush", "plus": "A K", "suited": True}, "pays": 2000}
    three_pairs = {"hand": {"holds": "three-pairs"}, "pays": 0}
    better = [
        {"hand": {"holds": holds}, "pays": 1} for holds in ("three-of-a-kind", "straight", "flush")
    ]
    odds = custom(match, three_pairs, *better)
    assert [line.count for line in odds.lines[:2]] == [72, 2_862_000]
    assert odds.lines[1].returns == 0


def test_suited_extras_are_counted_without_a_flush_too():
    # The quads (or three aces and the joker), a suited K-Q, and any seventh card.
    pattern = Pattern.read({"holds": "four-of-a-kind", "plus": "K Q", "suited": True})
    found = set()
    fours = [DECK[n : n + 4] for n in range(0, 52, 4)] + list(combinations(DECK[48:], 4))
    for four in fours:
        for suit in range(4):
            six = {*four, 44 + suit, 40 + suit}
            found |= {
                frozenset({*six, card}) for card in DECK if len({*six, card}) == 7 == len(six) + 1
            }
    assert kinds([pattern], Draw(7, 1, True), Reading(catalog.game("standard").setter))[
        True,
    ].hands == len(found)


def test_envy_per_other_player():
    odds = side_odds(catalog.game("fortune"))["fortune"]
    dollars = (
        32 * 5000 + 72 * 1000 + 196 * 500 + 1128 * 250 + 26_020 * 50 + 184_644 * 20 + 307_472 * 5
    )
    assert odds.envy_cents == pytest.approx(100 * dollars / SEVEN_CARDS)
    assert odds.edge_with_envy(5) == pytest.approx(odds.edge - 5 * dollars / SEVEN_CARDS / 5)


def test_what_a_cap_takes_from_the_largest_bet():
    odds = side_odds(catalog.game("bonus"))["bonus"]
    lost = 32 * (8000 - 500) + 144 * (2000 - 500) + 196 * (1000 - 500)
    assert odds.cap.edge_at_max == pytest.approx(odds.edge + lost / SEVEN_CARDS)
    assert odds.cap.bites_over_cents == 6_25


def test_the_meter_at_which_the_progressive_breaks_even():
    meter = side_odds(catalog.game("progressive"))["progressive"].meter
    flat = 26_092 * 500 + 184_644 * 100 + 307_472 * 75 + 4_188_528 * 4
    assert meter.break_even_cents == pytest.approx(
        100 * (SEVEN_CARDS - flat) / (228 + 112.8), abs=5
    )
    assert meter.long_run_edge == pytest.approx(0.8 - (flat + 228 * 10_000) / SEVEN_CARDS)


def test_ace_high_exactly_and_by_dealing(monkeypatch):
    rules = catalog.game("face-up")
    exact = side_odds(rules)["ace-high"]
    assert (exact.error, exact.hands) == (0, SEVEN_CARDS * comb(46, 7))
    assert exact.hit_rate == pytest.approx(14_430_780 / SEVEN_CARDS)
    assert exact.edge == pytest.approx(0.0485, abs=0.0014)

    # A line that can never pay, but asks for more than a pai gow, forces a sample.
    monkeypatch.setattr(deals, "SAMPLE", 30_000)
    never = {"hand": {"holds": "five-of-a-kind"}, "bank": {"holds": "five-of-a-kind"}, "pays": 1}
    dealt = custom(*(line.to_json() for line in exact.bet.lines), never)
    assert 0.01 < dealt.error < 0.03
    assert dealt.edge == pytest.approx(exact.edge, abs=3 * dealt.error)


def test_a_bet_on_the_banks_hand_alone_is_exact():
    odds = custom({"bank": {"holds": "five-of-a-kind"}, "pays": 200_000})
    assert (odds.lines[0].count, odds.error) == (1128, 0)
    assert odds.edge < 0


def percentages(figures):
    return [
        round(100 * share, 4) for share in (figures.win, figures.push, figures.lose, figures.edge)
    ]


def test_three_card_exactly():
    rules = catalog.game("three-card")
    odds = main_odds(rules)
    assert percentages(odds.player) == [30.3140, 33.7604, 35.4007, 3.5122]
    assert percentages(odds.house_way) == [30.3647, 33.5912, 35.5192, 3.5800]
    assert round(100 * odds.player.trips, 4) == 0.5248
    assert main_odds(rules, rules.house_way).player == odds.house_way
    assert len(three_card.hands(rules)) == 455
    assert MainOdds.from_json(odds.to_json()) == odds


def test_a_way_for_another_game_is_refused():
    with refused("house-way-for-other-game", "'classic'", "3"):
        main_odds(catalog.game("three-card"), catalog.game("standard").house_way)


def test_those_who_ask_together_share_one_count(monkeypatch):
    counted = []

    def slow_deals(bet, *shoe):
        counted.append(bet.name)
        time.sleep(0.1)  # so that the others have asked before it ends
        return deals.deals(bet, *shoe)

    monkeypatch.setattr(side, "deals", slow_deals)
    side._side_odds.cache_clear()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(side_odds, [catalog.game("fortune")] * 3))
    assert counted == ["fortune"]
