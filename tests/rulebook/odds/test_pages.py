import pytest
from django.urls import reverse

from casino.models import Job
from paigow import catalog
from tables.rounds.rule_versions import store_rules


@pytest.fixture
def get(cast, client_of):
    def text(name, **query):
        response = client_of(cast.admin).get(reverse(f"odds:{name}"), query)
        assert response.status_code == 200
        return response.content.decode()

    return text


def draft(game, change):
    data = catalog.game(game).to_json()
    change(data)
    return store_rules(catalog.read(data))


def test_the_page_queues_one_job_and_shows_its_result(get, finish_jobs):
    assert "<progress" in get("page", rules="fortune")
    assert "hx-get" in get("main", rules="fortune", waiting=1)
    assert Job.objects.count() == 1
    finish_jobs()
    done = get("main", rules="fortune", waiting=1)
    assert "What banking is worth" in done
    assert "hx-get" not in done


def test_side_bets_are_listed_line_by_line_once_a_job_has_counted_them(get, finish_jobs):
    assert "hx-get" in get("side", rules="progressive")
    finish_jobs()
    page = get("side", rules="progressive")
    for figure in ("7.7656%", "184,644", "4.63¢", "breaks even at $243,011"):
        assert figure in page


def test_a_way_left_over_from_another_game_is_dropped(get, finish_jobs):
    get("page", rules="three-card", way="mgm", player="mgm")
    finish_jobs()
    assert "3.5122%" in get("page", rules="three-card", way="mgm", player="mgm")


@pytest.mark.parametrize("name", ["page", "main", "side", "panel", "sheet"])
@pytest.mark.parametrize("rules", ["keno", "0" * 64, "\0"])
def test_unknown_rules_are_not_found(cast, client_of, name, rules):
    assert client_of(cast.pit1).get(reverse(f"odds:{name}"), {"rules": rules}).status_code == 404


def test_a_dealer_sees_only_the_strategy_sheet(cast, client_of):
    assert client_of(cast.d1).get(reverse("odds:page")).status_code == 403
    assert client_of(cast.d1).get(reverse("odds:sheet")).status_code == 200


def test_the_panel_is_quiet_about_a_sound_game(get, finish_jobs):
    get("panel", rules="fortune")
    finish_jobs()
    panel = get("panel", rules="fortune")
    assert "Main wager" in panel
    assert "favours" not in panel


@pytest.mark.parametrize(
    ("game", "change", "warning"),
    [
        ("fortune", lambda d: d["side_bets"][0]["lines"][-1].update(pays=4), "Fortune favours"),
        ("fortune", lambda d: d["side_bets"][0]["lines"][-1].update(envy=5), "With envy"),
        ("progressive", lambda d: d["side_bets"][1]["meter"].update(percent=90), "With its meter"),
        ("three-card", lambda d: d.update(trips_pay=20), "main wager favours"),
    ],
)
def test_the_panel_warns_of_a_bet_that_favours_the_player(get, finish_jobs, game, change, warning):
    digest = draft(game, change)
    get("panel", rules=digest)
    finish_jobs()
    assert warning in get("panel", rules=digest)


def test_a_draft_that_cannot_set_a_hand_says_so_and_stops_polling(get, finish_jobs):
    digest = draft("standard", lambda data: data["house_way"]["rules"].pop())
    get("panel", rules=digest)
    finish_jobs()
    panel = get("panel", rules=digest, waiting=1)
    assert "no rule of classic sets" in panel
    assert "hx-get" not in panel
    assert Job.objects.filter(task="odds").count() == 1


def test_the_sheet_marks_where_best_play_leaves_the_house_way(cast, client_of):
    sheet = client_of(cast.d1).get(reverse("odds:sheet")).context
    jacks = dict(zip(sheet["kickers"], sheet["pairs"]["J"], strict=True))
    # The house splits J-J-6, and keeps J-J-7.
    assert jacks["7"] == ("7", False, False)
    assert jacks["6"].split != jacks["6"].differs
    assert sum(map(len, sheet["pairs"].values())) == 169


def test_in_a_browser(cast, new_page, finish_jobs):
    page = new_page(cast.admin, width=1280)
    page.goto(reverse("odds:page"))
    page.select_option("[name=rules]", "three-card")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("progressbar", name="The side bets").wait_for()
    page.get_by_role("progressbar", name="The main wager").wait_for()
    finish_jobs()
    page.get_by_text("3.0441%").wait_for()
    page.get_by_text("3.5122%").wait_for()
    page.get_by_role("link", name="Strategy sheet").click()
    page.get_by_text("No pair: play the middle card low").wait_for()
