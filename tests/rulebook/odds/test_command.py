import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from paigow import catalog
from tables.rounds.rule_versions import store_rules
from tests.refusals import refused


def odds(*arguments):
    out = StringIO()
    call_command("odds", "--deals=20000", *arguments, stdout=out)
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()


def test_a_built_in_game_needs_no_database():
    result = odds("fortune", "--json")
    main = [result["main"][name] for name in ("win", "push", "lose", "edge")]
    assert main == pytest.approx([0.2861, 0.4148, 0.2991, 0.0273], abs=0.004)
    assert round(result["side"]["fortune"]["edge"], 6) == 0.077656


def test_way_changes_both_sides_and_player_only_one():
    both = odds("standard", "--way=foxwoods", "--json")["main"]
    assert (both["way"], both["against"]) == ("foxwoods", "foxwoods")
    assert both["push"] == pytest.approx(0.40496, abs=0.004)
    one = odds("standard", "--player=foxwoods", "--json")["main"]
    assert (one["way"], one["against"]) == ("foxwoods", "classic")


def test_the_text_gives_outcomes_lines_and_edges():
    text = odds("three-card")
    for figure in ("3.5122%", "3.5800%", "Pyramid: house edge 3.0441%", "78,860,770,560"):
        assert figure in text


def test_a_rule_file_that_favours_the_player_says_so(tmp_path):
    file = tmp_path / "generous.toml"
    file.write_text('title = "G"\ncards = 3\ndecks = 6\nhouse_way = "three-card"\ntrips_pay = 50\n')
    assert "The main wager favours the player" in odds(str(file))


def test_a_rule_file_is_read_as_the_editor_reads_it(tmp_path):
    file = tmp_path / "Our Game.toml"
    file.write_text('title = "G"\r\ncards = 3\r\nhouse_way = "three-card"\r\n', "utf-16")
    assert odds(str(file), "--json")["game"] == "our-game"


def test_a_stored_rule_set_is_found_by_name_or_digest(db):
    digest = store_rules(catalog.read(catalog.game("three-card").to_json() | {"name": "ours"}))
    assert odds("ours", "--json")["game"] == odds(digest[:8], "--json")["game"] == "ours"
    with refused("unknown-game", "'keno'"):
        odds("keno")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["standard", "--way=mine"], "way: 'mine' is not one of"),
        (["three-card", "--player=mgm"], "player: 'mgm' does not set 3 cards"),
        (["standard", "--deals=0"], "--deals"),
        (["standard", "--seed=-1"], "--seed"),
        (["no-such-file.toml"], "no-such-file.toml"),
    ],
)
def test_a_refusal_names_its_cause(arguments, words):
    with pytest.raises(CommandError, match=words):
        odds(*arguments)
