from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.db.models import F
from django.utils import timezone
from playwright.sync_api import expect

from paigow import catalog
from paigow.cards import parse, show
from paigow.checks import check_shoe
from paigow.money import plain
from paigow.record import read_record
from paigow.settlement import settle
from payouts.models import Booking
from practice import drills, hands, pay_topics, paying_drill, scores, setting_drill
from practice.models import Question
from tables.live import play
from tests.support import LOSER, MIS_SET_BANK, PUSHER, WINNER, a_record, book, step
from tests.tables.tablet.driver import double_tap, pause

NO_PAIR = "No pair: play the second and third highest cards low."
SPLIT = "Any other two pairs: split them, the lower pair low."


@pytest.fixture
def two_pairs(monkeypatch):
    monkeypatch.setattr(hands, "drill_hand", lambda *_: parse("Ks Kd 7h 7c As 4d 2s"))


@pytest.fixture
def three_seats(stack, monkeypatch):
    """Seat 1 wins $13, seat 2 pushes and seat 3 loses, where commission rounds up."""
    stack(WINNER, PUSHER, LOSER)
    monkeypatch.setattr(paying_drill, "_wager", lambda *_: "13")
    return play.create_table("T2", catalog.game("standard", {"rounding": "up-25", "seats": 3}))


@pytest.fixture
def begin(cast, client_of):
    """Starts a drill as d1, and returns a way to post to it."""

    def begin(kind, rules=""):
        client = client_of(cast.d1)
        url = client.post(f"/practice/drills/start/{kind}/", {"rules": rules}).url
        return lambda number=1, **said: client.post(url, {"number": number, **said}, follow=True)

    return begin


def let_time_run_out():
    minute = timedelta(minutes=1)
    Question.objects.update(asked_at=F("asked_at") - minute, due_at=F("due_at") - minute)


@pytest.mark.parametrize("way", catalog.names("house_ways"))
def test_a_hand_can_be_dealt_for_every_rule(way):
    rules = catalog.game(way if way == "three-card" else "standard", {"house_way": way})
    for rule in rules.house_way.rules:
        hand = hands.hand_for(Random(1), rule, rules)
        assert hand, rule.say
        check_shoe([("the hand", hand)], rules)
        assert (len(hand), rules.setter.set(hand).rule) == (rules.cards, rule.say)


def test_hands_lean_toward_the_rules_that_this_dealer_missed_live(cast, table):
    book(a_record(at=timezone.now().isoformat(), bank=MIS_SET_BANK))
    rules, rng = table.rule_set, Random(1)

    def share(dealer):
        missed = scores.weights(dealer)
        return Counter(setting_drill.ask(rng, rules, missed)[1] for _ in range(200))[NO_PAIR] / 200

    assert share(cast.d1) > 0.5
    assert share(cast.d2) < 0.2


def test_only_the_first_answer_counts_and_a_miss_is_explained(begin, two_pairs):
    post = begin("set")
    assert SPLIT not in post(low="As").text  # unfinished, so refused without a hint
    assert SPLIT in post(low="As 4d").text
    post(low="7h 7c")
    assert not Question.objects.get().right
    for _ in range(2):  # a double tap deals one hand
        post(next="")
    post(2, low="7c 7h")
    assert list(Question.objects.values_list("right", flat=True)) == [False, True]
    assert not Booking.objects.exists()


def test_the_server_keeps_the_clock(begin, two_pairs):
    post = begin("set")
    let_time_run_out()
    assert "Right but late" in post(low="7h 7c").text
    assert not Question.objects.get().right


def test_a_question_cannot_be_skipped_or_walked_away_from(begin, cast):
    begin("set")(next="")
    assert Question.objects.count() == 1
    assert scores.by_kind(cast.d1)["set"].asked == 0
    let_time_run_out()
    assert scores.by_kind(cast.d1)["set"] == scores.Score(asked=1, scored=0)


@pytest.mark.parametrize("game", catalog.names())
def test_each_game_can_be_drilled_by_its_tables_rules(begin, game):
    rules = catalog.game(game)
    digest = play.create_table("T2", rules).rules_id
    post = begin("set", digest)
    cards = parse(Question.objects.get().record["bank"]["cards"])
    assert post(low=show(rules.setter.set(cards).low)).context["question"].right
    post = begin("pay", digest)
    let_time_run_out()
    assert "Out of time" in post().text


