"""The pit boss counts, fills, corrects, voids and publishes rules."""

from hypothesis import strategies as st

from tests.simulator.actions import action, counting, dealing, paper, pick
from tests.simulator.actions.choices import DEALS, ERRORS, HANDS, TABLES, WHICH
from tests.simulator.drivers import product
from tests.simulator.drivers.browser import cents, dollars, words
from tests.simulator.model import cards, reckoner
from tests.simulator.model.reckoner import GAMES, HOUSE


@action(table=TABLES, stays_open=st.booleans(), twice=st.booleans(), miscount=st.just(0) | ERRORS)
def count_a_tray(house, table, stays_open, twice, miscount):
    table = house.tables[table]
    paper.ready_to_count(house, table)
    counting.close_table(house, table, stays_open=stays_open, twice=twice, miscount=miscount)


@action(table=TABLES, deal=DEALS)
def sign_a_count_after_a_round(house, table, deal):
    """The chips were counted onto the form, and then a round was played."""
    table = house.tables[table]
    counting.open_table(house, table)
    form, counted = counting.blank_slip(house, table, "closer"), table.tray.cents
    dealing.start(house, table, deal)
    dealing.between_rounds(house, table)
    page = counting.fill_in(form, table, counted)
    house.check("stale_pages_are_refused", not page.accepted, "an old count was signed")


@action(table=TABLES)
def count_in_mid_round(house, table):
    table = house.tables[table]
    if table.in_play:
        page = counting.sign(house, table, "closer", table.tray.cents)
        house.check("no_count_in_mid_round", not page.accepted, f"during {table.round.id}")


@action(
    table=TABLES,
    amount=st.sampled_from([5000_00, -1000_00]),
    twice=st.booleans(),
    voided=st.booleans(),
)
def fill_or_credit(house, table, amount, twice, voided):
    table, kind = house.tables[table], "fill" if amount > 0 else "credit"
    counting.open_table(house, table)
    slip = counting.must_sign(house, table, kind, abs(amount), twice=twice)
    if voided:
        counting.change(house, table, slip)
    else:
        table.tray.cents += amount
        table.tray.session.from_cage += amount


# A house's own rules wait for their house way to be checked, so only a new table gets them.
@action(table=TABLES, game=st.sampled_from([game for game in GAMES if game != "house-fortune"]))
def publish_rules(house, table, game):
    if game in house.left_out:
        return
    form = house.pit.visit("publish", product.game_digest(game)).form("[name=tables]")
    house.must_accept(form.submit({"tables": table}))
    house.tables[table].games.append(game)


@action(which=WHICH, twice=st.booleans())
def record_a_wrong_payment(house, which, twice):
    """The video shows what a dealer did not own up to. The player has left with the chips."""
    wrong = [r for r in house.finished_rounds() if any(r.hidden.values())]
    if not (round := pick(wrong, which)):
        return
    round.own_up()
    due = reckoner.dues(round.play)
    typed = {f"{s}-paid": dollars(due[s].main + extra) for s, extra in round.noted.items()}
    _correct(house, round, "adjust", typed, twice)


@action(which=WHICH, seat=WHICH, held=HANDS, twice=st.booleans())
def correct_the_cards(house, which, seat, held, twice):
    """The video shows that a seat held other cards, and every seat's chips are put right."""
    if not (round := pick(house.finished_rounds(), which)):
        return
    play = round.play
    seat = pick([number for number, _ in play.in_order() if number != HOUSE], seat)
    hand = play.hands[seat]
    pile = cards.deal(held, [other for other in play.piles if other is not hand.pile])
    if set(pile.cards) == set(hand.pile.cards):
        return
    hand.pile, hand.setting, hand.surrendered = pile, pile.house_way, False
    typed = {f"{seat}-{name}": text for name, text in hand.setting.typed().items()}
    typed[f"{seat}-declared"] = ""
    if "mania-3" in hand.side:
        typed[f"{seat}-first_three"] = " ".join(pile.cards[:3])
    live = {str(number) for number in (play.banker, *dict(play.in_order()))}
    for name in house.pit.visit("adjust", round.id).form("[name=reason]").names:
        number, _, what = name.partition("-")
        if number in live and what != "prepaid" and ("paid" in what or "taken" in what):
            typed[name] = ""
    _correct_and_pay(house, round, "adjust", typed, twice)


@action(which=WHICH, twice=st.booleans())
def void_a_round(house, which, twice):
    if round := pick(house.finished_rounds(), which):
        round.play.void = True
        for hand in round.play.hands.values():
            hand.keeps_first_three = False
        round.counts = house.books.is_closed(round.day)
        _correct_and_pay(house, round, "void", {}, twice)


def _correct_and_pay(house, round, page, typed, twice):
    """Moves the chips that the correction's page says change hands."""
    table = house.tables[round.table]
    counting.open_table(house, table)
    asked = _correct(house, round, page, typed, twice)
    round.noted.clear()
    round.off_meter.clear()
    for row in asked.html.css("tr.differs"):
        if (who := words(row.css_first("th"))).startswith("Seat"):
            table.tray.pay(round, int(who.split()[1].rstrip(",")), cents(words(row.css("td")[-1])))


def _correct(house, round, page, typed, twice):
    """One pit boss asks, and another approves. Returns the page that the second one saw.

    If it is asked for `twice`, the second request and a second tap must book nothing.
    """
    forms = [house.pit.visit(page, round.id).form("[name=reason]") for _ in range(1 + twice)]
    asked = [house.must_accept(form.submit(typed | {"reason": "On the video"})) for form in forms]
    seen = [house.second_pit.open(request.url) for request in asked]
    house.must_accept(seen[0].form("[name=approve]").submit({"approve": ""}))
    for old in seen if twice else ():
        again = old.form("[name=approve]").submit({"approve": ""})
        house.check("stale_pages_are_refused", not again.accepted, f"{round.id} corrected twice")
    return seen[0]
