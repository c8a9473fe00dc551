import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paigow import catalog
from paigow.cards import show
from paigow.deal import comparison_order, dragon_seat, first_position
from paigow.record import read_record
from paigow.settlement import settle
from tests.paigow.rounds import BANK, LOSES, PUSHES, WINS, hand, pile, play, record


def nets(result):
    return [due.net_cents for due in result.hands]


def test_win_push_and_lose():
    result = play(hand(1, WINS), hand(2, PUSHES), hand(3, LOSES))
    assert [due.outcome for due in result.hands] == ["win", "push", "lose"]
    assert (nets(result), result.house_cents) == ([95_00, 0, -100_00], 5_00)


@pytest.mark.parametrize(
    ("cards", "outcome"),
    [
        ("Jd 9d / 8d 8c 4s 3s 2s", "lose"),
        ("Jd 9d / Ks Kh 4s 3s 2s", "push"),
        ("Jd 9d / 7d 7c 4s 3s 2s", "lose"),
    ],
)
def test_the_bank_wins_copies(cards, outcome):
    assert play(hand(1, cards)).hand(1).outcome == outcome


@pytest.mark.parametrize(
    ("cards", "outcome", "net"),
    [
        ("Ts / Ah 2d", "win", 100),
        ("9h / Kh 4d", "push", 0),
        ("9h / Ah Jd", "push", 0),
        ("2h / Ah Jd", "push", 0),
        ("8h / Kh 4d", "lose", -100),
        ("9h / Kh 3d", "lose", -100),
        ("As / Kh Qd", "lose", -100),
        ("2s / 2s 2h", "trips", 300),
    ],
)
def test_three_card_outcomes(cards, outcome, net):
    due = play(hand(7, cards), bank="9d / Ks 4s", game="three-card").hand(7)
    assert (due.outcome, due.net_cents) == (outcome, net * 100)


@pytest.mark.parametrize(
    ("wager", "rounding", "commission"),
    [
        (13, "cent", 65),
        (13, "up-25", 75),
        (13, "down-25", 50),
        ("5.10", "cent", 26),
        (5, "up-25", 25),
    ],
)
def test_commission_is_rounded_per_wager(wager, rounding, commission):
    assert play(hand(1, WINS, wager), rules={"rounding": rounding}).commission_cents == commission


def test_fees_are_tiered_by_the_wager():
    tiers = [{"fee": 1}, {"over": 100, "fee": 2}]
    result = play(hand(1, WINS, 100), hand(2, LOSES, 101), rules={"fee": tiers})
    assert [due.fee_cents for due in result.hands] == [1_00, 2_00]


def test_a_banking_player_pays_commission_once_on_the_net():
    result = play(
        hand(0, declared="lose", wager=50), hand(1, LOSES), hand(2, WINS, 60), bank=pile(3, BANK)
    )
    assert (result.bank.net_cents, result.bank.commission_cents) == (85_50, 4_50)
    assert (result.hand(2).commission_cents, result.house_cents) == (3_00, -42_50)


@pytest.mark.parametrize(
    ("cards", "gross", "commission"), [(LOSES, 50_00, 2_50), (WINS, -50_00, 0)]
)
def test_the_house_takes_a_co_banks_odd_cent(cards, gross, commission):
    bank = play(hand(1, cards, "100.01"), bank=pile(3, BANK, co_bank=True)).bank
    assert (bank.gross_cents, bank.commission_cents) == (gross, commission)


def test_a_cardroom_stake_runs_out_in_the_order_of_comparison():
    hands = hand(2, WINS), hand(3, LOSES), hand(4, PUSHES)
    result = play(*hands, bank=pile(1, BANK, stake=130), game="cardroom")
    assert [due.outcome for due in result.hands] == ["win", "lose", "no-action"]
    assert (nets(result), result.house_cents) == ([100_00, -30_00, 0], 5_00)


def test_face_up_pushes_everything_on_an_ace_high_pai_gow():
    hands = hand(1, "Ks Kh / 7d 6d 5c 3s 2s"), hand(2, declared="win")
    result = play(*hands, bank="Ah Qc 9c 8s 5h 4d 2c", game="face-up")
    assert [due.outcome for due in result.hands] == ["push", "push"]


def test_a_void_returns_wagers_side_bets_and_fees():
    result = play(hand(1, WINS, side={"bonus": 5}), game="bonus", rules={"fee": 1}, void="misdeal")
    assert (result.hand(1).outcome, result.hand(1).total_cents, result.house_cents) == (
        "void",
        0,
        0,
    )


def test_a_correction_replaces_the_play():
    fix = {
        "reason": "wrong seat",
        "asked_by": "dee",
        "approved_by": "pat",
        "at": "2026-03-14T21:05Z",
    }
    assert nets(play(hand(1, WINS), corrections=[fix | {"hands": [hand(1, LOSES)]}])) == [-100_00]
    voided = play(hand(1, WINS, paid=95), corrections=[fix | {"void": True}])
    assert (nets(voided), [finding.kind for finding in voided.findings]) == ([0], ["void"])