@pytest.mark.parametrize(
    ("paid", "second", "right"),
    [("12.25", "push", True), ("12.35", "push", False), ("12.25", "lose", False)],
)
def test_a_table_is_paid_by_the_houses_rounding(begin, three_seats, paid, second, right):
    said = {"call-1": "win", "paid-1": paid, "call-2": second, "call-3": "lose"}
    page = begin("pay", three_seats.rules_id)(**said)
    assert Question.objects.get().right == right
    assert "Commission on $13 is $0.75, rounded up to 25¢." in page.text


def test_an_amount_with_no_call_is_a_payment(begin, three_seats):
    begin("pay", three_seats.rules_id)(**{"paid-1": "12.25", "call-2": "push", "call-3": "lose"})
    assert Question.objects.get().right


@pytest.mark.parametrize(("side", "right"), [("15", True), ("", False), ("20.00", False)])
def test_a_side_bet_is_paid_by_its_line(begin, three_seats, monkeypatch, side, right):
    monkeypatch.setattr(paying_drill, "SIDE_BETTORS", 3)
    monkeypatch.setattr(paying_drill, "_stake", lambda *_: "5")
    fortune = play.create_table("T3", catalog.game("fortune", {"seats": 3}))
    said = {"call-1": "win", "paid-1": "12.35", "call-2": "push", "call-3": "lose", "side-1": side}
    page = begin("pay", fortune.rules_id)(**said)
    assert Question.objects.get().right == right
    assert "$5 side bet: Three of a kind, <strong>pay $15.00" in page.text


@pytest.mark.parametrize(
    ("slip", "topic"),
    [
        ({"declared": "push"}, "Calling"),
        ({"paid": "0"}, "Paying"),
        ({"commission_taken": "0"}, "Commission"),
        ({"side_paid": {"fortune": "10"}}, "Side bets"),
    ],
)
def test_tables_lean_toward_what_this_dealer_mispaid_live(cast, slip, topic):
    hand = {"seat": 1, "wager": "13", "side": {"fortune": "5"}, **WINNER, **slip}
    played = book(a_record(at=timezone.now().isoformat(), game="fortune", hands=[hand]))
    missed, rng = scores.weights(cast.d1), Random(1)
    [say] = missed
    assert say == topic.lower().replace(" ", "-")
    assert scores.weights(cast.d2) == {}
    assert [(row["mis_set"], row["mispaid"]) for row in scores.by_dealer()] == [(0, 1), (0, 0)]
    asked = [paying_drill.ask(rng, played.table.rule_set, missed)[1] for _ in range(30)]
    assert asked.count(say) > 15  # one in four, without the lean


@pytest.mark.parametrize("game", ["standard", "face-up", "mania", "three-card"])
def test_a_table_is_dealt_for_every_topic_that_a_game_has(game, monkeypatch):
    monkeypatch.setattr(hands, "LEAN", 1)
    rules = catalog.game(game)
    says = [topic.code for topic in pay_topics.TOPICS if topic.arises_in(rules)]
    assert len(says) == (4 if game == "mania" else 3)
    assert [paying_drill.ask(Random(1), rules, {say: 1})[1] for say in says] == says


@pytest.mark.parametrize(
    ("game", "settings", "code"),
    [
        ("standard", {"prepay": True}, "prepaid-commission"),
        (
            "fortune",
            {"commission_waived_by": {"bet": "fortune", "at_least": 5}},
            "waived-commission",
        ),
        ("standard", {"backline": 1}, "wagers-behind"),
        ("cardroom-face-up", {}, "stakes"),
    ],
)
def test_what_a_house_turns_on_is_drilled(game, settings, code, monkeypatch):
    monkeypatch.setattr(hands, "LEAN", 1)
    rules = catalog.game(game, settings)
    record, asked = paying_drill.ask(Random(1), rules, {code: 1})
    assert asked == code
    said = {}
    for due in settle(read_record(record), rules).hands:
        side = sum(max(bet.net_cents, 0) for bet in due.side.values())
        behind = sum(max(wager.net_cents, 0) for wager in due.behind)
        said |= {f"side-{due.seat}": plain(side), f"behind-{due.seat}": plain(behind)}
        if due.net_cents > 0:
            said[f"paid-{due.seat}"] = plain(due.net_cents)
        else:
            said[f"call-{due.seat}"] = "lose" if due.net_cents else "push"
    assert paying_drill.mark(record, paying_drill.read(record, said), rules)["right"]


