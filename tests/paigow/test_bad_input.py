import copy
import json
import random
from pathlib import Path

import pytest

from paigow import catalog, money
from paigow.cards import parse, show
from paigow.documents import load_json
from paigow.errors import BadInput
from paigow.patterns import Pattern
from paigow.piles import Bank, Hand
from paigow.record import Record, read_record
from paigow.rules import RuleSet
from paigow.settlement import approvals_needed, settle
from tests.paigow.rounds import BANK, LOSES, WINS, hand, pile, record
from tests.refusals import refused


@pytest.mark.parametrize("typed", ["As Th Jk", "as,10H,JOKER", "  A♠   t♥️ , jk "])
def test_cards_are_read_as_people_type_them(typed):
    assert show(parse(typed)) == "As Th Jk"


@pytest.mark.parametrize(("typed", "cents"), [("23.75", 2375), (5, 500), (0.1, 10), ("-.5", -50)])
def test_amounts_are_read_as_text_or_numbers(typed, cents):
    assert money.parse(typed) == cents


SEVEN_SPADES = [hand(1, "7s 7s 7s"), hand(2, "7s 7s 7s")]


@pytest.mark.parametrize(
    ("round_", "refusal"),
    [
        (record(hand(2, WINS.replace("As", "1x"))), ["not-a-card", "seat 2", "low", "'1x'"]),
        (record(hand(2, WINS.replace("As", ""))), ["wrong-card-count", "seat 2", "6 cards"]),
        (record(hand(2, WINS.replace("As", "Jc"))), ["card-repeated", "Jc", "seat 2"]),
        (record(hand(2, WINS, "5.001")), ["fraction-of-a-cent", "seat 2", "wager"]),
        (record(hand(2, WINS, 0)), ["amount-too-small", "seat 2", "wager"]),
        (record(hand(2, WINS, True)), ["not-an-amount", "seat 2", "wager"]),
        (record(hand(2, WINS, tip=5)), ["unknown-field", "seat 2", "'tip'"]),
        (record(hand(2)), ["hand-incomplete", "seat 2", "declared"]),
        (record(hand(2, WINS), hand(2, LOSES)), ["seat-repeated", "seat 2"]),
        (record(hand(7, WINS)), ["no-such-seat", "seat 7", "1 to 6"]),
        (record(hand(2, WINS, side={"fortune": 5})), ["unknown-side-bet", "seat 2", "'fortune'"]),
        (
            record(hand(2, WINS, side={"mania-3": 5}), game="mania"),
            ["hand-incomplete", "seat 2", "first_three"],
        ),
        (record(hand(2, WINS, dragon_of=3)), ["no-hand-at-seat", "seat 2", "dragon_of"]),
        (record(hand(2, WINS), bank=pile(2, BANK)), ["banker-makes-no-bets", "seat 2"]),
        (record(hand(2, WINS), bank=pile(1, BANK), game="face-up"), ["no-player-bank", "seat 1"]),
        (record(hand(2, WINS), game="cardroom"), ["no-house-bank", "cardroom"]),
        (record(hand(2, WINS), bank=pile(0)), ["wrong-card-count", "bank", "0 cards"]),
        (record(hand(2, WINS), dice=[1, 2, 7]), ["bad-dice", "dice", "7"]),
        (record(hand(2, WINS), dice=None), ["dice-missing", "dice"]),
        (record(hand(2, WINS), game="keno"), ["unknown-built-in", "game", "'keno'"]),
        (record(hand(2, WINS), rules={"rake": 1}), ["unknown-field", "rules", "'rake'"]),
        (
            record(hand(2, WINS), rules={"house_way": "mine"}),
            ["unknown-built-in", "house_way", "'mine'"],
        ),
        (record(hand(2, WINS), rules={"commission": 101}), ["bad-field", "commission", "101"]),
        (record(hand(2, WINS), id="no spaces"), ["bad-field", "id", "'no spaces'"]),
        (record(hand(2, WINS), at="noon"), ["not-a-time", "at", "'noon'"]),
        (record(), ["no-wager", "hands"]),
        (
            record(*SEVEN_SPADES, bank="7s 2h 3d", game="three-card"),
            ["card-repeated", "7s", "more than 6"],
        ),
        (
            record(hand(1, "Jk 2s 9h"), bank="7s 2h 3d", game="three-card"),
            ["no-joker", "seat 1", "Jk"],
        ),
    ],
)
def test_a_refusal_names_its_cause(round_, refusal):
    with refused(*refusal):
        settle(read_record(round_))


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("{", ["not-json"]),
        ("[]", ["not-json"]),
        (b'{"id": "\xff"}', ["not-text", "UTF-8"]),
        ('{"id": 1, "id": 2}', ["field-repeated", "'id'"]),
        ('{"meter": NaN}', ["not-json", "NaN"]),
        ('{"meter": ' + "9" * 5000 + "}", ["not-json"]),
        ('{"id": "\\u0000"}', ["not-text"]),
        ('{"a":' * 13 + "1" + "}" * 13, ["nested-too-deep"]),
        ("[" * 100_000, ["nested-too-deep"]),
        (" " * 300_000, ["record-too-large"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_json(text, refusal):
    with refused(*refusal):
        load_json(text)


def test_a_whole_number_may_be_written_with_a_point():
    sent = '{"id": "r", "dice": [3.0, 4.0, 2e0], "hands": [{"seat": 1.0, "wager": 25.50}]}'
    read = read_record(load_json(sent))
    assert (read.dice, read.hands[0].seat, read.hands[0].wager_cents) == ((3, 4, 2), 1, 25_50)
    with refused("bad-field", "dice #1"):
        read_record(load_json(sent.replace("3.0", "3.5")))


ODD_VALUES = [
    None, True, False, 0, 1, 2, 3, 7, -1, 10**30, 1e308, 0.005, "", " ", "x", "0", "1e9", "As",
    "Jk", "As Ks Qs", "As Ks Qs Js Ts 9s 8s", "win", "surrender", "wild", "players", "three-card",
    "٣", "ß", "0001-01-01T00:00+23:59", "2026-03-14", [], [[]], [0], ["As", 1], [None], {},
    {"": {}}, {"seat": 1}, {"fortune": 5}, {"holds": "pair"}, [{"fee": 1}], ["bonus", "mania-3"],
]  # fmt: skip
ODD_FIELDS = [
    field.alias
    for model in (Record, Bank, Hand, RuleSet, Pattern)
    for field in model.model_fields.values()
]


def places(value):
    """Every list and object inside a document."""
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from places(item)


def mutated(document, chance):
    document = copy.deepcopy(document)
    for _ in range(chance.randint(1, 2)):
        place = chance.choice(list(places(document)))
        keys = list(place if isinstance(place, dict) else range(len(place)))
        if isinstance(place, dict) and chance.random() < 0.5:
            keys = ODD_FIELDS
        if not keys:
            continue
        key = chance.choice(keys)
        place[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        if chance.random() < 0.15:
            del place[key]
    return document


def garbled(text, chance):
    start = chance.randrange(len(text))
    return (
        text[:start] + chance.randbytes(chance.randint(0, 2)) + text[start + chance.randint(0, 9) :]
    )


def settles(source):
    try:
        read = read_record(load_json(source))
        result = settle(read)
    except BadInput:
        return False
    approvals_needed(read.corrected(), result, read.resolve_rules())
    json.dumps([result.to_json(), read.to_json()])
    return True


@pytest.mark.slow
def test_only_a_refusal_comes_of_a_damaged_record():
    files = sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl"))
    records = [
        json.loads(line)["record"] for file in files for line in file.read_bytes().splitlines()
    ]
    chance, settled = random.Random(0), 0
    for original in chance.choices(records, k=4000):
        settled += settles(json.dumps(mutated(original, chance)))
        settles(garbled(json.dumps(original).encode(), chance))
    # Some must get through, or only the first checks are being tried.
    assert 200 < settled < 3800


def test_only_a_refusal_comes_of_a_damaged_rule_set():
    chance, settled = random.Random(0), 0
    for name in chance.choices(["progressive", "face-up", "bonus"], k=600):
        rule_set = mutated(catalog.game(name).to_json(), chance)
        settled += settles(json.dumps(record(hand(1, WINS), game=name, rule_set=rule_set)))
    assert 10 < settled < 300


def test_only_a_refusal_comes_of_mistyped_cards():
    chance, read, codes = random.Random(0), [], set()
    for _ in range(5000):
        text = "".join(chance.choices("AaKkJ10T29shdc♠♥ ,;\t\0İ\ufe0f🃏", k=chance.randint(0, 6)))
        try:
            read.append(parse(text))
        except BadInput as refusal:
            codes.add(refusal.code)
    assert codes == {"not-a-card"}
    assert sum(map(bool, read)) > 20
    assert [parse(show(cards)) for cards in read] == read
