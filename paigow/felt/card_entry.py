"""Steps that record cards and calls, and what is still needed before the round can settle."""

from dataclasses import replace
from typing import Literal, NamedTuple

from paigow.cards import Cards, show
from paigow.checks import check_cards, check_shoe
from paigow.deal import place
from paigow.errors import BadInput, Conflict
from paigow.felt import moves
from paigow.felt.attempts import note_attempt, note_first_three
from paigow.felt.dealing import close_dragon
from paigow.felt.evidence import flag, remember
from paigow.felt.state import Felt, Stamp, expect
from paigow.piles import Hand, Pile
from paigow.showdown import is_bound, pushes_all


class Need(NamedTuple):
    kind: Literal["first-three", "cards", "declare"]
    seat: int


def needs(felt: Felt) -> list[Need]:
    """What the dealer has yet to enter, in the order that it comes."""
    if felt.stage != "cards":
        return []
    live = felt.live
    wanted = [
        Need("first-three", h.seat) for h in live if _bets_on_three(felt, h) and not h.first_three
    ]
    if not felt.bank.held:
        wanted.append(Need("cards", felt.bank_seat))
    pushed = all_push(felt)
    for hand in live:
        if hand.held:
            continue
        if _must_show(felt, hand, pushed):
            wanted.append(Need("cards", hand.seat))
        elif not hand.declared and not pushed:
            wanted.append(Need("declare", hand.seat))
    return wanted


def all_push(felt: Felt) -> bool:
    """The bank has shown a hand that pushes every main wager."""
    return bool(felt.bank.held) and pushes_all(felt.bank, felt.rules)


def piles(felt: Felt) -> dict[int, Cards]:
    """The cards known at each position."""
    known = {seat: hand.held or hand.first_three or () for seat, hand in felt.hands.items()}
    return known | {felt.bank_seat: felt.bank.held}


def first_three(felt: Felt, move: moves.FirstThree, stamp: Stamp) -> Felt:
    hand = _hand_in_play(felt, move.seat)
    if not _bets_on_three(felt, hand):
        raise Conflict(
            "no-first-three-bet", f"Seat {hand.seat} has no bet on its first three cards."
        )
    if len(move.cards) != 3:
        raise BadInput(
            "wrong-card-count", f"seat {hand.seat}: has {len(move.cards)} first cards, and needs 3"
        )
    _check_unused(felt, hand.seat, hand.held or move.cards)
    _check_holds_three(hand.seat, hand.held or move.cards, move.cards)
    felt = note_first_three(remember(felt, cards_seen=True), hand.seat, move.cards)
    return _put(felt, hand.model_copy(update={"first_three": move.cards}))


def cards(felt: Felt, move: moves.Cards, stamp: Stamp) -> Felt:
    expect(felt, "cards")
    is_bank = move.seat in (None, felt.bank_seat)
    pile: Pile = felt.bank if move.seat is None or is_bank else _hand_after_bank(felt, move.seat)
    pile = pile.model_copy(update={name: value for name, value in move if name != "seat"})
    try:
        check_cards(pile, felt.rules)
    except BadInput as error:
        raise error.at(f"{'bank' if is_bank else f'seat {pile.seat}'}") from None
    _check_unused(felt, pile.seat, pile.held)
    if isinstance(pile, Hand) and pile.first_three:
        _check_holds_three(pile.seat, pile.held, pile.first_three)
    felt = note_attempt(remember(close_dragon(felt, stamp), cards_seen=True), pile, stamp)
    if isinstance(pile, Hand):
        if _cards_withdraw_surrender(felt, pile):
            felt, pile = _flag_withdrawal(felt, pile), pile.model_copy(update={"declared": None})
        return _draw(_put(felt, pile))
    return _draw(replace(felt, bank=felt.bank.model_copy(update=dict(pile))))


def read(felt: Felt, move: moves.Read, stamp: Stamp) -> Felt:
    by_seat = {felt.bank_seat if hand.seat is None else hand.seat: hand for hand in move.hands}
    if len(by_seat) < len(move.hands):
        raise BadInput("seat-repeated", "hands: a position is given twice")
    for seat in sorted(by_seat, key=lambda seat: seat != felt.bank_seat):
        felt = cards(felt, by_seat[seat], stamp)
    return felt


