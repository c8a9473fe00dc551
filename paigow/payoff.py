"""The money that a valid record gives, before any audit."""

from dataclasses import fields, replace

from paigow.charges import commission_cents, fee_cents
from paigow.deal import HOUSE, comparison_order, first_position
from paigow.piles import Hand, WagerBehind
from paigow.record import Record
from paigow.result import BankResult, Due, HandResult, Result, SideResult, WagerResult
from paigow.rules import RuleSet
from paigow.showdown import Outcome, Shown, gross_cents, outcome_of, pushes_all, reveal
from paigow.side_settlement import SideResults, flagged_for_tax, settle_side_bets
from paigow.stakes import Claim, Stakes

_OF_A_WAGER = [field.name for field in fields(WagerResult) if field.name != "shown"]


def pay_off(record: Record, rules: RuleSet, outcomes: dict[int, Outcome] | None = None) -> Result:
    """Give `outcomes`, by seat, to see what would be due had the hands been called so."""
    first = first_position(record.dice, record.bank.seat, rules) if record.dice else None
    by_seat = {hand.seat: hand for hand in record.hands}
    order = [seat for seat in comparison_order(first, rules) if seat in by_seat]
    live = [by_seat[seat] for seat in order if not (record.void or by_seat[seat].void)]
    side, meters = settle_side_bets(record, [by_seat[seat] for seat in order], rules)

    bank, stakes = _no_action(record), Stakes(record.bank.stakes_cents)
    shown = {hand.seat: reveal(hand, rules) for hand in live if hand.held}
    played: dict[int, list[WagerResult]] = {}
    if not record.void:
        bank_shown = reveal(record.bank, rules)
        outcomes = outcomes or call_outcomes(record, live, shown, bank_shown, rules)
        for hand in live:
            played[hand.seat] = [
                _wager(record, hand, behind, outcomes[hand.seat], stakes, rules)
                for behind in range(len(hand.wagers))
            ]
        if record.bank.stakes_cents:
            _meet_side_bets(side, stakes)
        bank = _bank(record, played, side, stakes, bank_shown, rules)

    hands = []
    for seat, hand in sorted(by_seat.items()):
        own, *behind = played.get(seat) or [_returned(hand, wager) for wager in hand.wagers]
        bets = {} if seat in played else dict.fromkeys(hand.side_cents, SideResult(0, 0))
        bets |= {name: flagged_for_tax(bet, record, rules) for name, bet in side[seat].items()}
        hands.append(_hand(own, behind, bets, shown.get(seat)))
    return Result(
        record.id, first, bank, tuple(hands), tuple(order), meters, meetings=tuple(stakes.meetings)
    )


def call_outcomes(
    record: Record, live: list[Hand], shown: dict[int, Shown], bank: Shown, rules: RuleSet
) -> dict[int, Outcome]:
    if pushes_all(record.bank, rules):
        return {hand.seat: "push" for hand in live}
    plays = {seat: pile.plays for seat, pile in shown.items()}
    against = bank.plays or bank.house_way
    return {hand.seat: outcome_of(hand, plays.get(hand.seat), against, rules) for hand in live}


def _wager(
    record: Record, hand: Hand, behind: int, outcome: Outcome, stakes: Stakes, rules: RuleSet
) -> WagerResult:
    """Meets one of a hand's main wagers: its own if `behind` is 0."""
    wager, seat = hand.wagers[behind], hand.seat
    action = wager.wager_cents
    if stakes.used_up:
        outcome, action = "no-action", 0
    elif odds := gross_cents(outcome, 1, rules):
        action = stakes.meet(Claim(seat, "wager", behind), action, odds)
    gross = gross_cents(outcome, action, rules)
    commission, rounding = _commission(record, seat, gross, rules, wager.prepaid)
    waived = not behind and is_waived(hand, rules)
    return WagerResult(
        seat=seat,
        outcome=outcome,
        action_cents=action,
        gross_cents=gross,
        commission_cents=0 if waived else commission,
        rounding_cents=0 if waived else rounding,
        waived=waived,
        waived_cents=commission if waived else 0,
        fee_cents=0 if seat == HOUSE or wager.tip else fee_cents(rules.fee, wager.wager_cents),
        prepaid=wager.prepaid,
        tip=wager.tip,
    )


def is_waived(hand: Hand, rules: RuleSet) -> bool:
    """Whether a side bet frees the seat's own wager from commission."""
    waiver = rules.commission_waived_by
    if waiver is None or waiver.bet not in hand.side_cents:
        return False
    return hand.side_cents[waiver.bet] >= waiver.at_least_cents


