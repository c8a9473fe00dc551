"""A rule set that turns everything on survives the editor and a file, and shows in every view."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from paigow import catalog
from rulebook import card, compare, files
from rulebook.forms import LineForm, PayTableForm, RuleForm
from rulebook.settings_form import SettingsForm
from tests.rulebook.test_editor import resent

WHEN = {
    "joker": False,
    "holds": "flush",
    "holds_top": "6-A",
    "needs_joker": False,
    "lacks": "royal-flush",
    "low_at_least": "K",
}
LINES = [
    {"name": "Red", "hand": {"of_one_colour": 6, "colour": "red"}, "pays": 3, "to": 2},
    {"name": "Paired", "hand": {"holds": "flush", "with_pair": True}, "pays": 8},
    {"name": "Tiger", "bank": {"low_top": "9"}, "pays": 30, "group": "Bank"},
]
METER = {"seed": 100, "percent": 10, "ceiling": 900}


def everything():
    way = catalog.house_way("classic").to_json()
    way["rules"][:0] = [
        {"shape": "made-hand", "when": dict(WHEN), "low": ["straight"], "say": "The straight."},
        {"shape": "made-hand", "low": ["flush"], "say": "The flush."},
    ]
    joker = {"name": "Joker", "hand": {"joker": True}, "meter_percent": 1}
    data = {
        "name": "all",
        "title": "All",
        "house_way": way,
        "backline": 3,
        "prepay": True,
        "commission_waived_by": {"bet": "mixed", "at_least": 5},
        "player_bank_commission": 4,
        "bank_fee": [{"fee": 1}, {"over": 100, "fee": 2}],
        "bank_fee_on": "action",
        "fees_before_dice": True,
        "push_on": {"low_top": "9"},
        "side_bets": [
            {"name": "mixed", "title": "Mixed", "joker": "wild", "round_cap": 700, "lines": LINES},
            {"name": "pot", "title": "Pot", "meter": METER, "lines": [joker]},
        ],
    }
    return json.loads(json.dumps(data))


RULES = catalog.read(everything())


def test_the_forms_and_a_file_keep_it_whole():
    data = resent(lambda sent: SettingsForm(sent, RULES)).apply(RULES.to_json())
    data["house_way"]["rules"] = [
        resent(lambda sent, rule=rule: RuleForm(sent, rule, 7)).apply({})
        for rule in RULES.house_way.rules
    ]
    for bet, part in zip(RULES.side_bets, data["side_bets"], strict=True):
        part["lines"] = [resent(lambda s, it=it: LineForm(s, it)).apply({}) for it in bet.lines]
        resent(lambda sent, bet=bet: PayTableForm(sent, bet)).apply(part)

    assert catalog.read(data).digest == RULES.digest
    assert files.read(files.write(RULES).encode()).digest == RULES.digest


@pytest.mark.parametrize(
    "path",
    [
        *("backline", "prepay", "commission_waived_by", "commission_waived_by.at_least"),
        *("player_bank_commission", "bank_fee_on", "fees_before_dice", "push_on"),
        *(f"house_way.rules.0.when.{name}" for name in WHEN),
        *("side_bets.0.joker", "side_bets.0.round_cap", "side_bets.1.meter.ceiling"),
        *("side_bets.0.lines.0.to", "side_bets.0.lines.0.hand.colour"),
        *("side_bets.0.lines.1.hand.with_pair", "side_bets.0.lines.2.group"),
    ],
)
def test_leaving_any_of_it_out_is_a_difference(path):
    data = part = everything()
    *steps, last = path.split(".")
    for step in steps:
        part = part[int(step) if step.isdigit() else step]
    del part[last]
    assert compare.differences(RULES, catalog.read(data))


def test_the_rule_card_states_it():
    said = dict(card.terms(RULES))
    assert said["No commission"] == "With a Mixed bet of $5 or more"
    assert said["When a player banks"] == "4% commission, and no automatic push"
    assert said["Wagers behind a seat"] == "Up to 3"
    mixed, pot = map(card.pay_table, RULES.side_bets)
    assert [row[:2] for row in mixed.rows[::2]] == [("Red", "3 to 2"), ("Bank: Tiger", "30 to 1")]
    assert all(words in mixed.terms for words in ("$700", "wild", "each group"))
    assert "stops at $900" in pot.terms


def test_houseway_takes_a_rule_file(tmp_path):
    path, out = tmp_path / "ours.toml", StringIO()
    path.write_text(files.write(RULES), encoding="utf-8")
    call_command("houseway", "--way", str(path), "Qs 8c 6c 5c 4c 3c 2s", stdout=out)
    assert out.getvalue().startswith("Qs 2s /")