def declare(felt: Felt, move: moves.Declare, stamp: Stamp) -> Felt:
    hand = _hand_after_bank(felt, move.seat)
    if move.outcome == "surrender":
        if is_bound(hand, felt.rules):
            raise Conflict(
                "must-play", f"The hand of {place(hand.seat)} is set the house way, and must play."
            )
    elif felt.opening.depth == "full" and not hand.held:
        raise Conflict(
            "cards-needed", f"This table records every shown hand: enter seat {hand.seat}'s cards."
        )
    called = felt.evidence.calls_at_draw.get(hand.seat)
    if called and called != move.outcome:
        note = f"seat {hand.seat} went from {called} to {move.outcome} after the draw."
        felt = flag(felt, "call-changed", hand.seat, note)
    elif hand.declared == "surrender" != move.outcome and felt.engine.surrender_can_be_withdrawn:
        felt = _flag_withdrawal(felt, hand)
    felt = remember(felt, called_by=felt.evidence.called_by | {hand.seat: stamp.by})
    return _draw(_put(felt, hand.model_copy(update={"declared": move.outcome})))


def withdraw(felt: Felt, move: moves.Withdraw, stamp: Stamp) -> Felt:
    hand = _hand_after_bank(felt, move.seat)
    if hand.declared != "surrender":
        raise Conflict("not-surrendered", f"Seat {hand.seat} has not surrendered.")
    return _put(_flag_withdrawal(felt, hand), hand.model_copy(update={"declared": None}))


def _cards_withdraw_surrender(felt: Felt, hand: Hand) -> bool:
    """They do, unless they may be shown for something else: the draw, a side bet, or envy."""
    if hand.declared != "surrender" or not felt.engine.surrender_can_be_withdrawn:
        return False
    bets = felt.rules.bets
    has_bet = any(bets[name].judged_on != "first-three" for name in hand.side_cents)
    envied = any(bets[name].envy_from_cents for other in felt.live for name in other.side_cents)
    return hand.house_way or not (has_bet or envied or hand.seat == felt.evidence.drawn)


def _flag_withdrawal(felt: Felt, hand: Hand) -> Felt:
    note = f"seat {hand.seat} was entered as surrendered, and the dealer took that back."
    return flag(felt, "surrender-withdrawn", hand.seat, note)


def _must_show(felt: Felt, hand: Hand, pushed: bool) -> bool:
    if hand.seat == felt.evidence.drawn:
        return True
    # Some bets win on the bank's cards alone, and engine 1 paid them only to a hand on record.
    wins = felt.bank.held and any(
        felt.rules.bets[name].paying_lines(felt.rules.setter, (), felt.bank.held)
        for name in hand.side_cents
    )
    if wins and (felt.opening.depth == "full" or not felt.engine.bank_lines_pay_unseen):
        return True
    if hand.declared == "surrender" or (pushed and not hand.side_cents):
        return False
    return felt.opening.depth == "full" or is_bound(hand, felt.rules)


def _bets_on_three(felt: Felt, hand: Hand) -> bool:
    return any(felt.rules.bets[name].judged_on == "first-three" for name in hand.side_cents)


def _hand_in_play(felt: Felt, seat: int) -> Hand:
    expect(felt, "cards")
    hand = felt.hands.get(seat)
    if hand is None or hand.void:
        raise Conflict("no-hand-at-seat", f"Seat {seat} has no hand in play.")
    return hand


def _hand_after_bank(felt: Felt, seat: int) -> Hand:
    hand = _hand_in_play(felt, seat)
    if not felt.bank.held:
        raise Conflict("bank-cards-first", "Enter the bank's cards first.")
    return hand


def _put(felt: Felt, hand: Hand) -> Felt:
    return replace(felt, hands=felt.hands | {hand.seat: hand})


def _check_unused(felt: Felt, seat: int, held: Cards) -> None:
    named = (
        ("the bank" if position == felt.bank_seat else f"seat {position}", pile)
        for position, pile in (piles(felt) | {seat: held}).items()
    )
    check_shoe(named, felt.rules)


def _check_holds_three(seat: int, held: Cards, three: Cards) -> None:
    if missing := set(three) - set(held):
        raise BadInput(
            "bad-first-three",
            f"seat {seat}: its first three had {show(missing)}, which is not in the hand",
        )


def _draw(felt: Felt) -> Felt:
    """Once every outcome is called, picks the seat whose cards must back its call."""
    if felt.opening.depth != "sampled" or felt.evidence.drawn is not None or needs(felt):
        return felt
    seats = sorted(
        h.seat for h in felt.live if h.declared != "surrender" and not is_bound(h, felt.rules)
    )
    if not seats:
        return felt
    calls = {hand.seat: hand.declared for hand in felt.live}
    return remember(felt, drawn=seats[felt.opening.draw % len(seats)], calls_at_draw=calls)
