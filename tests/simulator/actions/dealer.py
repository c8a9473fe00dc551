"""The dealer and the players, on good days and bad."""

from hypothesis import strategies as st

from tests.simulator.actions import action, dealing, pick
from tests.simulator.actions.choices import DEALS, ERRORS, HANDS, SPLITS, TABLES, WHICH
from tests.simulator.drivers.tablet import APPROVAL, Tablet
from tests.simulator.house import DEALERS
from tests.simulator.model import cards, reckoner
from tests.simulator.model.reckoner import HOUSE

MAX_SEATED = 4  # the stock of hands needs room in the deck
SEATS = st.integers(1, 6)


@action(
    table=TABLES,
    seat=SEATS,
    wager=st.sampled_from([25_00, 0, 5_00, 33_33, 500_00, 1500_00]),
    side=st.sampled_from([0, 1_00, 5_00, 25_00]),
)
def change_a_bet(house, table, seat, wager, side):
    table = house.tables[table]
    dealing.between_rounds(house, table)
    if seat != table.tablet.screen.banker and (seat in table.bets or len(table.bets) < MAX_SEATED):
        dealing.place_bets(house, table, seat, wager, side)


@action(table=TABLES, which=WHICH, to=SEATS)
def change_seats(house, table, which, to):
    """A player moves to an empty seat or, if it is taken, leaves."""
    table = house.tables[table]
    dealing.between_rounds(house, table)
    if not (seat := pick(sorted(table.bets), which)):
        return
    if to in table.bets:
        table.tablet.must("leave", {"seat": seat})
        del table.bets[seat]
    else:
        table.tablet.must("move", {"seat": seat, "to": to})
        table.bets[to] = table.bets.pop(seat)


@action(table=TABLES, deal=DEALS, bank_split=SPLITS, twice=st.booleans())
def play_a_round(house, table, deal, bank_split, twice):
    """The bank may be mis-set, and every step after it may be sent twice."""
    table = house.tables[table]
    dealing.start(house, table, deal)
    dealing.show_bank(table, bank_split)
    dealing.show(house, table, twice=twice)
    dealing.settle(house, table, twice=twice)
    dealing.pay(house, table, twice=twice)


@action(table=TABLES, deal=DEALS, settled=st.booleans())
def play_half_a_round(house, table, deal, settled):
    table = house.tables[table]
    dealing.start(house, table, deal)
    if settled:
        dealing.show(house, table)
        dealing.settle(house, table)


@action(table=TABLES, deal=DEALS, which=WHICH, extra=ERRORS, owns_up=st.booleans())
def pay_wrongly(house, table, deal, which, extra, owns_up):
    table = house.tables[table]
    round = dealing.start(house, table, deal)
    dealing.show(house, table)
    dealing.settle(house, table)
    dealing.pay(
        house, table, pick(sorted(reckoner.dues(round.play)), which), extra, owns_up=owns_up
    )


@action(
    table=TABLES,
    deal=DEALS,
    which=WHICH,
    slip=st.sampled_from(["call", "surrender", "setting", "house way", "cards"]),
    other=HANDS,
    mend=st.sampled_from(["enter again", "undo", "withdraw"]),
)
def mis_key_a_hand(house, table, deal, which, slip, other, mend):
    """Enters something wrong for a seat, then takes it back or enters the truth over it."""
    table = house.tables[table]
    play, tablet = dealing.start(house, table, deal).play, table.tablet
    dealing.show_bank(table)
    seat = pick([s for s, hand in play.in_order() if s != HOUSE and not hand.dragon_of], which)
    hand = play.hands[seat]
    wrong_call = "lose" if reckoner.outcome(play, hand) == "win" else "win"
    kind, said = {
        "call": ("declare", {"outcome": wrong_call}),
        "surrender": ("declare", {"outcome": "surrender"}),
        "setting": ("cards", hand.pile.split(which + 1).typed()),
        "house way": ("cards", hand.setting.typed() | {"house_way": True}),
        "cards": ("cards", cards.deal(other, play.piles).house_way.typed()),
    }[slip]
    if not tablet.tap(kind, {"seat": seat, **said}):
        if mend == "withdraw" and slip == "surrender":
            tablet.must("withdraw", {"seat": seat})
        # Only Undo takes back Set by house way, or shown cards that the player then surrenders.
        elif mend == "undo" or slip == "house way" or hand.surrendered:
            tablet.must("undo")
        else:
            dealing.enter_cards(table, seat)
            for plays in tablet.screen.keys("withdraw", seat=seat):
                tablet.must("withdraw", plays)
    dealing.between_rounds(house, table)


@action(table=TABLES, deal=DEALS, other=HANDS, steps_back=st.integers(1, 3))
def mis_key_the_bank(house, table, deal, other, steps_back):
    """Enters the wrong dice and bank, and undoes them."""
    table = house.tables[table]
    play, tablet = dealing.offer_the_bank(house, table, deal).play, table.tablet
    tablet.must("dice", {"dice": [21 - deal.dice]})
    wrong = cards.deal(other, play.piles).house_way.typed()
    for _ in range(steps_back - 1):
        tablet.must("cards", {"seat": play.banker, **wrong})
    for _ in range(steps_back):
        tablet.must("undo")
    dealing.roll(house, table, deal)
    dealing.between_rounds(house, table)


@action(table=TABLES, deal=DEALS, bank_shown=st.booleans(), which=st.none() | WHICH)
def void_in_play(house, table, deal, bank_shown, which):
    """Voids the round, or one hand of it."""
    table = house.tables[table]
    round, tablet = dealing.start(house, table, deal), table.tablet
    if bank_shown:
        dealing.show_bank(table)
    said = {"reason": "wrong-card-count", "approval": APPROVAL}
    players = sorted(round.play.hands.keys() - {HOUSE})
    if which is None or len(players) < 2:
        round.play.void, round.stage = True, "over"
    else:
        players = [pick(players, which)]
        round.play.hands[players[0]].void = True
        said |= {"reason": "exposed-card", "seat": players[0]}
    tablet.must("irregularity", said)
    for seat in players:
        hand = round.play.hands[seat]
        hand.keeps_first_three = "mania-3" in hand.side
        if round.play.void:
            table.tray.pay(round, seat, tablet.screen.void_order(seat, hand.side))
    if round.play.void:
        if "Give back any fees" in tablet.screen.text(".callout.notice"):
            for seat, fee in round.fees_first.items():
                table.tray.pay(round, seat, fee)
        dealing.book_live(house, table)
    dealing.between_rounds(house, table)


@action(table=TABLES)
def hand_over(house, table):
    """The relief signs in on a tablet of their own, and the one that was relieved is tapped."""
    table = house.tables[table]
    dealing.reconnect(house, table)
    relieved = table.tablet
    relief = next(name for name in DEALERS[table.code] if name != relieved.dealer)
    table.tablet = Tablet(house, table.code, relief)
    house.check(
        "stale_pages_are_refused", not relieved.is_obeyed(), "a relieved dealer took a step"
    )
