from datetime import date

import pytest

from pit import corrections, second_look, tallies
from pit.models import Look, Sample, Ticket
from tables.models import Finding, Round
from tests.pit.support import ask, correct, deal, text, url
from tests.refusals import refused
from tests.support import BANK, LOSER, MIS_SET_BANK, PUSHER, WINNER, a_record, book

DAY = date(2026, 3, 14)


def video(bank=BANK, seat=1, **hand):
    """The form, filled in with what the video shows. By default that is `a_record()`."""
    typed = {f"0-{name}": value for name, value in bank.items()} | {"bank_seat": 0}
    return typed | {f"{seat}-{n}": value for n, value in ({"wager": 13} | WINNER | hand).items()}


def look(client, typed):
    client.post(url("looks"), {"day": DAY})
    return client.post(url("look", "R1"), typed, follow=True)


def test_the_reviewer_cannot_see_the_round_anywhere_until_they_have_entered_it(
    cast, client_of, api_of
):
    book(a_record(bank=MIS_SET_BANK))
    second_look.draw(cast.pit1, DAY)
    proposal, finding = ask(cast.pit2), Finding.objects.get()
    pages = [url(name, "R1") for name in ("round", "adjust", "void")]
    pages.append(url("correction", proposal.id))
    lists = [url(name) for name in ("search", "findings", "floor", "corrections")]

    def sees(person):
        client = client_of(person)
        opened = [client.get(page).status_code == 200 for page in pages]
        opened.append(api_of(person).get("/api/v1/rounds/R1/").status_code == 200)
        return {*opened, *("R1" in text(client.get(page)) for page in lists)}

    assert sees(cast.pit2) == {True}
    assert sees(cast.pit1) == {False}
    client = client_of(cast.pit1)
    assert client.post(url("review", finding.id), {"state": "acknowledged"}).status_code == 403
    with refused("needs-second-person"):
        corrections.approve(proposal.id, cast.pit1)
    assert not any(field.value() for field in client.get(url("look", "R1")).context["play"])
    client.post(url("look", "R1"), video(MIS_SET_BANK))
    assert sees(cast.pit1) == {True}


def test_an_entry_that_agrees_finds_nothing_in_whatever_order_its_cards_come(cast, client_of):
    book(a_record())
    page = look(client_of(cast.pit1), video(low="qs, ah") | {"dice": 9})
    assert "agrees with the record" in text(page)
    assert not Finding.objects.exists()


def test_cards_that_only_one_side_entered_are_no_difference(cast, client_of):
    book(a_record(hands=[{"seat": 1, "wager": 13, "declared": "win"}]))
    assert "agrees with the record" in text(look(client_of(cast.pit1), video()))


def test_a_bonus_hand_that_the_reviewer_could_only_call_is_no_difference(cast, client_of):
    hand = {"seat": 1, "wager": 13, "side": {"fortune": 5}, **WINNER}
    book(a_record(game="fortune", hands=[hand]))
    called = video(low="", high="", declared="win") | {"1-side.fortune": 5}
    assert "agrees with the record" in text(look(client_of(cast.pit1), called))


def test_a_wrong_result_against_a_player_bank_is_one_finding_that_names_the_banker(cast, client_of):
    book(a_record(bank={"seat": 3, **BANK}, hands=[{"seat": 1, "wager": 20, "declared": "push"}]))
    bank = {"bank_seat": 3, "3-low": BANK["low"], "3-high": BANK["high"]}
    look(client_of(cast.pit1), video({}, wager=20) | bank)
    found = Finding.objects.filter(kind="second-look")
    assert list(found.values_list("seat", "cost_cents", "gained_by")) == [(1, 19_00, 3)]


@pytest.mark.parametrize(
    ("seen", "words", "cost", "gained_by"),
    [
        (video(**LOSER), "the outcome was lose (recorded: win)", 25_35, 1),
        (video(wager=10), "the wager was $10.00 (recorded: $13.00)", 2_85, None),
        (video(paid=25), "came away with $25.00 (recorded: $12.35)", 12_65, 1),
        (video(wager=18, paid="17.10"), "$17.10 was due, so the books are out by", 4_75, None),
        (video(paid=2), "came away with $2.00", 10_35, 0),
        (video(high="8s 8h 8c 4d 3c"), "the cards were", 0, None),
        (video(MIS_SET_BANK), "it was set 9 ♣\ufe0e 7 ♥\ufe0e A ♠\ufe0e", 0, None),
        (video() | {"dice": 11}, "the dice totalled 11 (recorded: 9)", None, None),
        (video() | {"2-wager": 50, "2-declared": "lose"}, "$50.00 (recorded: no hand)", 50_00, 2),
    ],
)
def test_a_difference_becomes_a_finding_in_the_queue(cast, client_of, seen, words, cost, gained_by):
    book(a_record())
    assert words in text(look(client_of(cast.pit1), seen))
    finding = Ticket.objects.get().finding
    assert (finding.kind, finding.cost_cents, finding.gained_by) == ("second-look", cost, gained_by)


