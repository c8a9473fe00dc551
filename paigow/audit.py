"""The audit: small checks, each of which sets what was done beside what was due."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Final

from paigow import what_if
from paigow.cards import show
from paigow.deal import HOUSE, dragon_limits, place
from paigow.money import dollars
from paigow.record import Hand, Pile, Record
from paigow.result import Due, Finding, HandResult, Result
from paigow.rules import RuleSet
from paigow.setting import Setting

Findings = Iterator[Finding]

# The kinds that come from what really moved, and so are known only once payment is confirmed.
PAYMENT_KINDS: Final = frozenset({"payout", "commission", "fee"})


def audit(record: Record, result: Result, rules: RuleSet) -> tuple[Finding, ...]:
    found = [finding for check in CHECKS for finding in check(record, result, rules)]
    return tuple(sorted(found, key=lambda finding: finding.seat))


def mis_sets(record: Record, result: Result, rules: RuleSet) -> Findings:
    for due in (result.bank, *result.hands):
        shown = due.shown
        if not (shown and shown.attempt and shown.fault == "house-way"):
            continue
        message = (
            f"{_subject(due.seat)} was set {_split(shown.attempt)}; "
            f"the house way is {_split(shown.house_way)}. "
        )
        finding = Finding("house-way", due.seat, message, shown.house_way.rule)
        against = result.hands if due is result.bank else ()
        if rules.setter.is_foul(shown.attempt.low, shown.attempt.high):
            yield replace(
                finding, message=message + "That was a foul, and was reset.", cost_cents=0
            )
        elif any(_only_declared(hand, record) for hand in against):
            unknown = "The cost is unknown: some outcomes were declared without their cards."
            yield replace(finding, message=message + unknown)
        else:
            stood = {due.seat: replace(shown, plays=shown.attempt)}
            outcomes = what_if.outcomes_with(record, result, rules, stood)
            yield what_if.priced(finding, record, result, rules, outcomes)


def fouls(record: Record, result: Result, rules: RuleSet) -> Findings:
    for due in (result.bank, *result.hands):
        shown = due.shown
        if not (shown and shown.attempt and shown.fault == "foul"):
            continue
        message = f"{_subject(due.seat)} was fouled, set {_split(shown.attempt)}. "
        rule = "The high hand must outrank the low hand, with the right number of cards in each."
        if shown.plays:
            message += f"It was reset the house way, {_split(shown.plays)}."
            yield Finding("foul", due.seat, message, rule, 0)
            continue
        instead = {due.seat: replace(shown, plays=shown.house_way)}
        reset = what_if.outcomes_with(record, result, rules, instead)
        cost = what_if.changes(record, result, rules, reset)[due.seat]
        if cost > 0:
            message += f"It cost the player {dollars(cost)} against setting it the house way."
            yield Finding("foul", due.seat, message, rule, cost, record.bank.seat, due.seat)
        else:
            yield Finding(
                "foul", due.seat, message + "The house way would have done no better.", rule, 0
            )


def wrong_calls(record: Record, result: Result, rules: RuleSet) -> Findings:
    for hand, due in _hands(record, result):
        if hand.declared is None or hand.declared == "surrender" or not due.shown:
            continue
        outcomes = what_if.outcomes_with(record, result, rules, {})
        right = outcomes[hand.seat]
        if hand.declared != ("win" if right == "trips" else right):
            message = f"{_subject(hand.seat)} was called {hand.declared}; its cards give {right}. "
            finding = Finding("outcome", hand.seat, message, "The cards decide the outcome.")
            yield what_if.priced(
                finding, record, result, rules, outcomes | {hand.seat: hand.declared}
            )


def payments(record: Record, result: Result, rules: RuleSet) -> Findings:
    hands = _hands(record, result)
    piles: list[tuple[Pile, Due]] = [(record.bank, result.bank), *hands]
    for pile, due in piles:
        errors, seat = due.payment_errors(pile), pile.seat
        if not any(errors):
            continue
        if errors.payout_cents:
            what = (
                f"The main wager of {place(seat)}" if due is not result.bank else "The bank's net"
            )
            expected = due.net_cents + errors.commission_cents
            payer = counterparty(record, pile)
            yield _payment_finding("payout", seat, what, expected, errors.payout_cents, payer)
        for kind, owed, short in (
            ("commission", due.commission_cents, errors.commission_cents),
            ("fee", due.fee_cents, errors.fee_cents),
        ):
            if short:
                yield _payment_finding(
                    kind, seat, f"The {kind} from {place(seat)}", owed, short, sign=-1
                )
    for hand, due in hands:
        for name, over in side_bet_errors(hand, due).items():
            label = f"The {name} bet of" if name in due.side else "Envy for"
            expected = due.side[name].net_cents if name in due.side else due.envy_cents
            code = "side-bet-payout" if name in due.side else "envy-payout"
            finding = _payment_finding(
                code, hand.seat, f"{label} {place(hand.seat)}", expected, over
            )
            yield replace(finding, about=name)


def side_bet_errors(hand: Hand, due: HandResult) -> dict[str, int]:
    """What each side bet was overpaid by. Envy goes under the empty name."""
    if not hand.side_paid_cents and hand.envy_paid_cents is None:
        return {}
    over = {name: paid - due.side[name].net_cents for name, paid in hand.side_paid_cents.items()}
    if hand.envy_paid_cents is not None:
        over[""] = hand.envy_paid_cents - due.envy_cents
    return {name: cents for name, cents in over.items() if cents}


def counterparty(record: Record, pile: Pile) -> int | None:
    """Who bears a wrong main-wager payment to `pile`. All chips pass through the house's tray."""
    if pile.seat != HOUSE:
        return HOUSE
    return None if pile is record.bank else record.bank.seat


