import re

import pytest
from django.core.management import call_command
from django.urls import reverse

from administration import colleagues, people
from casino.history import triggers
from casino.models import Role, Staff
from paigow import cards, catalog
from paigow.settlement import settle
from rulebook import drafts, publishing, rule_sets
from rulebook.models import Publication
from tables.live import play
from tables.models import Round, Table
from tables.rounds import records
from tables.rounds.rule_versions import store_rules
from tests.forms import hidden_fields, send
from tests.refusals import refused
from tests.rulebook.support import prove
from tests.support import BANK, MIS_SET_BANK, WINNER, step

TWO_PEOPLE = "New rules take two people"


@pytest.fixture
def publish(cast, client_of, table):
    def publish(digest, who=cast.pit1, tables=("T1",)):
        url = reverse("rulebook:publish", args=[digest])
        prove(rule_sets.find(digest))
        return send(client_of(who), url, {"tables": tables}, follow=True)

    return publish


def on_the_felt(code="T1"):
    return play.felt_of(Table.objects.get(code=code)).rules


def start_round(dealer):
    step(dealer, "wager", seat=1, wager="13")
    step(dealer, "dice", dice=[9])


def finish_round(dealer, bank=BANK):
    step(dealer, "cards", seat=0, **bank)
    step(dealer, "cards", seat=1, **WINNER)
    settled = step(dealer, "settle")
    step(dealer, "pay")
    return Round.objects.get(pk=settled.round_id)


def test_a_draft_reaches_the_chosen_tables_and_no_others(draft, publish, table):
    for code in ("T2", "T3"):
        play.create_table(code, catalog.game("standard"))

    publish(draft.rules_id, tables=["T1", "T3"])

    names = [on_the_felt(code).name for code in ("T1", "T2", "T3")]
    assert names == ["house-fortune", "standard", "house-fortune"]
    assert set(Publication.objects.values_list("table", "by", "replaced")) == {
        ("T1", "pit1", table.rules_id),
        ("T3", "pit1", table.rules_id),
    }
    draft.refresh_from_db()
    assert draft.state == "published"


def test_a_round_under_way_finishes_by_the_rules_that_it_began_with(cast, draft, edit, publish):
    edit(draft, "settings", commission="10")
    start_round(cast.d1)

    publish(draft.rules_id)

    assert finish_round(cast.d1).result["commission"] == "0.65"
    start_round(cast.d1)
    assert finish_round(cast.d1).result["commission"] == "1.30"


def test_rules_changed_at_noon_leave_the_mornings_audit_as_it_was(cast, draft, edit, publish):
    start_round(cast.d1)
    morning = finish_round(cast.d1, MIS_SET_BANK)
    audit = records.current_result(morning)
    assert [finding["kind"] for finding in audit["findings"]] == ["house-way"]

    # By the new way, the morning's mis-set is the right setting.
    edit(draft, "rule", 21, low="single3", second_low="single4")
    edit(draft, "settings", rounding="up-25")
    publish(draft.rules_id)
    start_round(cast.d1)
    afternoon = finish_round(cast.d1, MIS_SET_BANK)

    assert (afternoon.findings.count(), afternoon.result["commission"]) == (0, "0.75")
    morning.refresh_from_db()
    assert records.current_result(morning) == audit
    for round in (morning, afternoon):
        assert settle(records.full_record(round)).to_json() == records.current_result(round)


@pytest.mark.django_db(transaction=True)
def test_verify_covers_who_changed_the_rules(draft, edit, publish):
    edit(draft, "settings", commission="4")
    publish(draft.rules_id)
    call_command("verify")

    triggers.remove()
    Publication.objects.update(by="pit2")
    triggers.install()

    with refused("history-damaged", "1 fault"):
        call_command("verify")


@pytest.mark.parametrize("secret", [{"password": "known to the author"}, {"pin": "1111"}])
def test_a_reset_sign_in_cannot_publish_a_draft(cast, draft, publish, secret):
    people.set_secrets(cast.admin, cast.pit1, **secret)
    # Whoever holds the new password can change it again, so that proves nothing.
    people.set_secrets(cast.pit1, cast.pit1, password="changed once more")

    assert TWO_PEOPLE in publish(draft.rules_id).text
    assert on_the_felt().name == "standard"
    publish(catalog.game("bonus").digest)
    assert on_the_felt().name == "bonus"


