"""A round on the tablet, a stage at a time. Chips move only as the screen says."""

from dataclasses import replace

from tests.simulator.actions.counting import open_table
from tests.simulator.drivers import product
from tests.simulator.drivers.browser import cents, dollars
from tests.simulator.drivers.tablet import APPROVAL
from tests.simulator.model import cards, cash, reckoner
from tests.simulator.model.chips import Round
from tests.simulator.model.reckoner import GAMES, HOUSE, PROGRESSIVE_BET, Hand, Play

# A player who sits down makes every side bet.
USUAL_WAGERS = {1: 100_00, 2: 25_00, 3: 13_50}


def game_on_screen(house, table):
    """New rules wait for a round that is under way, so it may be any that was published."""
    return next(g for g in table.games if product.game_title(g) == table.tablet.screen.title)


def place_bets(house, table, seat, wager, side_stake):
    names = GAMES[game_on_screen(house, table)].side_bets if side_stake and wager else ()
    side = {name: PROGRESSIVE_BET if name == "progressive" else side_stake for name in names}
    typed = {name: dollars(stake) for name, stake in side.items()}
    table.tablet.must("seat", {"seat": seat, "wager": dollars(wager), "side": typed})
    table.bets[seat] = (wager, side)


def between_rounds(house, table):
    """Finishes whatever is under way, and catches the screen up."""
    reconnect(house, table)
    if table.in_play and table.round.stage == "dealt":
        show(house, table)
        settle(house, table)
    if table.in_play:
        pay(house, table)
    table.tablet.reload()
    names = GAMES[game_on_screen(house, table)].side_bets
    for seat, (wager, side) in table.bets.items():
        table.bets[seat] = (wager, {name: side[name] for name in side if name in names})


def offer_the_bank(house, table, deal):
    """Takes the bets and offers the bank. Returns the round, with its cards dealt face down."""
    between_rounds(house, table)
    open_table(house, table)
    tablet, name = table.tablet, game_on_screen(house, table)
    game, last = GAMES[name], table.round
    if not (last and last.play.void):
        house.agree("published_rules_are_played", table.code, name, table.games[-1])
    for seat, wager in USUAL_WAGERS.items():
        betting = [other for other, (amount, _) in table.bets.items() if amount]
        if len(betting) < 3 and seat not in (*betting, tablet.screen.banker):
            place_bets(house, table, seat, wager, 5_00)
    for key in tablet.screen.keys("bank", answer="take" if game.players_only else deal.offer):
        tablet.must("bank", key)
    screen, stake = tablet.screen, None
    if game.players_only:
        stake = deal.stake or cents(screen.text("[data-fetch=stake]")) or None
    backers = deal.backers if stake else ()
    if stake and (deal.stake or backers or "backer" in screen.text("[data-fetch=stake]")):
        behind = [{"stake": dollars(theirs)} for theirs in backers]
        tablet.must("stake", {"stake": dollars(stake), "behind": behind})
    play = Play(game, deal.dice, cards.deal(deal.bank, []), {}, screen.banker, screen.is_co_bank)
    play.stake, play.backers, play.meter = stake, backers, screen.meter or reckoner.SEED
    deal_hands(play, {HOUSE: (screen.house_wager, {})} | table.bets, deal)
    place_behind(table, play)
    dealt = [round.id for round in house.rounds]
    house.check(
        "each_round_once", screen.round_id not in dealt, f"{screen.round_id} is dealt again"
    )
    table.round = Round(
        screen.round_id, table.code, table.tray.session, play, tablet.dealer, house.clock.now
    )
    house.rounds.append(table.round)
    return table.round


def deal_hands(play, bets, deal):
    seats = [seat for seat, (wager, _) in sorted(bets.items()) if wager and seat != play.banker]
    for place, seat in enumerate(seats):
        pile = cards.deal(deal.hands[place % len(deal.hands)], play.piles)
        play.hands[seat] = Hand(*bets[seat], pile, pile.house_way)
    players = [play.hands[seat] for seat in seats if seat != HOUSE]
    players[0].setting = players[0].pile.split(deal.split)
    wagers = [each for each in deal.behind if not each.tip][: play.game.backline]
    players[0].behind = tuple(each for each in deal.behind if each.tip or each in wagers)
    players[0].prepaid = deal.prepaid and play.game.prepay
    players[-1].surrendered = deal.surrender and not (players[-1].needs_cards or play.all_push)


def place_behind(table, play):
    """Makes the screen's wagers behind, and its prepaid marks, those that are on the felt."""
    for seat in sorted(play.hands.keys() - {HOUSE}):
        hand, shown = play.hands[seat], table.tablet.screen.state["seats"][str(seat)]
        standing = [(cents(w["wager"]), "tip" in w) for w in shown["behind"]]
        if (standing, shown["prepaid"]) != (list(hand.behind), hand.prepaid):
            behind = [{"wager": dollars(wager), "tip": tip} for wager, tip in hand.behind]
            bets = {"seat": seat, "wager": shown["wager"], "side": shown["side"]}
            table.tablet.must("wager", bets | {"behind": behind, "prepaid": hand.prepaid})


