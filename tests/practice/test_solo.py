import pytest
from playwright.sync_api import expect

from paigow import catalog
from payouts.models import Booking
from tables.live import play
from tables.models import Round
from tests.support import BANK, LOSER, PUSHER, WINNER
from tests.tables.tablet.driver import pause

URL = "/practice/solo/"


@pytest.fixture
def move(cast, client_of):
    """Makes a move as the page would, and returns the context of the page after it."""
    client = client_of(cast.books)

    def move(do, number=None, **said):
        number = client.get(URL).context["solo"].number if number is None else number
        said = {name.replace("_", "-"): value for name, value in said.items()}
        return client.post(URL, {"do": do, "number": number, **said}, follow=True).context

    return move


@pytest.mark.parametrize(
    ("hand", "change_cents"),
    [(WINNER, 23_75 + 15_00), (PUSHER, -5_00), (LOSER, -25_00 - 5_00)],
)
def test_a_hand_is_settled_with_its_bonus_and_kept_out_of_the_books(
    move, stack, hand, change_cents
):
    stack(hand)
    assert move("deal", wager="25", side_bonus="$5")["balance_cents"] == 4_970_00
    assert move("play", low=hand["low"])["balance_cents"] == 5_000_00 + change_cents
    assert not Round.objects.exists()
    assert not Booking.objects.exists()


@pytest.mark.parametrize(
    ("wager", "bonus", "refusal"),
    [
        ("4.99", "", "The main wager is $5 to $1,000."),
        ("1,001", "", "The main wager is $5 to $1,000."),
        ("", "5", "The main wager is $5 to $1,000."),
        ("5", "4", "The Bonus bet is $5 to $100."),
        ("5", "101", "The Bonus bet is $5 to $100."),
        ("lots", "", "'lots' is not an amount: write dollars, as in 25 or 23.75"),
    ],
)
def test_limits(move, wager, bonus, refusal):
    after = move("deal", wager=wager, side_bonus=bonus)
    assert (after["refusal"], after["solo"].hand) == (refusal, "")


@pytest.mark.parametrize(
    ("low", "refusal"),
    [("8s 8h", "foul"), ("Ah", "two cards"), ("Ah Ah", "not in this"), ("Kd Ah", "not in this")],
)
def test_the_server_refuses_a_foul_or_other_cards(move, stack, low, refusal):
    stack(WINNER)
    move("deal", wager="25")
    after = move("play", low=low)
    assert refusal in after["refusal"]
    assert after["solo"].hand


def test_a_dealt_hand_must_be_played_and_is_paid_once(move, stack):
    stack(WINNER)
    number = move("deal", wager="100")["solo"].number
    for do in ("deal", "choose", "top-up"):
        assert move(do, wager="5", game="fortune")["refusal"] == "Play this hand first."
    for _ in range(2):
        assert move("play", number, low="Ah Qs")["balance_cents"] == 5_095_00


def test_play_money_runs_out_and_is_topped_up(move, stack):
    stack(LOSER)
    for _ in range(5):
        move("deal", wager="1000")
        move("play", low=LOSER["low"])
    assert "You have $0.00" in move("deal", wager="5")["refusal"]
    assert move("top-up")["balance_cents"] == 5_000_00


@pytest.mark.parametrize("game", [name for name in catalog.names() if "cardroom" not in name])
def test_every_house_banked_game_plays(move, game):
    rules = catalog.game(game)
    move("choose", game=game)
    side = {f"side-{bet.name}": bet.min_cents // 100 for bet in rules.side_bets}
    dealt = move("deal", wager="10", **side)
    assert bool(dealt["bank"]) == (game == "face-up")
    played = move("play", low=dealt["advice"]["low"])
    assert played["due"].side.keys() == rules.bets.keys()
    assert played["balance_cents"] == 5_000_00 + played["due"].total_cents


def test_the_houses_own_rules_are_offered_but_not_a_cardroom(move, stack):
    assert "not on offer" in move("choose", game="cardroom")["refusal"]
    table = play.create_table("T2", catalog.game("standard", {"rounding": "up-25"}))
    stack(WINNER)
    move("choose", game=table.rules_id)
    move("deal", wager="13")
    assert move("play", low="Ah Qs")["balance_cents"] == 5_012_25


def test_the_game_in_a_browser(new_page, cast, stack):
    stack(WINNER, bank=BANK)
    page = new_page(cast.d1)
    page.goto("/practice/")
    page.get_by_role("link", name="Take a seat").click()
    page.wait_for_url("**/solo/")
    expect(page.get_by_role("row", name="Five aces")).to_contain_text("400 to 1")

    def tap(*names):
        for name in names:
            pause(page)
            page.get_by_role("button", name=name, exact=True).click(position={"x": 20, "y": 20})

    tap("Clear", "Add $25", "Put chips on Bonus", "Add $5", "Deal")
    play_button = page.get_by_role("button", name="Play", exact=True)
    low = page.locator("[data-low] .card")
    expect(play_button).to_be_disabled()
    expect(page.get_by_label("Dealer's hand").locator(".back")).to_have_count(7)

    tap("8 of spades", "8 of hearts")
    expect(page.locator(".middle")).to_contain_text("Foul")
    expect(play_button).to_be_disabled()
    tap("8 of hearts")
    expect(low).to_have_count(1)
    tap("4 of diamonds")
    expect(play_button).to_be_enabled()

    tap("House Way")
    expect(low).to_have_text(["A♥\ufe0e", "Q♠\ufe0e"])
    tap("Play")
    expect(page.locator(".verdict")).to_contain_text("You win +$38.75")
    expect(page.locator(".hit")).to_contain_text("Three of a kind")
    assert page.evaluate("document.documentElement.scrollHeight") == 768

    tap("Deal again")
    expect(page.locator(".balance")).to_contain_text("$5,008.75")
    expect(page.locator("[name=side-bonus]")).to_have_value("$5")


def test_the_hint_is_the_best_reply_to_a_face_up_hand(move, stack, client):
    # The house way keeps the two pairs together and pushes; split, they win.
    stack({"cards": "5s 5h 4s 4h Kd 9c 2d"}, bank={"cards": "3s 3h Ad Qc Tc 7d 6c"})
    move("choose", game="face-up")
    number = move("deal", wager="25")["solo"].number
    hint = client.get(f"{URL}hint/", {"number": number}).json()
    assert sorted(hint["low"].split()) == ["4h", "4s"]
    assert "$25.00 more" in hint["rule"]
    assert client.get(f"{URL}hint/", {"number": number - 1}).status_code == 409
