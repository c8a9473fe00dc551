"""The pages on games and rule files, read as a user would, against the engine."""

import re
import tomllib
from typing import Literal, get_args, get_origin

from paigow import cards, catalog, proof
from paigow.holdings import Holding
from paigow.houseway import Conditions, Rule, Shape
from paigow.patterns import Pattern
from paigow.record import read_record
from paigow.rotation import Rotation
from paigow.rules import Remedies, Remedy, RuleSet
from paigow.settlement import settle
from paigow.sidebets import PayLine, SideBet
from rulebook import files, wording
from tests.support import BANK, ROOT, WINNER, a_record

MANUAL = "\n".join(
    (ROOT / "docs/administrators" / page).read_text(encoding="utf-8")
    for page in ("games.md", "rule-files.md")
)
WORKED = {
    rules.name: rules
    for text in re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    for rules in [files.read(text.encode())]
}


def table(first_heading):
    """The rows of the manual's table with this first heading, by their first cell."""
    text = re.search(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", MANUAL, re.MULTILINE)[1]
    rows = [[cell.strip() for cell in row.split("|")[1:-1]] for row in text.splitlines()]
    return {first.strip("`"): rest for first, *rest in rows}


def play(game, hand, bank=BANK, **bets):
    record = a_record(bank=bank, hands=[{"seat": 1, "wager": 100, "cards": hand, "side": bets}])
    return settle(read_record(record), WORKED[game]).hand(1)


def test_the_queen_high_game_pushes_on_a_queen_and_takes_no_commission():
    winner = " ".join(WINNER.values())

    assert play("queen-high", winner, {"cards": "Qd Jc 9h 7s 5s 3d 2c"}).outcome == "push"
    assert play("queen-high", winner, {"cards": "Kd Jc 9h 7s 5s 3d 2c"}).net_cents == 100_00


def test_the_royal_match_pays_on_a_suited_ace_king_and_pushes_on_three_pairs():
    def won(hand):
        return play("royal-match", hand, match=1).side["match"].net_cents

    assert won("Ah Kh Qh Jh Th Ac Kc") == 2000_00
    assert won("Ah Kh Qh Jh Th Ad Kc") == 150_00
    assert won("Qh Qd 8s 8h 4c 4d 2h") == 0
    assert won("Qh Qd 8s 8h 4c 6d 2h") == -1_00


def test_the_worked_house_way_can_be_published_and_keeps_a_pair_high():
    proof.prove(WORKED["never-split"])

    assert cards.show(WORKED["never-split"].setter.set(cards.parse("As Ad 2c")).low) == "2c"


def test_the_worked_tiers_are_as_the_form_has_them():
    assert wording.fee(WORKED["tiered"].fee) == "$1; $2 over $100"


def test_every_setting_is_listed_with_its_values_and_its_true_default():
    listed = table("Setting")
    fields = {field.alias: field for field in RuleSet.model_fields.values()}
    assert listed.keys() == fields.keys()

    for name, field in fields.items():
        if get_origin(field.annotation) is Literal:
            assert listed[name][1] == ", ".join(f"`{v}`" for v in get_args(field.annotation))

    def defaults(rows):
        lines = [f"{name} = {row[0].strip('`')}" for name, row in rows.items() if row[0]]
        return tomllib.loads("\n".join(lines))

    stated = defaults(listed) | {"remedies": defaults(table("Irregularity"))}
    assert stated["remedies"].keys() == Remedies.model_fields.keys()
    assert catalog.game("standard", stated).digest == catalog.game("standard").digest


def test_every_game_bet_and_word_of_the_format_is_described():
    assert set(table("Game")) == set(catalog.names())
    assert set(table("Bet")) == set(catalog.names("side_bets"))
    words = [word for kind in (Shape, Holding, Remedy) for word in get_args(kind)]
    for model in (Rule, Conditions, SideBet, PayLine, Pattern):
        words += [field.alias for field in model.model_fields.values()]

    assert [word for word in words if f"`{word}`" not in MANUAL] == []
    assert (set(wording.SHAPES), set(wording.HOLDINGS)) == (
        set(get_args(Shape)),
        set(get_args(Holding)),
    )


def test_the_bank_goes_round_as_described():
    seating = {5: "five", 6: "six"}
    for pattern, (described,) in table("Rotation").items():
        rules, rotation = catalog.game("standard", {"rotation": pattern}), Rotation()
        for expected in described.lower().partition(".")[0].split(", "):
            seat = rotation.offered(seating, rules)
            assert str(seat or "house") == expected, pattern
            if seat:
                taken = rotation.taken(seat, seating, rules)
                rotation = taken.after_player_bank(seating[seat], rules)
            else:
                rotation = rotation.after_house_bank({"five": 500, "six": 500}, seating, rules)


def test_a_caps_odd_cent_goes_to_the_first_win_compared():
    hand = {"wager": 10, "cards": "9s 9d 2c", "side": {"pyramid": 50}}
    record = {"id": "R1", "game": "three-card", "rules": {"side_cap": 100}, "dice": [7]}
    record |= {"bank": {"cards": "Kd 7c 3h"}, "hands": [hand | {"seat": n} for n in (1, 2, 3)]}

    result = settle(read_record(record))

    assert result.order == (2, 3, 1)
    assert [hand.side["pyramid"].net_cents for hand in result.hands] == [33_33, 33_34, 33_33]
