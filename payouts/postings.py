"""How a round's money is entered in the ledger.

docs/programmers/architecture.md has a worked example.

`verify` works these out again for old rounds, so a change here needs a new `paigow.engine`.
"""

from collections import Counter, defaultdict

from paigow.deal import HOUSE
from paigow.payment_audit import side_bet_errors
from paigow.piles import Moved
from paigow.record import Record
from paigow.result import Due, Result, WagerResult
from payouts.ledger import Posting
from payouts.models import Account, Booking, Entry, TaxFlag


def enter_due(posting: Posting, record: Record, result: Result) -> None:
    """What settlement says is due."""
    bank, move = result.bank, posting.move
    pot = Account.WAGERS if bank.seat == HOUSE else Account.PLAYER_BANK
    side_bets, envy = (pot, pot) if bank.banks_side_bets else (Account.SIDE_BETS, Account.ENVY)
    players = {hand.seat: hand.player or "" for hand in record.hands}
    for hand in result.hands:
        seat = hand.seat
        for wager in hand.wagers:
            move(
                pot, Account.HOUSE_HAND if seat == HOUSE else Account.TRAY, wager.gross_cents, seat
            )
            _enter_charges(posting, wager)
        move(envy, Account.TRAY, hand.envy_cents, seat)
        for name, bet in hand.side.items():
            move(side_bets, Account.TRAY, bet.net_cents - bet.from_meter_cents, seat, name)
            move(Account.METER, Account.TRAY, bet.from_meter_cents, seat, name)
            if bet.taxable:
                won = bet.taxed_win_cents(record.settled_by)
                win = {"bet": name, "stake_cents": bet.stake_cents, "win_cents": won}
                flag = TaxFlag(booking=posting.booking, seat=seat, player=players[seat], **win)
                posting.tax_flags.append(flag)
    if bank.seat != HOUSE:
        move(pot, Account.TRAY, bank.gross_cents, bank.seat)
        move(pot, Account.CO_BANK, bank.house_share_cents, HOUSE)
        _enter_charges(posting, bank)
        for backer in bank.behind:
            move(pot, Account.TRAY, backer.gross_cents, bank.seat)
            _enter_charges(posting, backer)
    for name, meter in result.meters.items():
        move(Account.METER_FUNDING, Account.METER, meter.added_cents, bet=name)
        move(Account.METER_FUNDING, Account.METER_RESERVE, meter.reserved_cents, bet=name)
        move(Account.METER_SEED, Account.METER, meter.reseeded_cents, bet=name)
    posting.booking.figures |= _figures(record, result)


def enter_payment_errors(posting: Posting, record: Record, result: Result) -> None:
    """Where what really moved differs from what was due."""
    places: list[tuple[Moved, Due]] = [(hand, result.hand(hand.seat)) for hand in record.hands]
    if record.bank.seat != HOUSE:
        places.append((record.bank, result.bank))
    places += [(moved, due) for moved, due, behind in result.payments(record) if behind]
    for moved, due in places:
        if not any(errors := due.payment_errors(moved)):
            continue
        # What the house's own hand is overpaid comes into the tray.
        payout = -errors.payout_cents if due.seat == HOUSE else errors.payout_cents
        posting.move(Account.PAYOUT_ERRORS, Account.TRAY, payout, due.seat)
        posting.move(Account.COMMISSION_ERRORS, Account.TRAY, errors.commission_cents, due.seat)
        posting.move(Account.FEE_ERRORS, Account.TRAY, errors.fee_cents, due.seat)
    for hand in record.hands:
        for bet, cents in side_bet_errors(hand, result.hand(hand.seat)).items():
            posting.move(Account.PAYOUT_ERRORS, Account.TRAY, cents, hand.seat, bet)


def enter_reversal(posting: Posting, bookings: list[Booking]) -> None:
    """Takes back every row of `bookings`."""
    figures: Counter[str] = Counter()
    for booking in bookings:
        figures.subtract(booking.figures)
    posting.booking.figures = {name: value for name, value in figures.items() if value}
    for entry in Entry.objects.filter(booking__in=bookings).order_by("id"):
        posting.move(entry.credit, entry.debit, entry.cents, entry.seat, entry.bet)
    for flag in TaxFlag.objects.filter(booking__in=bookings).order_by("id"):
        flag.pk, flag.booking = None, posting.booking
        flag.stake_cents, flag.win_cents = -flag.stake_cents, -flag.win_cents
        posting.tax_flags.append(flag)


def _enter_charges(posting: Posting, due: Due) -> None:
    if not (due.commission_cents or due.rounding_cents or due.fee_cents):
        return
    exact = due.commission_cents - due.rounding_cents
    posting.move(Account.TRAY, Account.COMMISSION, exact, due.seat)
    posting.move(Account.TRAY, Account.ROUNDING, due.rounding_cents, due.seat)
    posting.move(Account.TRAY, Account.FEES, due.fee_cents, due.seat)


def _figures(record: Record, result: Result) -> dict[str, int]:
    figures = defaultdict(int, {"voids" if record.void else "rounds": 1})
    placed = {hand.seat: hand for hand in record.hands}
    for hand in result.hands:
        for name, bet in hand.side.items():
            # A bet that a void returned has no stake, and one that players bank is not the house's.
            if bet.stake_cents and not result.bank.banks_side_bets:
                figures[f"wagered/{name}"] += bet.stake_cents
                figures[f"bets/{name}"] += 1
                figures[f"hits/{name}"] += bool(bet.line)
        if hand.outcome == "void":
            figures["void-hands"] += not record.void
            continue
        if hand.seat == HOUSE:
            figures["wagered-by-house"] += hand.action_cents
            continue
        figures["hands"] += 1
        for wager, due in zip(placed[hand.seat].wagers, hand.wagers, strict=True):
            for name, value in _wager_figures(wager.wager_cents, due).items():
                figures[name] += value
        action = sum(wager.action_cents for wager in hand.wagers)
        figures["wagered"] += action
        figures["wagered-co-banked"] += action if record.bank.co_bank else 0
    return {name: value for name, value in figures.items() if value}


def _wager_figures(wager_cents: int, due: WagerResult) -> dict[str, int]:
    figures = {
        "commission-prepaid": due.commission_cents if due.prepaid else 0,
        "commission-waived": due.waived_cents,
        "wagered-waived": due.action_cents if due.waived else 0,
        "wagered-prepaid": due.action_cents if due.prepaid and not due.waived else 0,
    }
    # A tip that neither wins nor loses is still the player's, and counts when it is decided.
    if due.tip and due.gross_cents:
        figures |= {"tip-bets": 1, "tips-bet": wager_cents}
    if due.tip and due.gross_cents > 0:
        figures |= {"tip-wins": 1, "tip-stakes-won": wager_cents, "tip-winnings": due.net_cents}
    return figures