def limits(record: Record, result: Result, rules: RuleSet) -> Findings:
    wagers = {hand.seat: hand.wager_cents for hand in record.hands}
    for hand, due in _hands(record, result):
        if due.outcome == "void" or hand.seat == HOUSE:
            continue
        least, most = rules.min_wager_cents, rules.max_wager_cents
        if hand.dragon_of is not None:
            least, most = dragon_limits(wagers[hand.dragon_of], rules)
        if not least <= hand.wager_cents <= most:
            yield _over_limit(
                hand, "wager", hand.wager_cents, least, most, due.gross_cents, record.bank.seat
            )
        for name, stake in hand.side_cents.items():
            bet = rules.bets[name]
            if not bet.allows(stake):
                net = due.side[name].net_cents
                finding = _over_limit(
                    hand, f"{name} bet", stake, bet.min_cents, bet.max_cents, net, HOUSE
                )
                steps = (
                    f" Over {dollars(bet.step_cents)} it goes in steps of that."
                    if bet.step_cents
                    else ""
                )
                yield replace(finding, code="side-bet-limit", about=name, rule=finding.rule + steps)


def voids(record: Record, result: Result, rules: RuleSet) -> Findings:
    if not cards_were_seen(record):
        return
    rule = "A void after cards were seen needs a pit boss."
    by = [approval.by for approval in record.approvals if approval.of == "void"]
    signed = f"Approved by {by[-1]}." if by else "No approval is on record."
    voided = (
        [(record.bank.seat, "The round", record.void, record.hands)]
        if record.void
        else [
            (hand.seat, _subject(hand.seat), hand.void, (hand,))
            for hand in record.hands
            if hand.void
        ]
    )
    for seat, what, reason, hands in voided:
        returned = sum(hand.wager_cents + sum(hand.side_cents.values()) for hand in hands)
        returned -= sum(bet.stake_cents for h in hands for bet in result.hand(h.seat).side.values())
        message = (
            f"{what} was voided after cards were seen ({reason}), returning {dollars(returned)} "
            f"in bets whose result is unknown. {signed}"
        )
        yield Finding("void" if record.void else "void-hand", seat, message, rule, returned)


def cards_were_seen(record: Record) -> bool:
    shown = any(hand.held or hand.declared or hand.first_three for hand in record.hands)
    return record.cards_seen or shown or bool(record.bank.held)


def irregularities(record: Record, result: Result, rules: RuleSet) -> Findings:
    for event in record.irregularities:
        if event.remedy == "play-on":
            reason = event.reason.replace("-", " ").capitalize()
            message = f"{reason}: {event.note}" if event.note else f"{reason}; play went on."
            seat = record.bank.seat if event.seat is None else event.seat
            yield Finding("irregularity", seat, message, about=event.reason)


CHECKS: Final[tuple[Callable[[Record, Result, RuleSet], Findings], ...]] = (
    mis_sets,
    fouls,
    wrong_calls,
    payments,
    limits,
    voids,
    irregularities,
)


def _hands(record: Record, result: Result) -> list[tuple[Hand, HandResult]]:
    return list(zip(sorted(record.hands, key=lambda hand: hand.seat), result.hands, strict=True))


def _subject(seat: int) -> str:
    return "The dealer's hand" if seat == HOUSE else f"Seat {seat}'s hand"


def _split(setting: Setting) -> str:
    return f"{show(setting.low)} / {show(setting.high)}"


def _only_declared(due: HandResult, record: Record) -> bool:
    surrendered = any(h.seat == due.seat and h.declared == "surrender" for h in record.hands)
    return due.shown is None and due.outcome != "void" and not surrendered


def _payment_finding(
    code: str, seat: int, what: str, due: int, over: int, other: int | None = HOUSE, sign: int = 1
) -> Finding:
    """`over` is in the seat's favour; `sign` is -1 for a charge, where that means taking less."""
    gained, lost = (seat, other) if over > 0 else (other, seat)
    message = (
        f"{what} was {dollars(due + sign * over)} where {dollars(due)} was due: "
        f"{'the players' if gained is None else place(gained)} gained {dollars(abs(over))}."
    )
    return Finding(code, seat, message, "What moves must be what is due.", abs(over), gained, lost)


def _over_limit(
    hand: Hand, what: str, stake: int, least: int, most: int, net: int, payer: int
) -> Finding:
    # What the part of the bet above the limit won or lost.
    cost = abs(net) * max(stake - most, 0) // stake
    message = (
        f"Seat {hand.seat}'s {what} of {dollars(stake)} was outside the limits, and stood in full."
    )
    rule = f"This {what} must be {dollars(least)} to {dollars(most)}."
    if not cost:
        return Finding("limit", hand.seat, message, rule, 0)
    gained, lost = (hand.seat, payer) if net > 0 else (payer, hand.seat)
    message += f" The excess gained {place(gained)} {dollars(cost)}."
    return Finding("limit", hand.seat, message, rule, cost, gained, lost)
