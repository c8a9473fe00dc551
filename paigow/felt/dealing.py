"""The dice, which close the bets, and the dragon hand."""

from dataclasses import replace
from typing import NamedTuple

from paigow import deal
from paigow.deal import HOUSE
from paigow.errors import BadInput, Conflict
from paigow.felt import banking, moves
from paigow.felt.state import Felt, Stamp, expect
from paigow.money import dollars, plain
from paigow.piles import Bank, Hand
from paigow.record import Offer


class DragonOffer(NamedTuple):
    seat: int  # of the player who is asked
    least_cents: int
    most_cents: int


def roll(felt: Felt, move: moves.Dice, stamp: Stamp) -> Felt:
    expect(felt, "bets", "dice")
    rules = felt.rules
    if move.dice or (rules.dice != "none" and rules.cards == 7):
        deal.check_dice(move.dice)
    if felt.stage == "bets":
        if not felt.bettors and not (felt.banker and felt.banker.house_wager_cents):
            raise Conflict("no-wager", "There is no wager on the table.")
        felt = close_bets(banking.close_offers(felt, stamp))
    return replace(felt, stage="cards", dice=move.dice)


def close_bets(felt: Felt) -> Felt:
    """Turns the seats' standing bets into this round's hands."""
    hands: dict[int, Hand] = {}
    first_seats: dict[str, int] = {}
    for seat, place in felt.bettors.items():
        first = first_seats.setdefault(place.key, seat)
        more = {"player": place.player, "second_of": None if first == seat else first}
        bets = {"side_cents": place.side_cents, "prepaid": place.prepaid, "behind": place.behind}
        hands[seat] = _hand(seat, place.wager_cents, **bets, **more)
    bank = Bank()
    if banker := felt.banker:
        if banker.house_wager_cents:
            hands[HOUSE] = _hand(HOUSE, banker.house_wager_cents)
        bank = Bank(seat=banker.seat, co_bank=banker.co_bank, player=felt.seats[banker.seat].player)
        if felt.rules.banking == "players":
            stakes = {"stake_cents": banker.stake_cents, "behind": banker.behind}
            bank = bank.model_copy(update=stakes)
    return replace(felt, bank=bank, hands=hands)


def dragon_seat(felt: Felt) -> int | None:
    """Where the dragon hand lies, while it is on offer."""
    if felt.stage != "cards" or felt.dragon_closed:
        return None
    in_play = {*felt.hands, felt.bank_seat}
    return deal.dragon_seat(felt.first_seat or 1, in_play, felt.rules)


def dragon_queue(felt: Felt) -> list[int]:
    """The seats still to be offered the dragon hand, in order."""
    if dragon_seat(felt) is None:
        return []
    asked = {offer.seat for offer in felt.offers if offer.of == "dragon"}
    players = {hand.seat for hand in felt.live if hand.second_of is None} - asked - {HOUSE}
    order = deal.around(felt.opening.last_dragon, "counterclockwise", felt.rules)
    return [seat for seat in (*order[1:], order[0]) if seat in players]


def dragon_offer(felt: Felt) -> DragonOffer | None:
    if not (queue := dragon_queue(felt)):
        return None
    own, least = felt.hands[queue[0]].wager_cents, felt.limits.least_cents(queue[0])
    return DragonOffer(queue[0], *deal.dragon_limits(own, least, felt.rules))


def answer_dragon(felt: Felt, move: moves.Dragon, stamp: Stamp) -> Felt:
    expect(felt, "cards")
    if move.seat == felt.bank_seat:
        raise Conflict("banker-makes-no-bets", "The banker may not take the dragon hand.")
    asked, seat = dragon_offer(felt), dragon_seat(felt)
    if asked is None or seat is None:
        raise Conflict("no-dragon-hand", "No dragon hand is on offer.")
    turn, least, most = asked
    if move.seat != turn:
        raise Conflict(
            "not-their-turn",
            f"It is seat {turn}'s turn at the dragon hand, not seat {move.seat}'s.",
        )
    offer = Offer(of="dragon", seat=move.seat, answer=move.answer, at=stamp.at)
    felt = replace(felt, offers=(*felt.offers, offer))
    if move.answer == "pass":
        return felt
    own = felt.hands[move.seat]
    cents = move.wager_cents or most
    if not least <= cents <= most:
        raise BadInput(
            "dragon-wager-out-of-range",
            f"wager: seat {own.seat}'s dragon hand takes {dollars(least)} to {dollars(most)}",
        )
    banking.check_cover(felt, extra_cents=cents)
    hand = _hand(seat, cents, dragon_of=own.seat, player=own.player)
    return replace(felt, hands=felt.hands | {seat: hand}, dragon_closed=True)


def close_dragon(felt: Felt, stamp: Stamp) -> Felt:
    """Cards are being shown: whoever has not answered has passed."""
    passes = [
        Offer(of="dragon", seat=seat, answer="pass", implied=True, at=stamp.at)
        for seat in dragon_queue(felt)
    ]
    return replace(felt, offers=(*felt.offers, *passes), dragon_closed=True)


def _hand(seat: int, wager_cents: int, **more: object) -> Hand:
    return Hand.read({"seat": seat, "wager": plain(wager_cents)}).model_copy(update=more)