def test_an_added_pit_boss_publishes_only_once_a_colleague_confirms_them(cast, draft, publish):
    added = Staff(username="pit3", role=Role.PIT)
    people.hire(cast.admin, added, "1111", "known to the author")
    assert TWO_PEOPLE in publish(draft.rules_id, added).text
    people.set_secrets(added, added, password="changed once more")
    assert TWO_PEOPLE in publish(draft.rules_id, added).text
    assert on_the_felt().name == "standard"

    colleagues.confirm(cast.books, added)
    publish(draft.rules_id, added)

    assert on_the_felt().name == "house-fortune"


def test_someone_just_made_a_pit_boss_cannot_publish_a_draft(cast, draft, publish):
    people.change(cast.admin, cast.d1, "", Role.PIT, True)
    assert TWO_PEOPLE in publish(draft.rules_id, cast.d1).text


def test_history_shows_an_authors_hand_in_the_publisher(cast, draft, publish):
    people.set_secrets(cast.admin, cast.pit1, password="known to the author")
    added = Staff(username="pit3", role=Role.PIT)
    people.hire(cast.admin, added, "1111", "known to the author")
    for person in (added, cast.pit1):
        people.set_secrets(person, person, password="changed once more")
        colleagues.confirm(cast.books, person)

    for who in (added, cast.pit1, cast.pit2):
        browser = publish(draft.rules_id, who).client

    history = browser.get(reverse("rulebook:history")).text
    assert re.findall(
        r"admin, who drafted these rules, had changed (\w+) .*: (.*)</p>", history
    ) == [
        ("pit1", "New password."),
        ("pit3", "Added as pit boss."),
    ]


def test_a_way_that_leaves_a_hand_unset_is_refused_with_that_hand(draft, edit, publish):
    edit(draft, "arrange-way", do="remove 21")

    example = re.search(r"no rule of classic-amended sets ([\w ]+)", publish(draft.rules_id).text)

    with refused("house-way-has-gap"):
        draft.rule_set.setter.set(cards.parse(example[1]))
    assert (on_the_felt().name, Publication.objects.count()) == ("standard", 0)


def test_new_rules_wait_for_their_proof_which_no_request_makes(cast, client_of, draft, table):
    client, url = client_of(cast.pit1), reverse("rulebook:publish", args=[draft.rules_id])
    assert "Trying every kind of hand" in client.get(f"/rules/{draft.rules_id}/proof/").text
    assert "still being checked" in send(client, url, {"tables": ["T1"]}).text
    assert not Publication.objects.exists()
    prove(draft.rule_set)
    assert "fouls none" in client.get(f"/rules/{draft.rules_id}/proof/").text
    send(client, url, {"tables": ["T1"]})
    assert on_the_felt() == draft.rule_set


def test_a_way_that_fouls_is_refused_with_that_hand(cast, client_of, draft, edit, publish):
    edit(draft, "rule", 21, low="single1")

    example = re.search(r"classic-amended fouls ([\w ]+):", publish(draft.rules_id).text)

    setter = draft.rule_set.setter
    assert setter.is_foul(*setter.set(cards.parse(example[1]))[:2])
    assert on_the_felt().name == "standard"
    assert example[0] in client_of(cast.admin).get(f"/rules/{draft.rules_id}/proof/").text


@pytest.mark.parametrize("who", ["admin", "d1", "books"])
def test_only_a_pit_boss_publishes(cast, draft, publish, who):
    assert publish(draft.rules_id, getattr(cast, who)).status_code == 403
    with refused("wrong-role"):
        publishing.publish(getattr(cast, who), draft.rule_set, ["T1"])


def test_nobody_who_worked_on_a_draft_publishes_it_whatever_their_role_now(
    cast, draft, edit, publish
):
    with drafts.editing(cast.pit1, draft, draft.rules_id) as data:
        data["commission"] = 0
    edit(draft, "settings", wheel="lowest")
    Staff.objects.filter(username="admin").update(role=Role.PIT)

    for author in (cast.pit1, cast.admin):
        assert "You worked on these rules" in publish(draft.rules_id, author).text
    assert on_the_felt().name == "standard"

    publish(draft.rules_id, cast.pit2)
    assert on_the_felt().name == "house-fortune"


