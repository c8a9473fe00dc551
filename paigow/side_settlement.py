"""Settles a round's side bets: pay lines, meters, caps and envy."""

from dataclasses import replace
from typing import TypeAlias

from paigow.cards import Cards
from paigow.deal import HOUSE
from paigow.meters import MeterResult, MeterRule, Pot
from paigow.piles import Hand, Pile
from paigow.record import Record
from paigow.result import SideResult
from paigow.rules import RuleSet
from paigow.sidebets import PayLine, SideBet, names_of

# By seat, then by the bet's name.
SideResults: TypeAlias = dict[int, dict[str, SideResult]]


def settle_side_bets(
    record: Record, hands: list[Hand], rules: RuleSet
) -> tuple[SideResults, dict[str, MeterResult]]:
    """The bets that have action. `hands` are the round's, in the order of comparison."""
    results: SideResults = {hand.seat: {} for hand in hands}
    meters = {}
    for bet in rules.side_bets:
        bettors = [hand for hand in hands if _has_action(bet, hand, record)]
        if bet.meter:
            meters[bet.name] = _run_meter(bet, bet.meter, bettors, results, record, rules)
            continue
        for hand in bettors:
            results[hand.seat][bet.name] = _judge(bet, hand, record, rules)
        _share_cap(results, {bet.name}, bet.round_cap_cents)
    # A meter's bet is the players' own money.
    _share_cap(results, rules.bets.keys() - rules.meters, rules.side_cap_cents)
    _add_envy(results, record, hands, rules)
    return results, meters


def _judge(
    bet: SideBet, hand: Hand, record: Record, rules: RuleSet, meter_cents: int = 0
) -> SideResult:
    stake = hand.side_cents[bet.name]
    lines: tuple[PayLine, ...] = ()
    if _judged_cards(bet, hand) or record.settled_by.bank_lines_pay_unseen:
        lines = lines_of(bet, hand, record.bank.held, rules, stake, meter_cents)
    taken = sum(line.meter_share_cents(meter_cents) for line in lines)
    return SideResult(stake, bet.net_cents(lines, stake, meter_cents), names_of(lines), taken)


def _run_meter(
    bet: SideBet,
    rule: MeterRule,
    bettors: list[Hand],
    results: SideResults,
    record: Record,
    rules: RuleSet,
) -> MeterResult:
    """Adds every bet to the meter, then pays each bettor from it as it stands."""
    before = record.stated_meters(rules).get(bet.name, rule.seed_cents)
    given = sum(hand.side_cents[bet.name] * rule.percent // 100 for hand in bettors)
    standing, reserved = rule.plus(Pot(before), given)
    reseeded = 0
    for hand in bettors:
        due = results[hand.seat][bet.name] = _judge(bet, hand, record, rules, standing)
        standing -= due.from_meter_cents
        if due.from_meter_cents and not standing:
            standing, reseeded = rule.seed_cents, reseeded + rule.seed_cents
    return MeterResult(rule, before, given - reserved, reserved, reseeded, standing)


def first_three_nets(hand: Hand, rules: RuleSet) -> dict[str, int]:
    """What a hand's bets on its first three cards win or lose, as soon as those cards are in."""
    bets = [(rules.bets[name], stake) for name, stake in hand.side_cents.items()]
    return {
        bet.name: bet.net_cents(lines_of(bet, hand, (), rules, stake), stake)
        for bet, stake in bets
        if bet.judged_on == "first-three" and hand.first_three
    }


def lines_of(
    bet: SideBet,
    pile: Pile,
    bank: Cards,
    rules: RuleSet,
    stake_cents: int | None = None,
    meter_cents: int = 0,
) -> tuple[PayLine, ...]:
    """The lines that a pile is paid on. Without its cards, those that the bank's alone make."""
    cards = _judged_cards(bet, pile)
    if not cards and bet.judged_on == "hand-and-bank":
        # The bank's cards are only half of what such a bet's `hand` pattern is about.
        bet = bet.model_copy(update={"judged_on": "hand"})
    return bet.paying_lines(rules.setter, cards, bank, stake_cents, meter_cents)


def _judged_cards(bet: SideBet, pile: Pile) -> Cards:
    if bet.judged_on != "first-three":
        return pile.held
    return (pile.first_three or ()) if isinstance(pile, Hand) else ()


def _has_action(bet: SideBet, hand: Hand, record: Record) -> bool:
    if bet.name not in hand.side_cents:
        return False
    if not (record.void or hand.void):
        return True
    was_paid = bet.judged_on == "first-three" and bet.name in hand.side_paid_cents
    return was_paid and bool(hand.first_three) and record.settled_by.paid_bets_outlive_void


def _share_cap(results: SideResults, names: set[str], cap: int | None) -> None:
    """Cuts a round's wins on these bets pro rata, so that together they come to `cap`."""
    if cap is None:
        return
    wins = [
        (bets, name)
        for bets in results.values()
        for name in bets
        if bets[name].net_cents > 0 and name in names
    ]
    total = sum(bets[name].net_cents for bets, name in wins)
    if total <= cap:
        return
    shares = [bets[name].net_cents * cap // total for bets, name in wins]
    odd_cents = cap - sum(shares)
    for place, ((bets, name), share) in enumerate(zip(wins, shares, strict=True)):
        bets[name] = replace(bets[name], net_cents=share + (place < odd_cents))


def _add_envy(results: SideResults, record: Record, hands: list[Hand], rules: RuleSet) -> None:
    live = [hand for hand in hands if not (record.void or hand.void)]
    piles: list[Pile] = [record.bank, *(hand for hand in live if hand.dragon_of is None)]
    for bet in rules.side_bets:
        floor = bet.envy_from_cents
        envious = [h for h in live if floor and h.side_cents.get(bet.name, 0) >= floor]
        for pile in piles if envious else ():
            if pile.seat == HOUSE or not _judged_cards(bet, pile):
                continue
            envy = sum(line.envy_cents for line in lines_of(bet, pile, record.bank.held, rules))
            if not envy:
                continue
            for hand in envious:
                if not _same_player(hand, pile):
                    so_far = results[hand.seat][bet.name]
                    earned = so_far.envy_cents + envy
                    results[hand.seat][bet.name] = replace(so_far, envy_cents=earned)


def flagged_for_tax(bet: SideResult, record: Record, rules: RuleSet) -> SideResult:
    least = max(rules.tax_amount_cents, rules.tax_multiple * bet.stake_cents)
    return replace(bet, taxable=True) if bet.taxed_win_cents(record.settled_by) >= least else bet


def _same_player(hand: Hand, other: Pile) -> bool:
    other_owner = (other.second_of if isinstance(other, Hand) else None) or other.seat
    same_name = hand.player is not None and hand.player == other.player
    return same_name or (hand.second_of or hand.seat) == other_owner
