"""Steps that seat players and set their bets."""

from dataclasses import replace

from paigow.checks import check_wagers
from paigow.deal import HOUSE
from paigow.errors import BadInput, Conflict
from paigow.felt import moves
from paigow.felt.banking import check_cover, set_house_wager
from paigow.felt.evidence import flag
from paigow.felt.state import Felt, Place, Stamp, expect
from paigow.money import dollars
from paigow.piles import Hand, WagerBehind


def seat(felt: Felt, move: moves.TakeSeat, stamp: Stamp) -> Felt:
    expect(felt, "bets")
    _check_exists(felt, move.seat)
    place = felt.seats.get(move.seat)
    if move.second_of is not None:
        if place:
            raise Conflict("seat-taken", f"Seat {move.seat} is taken.")
        place = _second_seat(felt, move.seat, move.second_of)
    place = place or Place(key=f"p{stamp.number}")
    name = move.player or (place.player if move.second_of else None)
    seats = {
        number: other.model_copy(update={"player": name}) if other.key == place.key else other
        for number, other in (felt.seats | {move.seat: place}).items()
    }
    return wager(replace(felt, seats=seats), move, stamp)


def wager(felt: Felt, move: moves.SetWager, stamp: Stamp) -> Felt:
    expect(felt, "bets")
    side = {name: cents for name, cents in move.side_cents.items() if cents}
    for name in side:
        felt.rules.side_bet(name)
    standing = felt.seats[move.seat].side_cents if move.seat in felt.seats else {}
    if not move.wager_cents and side.items() <= standing.items():
        side = {}  # a seat that sits out takes its standing side bets off too
    if side and (move.seat == HOUSE or not move.wager_cents):
        raise BadInput(
            "side-bet-not-allowed", f"seat {move.seat}: a side bet needs a player's main wager"
        )
    behind = _wagers_behind(felt, move)
    if move.seat == HOUSE:
        return set_house_wager(felt, move.wager_cents)
    _check_exists(felt, move.seat)
    place = felt.seats.get(move.seat) or Place(key=f"p{stamp.number}")
    if felt.banker and place.key == felt.seats[felt.banker.seat].key:
        raise Conflict(
            "banker-makes-no-bets", f"Seat {move.seat}'s player holds the bank, and makes no bets."
        )
    prepaid = move.prepaid and bool(move.wager_cents)
    bets = {"wager_cents": move.wager_cents, "side_cents": side, "prepaid": prepaid}
    changed = place.model_copy(update=bets | {"behind": behind})
    felt = replace(felt, seats=felt.seats | {move.seat: changed})
    check_cover(felt)
    return _flag_if_seen(felt, move.seat, f"went from {_bets(place)} to {_bets(changed)}")


def leave(felt: Felt, move: moves.Leave, stamp: Stamp) -> Felt:
    expect(felt, "bets")
    place = _taken(felt, move.seat)
    felt = replace(
        felt,
        seats={number: other for number, other in felt.seats.items() if number != move.seat},
        banker=None if felt.bank_seat == move.seat else felt.banker,
    )
    return _flag_if_seen(felt, move.seat, f"of {_bets(place)} was taken off")


def change_seat(felt: Felt, move: moves.ChangeSeat, stamp: Stamp) -> Felt:
    expect(felt, "bets")
    place = _taken(felt, move.seat)
    _check_exists(felt, move.to)
    if move.to in felt.seats:
        raise Conflict("seat-taken", f"Seat {move.to} is taken.")
    if list(felt.seating.values()).count(place.key) > 1:
        raise Conflict(
            "player-has-two-seats",
            f"Seat {move.seat}'s player has another seat too: give one up first.",
        )
    seats = {move.to if number == move.seat else number: p for number, p in felt.seats.items()}
    banker = felt.banker
    if banker and banker.seat == move.seat:
        banker = banker.model_copy(update={"seat": move.to})
    felt = replace(felt, seats=seats, banker=banker)
    return _flag_if_seen(felt, move.seat, f"of {_bets(place)} moved to seat {move.to}")


def _wagers_behind(felt: Felt, move: moves.SetWager) -> tuple[WagerBehind, ...]:
    """What stands behind the seat after this step. With no hand to share, it all comes off."""
    standing = felt.seats[move.seat].behind if move.seat in felt.seats else ()
    behind = standing
    if move.behind is not None:
        behind = tuple(WagerBehind.read(each.to_json()) for each in move.behind)
    try:
        if not move.wager_cents and behind not in ((), standing):
            raise BadInput("no-hand-at-seat", "a wager behind needs the seat's own wager")
        hand = Hand.model_construct(
            seat=move.seat, wager_cents=move.wager_cents, prepaid=move.prepaid, behind=behind
        )
        check_wagers(hand, felt.rules)
    except BadInput as error:
        raise error.at(f"seat {move.seat}") from None
    return behind if move.wager_cents else ()


def _second_seat(felt: Felt, number: int, first: int) -> Place:
    owner, limit = _taken(felt, first), felt.rules.seats_per_player
    if abs(number - first) != 1:
        raise BadInput("seats-apart", f"second_of: seat {number} is not next to seat {first}")
    if list(felt.seating.values()).count(owner.key) >= limit:
        raise Conflict(
            "too-many-seats", f"A player may play {limit} seat{'s' * (limit > 1)} at this table."
        )
    return Place(key=owner.key, player=owner.player)


def _check_exists(felt: Felt, number: int) -> None:
    if not 1 <= number <= felt.rules.seats:
        raise BadInput(
            "no-such-seat", f"seat {number}: this table has seats 1 to {felt.rules.seats}"
        )


def _taken(felt: Felt, number: int) -> Place:
    if number not in felt.seats:
        raise Conflict("seat-empty", f"Seat {number} is empty.")
    return felt.seats[number]


def _bets(place: Place) -> str:
    side = [f"{name} {dollars(cents)}" for name, cents in place.side_cents.items()]
    behind = [f"{'tip' if w.tip else 'behind'} {dollars(w.wager_cents)}" for w in place.behind]
    return " + ".join([dollars(place.wager_cents) + " prepaid" * place.prepaid, *side, *behind])


def _flag_if_seen(felt: Felt, number: int, what: str) -> Felt:
    """Undo can reopen the bets after cards were shown. The pit must hear of any change then."""
    if not felt.evidence.cards_seen:
        return felt
    return flag(felt, "bet-changed", number, f"seat {number}'s bet {what} after cards were seen.")
