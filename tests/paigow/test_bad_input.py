import contextlib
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
from paigow.record import Bank, Hand, Record, read_record
from paigow.rules import RuleSet
from paigow.settlement import approvals_needed, settle
from tests.paigow.rounds import BANK, LOSES, WINS, hand, pile, record


@pytest.mark.parametrize("typed", ["As Th Jk", "as,10H,JOKER", "  A♠   t♥️ , jk "])
def test_cards_are_read_as_people_type_them(typed):
    assert show(parse(typed)) == "As Th Jk"


@pytest.mark.parametrize(("typed", "cents"), [("23.75", 2375), (5, 500), (0.1, 10), ("-.5", -50)])
def test_amounts_are_read_as_text_or_numbers(typed, cents):
    assert money.parse(typed) == cents


SEVEN_SPADES = [hand(1, "7s 7s 7s"), hand(2, "7s 7s 7s")]


@pytest.mark.parametrize(
    ("round_", "words"),
    [
        (record(hand(2, WINS.replace("As", "1x"))), ["seat 2", "low", "'1x'"]),
        (record(hand(2, WINS.replace("As", ""))), ["seat 2", "6 cards"]),
        (record(hand(2, WINS.replace("As", "Jc"))), ["Jc", "twice", "seat 2"]),
        (record(hand(2, WINS, "5.001")), ["seat 2", "wager", "fraction of a cent"]),
        (record(hand(2, WINS, 0)), ["seat 2", "wager", "more than zero"]),
        (record(hand(2, WINS, True)), ["seat 2", "wager", "not an amount"]),
        (record(hand(2, WINS, tip=5)), ["seat 2", "'tip'"]),
        (record(hand(2)), ["seat 2", "declared"]),
        (record(hand(2, WINS), hand(2, LOSES)), ["seat 2", "two hands"]),
        (record(hand(7, WINS)), ["seat 7", "1 to 6"]),
        (record(hand(2, WINS, side={"fortune": 5})), ["seat 2", "'fortune'"]),
        (record(hand(2, WINS, side={"mania-3": 5}), game="mania"), ["seat 2", "first_three"]),
        (record(hand(2, WINS, dragon_of=3)), ["seat 2", "dragon_of"]),
        (record(hand(2, WINS), bank=pile(2, BANK)), ["seat 2", "holds the bank"]),
        (record(hand(2, WINS), bank=pile(1, BANK), game="face-up"), ["no player bank"]),
        (record(hand(2, WINS), game="cardroom"), ["house never banks"]),
        (record(hand(2, WINS), bank=pile(0)), ["bank", "0 cards"]),
        (record(hand(2, WINS), dice=[1, 2, 7]), ["dice", "7"]),
        (record(hand(2, WINS), dice=None), ["dice", "missing"]),
        (record(hand(2, WINS), game="keno"), ["game", "'keno'"]),
        (record(hand(2, WINS), rules={"rake": 1}), ["rules", "'rake'"]),
        (record(hand(2, WINS), rules={"house_way": "mine"}), ["house_way", "'mine'"]),
        (record(hand(2, WINS), rules={"commission": 101}), ["commission", "101"]),
        (record(hand(2, WINS), id="no spaces"), ["id", "'no spaces'"]),
        (record(hand(2, WINS), at="noon"), ["at", "'noon'"]),
        (record(), ["hands"]),
        (record(*SEVEN_SPADES, bank="7s 2h 3d", game="three-card"), ["7s", "more than 6"]),
        (record(hand(1, "Jk 2s 9h"), bank="7s 2h 3d", game="three-card"), ["seat 1", "Jk"]),
    ],
)
def test_a_refusal_names_its_cause(round_, words):
    with pytest.raises(BadInput) as refusal:
        settle(read_record(round_))
    assert [word for word in words if word not in str(refusal.value)] == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not valid JSON"),
        ("[]", "object"),
        (b'{"id": "\xff"}', "UTF-8"),
        ('{"id": 1, "id": 2}', "twice"),
        ('{"meter": NaN}', "NaN"),
        ('{"meter": ' + "9" * 5000 + "}", "too long"),
        ('{"id": "\\u0000"}', "not text"),
        ('{"a":' * 13 + "1" + "}" * 13, "nested"),
        ("[" * 100_000, "nested"),
        (" " * 300_000, "too long"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_json(text, words):
    with pytest.raises(BadInput, match=words):
        load_json(text)


def test_a_whole_number_may_be_written_with_a_point():
    sent = '{"id": "r", "dice": [3.0, 4.0, 2e0], "hands": [{"seat": 1.0, "wager": 25.50}]}'
    read = read_record(load_json(sent))
    assert (read.dice, read.hands[0].seat, read.hands[0].wager_cents) == ((3, 4, 2), 1, 25_50)
    with pytest.raises(BadInput, match="dice #1: should be a valid integer"):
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
    chance = random.Random(0)
    for name in chance.choices(["progressive", "face-up", "bonus"], k=600):
        rule_set = mutated(catalog.game(name).to_json(), chance)
        settles(json.dumps(record(hand(1, WINS), game=name, rule_set=rule_set)))


def test_only_a_refusal_comes_of_mistyped_cards():
    chance = random.Random(0)
    for _ in range(5000):
        text = "".join(chance.choices("AaKkJ10T29shdc♠♥ ,;\t\0İ\ufe0f🃏", k=chance.randint(0, 6)))
        with contextlib.suppress(BadInput):
            assert parse(show(parse(text))) == parse(text)
