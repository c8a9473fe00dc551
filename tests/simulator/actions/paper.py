"""The network fails, rounds are finished on paper, and the pit imports their slips."""

from dataclasses import replace

from hypothesis import strategies as st

from tests.simulator.actions import action, dealing, pick
from tests.simulator.actions.choices import DEALS, ERRORS, TABLES, WHICH
from tests.simulator.drivers import product
from tests.simulator.drivers.slips import upload, upload_and_be_cut_off
from tests.simulator.house import DEALERS
from tests.simulator.model import cards, reckoner
from tests.simulator.model.chips import Round
from tests.simulator.model.clock import gaming_day


@action(
    table=TABLES,
    deal=DEALS,
    lost_at=st.sampled_from(["dice", "cards", "settle"]),
    stray_tap=st.booleans(),
    extra=st.just(0) | ERRORS,
    then=st.none() | DEALS,
    back_soon=st.booleans(),
)
def finish_on_paper(house, table, deal, lost_at, stray_tap, extra, then, back_soon):
    """The dealer goes on offline as far as the tablet lets them, and pays by hand.

    The slip shows any `extra` that was paid, and `then` is a round dealt wholly on paper.
    """
    table = house.tables[table]
    round, tablet = dealing.offer_the_bank(house, table, deal), table.tablet
    tablet.online = lost_at != "dice"
    if stray_tap and not tablet.online:
        tablet.tap("leave", {"seat": next(s for s in range(1, 7) if s not in table.bets)})
    dealing.roll(house, table, deal)
    if lost_at == "settle":
        dealing.show(house, table)
    tablet.online = False
    if lost_at == "settle":
        tablet.tap("settle")
    else:
        dealing.show_bank(table)
    round.hidden[min(reckoner.dues(round.play))] += extra
    _pay_by_hand(house, table, round)
    tablet.tap("slip", {"round": round.id})
    if then:
        _pay_by_hand(house, table, _next_on_paper(house, round, then))
    if back_soon:
        dealing.reconnect(house, table)


def _next_on_paper(house, last, deal):
    """The same bets and bank, on a slip with a number of its own."""
    meter = reckoner.run_meter(last.play, last.play.meter)[1]
    play = replace(last.play, dice=deal.dice, bank=cards.deal(deal.bank, []), hands={}, meter=meter)
    bets = {s: (hand.wager, hand.side) for s, hand in last.play.hands.items() if not hand.dragon_of}
    dealing.deal_hands(play, bets, deal)
    number = f"{last.table}-PAPER{len(house.rounds)}X"
    house.rounds.append(Round(number, last.table, last.session, play, last.dealer, last.at))
    return house.rounds[-1]


def _pay_by_hand(house, table, round):
    for seat, amount in round.recorded().items():
        table.tray.pay(round, seat, amount + round.hidden[seat] - round.purses[seat])
    house.clock.shift(minutes=1)
    round.stage, round.at = "over", house.clock.now
    house.slips.append(round)


@action(which=WHICH)
def import_a_slip(house, which):
    if round := pick(house.slips, which):
        import_slip(house, round)


def ready_to_count(house, table):
    """A closer waits for the round in play, and for any slip that must confirm a payment."""
    dealing.between_rounds(house, table)
    for round in house.books.rounds:
        if round.table == table.code and round in house.slips:
            import_slip(house, round)


def import_slip(house, round):
    """If the clock was set back to before the slip's time, the pit waits for that to come."""
    house.clock.shift(seconds=max((round.at - house.clock.now).total_seconds(), 0))
    page = upload(house, round)
    # Until its tablet is back, the server has this round as in play.
    if page.accepted or house.tables[round.table].tablet.online:
        house.must_accept(page)
        _note_as_booked(house, round)


def _note_as_booked(house, round):
    house.slips.remove(round)
    round.own_up()
    if round not in house.books.rounds:
        house.books.book(round, house.books.open_day(gaming_day(round.at), house.clock.today))


@action(which=WHICH)
def import_a_slip_and_be_cut_off(house, which):
    """The database is lost once the import has begun. The command then finishes it, once."""
    if not (round := pick(house.slips, which)):
        return
    house.clock.shift(seconds=max((round.at - house.clock.now).total_seconds(), 0))
    if file := upload_and_be_cut_off(house, round):
        house.clock.shift(seconds=1)
        product.import_rounds(file)
        _note_as_booked(house, round)


@action(which=WHICH, typed=st.sampled_from(["the same", "in lower case", "with another dealer"]))
def import_a_slip_again(house, which, typed):
    """Types a slip for a round that is already booked. The invariants see if it is booked twice."""
    if not (round := pick(house.finished_rounds(), which)):
        return
    if typed != "with another dealer":
        number = round.id.lower() if typed == "in lower case" else round.id
        # The slip shows what was really paid, which the tablet may not have been told.
        if upload(house, replace(round, id=number)).accepted:
            round.own_up()
    else:
        other = next(name for name in DEALERS[round.table] if name != round.dealer)
        page = upload(house, replace(round, dealer=other))
        house.check("differences_are_shown", page.errors, f"{round.id}, {typed}, was skipped")


@action(table=TABLES, which=WHICH)
def import_a_slip_under_the_live_number(house, table, which):
    table = house.tables[table]
    if table.in_play and table.round.stage == "dealt":
        round = pick([r for r in house.rounds if r.table == table.code], which)
        page = upload(house, replace(round, id=table.round.id))
        house.check("each_round_once", not page.accepted, f"a slip replaced {table.round.id}")


@action()
def import_the_export(house):
    """It holds only what is booked, so it must change nothing."""
    if house.books.rounds:
        # The manual has a time over 15 minutes ahead refused, so the pit waits for a slow clock.
        ahead = max(round.at for round in house.books.rounds) - house.clock.now
        house.clock.shift(seconds=max(ahead.total_seconds() - 14 * 60, 1))
        product.import_rounds(product.export_rounds())