def roll(house, table, deal):
    tablet, round = table.tablet, table.round
    for seat in tablet.screen.to_take_first:
        table.tray.pay(round, seat, -round.play.hands[seat].side["progressive"])
    for seat, fee in tablet.screen.fees_first.items():
        table.tray.pay(round, seat, -fee)
        round.fees_first[seat] = fee
    tablet.must("dice", {"dice": [deal.dice]})
    if not tablet.online:
        return
    for key in tablet.screen.keys("dragon", answer="take") if deal.dragon else ():
        if len(round.play.hands) < 5:
            tablet.must("dragon", key)
            pile = cards.deal(deal.hands[-1], round.play.piles)
            wager = round.play.hands[key["seat"]].wager
            dragon = Hand(wager, {}, pile, pile.house_way, dragon_of=key["seat"])
            round.play.hands[tablet.screen.dragon_seat] = dragon
    for kind, seat in tablet.screen.wanted:
        if kind == "first-three":
            hand = round.play.hands[seat]
            tablet.must(kind, {"seat": seat, "cards": " ".join(hand.pile.cards[:3])})
            table.tray.pay(round, seat, tablet.screen.early_order(seat, hand.side["mania-3"]))


def start(house, table, deal):
    round = offer_the_bank(house, table, deal)
    roll(house, table, deal)
    return round


def show_bank(table, split=0):
    play = table.round.play
    # A player who banks alone sets freely, so the dealer cannot mis-set that hand.
    setting = play.bank.split(split if play.banker == HOUSE or play.co_bank else 0)
    table.tablet.must("cards", {"seat": play.banker, **setting.typed()})


def show(house, table, *, twice=False):
    """Enters the bank's cards, then calls each seat or enters its cards, as the screen allows."""
    tablet, play = table.tablet, table.round.play
    if not tablet.screen.state["bank_entered"]:
        show_bank(table)
    for seat, hand in play.in_order():
        if len(tablet.screen.state["piles"][str(seat)]) == 7:
            continue
        call = "surrender" if hand.surrendered else reckoner.outcome(play, hand)
        may_call = hand.surrendered or tablet.screen.keys("declare", seat=seat, outcome=call)
        if may_call and not play.is_worth_showing(hand):
            tablet.must("declare", {"seat": seat, "outcome": call}, twice=twice)
        elif play.is_worth_showing(hand) or not play.all_push:
            enter_cards(table, seat, twice=twice)
    while tablet.screen.wanted:
        enter_cards(table, tablet.screen.wanted[0][1])


def enter_cards(table, seat, **options):
    setting = table.round.play.hands[seat].setting
    table.tablet.must("cards", {"seat": seat, **setting.typed()}, **options)


def settle(house, table, **options):
    table.tablet.must("settle", **options)
    book_live(house, table)
    table.round.stage = "settled"


def book_live(house, table):
    round = table.round
    round.dealer, round.at = table.tablet.dealer, house.clock.now
    round.play.meter = house.books.meter()
    house.books.book(round, house.open_day)


def pay(house, table, seat=None, extra=0, *, owns_up=False, twice=False):
    """Pays as shown, but for an `extra` to one seat, which the dealer may own up to."""
    tablet, round = table.tablet, table.round
    tablet.reload()
    if tablet.screen.needs_approval:
        tablet.must("approve", {"approval": APPROVAL})
    due = reckoner.dues(round.play)
    prizes = list(cash.taxable_wins(round, due))
    for number, stop in tablet.screen.stops().items():
        # What is held is the player's, though its chips stay in the tray.
        held = abs(cents(stop.says.partition("Held")[2]))
        table.tray.pay(round, number, stop.cents + held + sum(stop.behind))
        if stop.behind and due[number].behind:
            fee_is_in = bool(round.fees_first)
            theirs = [each.own + each.fee * fee_is_in for each in due[number].behind]
            house.agree("players_have_their_due", stop.says, list(stop.behind), theirs)
        table.tray.keep(held)
        house.agree("tax_forms", stop.says, held, sum(p.cents for p in prizes if p.seat == number))
        if hand := round.play.hands.get(number):
            taxed = reckoner.needs_tax_form(hand, due[number])
            house.agree("tax_forms", stop.says, "Tax form" in stop.says, taxed)
    [said] = tablet.screen.keys("pay")
    if extra:
        table.tray.pay(round, seat, extra)
        (round.noted if owns_up else round.hidden)[seat] += extra
    if extra and owns_up:
        said |= {"moved": [tablet.paid_otherwise(seat, extra)], "approval": APPROVAL}
    tablet.must("pay", said, twice=twice)
    house.held += [replace(prize, as_paid=round.recorded()) for prize in prizes]
    round.stage = "over"


def reconnect(house, table):
    """The network comes back, and the dealer does what the screen then says."""
    tablet, round = table.tablet, table.round
    if tablet.online:
        return
    settling = any(step["kind"] == "settle" for step in tablet.queue)
    tablet.online = True
    if not tablet.send_queue() and settling:
        # It is in the books now, and its slip will only confirm the payment.
        round.book_at(house.books.meter())
        house.books.book(round, house.open_day)
    if tablet.screen.round_id == round.id and tablet.screen.stops():
        pay(house, table)
