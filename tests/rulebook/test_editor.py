import pytest
from django.urls import reverse

from paigow import cards, catalog
from paigow.rules import RuleSet
from rulebook import drafts
from rulebook.forms import LineForm, PayTableForm, RuleForm
from rulebook.settings_form import SettingsForm
from tables.models import stored_rules

THREE_PAIRS = "Ks Kd 9h 9c 4s 4d 2h"
TWO_PAIRS_AND_A_KING = "Ks 9d 9h 4c 4s 2d 7h"


def low_of(draft, hand):
    return cards.show(draft.rule_set.setter.set(cards.parse(hand)).low)


def line_names(draft):
    return [line.name for line in draft.rule_set.side_bets[0].lines]


def resent(make):
    drawn = {field.name: field.value() for field in make(None)}
    form = make({name: str(value) for name, value in drawn.items() if value is not None})
    assert form.is_valid(), form.errors
    return form


def test_the_settings_form_has_a_field_for_every_setting():
    fields = {name.partition("__")[0] for name in SettingsForm(None, catalog.game("bonus")).fields}
    settings = {field.alias for field in RuleSet.model_fields.values()}

    assert settings - fields == {"cards", "house_way", "side_bets"}


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        *((game, {}) for game in catalog.names()),
        ("standard", {"house_way": "mgm", "co_bank": False, "commission": "4.25"}),
        ("standard", {"house_way": "foxwoods", "fee": [{"fee": 1}, {"over": 1000, "fee": 2.5}]}),
    ],
)
def test_every_form_sent_back_untouched_changes_nothing(game, settings):
    rules = catalog.game(game, settings)

    data = resent(lambda sent: SettingsForm(sent, rules)).apply(rules.to_json())
    data["house_way"]["rules"] = [
        resent(lambda sent, rule=rule: RuleForm(sent, rule, rules.cards)).apply({})
        for rule in rules.house_way.rules
    ]
    for bet, part in zip(rules.side_bets, data.get("side_bets", []), strict=True):
        part["lines"] = [resent(lambda s, it=it: LineForm(s, it)).apply({}) for it in bet.lines]
        resent(lambda sent, bet=bet: PayTableForm(sent, bet)).apply(part)

    assert catalog.read(data).digest == rules.digest


def test_settings_are_saved_under_a_new_digest_with_who_changed_what(draft, edit):
    first = draft.rules_id

    edit(draft, "settings", commission="4.5", fee="1; 2 over $1,000", co_bank=None)

    rules, revision = draft.rule_set, draft.revisions.first()
    assert (str(rules.commission), rules.co_bank) == ("4.5", False)
    assert [(tier.over_cents, tier.fee_cents) for tier in rules.fee] == [(0, 100), (1000_00, 200)]
    assert stored_rules(first).commission == 5
    assert (revision.by, revision.rules_id) == ("admin", rules.digest)
    assert "Settings, Commission, %: 5 → 4.5" in revision.what


def test_the_queen_high_game_is_made_in_the_form(draft, edit):
    edit(draft, "settings", commission="0", push_on__holds="pai-gow", push_on__top="Q")

    assert draft.rule_set.pushes_on(cards.parse("Qs Td 8h 6c 4s 3d 2h"))
    assert not draft.rule_set.pushes_on(cards.parse("Ks Td 8h 6c 4s 3d 2h"))


@pytest.mark.parametrize(
    ("page", "typed", "field", "error"),
    [
        (["settings"], {"min_wager": "5000"}, "min_wager", "Is over the maximum wager"),
        (["settings"], {"commission": "101"}, "commission", "less than or equal to 100"),
        (["settings"], {"seats": "7"}, "seats", "six seats at most"),
        (["settings"], {"seats": "9" * 5000}, "seats", "whole number"),
        (["settings"], {"name": "our game"}, "name", "letters, digits"),
        (["settings"], {"title": "a\x00"}, "title", "Null characters"),
        (["settings"], {"fee": "1; 2 over lots"}, "fee", "is not an amount"),
        (["settings"], {"fee": "1; 2 over"}, "fee", "required"),
        (["settings"], {"backline": "5"}, "backline", "less than or equal to 4"),
        (["settings"], {"push_on__plus": "K"}, "push_on__holds", "Is missing"),
        (
            ["settings"],
            {"banking": "house", "player_bank_commission": "5"},
            "player_bank_commission",
            "both the house and players bank",
        ),
        (["rule", 13], {"when__group1": "K-2"}, "when__group1", "from the lower rank"),
        (["rule", 13], {"when__group3": "5"}, "when__group3", "has no third group"),
        (["rule", 13], {"low": "single4"}, "low", "has no fourth single"),
        (["rule", 13], {"second_low": "single1"}, "second_low", "only one card"),
        (["rule", 13], {"second_low": ""}, "second_low", "two cards"),
        (["bet", 1], {"lines__3__pays": "-1"}, "lines__3__pays", "greater than or equal to 0"),
        (["bet", 1], {"envy_from": ""}, "envy_from", "a line pays envy"),
        (["bet", 1], {"meter__seed": "100"}, "meter__percent", "Is missing"),
        (["line", 1, 2], {"hand__plus": "K Z"}, "hand__plus", "'Z' is not a rank"),
        (["line", 1, 2], {"hand__holds": "pai-gow"}, "hand__plus", "leaves no cards over"),
        (["line", 1, 2], {"prize": "10"}, "__all__", "exactly one of"),
    ],
)
@pytest.mark.slow
def test_a_mistake_names_its_field_and_saves_nothing(draft, edit, page, typed, field, error):
    form = edit(draft, *page, **typed).context["form"]

    assert list(form.errors) == [field]
    assert error in form.errors[field][0]
    assert {name: form[name].data for name in typed}.items() <= typed.items()
    assert draft.revisions.count() == 1