def test_a_hand_that_a_kicker_decides_says_so(begin, three_seats, stack):
    stack({"low": "Qs Jc", "high": "Ah 7c 6d 4d 2d"}, PUSHER, LOSER)
    post = begin("pay", three_seats.rules_id)
    let_time_run_out()
    assert "A-7 high beats A-7 high on a kicker." in post().text


def test_an_unfinished_payment_keeps_what_was_typed(begin, three_seats):
    page = begin("pay", three_seats.rules_id)(**{"call-1": "win", "paid-1": "12.25"})
    assert "Pay, push or take seat 2." in page.text
    assert 'value="12.25"' in page.text


def test_a_drill_is_its_dealers_alone_and_the_scores_are_the_pits(cast, client_of, table):
    drill = drills.start(Random(1), cast.d1, "set", table.rules_id)
    other = client_of(cast.d2)
    assert other.get(f"/practice/drills/{drill.pk}/").status_code == 404
    assert other.get("/practice/scores/").status_code == 403
    assert other.get(f"/practice/scores/{cast.d1.pk}/").status_code == 403
    assert other.post("/practice/drills/start/set/", {"rules": "x\0"}).url == "/practice/"


@pytest.mark.usefixtures("slow_scripts")
def test_setting_drill_and_scores_in_a_browser(new_page, cast, table, two_pairs, monkeypatch):
    monkeypatch.setattr(setting_drill, "QUESTIONS", 2)
    monkeypatch.setattr(setting_drill, "SECONDS", 600)
    page = new_page(cast.d1)
    page.goto("/practice/")
    page.get_by_role("button", name="Start setting").click()

    def set_low(*names):
        for name in names:
            page.get_by_role("button", name=name).click(position={"x": 25, "y": 25})
        # The second tap lands on the page that the first one brings.
        double_tap(page, "Set", between=lambda: page.locator(".mark").wait_for())
        page.wait_for_load_state("networkidle")

    set_low("A of spades", "4 of diamonds")
    expect(page.locator(".mark")).to_contain_text("Missed")
    expect(page.locator(".rule")).to_have_text(SPLIT)
    pause(page)
    page.get_by_role("button", name="Next").click()
    set_low("7 of hearts", "7 of clubs")
    expect(page.locator(".balance")).to_contain_text("1 of 2")

    pit = new_page(cast.pit1)
    pit.goto("/practice/scores/")
    expect(pit.get_by_role("row", name="d1")).to_contain_text("50% of 2")
    pit.get_by_role("link", name="d1").click()
    expect(pit.get_by_role("row", name=SPLIT)).to_contain_text("50% of 2")


def test_paying_drill_and_its_clock_in_a_browser(new_page, cast, three_seats, monkeypatch):
    monkeypatch.setattr(paying_drill, "SECONDS", 600)
    page = new_page(cast.d1)
    page.goto("/practice/")
    page.get_by_role("button", name="Start paying").click()
    page.get_by_label("Seat 1").get_by_label("Amount paid").fill("12.25")
    page.get_by_label("Seat 2").get_by_label("Push").check()
    page.get_by_label("Seat 3").get_by_label("Take").check()
    page.get_by_role("button", name="Done").click()
    expect(page.locator(".mark")).to_contain_text("Right")

    monkeypatch.setattr(paying_drill, "SECONDS", 0)
    pause(page)
    page.get_by_role("button", name="Next").click()
    page.get_by_text("Out of time").wait_for()


def test_across_a_relief_a_mistake_is_scored_to_whoever_made_it(cast, table):
    step(cast.d1, "seat", seat=1, wager=20)
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **MIS_SET_BANK)
    step(cast.d2, "handover")
    step(cast.d2, "cards", seat=1, **WINNER)
    step(cast.d2, "settle")
    step(cast.d2, "pay", moved=[{"seat": 1, "paid": 25}])

    assert [(row["mis_set"], row["mispaid"]) for row in scores.by_dealer()] == [(1, 0), (0, 1)]
    assert (list(scores.weights(cast.d1)), list(scores.weights(cast.d2))) == ([NO_PAIR], ["paying"])
