"""Refuses a record that cannot have happened under its rules."""

from collections import Counter
from collections.abc import Iterable

from paigow.cards import JOKER, NAMES, Cards, parse, show
from paigow.deal import HOUSE, check_dice
from paigow.errors import BadInput, quote
from paigow.houseway import low_size
from paigow.piles import Bank, Hand, Moved, Pile
from paigow.record import Record
from paigow.rules import RuleSet


def check_record(record: Record, rules: RuleSet) -> None:
    if record.dice is not None:
        check_dice(record.dice)
    elif not record.void and rules.dice != "none" and rules.cards == 7:
        raise BadInput("dice-missing", "dice: are missing")
    if not record.hands and not record.void:
        raise BadInput("no-wager", "hands: a round needs at least one wagered seat")
    _check_meters(record, rules)
    _check_bank(record, rules)
    _check_readings(record, rules)
    seats = [hand.seat for hand in record.hands]
    for hand in record.hands:
        try:
            if seats.count(hand.seat) > 1:
                raise BadInput("seat-repeated", "has two hands")
            _check_seat(hand, record, rules)
            _check_bets(hand, rules)
            check_wagers(hand, rules)
            _check_owner(hand, record, rules)
            if not (record.void or hand.void):
                _check_play(hand, rules)
        except BadInput as error:
            raise error.at(f"seat {hand.seat}") from None
    # A void may be for a bad deck, so its cards can be anything.
    if not record.void:
        piles = [
            (f"seat {h.seat}", h.held or h.first_three or ()) for h in record.hands if not h.void
        ]
        check_shoe([("the bank", record.bank.held), *piles], rules)


def check_shoe(piles: Iterable[tuple[str, Cards]], rules: RuleSet) -> None:
    """No card turns up more often than the shoe holds it. Each pile comes with its name."""
    piles = list(piles)
    dealt = [card for _, cards in piles for card in cards]
    if rules.cards == 3 and JOKER in dealt:
        holder = next(name for name, cards in piles if JOKER in cards)
        raise BadInput("no-joker", f"{holder}: this game has no joker, Jk")
    if len(set(dealt)) == len(dealt):
        return
    [(card, count)] = Counter(dealt).most_common(1)
    if count > rules.decks:
        times = "twice" if rules.decks == 1 else f"more than {rules.decks} times"
        where = " and ".join(name for name, cards in piles if card in cards)
        raise BadInput("card-repeated", f"{NAMES[card]} appears {times}: in {where}")


def read_hand(text: str, rules: RuleSet) -> Cards:
    """One hand as a person types it, which these rules could have dealt."""
    hand = parse(text)
    if len(hand) != rules.cards:
        raise BadInput(
            "wrong-card-count", f"a hand has {rules.cards} cards, and this is {len(hand)}"
        )
    check_shoe([("the hand", hand)], rules)
    return hand


def check_cards(pile: Pile, rules: RuleSet) -> None:
    if pile.cards and (pile.low or pile.high):
        raise BadInput("cards-given-twice", "give either cards, or low and high")
    if len(pile.held) != rules.cards:
        raise BadInput("wrong-card-count", f"has {len(pile.held)} cards, and needs {rules.cards}")


def _check_meters(record: Record, rules: RuleSet) -> None:
    for name, cents in record.meters_cents.items():
        if name not in rules.meters:
            raise BadInput("unknown-side-bet", f"meters: {rules.name} has no meter {quote(name)}")
        if cents != record.stated_meters(rules)[name]:
            raise BadInput("field-repeated", f"meters: {name} differs from the record's meter")


def _check_readings(record: Record, rules: RuleSet) -> None:
    low, seats = low_size(rules.cards), Counter(read.seat for read in record.readings)
    for read in record.readings:
        where = f"readings: seat {read.seat}"
        if seats[read.seat] > 1:
            raise BadInput("seat-repeated", f"{where}: is given twice")
        if len(read.low) > low or len(read.high) > rules.cards - low:
            raise BadInput("wrong-card-count", f"{where}: has more cards than a hand holds")
        if Counter(read.changed) - Counter(read.held):
            raise BadInput("bad-field", f"{where}: changed has a card that was not read")
        check_shoe([(where, read.held)], rules)


def _check_bank(record: Record, rules: RuleSet) -> None:
    bank = record.bank
    try:
        if bank.seat != HOUSE or not record.void:
            _check_banker(bank, rules)
        check_backers(bank, rules)
        _check_no_side_bets(bank)
        if not record.void:
            check_cards(bank, rules)
    except BadInput as error:
        raise error.at("bank") from None


def _check_banker(bank: Bank, rules: RuleSet) -> None:
    if bank.seat > rules.seats:
        raise BadInput("no-such-seat", f"there is no seat {bank.seat}")
    if bank.seat != HOUSE and rules.banking == "house":
        raise BadInput(
            "no-player-bank", f"{rules.name} has no player bank, so seat {bank.seat} cannot bank"
        )
    if bank.seat == HOUSE and rules.banking == "players":
        raise BadInput("no-house-bank", f"the house never banks in {rules.name}")
    if bank.co_bank and (bank.seat == HOUSE or rules.banking != "rotating" or not rules.co_bank):
        raise BadInput(
            "no-co-bank",
            "co_bank needs a banking player, in a game where the house shares the bank",
        )
    if bank.stake_cents and rules.banking != "players":
        raise BadInput(
            "no-limited-stake", f"{rules.name} has no limited stake: the bank covers every wager"
        )