@pytest.mark.parametrize(
    ("game", "rules", "bank", "total", "first"),
    [
        ("standard", {}, 0, 9, 6),
        ("standard", {"count": "clockwise"}, 0, 9, 1),
        ("standard", {}, 0, 15, 0),
        ("standard", {}, 3, 8, 3),
        ("standard", {}, 3, 4, 0),
        ("three-card", {}, 0, 17, 0),
        ("three-card", {}, 0, 10, 7),
    ],
)
def test_the_dice_count_from_the_bank(game, rules, bank, total, first):
    assert first_position([total], bank, catalog.game(game, rules)) == first


def test_the_order_of_comparison_and_the_dragon():
    rules = catalog.game("standard")
    assert comparison_order(5, rules) == [0, 5, 6, 1, 2, 3, 4]
    assert dragon_seat(2, {1, 2, 6}, rules) == 5


@st.composite
def rounds(draw, game):
    rules, shuffle = catalog.game(game), draw(st.randoms(use_true_random=True))
    shoe = [*range(53)] if rules.cards == 7 else [*range(52)] * rules.decks
    shuffle.shuffle(shoe)
    piles = {seat: shoe[n * rules.cards :][: rules.cards] for n, seat in enumerate(rules.positions)}
    money = st.integers(1, 2000_00).map(lambda cents: f"{cents / 100:.2f}")
    seats = range(1, rules.seats + 1)
    banker = draw(st.sampled_from({"house": [0], "players": seats}.get(rules.banking, [0, *seats])))
    bank = pile(banker, show(piles[banker]))
    if rules.banking == "players":
        bank["stake"] = draw(money)
        bank["behind"] = [{"stake": stake} for stake in draw(st.lists(money, max_size=2))]
    elif banker:
        bank["co_bank"] = draw(st.booleans())

    hands = []
    for seat in draw(st.sets(st.sampled_from([s for s in seats if s != banker]), min_size=1)):
        cards, low = piles[seat], rules.cards // 3
        as_dealt = f"{show(cards[:low])} / {show(cards[low:])}"
        side = {name: draw(money) for name in rules.bets if draw(st.booleans())}
        held = draw(st.sampled_from([as_dealt, show(cards)]))
        hands.append(
            hand(seat, held, draw(money), side=side, first_three=show(sorted({*cards})[:3]))
        )
        behind = st.fixed_dictionaries({"wager": money, "tip": st.booleans()})
        hands[-1] |= {"behind": draw(st.lists(behind, max_size=2)), "prepaid": draw(st.booleans())}
        if rules.cards == 3:
            del hands[-1]["first_three"]
    if bank.get("co_bank") is False:
        hands.append(hand(0, show(piles[0]), draw(money)))
    settings = {"rounding": draw(st.sampled_from(["cent", "up-25", "down-25"])), "fee": "0.50"}
    settings |= {"backline": 2, "prepay": True}
    return record(*hands, bank=bank, game=game, rules=settings, dice=[draw(st.integers(3, 18))])


@pytest.mark.parametrize("game", catalog.names())
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_money_sums_to_zero(game, data):
    read = read_record(data.draw(rounds(game)))
    result = settle(read)
    bank, hands = result.bank, result.hands
    side = sum(due.side_cents for due in hands)
    staked_side, house_side = (side, 0) if bank.banks_side_bets else (0, side)
    assert bank.house_share_cents + sum(due.gross_cents for due in result.dues) + staked_side == 0

    # The house's result, built up from what it plays and charges, is what the players are down.
    played = bank.house_share_cents + sum(d.gross_cents for d in result.dues if d.seat == 0)
    assert result.house_cents == played + result.commission_cents + result.fees_cents - house_side
    for number, stake in enumerate(read.bank.stakes_cents):
        met = [meeting.cents for meeting in result.meetings if meeting.stake == number]
        assert sum(map(abs, met)) <= stake
        assert bank.stakes[number].gross_cents == -sum(met)
    for meter in result.meters.values():
        paid = sum(bet.from_meter_cents for due in hands for bet in due.side.values())
        gained = meter.added_cents + meter.reseeded_cents
        assert meter.after_cents == meter.before_cents + gained - paid
    assert settle(read_record(read.to_json())) == result


def test_a_null_in_a_hand_or_the_bank_is_an_absent_field():
    result = play(
        hand(1, WINS, side=None, house_way=None, side_paid=None, paid=None),
        hand(2, LOSES, side={"fortune": None}),
        bank=pile(0, BANK, co_bank=None, stake=None),
        game="fortune",
    )
    assert (nets(result), result.house_cents) == ([95_00, -100_00], 5_00)


@pytest.mark.parametrize(("void", "fee_cents"), [(None, 2_00), ("misdeal", 0)])
@pytest.mark.parametrize("game", ["standard", "cardroom"])
def test_only_a_void_round_returns_a_flat_bank_fee(game, void, fee_cents):
    bank = pile(3, BANK, stake=100 if game == "cardroom" else None)
    voided = hand(1, void="exposed card")
    result = play(voided, bank=bank, game=game, rules={"bank_fee": 2}, void=void)
    assert result.bank.fee_cents == fee_cents