def test_a_new_rule_goes_above_its_shapes_catch_all_and_can_be_moved_and_removed(draft, edit):
    rule = {"shape": "three-pairs", "when__group1": "K", "low": "group2", "second_low": "group2"}

    edit(draft, "rule", **rule, say="Keep kings high.")
    assert draft.rule_set.house_way.rules[11].say == "Keep kings high."
    assert low_of(draft, THREE_PAIRS) == "9c 9h"
    assert draft.rule_set.house_way.title == "Classic, amended"

    page = edit(draft, "arrange-way", do="down 12")
    assert low_of(draft, THREE_PAIRS) == "Kd Ks"
    assert page.text.count("Never reached") == 1

    edit(draft, "arrange-way", do="up 13")
    assert low_of(draft, THREE_PAIRS) == "9c 9h"

    edit(draft, "arrange-way", do="remove 12")
    assert draft.rule_set.house_way.rules == catalog.house_way("classic").rules


def test_a_rule_is_edited_in_place_and_a_built_in_way_replaces_them_all(draft, edit):
    assert low_of(draft, TWO_PAIRS_AND_A_KING) == "Ks 7h"

    edit(draft, "rule", 13, when__single1="a")
    assert low_of(draft, TWO_PAIRS_AND_A_KING) == "4c 4s"
    assert len(draft.rule_set.house_way.rules) == 21

    edit(draft, "arrange-way", built_in="mgm")
    assert draft.rule_set.house_way == catalog.house_way("mgm")


def test_pay_lines_are_added_in_order_of_pay_and_moved_and_removed(draft, edit):
    edit(draft, "line", 1, name="Nine high", pays="40", hand__holds="pai-gow", hand__top="9")
    assert line_names(draft)[5:8] == ["Straight flush", "Nine high", "Four of a kind"]

    edit(draft, "bet", 1, do="up 7", lines__7__pays="60", lines__7__envy="2")
    moved = draft.rule_set.side_bets[0].lines[5]
    assert (moved.name, moved.pays, moved.envy_cents) == ("Nine high", 60, 200)

    edit(draft, "bet", 1, do="remove 6")
    assert draft.rule_set.side_bets == catalog.game("fortune").side_bets


def test_side_bets_are_added_and_removed_within_the_limit(draft, edit):
    for name in ("insurance", "progressive", "ace-high"):
        edit(draft, "bets", built_in=name)
    assert "at most 4 items" in edit(draft, "bets", built_in="bonus").text

    edit(draft, "bets", do="remove 1")

    assert list(draft.rule_set.bets) == ["insurance", "progressive", "ace-high"]


def test_a_page_opened_before_another_change_saves_nothing(draft, edit):
    seen = draft.rules_id
    edit(draft, "arrange-way", do="remove 1")

    assert "changed by admin after" in edit(draft, "arrange-way", do="remove 1", seen=seen).text
    page = edit(draft, "settings", commission="3", seen=seen)

    assert 'value="3"' in page.text
    assert (len(draft.rule_set.house_way.rules), draft.rule_set.commission) == (20, 5)


def test_a_draft_goes_back_to_an_earlier_state(draft, edit):
    first = draft.revisions.get()
    edit(draft, "settings", wheel="lowest")

    edit(draft, "restore", first.pk)

    assert (draft.rules_id, draft.revisions.count()) == (first.rules_id, 3)


@pytest.mark.parametrize(
    ("field", "typed"), [("name", "standard"), ("name", "Fortune"), ("title", "pai gow poker")]
)
def test_a_draft_cannot_take_a_built_in_games_name(draft, edit, field, typed):
    before = draft.rules_id

    page = edit(draft, "settings", **{field: typed})

    assert "Built-in rules are called" in page.context["form"].errors[field][0]
    assert draft.rules_id == before


def test_an_amended_way_cannot_take_a_built_in_ways_name(draft, edit):
    edit(draft, "arrange-way", do="down 13")
    assert edit(draft, "way", name="classic").context["form"].errors["name"]