def check_backers(bank: Bank, rules: RuleSet) -> None:
    if bank.behind and rules.banking != "players":
        raise BadInput("no-backers", f"behind: {rules.name} has no backers: it is not players-only")
    if bank.behind and not bank.stake_cents:
        raise BadInput("no-backers", "behind: backers follow the banker's stake, which is missing")
    _check_behind(bank.behind)


def _check_behind(behind: Iterable[Moved]) -> None:
    for number, each in enumerate(behind, 1):
        try:
            _check_no_side_bets(each)
        except BadInput as error:
            raise error.at(f"behind #{number}") from None


def _check_no_side_bets(moved: Moved) -> None:
    if moved.side_paid_cents or moved.envy_paid_cents:
        raise BadInput(
            "side-bet-not-allowed", "makes no side bets, so it has no side_paid or envy_paid"
        )


def check_wagers(hand: Hand, rules: RuleSet) -> None:
    if not (hand.behind or hand.prepaid):
        return
    if hand.seat == HOUSE and hand.behind:
        raise BadInput("too-many-behind", "behind: nobody wagers behind the house's hand")
    if sum(not wager.tip for wager in hand.behind) > rules.backline:
        raise BadInput(
            "too-many-behind",
            f"behind: the backline of {rules.name} takes {rules.backline or 'no'} "
            f"wager{'s' * (rules.backline != 1)} behind a seat, besides tips",
        )
    if any(wager.prepaid for wager in hand.wagers):
        if not rules.prepay:
            raise BadInput("no-prepay", f"prepaid: {rules.name} does not let a wager prepay")
        if hand.seat == HOUSE:
            raise BadInput("no-prepay", "prepaid: the house's hand pays no commission")
    _check_behind(hand.behind)


def _check_seat(hand: Hand, record: Record, rules: RuleSet) -> None:
    if hand.seat > rules.seats:
        raise BadInput("no-such-seat", f"this table has seats 1 to {rules.seats}")
    if hand.seat == record.bank.seat:
        raise BadInput("banker-makes-no-bets", "holds the bank, so it makes no wager")
    if hand.seat == HOUSE and (record.bank.co_bank or rules.banking == "players"):
        raise BadInput("no-house-wager", "the house makes no wager against this bank")


def _check_bets(hand: Hand, rules: RuleSet) -> None:
    for name in hand.side_cents:
        rules.side_bet(name)
    if hand.side_cents and (hand.seat == HOUSE or hand.dragon_of is not None):
        raise BadInput(
            "side-bet-not-allowed", "neither the house's hand nor a dragon hand has side bets"
        )
    for name in hand.side_paid_cents.keys() - hand.side_cents.keys():
        raise BadInput(
            "payment-without-bet", f"side_paid names {quote(name)}, which it did not bet"
        )
    if hand.seat == HOUSE and (
        hand.commission_taken_cents or hand.fee_taken_cents or hand.envy_paid_cents
    ):
        raise BadInput(
            "payment-without-bet", "the house's hand pays no commission or fee, and earns no envy"
        )


def _check_owner(hand: Hand, record: Record, rules: RuleSet) -> None:
    if hand.dragon_of is None and hand.second_of is None:
        return
    players = {h.seat for h in record.hands if h.dragon_of is None and h.second_of is None}
    for field, owner in (("dragon_of", hand.dragon_of), ("second_of", hand.second_of)):
        if owner is None:
            continue
        if owner == record.bank.seat != HOUSE:
            raise BadInput(
                "banker-makes-no-bets",
                f"{field}: seat {owner} holds the bank, and plays no other hand",
            )
        if HOUSE in (owner, hand.seat) or owner not in players:
            raise BadInput(
                "no-hand-at-seat", f"{field}: seat {owner} has no player's wager in this round"
            )
    if hand.dragon_of is not None:
        if rules.dragon == "off":
            raise BadInput("no-dragon-hand", f"dragon_of: {rules.name} has no dragon hand")
        if sum(other.dragon_of is not None for other in record.hands) > 1:
            raise BadInput("no-dragon-hand", "dragon_of: a round has one dragon hand at most")


def _check_play(hand: Hand, rules: RuleSet) -> None:
    if hand.held:
        check_cards(hand, rules)
    elif hand.declared is None:
        raise BadInput("hand-incomplete", "needs its cards, or a declared outcome")
    if hand.first_three is not None:
        if len(hand.first_three) != 3 or len(set(hand.first_three)) != 3:
            raise BadInput(
                "bad-first-three",
                f"first_three must be three different cards, not {show(hand.first_three)}",
            )
        for card in set(hand.first_three) - set(hand.held or hand.first_three):
            raise BadInput(
                "bad-first-three", f"first_three has {NAMES[card]}, which is not in the hand"
            )
    elif hand.held and any(rules.bets[n].judged_on == "first-three" for n in hand.side_cents):
        raise BadInput("hand-incomplete", "first_three is missing, and a side bet is judged on it")
