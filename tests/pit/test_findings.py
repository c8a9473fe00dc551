import pytest

from pit import findings
from pit.models import Review, State, Ticket
from pit.paging import PAGE_SIZE
from tables.models import Finding
from tests.forms import hidden_fields
from tests.pit.support import correct, deal, text, url
from tests.support import BANK, LOSER, MIS_SET_BANK, PUSHER, WINNER, a_record, book

FOULED = {"low": "8s 8h", "high": "Ah Qs 8c 4d 2d"}


def seat_one(cards=WINNER, **fields):
    return {"hands": [{"seat": 1, "wager": 20, "player": "Card 4107", **cards, **fields}]}


def opened(client, finding):
    return hidden_fields(client.get(url("round", finding.round_id)).text, url("review", finding.id))


PLANTED = {
    "mis-set": (
        {"bank": MIS_SET_BANK, **seat_one(PUSHER)},
        ["$19.00 at stake; most to gain: seat 1, Card 4107 Mis-set", "Rule: No pair"],
    ),
    "mis-set against a declared hand": (
        {"bank": MIS_SET_BANK, **seat_one({}, declared="push")},
        ["Cost unknown Mis-set", "declared without their cards"],
    ),
    "foul": (seat_one(FOULED), ["$39.00 gained by the house Foul", "must outrank"]),
    "wrong call": (
        seat_one(LOSER, declared="push"),
        ["$20.00 at stake; most to gain: seat 1, Card 4107 Wrong call", "its cards give lose"],
    ),
    "overpayment": (seat_one(paid=24), ["$5.00 gained by seat 1, Card 4107 Wrong payout"]),
    "underpayment": (seat_one(paid=9), ["$10.00 gained by the house Wrong payout"]),
    "commission not collected": (
        seat_one(commission_taken=0),
        ["$1.00 gained by seat 1, Card 4107 Commission", "$0.00 where $1.00 was due"],
    ),
    "fee not collected": (
        {"rules": {"fee": 2}, **seat_one(fee_taken=0)},
        ["$2.00 gained by seat 1, Card 4107 Fee"],
    ),
    "over the limit": (
        seat_one(wager=1200),
        ["$200.00 gained by seat 1, Card 4107 Out of limits", "must be $5.00 to $1,000.00"],
    ),
    "void after cards": (
        {"void": "exposed card", **seat_one()},
        ["$20.00 bets returned Void after cards", "No approval is on record"],
    ),
}


@pytest.mark.parametrize(("fields", "sentences"), PLANTED.values(), ids=PLANTED)
def test_a_planted_error_is_queued_with_its_rule_its_cost_and_who_gained(
    cast, client_of, fields, sentences
):
    book(a_record(**fields))
    client = client_of(cast.pit1)
    queue = text(client.get(url("findings")))
    for sentence in sentences:
        assert sentence in queue
    assert sentences[0] in text(client.get(url("round", "R1")))


def test_a_clean_round_queues_nothing(cast, client_of):
    book(a_record())
    assert "No open findings" in text(client_of(cast.pit1).get(url("findings")))


def test_the_queue_is_ranked_by_money_with_unknown_costs_above_none(cast, client_of):
    book(
        a_record(id="nothing", bank=MIS_SET_BANK),
        a_record(id="large", **seat_one(paid=119)),
        a_record(id="unknown", bank=MIS_SET_BANK, **seat_one({}, declared="win")),
        a_record(id="small", **seat_one(paid=20)),
    )
    found = client_of(cast.pit1).get(url("findings")).context["findings"]
    assert [finding.round_id for finding in found] == ["large", "small", "unknown", "nothing"]


def test_the_queue_is_filtered_and_paged(cast, client_of):
    book(*(a_record(id=f"R{n}", **seat_one(paid=20 + n)) for n in range(PAGE_SIZE + 1)))
    book(a_record(id="other", table="T2", bank=MIS_SET_BANK))
    client = client_of(cast.pit1)

    def shown(**query):
        return [f.round_id for f in client.get(url("findings"), query).context["findings"]]

    assert shown(after=Finding.objects.get(round="R1").pk) == ["R0", "other"]
    assert shown(table="T2") == shown(kind="house-way") == ["other"]


def test_escalating_needs_a_note_and_acknowledging_clears_the_queue(cast, client_of):
    book(a_record(**seat_one(paid=24)))
    finding, client = Finding.objects.get(), client_of(cast.pit1)

    def review(state, note=""):
        sent = opened(client, finding) | {"state": state, "note": note}
        return text(client.post(url("review", finding.id), sent, headers={"HX-Request": "true"}))

    assert "Add a note" in review("escalated")
    assert "Escalated by pit1" in review("escalated", "<b>Third</b> time tonight")
    assert "already escalated" in review("escalated", "a second click")
    escalated = client.get(url("findings"), {"state": "escalated"})
    assert b"&lt;b&gt;Third&lt;/b&gt; time tonight" in escalated.content
    review("acknowledged", "Spoke to the dealer")
    assert list(Review.objects.values_list("state", "chain")) == [
        ("escalated", "T1"),
        ("acknowledged", "T1"),
    ]
    assert "Open 0 Escalated 0 Acknowledged 1" in text(client.get(url("findings")))


def test_nobody_acknowledges_a_finding_on_a_round_that_they_dealt(cast, table, client_of):
    deal(cast.pit1, relief=cast.d1, bank=BANK, paid=24)
    sent = {"state": "acknowledged"}
    page = client_of(cast.pit1).post(url("review", Finding.objects.get().id), sent, follow=True)
    assert "You dealt this round" in text(page)
    assert Ticket.objects.get().state == "open"


def test_the_next_page_skips_none_however_many_were_dealt_with(cast, client_of):
    book(*(a_record(id=f"R{n}", **seat_one(paid=20 + n // 4)) for n in range(PAGE_SIZE + 12)))
    client = client_of(cast.pit1)
    first = client.get(url("findings")).context
    for finding in first["findings"][-10:]:
        findings.review(finding, cast.pit1, State.ACKNOWLEDGED, "")

    second = client.get(url("findings"), {"after": first["next_after"]}).context

    assert sorted(f.pk for f in first["findings"] + second["findings"]) == sorted(
        Finding.objects.values_list("pk", flat=True)
    )


@pytest.mark.parametrize("meanwhile", ["escalated", "corrected"])
def test_a_finding_that_changed_since_it_was_drawn_is_not_acknowledged(cast, client_of, meanwhile):
    book(a_record(**seat_one(paid=24)))
    finding, client = Finding.objects.get(), client_of(cast.pit1)
    sent = opened(client, finding) | {"state": "acknowledged", "note": "Looks fine"}
    if meanwhile == "escalated":
        findings.review(finding, cast.pit2, State.ESCALATED, "Third time tonight")
    else:
        correct("R1", **seat_one())

    page = client.post(url("review", finding.id), sent, headers={"HX-Request": "true"})

    assert "This finding has changed" in text(page)
    assert 'value="Looks fine"' in page.text
    assert not Review.objects.filter(state="acknowledged").exists()
    client.post(url("review", finding.id), sent | hidden_fields(page.text))
    assert Ticket.objects.get(finding=finding).state == "acknowledged"
