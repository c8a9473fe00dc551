import pytest
from django.utils import timezone

from casino.history import chain
from casino.history.models import Link
from casino.models import Staff
from integrity.verify import heads, verify
from payouts.models import Entry, Meter, Total
from tables.models import Correction, Finding, Round, Seat, Wager
from tests.integrity.house import JACKPOT
from tests.integrity.tampering import after, command, delete_links, reseal, said
from tests.pit.support import correct
from tests.refusals import refused
from tests.support import WINNER, a_record, book, step

LATER = "2026-03-20T12:00:00-07:00"


@pytest.fixture
def known(house):
    """The house's heads, after which it gains a little of each kind of play."""
    then = heads.parse("\n".join(chain.heads()))
    book(a_record(id="new", at=LATER), a_record(id="elsewhere", table="T7", at=LATER))
    hands = [{"seat": 1, "wager": 20, "side": {"progressive": 1}, **JACKPOT}]
    now = timezone.now().isoformat()
    book(a_record(id="meter", table="progressive", game="progressive", hands=hands, at=now))
    correct("plain", hands=[{"seat": 1, "wager": "60.00", **WINNER}])
    dealer = Staff.objects.get(username="d1")
    step(dealer, "cards", seat=1, **WINNER)
    step(dealer, "settle")
    step(dealer, "pay")
    step(dealer, "seat", seat=4, wager=10, player="Newcomer")
    return then


def test_only_what_is_new_is_checked_and_the_rest_is_named(known, tmp_path):
    file = tmp_path / "heads"
    file.write_text("\n".join("{}:{}:{}".format(*head) for head in known))
    printed = command("verify", "--since", file)[0]
    new_links = Link.objects.count() - sum(head.number for head in known)
    # Four new rounds, and the old one that was corrected.
    assert f"since those heads is intact: 5 rounds settled again, {new_links} links" in printed
    assert "# Not checked: history up to those heads;" in printed
    assert sorted(heads.parse(printed)) == sorted(heads.parse("\n".join(chain.heads())))

    file.write_text(printed)
    assert "0 rounds settled again, 0 links" in command("verify", "--since", file)[0]
    file.write_text("# nothing")
    with refused("bad-heads"):
        command("verify", "--since", file)


def test_an_edit_to_anything_new_is_found(known):
    fix = Correction.objects.filter(round="plain")
    paid_back = Entry.objects.filter(booking__round_id="plain", booking__event="reversal")
    stray = {"round_id": "new", "day": "2026-03-20", "kind": "x", "seat": 1, "chain": "T1"}
    head = next(head for head in known if head.chain == "standard")
    for edit, complaint in [
        (lambda: Round.objects.filter(pk="new").update(house_cents=1), "round new"),
        (lambda: Round.objects.filter(pk="elsewhere").update(dice=3), "round elsewhere"),
        (lambda: Wager.objects.filter(round="new").update(won_cents=1), "its wagers"),
        (lambda: fix.update(day="2020-01-01"), "changed, added or deleted"),
        (lambda: (paid_back.update(cents=1), reseal("T1")), "rows for its reversal"),
        (lambda: Total.objects.filter(day="2026-03-20").update(value=7), "on 2026-03-20"),
        (lambda: Meter.objects.update(cents=1), "the progressive meter"),
        (lambda: Seat.objects.filter(player="Newcomer").update(player="X"), "its seats"),
        (lambda: Seat.objects.filter(table="T7").delete(), "its seats"),
        (lambda: Finding.objects.create(link=999, **stray), "no link of any chain"),
        (lambda: delete_links("standard", head.number), "went missing"),
    ]:
        assert complaint in said(after(edit, since=known))


def test_an_edit_to_old_history_is_left_to_a_whole_verification(known):
    def edit():
        Round.objects.filter(pk="banked").update(house_cents=1)

    assert after(edit, since=known).intact
    assert not after(edit).intact


def test_heads_that_lack_a_chain_check_it_from_its_start(known):
    report = verify(since=[head for head in known if head.chain != "progressive"])
    assert said(report) == ""
    assert report.rounds > verify(since=known).rounds