def test_a_built_in_game_from_a_file_is_renamed_once_it_differs(cast, edit):
    changed = drafts.start(cast.admin, catalog.game("standard", {"commission": 4}), "Imported")
    same = drafts.start(cast.admin, catalog.game("standard"), "Imported")
    edit(same, "settings", commission="4")

    for each in (changed.rule_set, same.rule_set):
        assert (each.name, each.title) == ("house-standard", "House Pai Gow Poker")


def test_a_discarded_draft_no_longer_changes(draft, edit):
    edit(draft, "discard")

    assert "has been discarded" in edit(draft, "settings", wheel="lowest").text
    assert draft.revisions.first().what == "Discarded"


@pytest.mark.parametrize("who", ["d1", "pit1", "books"])
def test_only_an_administrator_edits(draft, cast, client_of, who):
    client = client_of(getattr(cast, who))
    pages = [[name, draft.pk] for name in ("settings", "way", "arrange-way", "bets", "discard")]
    pages += [[name, draft.pk, 1] for name in ("rule", "bet", "line", "restore")]

    for name, *args in [*pages, ["import"], ["copy", catalog.game("bonus").digest]]:
        assert client.post(reverse(f"rulebook:{name}", args=args)).status_code == 403


def test_parts_that_a_draft_lacks_are_not_found(draft, cast, client_of):
    for path in ("way/0/", "way/22/", "bets/2/", "bets/1/12/", f"bets/{'9' * 40}/"):
        assert client_of(cast.admin).get(f"/rules/drafts/{draft.pk}/{path}").status_code == 404
    for path in (f"drafts/{'9' * 40}/", "nothing/", "nothing/file/"):
        assert client_of(cast.admin).get(f"/rules/{path}").status_code == 404


class TestTrying:
    @pytest.fixture
    def attempt(self, cast, client_of):
        return lambda draft, page, query: client_of(cast.pit1).get(
            reverse(f"rulebook:{page}", args=[draft.pk]), query, follow=True
        )

    def test_a_hand_is_set_by_the_draft_and_by_its_origin(self, draft, edit, attempt):
        edit(draft, "rule", 13, when__single1="A")

        shown = attempt(draft, "hand", {"hand": TWO_PAIRS_AND_A_KING}).context

        assert cards.show(shown["result"].setting.low) == "4c 4s"
        assert cards.show(shown["before"].setting.low) == "Ks 7h"

    def test_a_round_is_settled_by_the_draft_and_by_its_origin(self, draft, edit, attempt):
        edit(draft, "settings", rounding="up-25")
        edit(draft, "bet", 1, lines__10__pays="4")
        query = {"bank": 0, "dice": 9, "0-cards": "Kd 9c As 7h 5s 3d 2c"}
        query |= {"1-cards": "Ah Qs 8s 8h 8c 4d 2d", "1-wager": "13", "1-side-fortune": "5"}
        query |= {"2-cards": "6s 6h 9d 4c 3s Jh Ts", "2-wager": "10", "2-typed": "on"}

        shown = attempt(draft, "round", query).context

        assert [hand.total_cents for hand in shown["result"].hands] == [12_25 + 20_00, -10_00]
        assert [hand.total_cents for hand in shown["before"].hands] == [12_35 + 15_00, -10_00]

    @pytest.mark.parametrize(
        ("page", "query", "error"),
        [
            ("hand", {"hand": "As Kd"}, "A hand has 7 cards, and this is 2"),
            ("hand", {"hand": "As As 2c 3c 4c 5c 9d"}, "As appears twice"),
            ("round", {"bank": 0, "0-cards": "Zz"}, "Dealer: &#x27;Zz&#x27; is not a card"),
            ("round", {"bank": 0, "dice": 99}, "a total is 1 to 18"),
            ("round", {"bank": 9}, "Select a valid choice"),
        ],
    )
    def test_bad_cards_are_named(self, draft, attempt, page, query, error):
        assert error in attempt(draft, page, query).text

    @pytest.mark.parametrize("game", catalog.names())
    @pytest.mark.slow
    def test_a_random_deal_of_any_game_settles(self, cast, attempt, game):
        draft = drafts.copy(cast.admin, catalog.game(game))

        assert attempt(draft, "hand", {"deal": ""}).context["result"].setting.rule
        assert len(attempt(draft, "round", {"deal": ""}).context["result"].hands) >= 5


def test_only_side_bets_that_the_game_can_take_are_offered(cast, client_of, draft):
    page = client_of(cast.admin).get(f"/rules/drafts/{draft.pk}/bets/")
    offered = {bet.name for bet in page.context["offered"]}
    assert set(catalog.names("side_bets")) - offered == {"fortune", "redgreen"}


def test_amounts_are_shown_as_chips_and_saved_unchanged(cast, client_of, draft, edit):
    before = draft.rules_id
    assert 'value="$1,000"' in client_of(cast.admin).get(f"/rules/drafts/{draft.pk}/settings/").text
    assert edit(draft, "settings").redirect_chain
    assert draft.rules_id == before