def test_a_draft_does_not_shed_its_authors_by_being_copied_or_imported(
    cast, client_of, table, publish
):
    theirs = drafts.copy(cast.pit1, catalog.game("bonus"))

    page = client_of(cast.admin).post(f"/rules/{theirs.rules_id}/copy/", follow=True)
    again = drafts.start(cast.admin, theirs.rule_set, "Imported")

    assert "Only published or built-in rules can be copied." in page.text
    assert "You worked on these rules" in publish(again.rules_id).text


def test_a_draft_changed_or_discarded_since_it_was_reviewed_is_not_published(draft, edit, publish):
    reviewed = draft.rules_id
    edit(draft, "settings", commission="0")
    assert "not an open draft as it now stands" in publish(reviewed).text

    edit(draft, "discard")
    assert "not an open draft as it now stands" in publish(draft.rules_id).text
    assert not Publication.objects.exists()


def test_a_review_opened_before_another_publication_replaces_nothing(
    cast, client_of, draft, publish
):
    prove(draft.rule_set)
    url = reverse("rulebook:publish", args=[draft.rules_id])
    form = hidden_fields(client_of(cast.pit1).get(url).text) | {"tables": ["T1"]}
    publish(catalog.game("bonus").digest, cast.pit2)

    refused = client_of(cast.pit1).post(url, form)

    assert "What the tables play has changed" in refused.text
    assert on_the_felt().name == "bonus"
    refused.client.post(url, form | hidden_fields(refused.text))
    assert on_the_felt().name == "house-fortune"


def test_a_draft_that_already_has_a_built_in_name_is_not_published(cast, draft, publish):
    draft.rules_id = store_rules(catalog.game("standard", {"commission": 4}))
    draft.save()

    assert "built-in rules are called" in publish(draft.rules_id).text
    assert not Publication.objects.exists()


@pytest.mark.parametrize("tables", [[], ["T1", "T9"], ["T\x00"]])
def test_it_needs_real_tables(draft, publish, tables):
    assert publish(draft.rules_id, tables=tables).context["form"].errors
    assert on_the_felt().name == "standard"


def test_a_built_in_game_or_a_published_set_is_put_on_a_table(cast, client_of, draft, publish):
    publish(draft.rules_id)
    publish(catalog.game("three-card").digest)
    assert on_the_felt().name == "three-card"

    publish(draft.rules_id, cast.pit2)
    new_table = {"code": "T2", "game": draft.rules_id, "depth": "full"}
    client_of(cast.admin).post(reverse("administration:add-table"), new_table)

    assert on_the_felt() == on_the_felt("T2") == draft.rule_set


def test_the_review_shows_what_differs_and_the_history_who_did_it(
    cast, client_of, draft, edit, publish
):
    edit(draft, "bet", 1, lines__8__pays="6")

    review = client_of(cast.pit1).get(reverse("rulebook:publish", args=[draft.rules_id])).text
    assert "<del>5</del> to 1 (full house)" in review
    assert "<ins>6</ins> to 1 (full house)" in review
    assert f"{reverse('odds:panel')}?rules={draft.rules_id}" in review

    publish(draft.rules_id)
    rows = client_of(cast.admin).get(reverse("rulebook:history")).context["rows"]
    assert [(by, what[:20]) for _, by, _, what, *_ in rows] == [
        ("pit1", "T1"),
        ("admin", "Pay table of fortune"),
        ("admin", "Copied from Fortune "),
    ]


def test_the_review_shows_a_rules_new_place_and_a_sentence_left_behind(
    cast, client_of, draft, edit
):
    assert "not what the dealer is told" in edit(draft, "rule", 13, when__single1="A").text
    edit(draft, "arrange-way", do="down 13")

    review = client_of(cast.pit1).get(reverse("rulebook:publish", args=[draft.rules_id])).context

    (changed,) = [row for row in review["differences"] if row.section == "House way"]
    assert (changed.was, changed.now, review["stale"]) == (13, 14, [14])
    assert [(old, new) for old, new, differs in changed.runs() if differs] == [("K to", "")]