def _meet_side_bets(side: SideResults, stakes: Stakes) -> None:
    """Cuts each side bet, and then each envy, to what the stakes have left."""
    bets = [(seat, name) for seat in side for name in side[seat]]
    for seat, name in bets:
        bet = side[seat][name]
        met = stakes.meet_net(Claim(seat, "side", bet=name), bet.net_cents)
        if met != bet.net_cents:
            side[seat][name] = replace(bet, net_cents=met, unmet_cents=abs(bet.net_cents - met))
    for seat, name in bets:
        if envy := side[seat][name].envy_cents:
            met = stakes.meet_net(Claim(seat, "envy", bet=name), envy)
            side[seat][name] = replace(side[seat][name], envy_cents=met)


def _bank(
    record: Record,
    played: dict[int, list[WagerResult]],
    side: SideResults,
    stakes: Stakes,
    shown: Shown,
    rules: RuleSet,
) -> BankResult:
    bank, main = record.bank, -sum(due.gross_cents for dues in played.values() for due in dues)
    if bank.seat == HOUSE:
        return BankResult(seat=HOUSE, shown=shown, gross_cents=main)
    banks_side_bets = rules.banking == "players" and bool(rules.side_bets)
    bets = [bet for each in side.values() for bet in each.values()] if banks_side_bets else []
    on_side = -sum(bet.net_cents + bet.envy_cents for bet in bets)
    # What the backers did not meet is the banker's.
    backers = []
    for number in range(1, len(bank.behind) + 1):
        met = [meeting for meeting in stakes.meetings if meeting.stake == number]
        their_main = -sum(meeting.cents for meeting in met if meeting.claim.on == "wager")
        their_side = -sum(meeting.cents for meeting in met) - their_main
        main, on_side = main - their_main, on_side - their_side
        commission, rounding = _commission(record, bank.seat, their_main, rules)
        backers.append(
            Due(
                seat=bank.seat,
                gross_cents=their_main + their_side,
                commission_cents=commission,
                rounding_cents=rounding,
            )
        )
    # The house takes a co-bank's odd cent, won or lost.
    share = (abs(main) // 2) * (1 if main > 0 else -1) if bank.co_bank else main
    commission, rounding = _commission(record, bank.seat, share, rules)
    return BankResult(
        seat=bank.seat,
        shown=shown,
        gross_cents=share + on_side,
        house_share_cents=main - share,
        commission_cents=commission,
        rounding_cents=rounding,
        fee_cents=bank_fee_cents(record, rules),
        behind=tuple(backers),
        banks_side_bets=banks_side_bets,
    )


def bank_fee_cents(record: Record, rules: RuleSet) -> int:
    """The one fee that a player bank pays. It needs only the bets, so is known before the dice."""
    if rules.bank_fee_on == "action":
        amount = sum(hand.wagered_cents for hand in record.hands)
        if rules.banking == "players":
            amount += sum(sum(hand.side_cents.values()) for hand in record.hands)
    else:
        covered = sum(hand.wagered_cents for hand in record.hands if not hand.void)
        amount = sum(record.bank.stakes_cents) or covered
    return fee_cents(rules.bank_fee, amount)


def _commission(
    record: Record, seat: int, win_cents: int, rules: RuleSet, prepaid: bool = False
) -> tuple[int, int]:
    """What is due, and the part of it that rounding to quarters added."""
    if seat == HOUSE or win_cents <= 0:
        return 0, 0
    percent = rules.commission_under(record.bank.seat)
    due = commission_cents(win_cents, percent, rules.rounding, prepaid)
    if rules.rounding == "cent":
        return due, 0
    return due, due - commission_cents(win_cents, percent, "cent", prepaid)


def _no_action(record: Record) -> BankResult:
    seat = record.bank.seat
    return BankResult(seat=seat, behind=tuple(Due(seat=seat) for _ in record.bank.behind))


def _returned(hand: Hand, wager: Hand | WagerBehind) -> WagerResult:
    return WagerResult(seat=hand.seat, outcome="void", prepaid=wager.prepaid, tip=wager.tip)


def _hand(
    own: WagerResult, behind: list[WagerResult], side: dict[str, SideResult], shown: Shown | None
) -> HandResult:
    return HandResult(
        **{name: getattr(own, name) for name in _OF_A_WAGER},
        shown=shown,
        behind=tuple(behind),
        side=side,
        envy_cents=sum(bet.envy_cents for bet in side.values()),
    )
