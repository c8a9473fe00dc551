import pytest
from django.urls import reverse
from django.utils.html import escape

from paigow import catalog
from rulebook import card, publishing
from tests.rulebook.support import prove


def card_of(client, rules):
    return client.get(reverse("rulebook:card", args=[rules.digest]))


@pytest.mark.parametrize("game", catalog.names())
def test_a_card_has_every_rule_of_the_way_and_every_pay_line(cast, client_of, game):
    rules = catalog.game(game)

    page = card_of(client_of(cast.d1), rules).text

    for rule in rules.house_way.rules:
        assert escape(rule.say) in page
    for line in (line for bet in rules.side_bets for line in bet.lines):
        assert escape(line.name) in page


def test_a_card_gives_limits_commission_and_fees():
    fee = [{"fee": 1}, {"over": 100, "fee": 2.5}]
    settings = {"min_wager": 25, "rounding": "up-25", "fee": fee, "bank_fee": 3}

    terms = dict(card.terms(catalog.game("standard", settings)))

    assert terms["Wager"] == "$25 to $1,000"
    assert terms["Commission"] == "5% of a win, rounded up to 25¢"
    assert (terms["Fee for each hand"], terms["Fee for banking"]) == ("$1; $2.50 over $100", "$3")


def test_a_pay_table_gives_prizes_envy_and_caps():
    fortune, progressive = map(card.pay_table, catalog.game("progressive").side_bets)

    assert fortune.rows[0] == ("Seven-card straight flush, natural", "8,000 to 1", 5_000_00)
    assert [pays for _, pays, _ in progressive.rows[1:3]] == ["10% of the meter", "$500"]
    assert "at most $50,000" in card.pay_table(catalog.game("bonus").side_bets[0]).terms
    pyramid = card.pay_table(catalog.game("three-card").side_bets[0])
    assert "$2 to $100, in whole dollars up to $5, then steps of $5" in pyramid.terms


@pytest.mark.slow
def test_a_drafts_card_says_so_until_it_is_published(cast, client_of, draft, table):
    client = client_of(cast.books)
    assert "have not been published" in card_of(client, draft.rule_set).text

    prove(draft.rule_set)
    publishing.publish(cast.pit1, draft.rule_set, ["T1"])

    assert "have not been published" not in card_of(client, draft.rule_set).text


def test_a_card_needs_a_sign_in(client, db):
    assert card_of(client, catalog.game("standard")).status_code == 302
