"""Steps that pass the bank round the table."""

from dataclasses import replace

from paigow.checks import check_backers
from paigow.errors import BadInput, Conflict
from paigow.felt import moves
from paigow.felt.state import Banker, Felt, Stamp, expect
from paigow.money import dollars
from paigow.piles import Backer, Bank
from paigow.record import Answer, Offer
from paigow.rotation import cover_cents


def offered_seat(felt: Felt) -> int | None:
    if felt.stage != "bets" or felt.banker:
        return None
    return felt.rotation.offered(felt.seating, felt.rules)


def barred(felt: Felt) -> dict[int, str]:
    """The seats still to be reached that may not bank, with the reason."""
    if felt.stage != "bets" or felt.banker:
        return {}
    waiting = felt.rotation.waiting(felt.seating, felt.rules)
    reasons = {seat: felt.rotation.bar(felt.seats[seat].key, felt.rules) for seat in waiting}
    return {seat: reason for seat, reason in reasons.items() if reason}


def to_cover_cents(felt: Felt, extra_cents: int = 0) -> int:
    """What the banker, or else the seat on offer, must be able to pay."""
    if felt.banker is None:
        seat = offered_seat(felt)
        return to_cover_cents(_hand_over(felt, seat, co_bank=False)) if seat else 0
    wagers = extra_cents + sum(place.wagered_cents for place in felt.bettors.values())
    return cover_cents(wagers + felt.banker.house_wager_cents, felt.banker.co_bank)


def standing_stake_cents(felt: Felt, seat: int) -> int | None:
    """The stake that a player keeps if they bank a second round running."""
    return felt.opening.last_stake_cents if felt.seats[seat].key == felt.rotation.holder else None


def answer(felt: Felt, move: moves.AnswerBankOffer, stamp: Stamp) -> Felt:
    expect(felt, "bets")
    _check_turn(felt, move)
    felt = _pass_barred(felt, stamp)
    if move.answer in ("pass", "short"):
        note = f"cannot cover {dollars(to_cover_cents(felt))}" if move.answer == "short" else None
        return _pass(felt, move.seat, move.answer, stamp, note)
    stake = move.stake_cents or standing_stake_cents(felt, move.seat)
    backers = felt.opening.last_backers if standing_stake_cents(felt, move.seat) else ()
    felt = replace(
        _hand_over(felt, move.seat, move.answer == "co-bank"),
        rotation=felt.rotation.taken(move.seat, felt.seating, felt.rules),
        offers=(*felt.offers, Offer(seat=move.seat, answer=move.answer, at=stamp.at)),
    )
    return _put_up(felt, stake, move.behind, backers)


def set_stake(felt: Felt, move: moves.Stake, stamp: Stamp) -> Felt:
    expect(felt, "bets")
    standing = felt.banker.behind if felt.banker and move.stake_cents else ()
    return _put_up(felt, move.stake_cents, move.behind, standing)


def set_house_wager(felt: Felt, cents: int) -> Felt:
    most = house_wager_limit_cents(felt)
    if not most:
        raise Conflict("no-house-wager", "The house wagers only against a player who banks alone.")
    if cents > most:
        raise BadInput(
            "house-wager-too-high",
            f"wager: the house plays for at most the banker's last wager, {dollars(most)}",
        )
    return _change_banker(felt, house_wager_cents=cents)


def house_wager_limit_cents(felt: Felt) -> int:
    if not felt.banker or felt.banker.co_bank or felt.rules.banking != "rotating":
        return 0
    return felt.rotation.last_wagers_cents[felt.seats[felt.banker.seat].key]


def check_cover(felt: Felt, extra_cents: int = 0) -> None:
    stake = felt.banker and felt.banker.stake_cents
    if not stake or felt.rules.banking != "rotating":
        return
    if stake < (needed := to_cover_cents(felt, extra_cents)):
        raise Conflict(
            "bank-not-covered",
            f"Seat {felt.bank_seat} has too few chips to bank: "
            f"{dollars(stake)} does not cover {dollars(needed)}.",
        )


def close_offers(felt: Felt, stamp: Stamp) -> Felt:
    """The dice are being rolled: whoever has not answered has passed."""
    if felt.banker:
        return felt
    if felt.rules.banking == "players":
        raise Conflict(
            "no-house-bank", "The house never banks this game: a player must take the bank first."
        )
    felt = _pass_barred(felt, stamp)
    while seat := offered_seat(felt):
        felt = _pass_barred(_pass(felt, seat, "pass", stamp, implied=True), stamp)
    return felt


def _check_turn(felt: Felt, move: moves.AnswerBankOffer) -> None:
    rules, offered = felt.rules, offered_seat(felt)
    if rules.banking == "house":
        raise Conflict("no-player-bank", f"There is no player bank in {rules.title}.")
    if felt.banker:
        raise Conflict("bank-taken", f"Seat {felt.banker.seat} already holds the bank.")
    if move.seat != offered:
        place = felt.seats.get(move.seat)
        if place and (reason := felt.rotation.bar(place.key, rules)):
            raise Conflict("may-not-bank", f"Seat {move.seat} may not bank: the player {reason}.")
        otherwise = "nobody's" if rules.banking == "players" else "the house's"
        turn = f"seat {offered}'s" if offered else otherwise
        raise Conflict("not-their-turn", f"It is {turn} turn at the bank, not seat {move.seat}'s.")
    if move.answer == "co-bank" and not (rules.co_bank and rules.banking == "rotating"):
        raise Conflict("no-co-bank", "The house does not co-bank at this table.")


def _put_up(
    felt: Felt, stake_cents: int | None, given: moves.Backers | None, standing: tuple[Backer, ...]
) -> Felt:
    behind = standing if given is None else tuple(Backer.read(each.to_json()) for each in given)
    check_backers(Bank.model_construct(stake_cents=stake_cents, behind=behind), felt.rules)
    return _change_banker(felt, stake_cents=stake_cents, behind=behind)


def _hand_over(felt: Felt, seat: int, co_bank: bool) -> Felt:
    banker = Banker(seat=seat, co_bank=co_bank)
    limit = house_wager_limit_cents(replace(felt, banker=banker))
    return replace(felt, banker=banker.model_copy(update={"house_wager_cents": limit}))


def _change_banker(felt: Felt, **changes: object) -> Felt:
    if felt.banker is None:
        raise Conflict("no-banker", "No player holds the bank.")
    felt = replace(felt, banker=felt.banker.model_copy(update=changes))
    check_cover(felt)
    return felt


def _pass_barred(felt: Felt, stamp: Stamp) -> Felt:
    """Moves the offer past those at its head who may not bank, noting why."""
    while (waiting := felt.rotation.waiting(felt.seating, felt.rules)) and (
        reason := barred(felt).get(waiting[0])
    ):
        felt = _pass(felt, waiting[0], "ineligible", stamp, reason, implied=True)
    return felt


def _pass(
    felt: Felt,
    seat: int,
    said: Answer,
    stamp: Stamp,
    note: str | None = None,
    implied: bool = False,
) -> Felt:
    offer = Offer(seat=seat, answer=said, note=note, implied=implied, at=stamp.at)
    rotation = felt.rotation.passed(seat, felt.seating, felt.rules)
    return replace(felt, rotation=rotation, offers=(*felt.offers, offer))