@pytest.mark.parametrize(
    ("bank", "hand", "cost", "gained_by"),
    [
        (BANK, PUSHER, 19_00, 1),
        ({"cards": " ".join(BANK.values())}, PUSHER, 19_00, 1),
        (BANK, {"low": "", "high": "", "declared": "push"}, None, None),
    ],
)
def test_a_mis_set_on_video_costs_what_was_at_stake(cast, client_of, bank, hand, cost, gained_by):
    said = {name: value for name, value in hand.items() if value}
    book(a_record(bank=bank, hands=[{"seat": 1, "wager": 20, **said}]))

    look(client_of(cast.pit1), video(MIS_SET_BANK, wager=20, **hand))

    assert Finding.objects.values_list("cost_cents", "gained_by").get() == (cost, gained_by)


@pytest.mark.parametrize("bank", [BANK, {"cards": " ".join(BANK.values())}])
def test_what_the_video_shows_counts_once_for_the_dealer(cast, client_of, bank):
    hand = {"seat": 1, "wager": 20, "player": "Card 4107", **PUSHER}
    book(a_record(bank=bank, hands=[hand]))

    def figures():
        tally = tallies.count(Round.objects.all())["d1"]
        return tally.missed.total(), tally.checked.total(), tally.overpaid_cents

    look(client_of(cast.pit1), video(MIS_SET_BANK, wager=20, paid=5, **PUSHER))
    assert figures() == (1, 1, [5_00])
    assert tallies.count(Round.objects.all())["d1"].favoured_cents == {"Card 4107": 5_00}

    correct("R1", bank=MIS_SET_BANK, hands=[hand | {"paid": 5}])
    assert figures() == (1, 1, [5_00])


def test_an_entry_that_cannot_settle_files_nothing_and_reveals_nothing(cast, client_of):
    book(a_record())
    client = client_of(cast.pit1)
    assert "bank: has 2 cards" in text(look(client, video({"low": "Kd 9c"})))
    assert not Look.objects.exists()
    assert client.get(url("round", "R1")).status_code == 403


def test_a_look_is_filed_once_and_only_by_its_reviewer(cast, client_of):
    book(a_record())
    sample = second_look.draw(cast.pit1, DAY)
    assert client_of(cast.pit2).post(url("look", "R1"), video()).status_code == 404
    sent = {"give-up": "", "why": "Camera 4 was down"}
    page = client_of(cast.pit1).post(url("look", "R1"), sent, follow=True)
    assert "Not reviewed Camera 4 was down" in text(page)
    with refused("second-look-filed"):
        second_look.give_up(sample, "again")


def test_a_reviewer_has_one_round_at_a_time_and_no_round_is_drawn_twice(cast):
    book(a_record(), a_record(id="R2"))
    first = second_look.draw(cast.pit1, DAY)
    with refused("second-look-open"):
        second_look.draw(cast.pit1, DAY)
    assert second_look.draw(cast.pit2, DAY).pk != first.pk


def test_nobody_is_given_a_round_that_they_had_a_part_in(cast, table):
    day = Round.objects.get(pk=deal(cast.pit1, relief=cast.d1)).day
    with refused("no-round-to-review"):
        second_look.draw(cast.pit1, day)
    assert not Sample.objects.exists()
    assert second_look.draw(cast.pit2, day).by == "pit2"


def test_the_floor_withholds_a_win_that_holds_the_reviewer_s_round(cast, table, client_of):
    second_look.draw(cast.pit1, Round.objects.get(pk=deal(cast.d1)).day)
    assert "$19.00" in text(client_of(cast.pit2).get(url("floor")))
    floor = text(client_of(cast.pit1).get(url("floor")))
    assert "$19.00" not in floor
    assert "Win today Hidden" in floor
