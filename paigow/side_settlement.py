"""Settles a round's side bets: pay lines, the meter, the round's cap and envy."""

from dataclasses import replace
from typing import TypeAlias

from paigow.cards import Cards
from paigow.deal import HOUSE
from paigow.record import Hand, Pile, Record
from paigow.result import MeterResult, SideResult
from paigow.rules import RuleSet
from paigow.sidebets import Line, SideBet

# By seat, then by the bet's name.
SideResults: TypeAlias = dict[int, dict[str, SideResult]]


def settle_side_bets(
    record: Record, live: list[Hand], rules: RuleSet
) -> tuple[SideResults, MeterResult | None]:
    """`live` holds the hands that are not void, in the order of comparison."""
    results: SideResults = {hand.seat: {} for hand in live}
    meter = None
    for bet in rules.side_bets:
        bettors = [hand for hand in live if bet.name in hand.side_cents]
        seed = bet.meter.seed_cents if bet.meter else 0
        before = seed if record.meter_cents is None else record.meter_cents
        percent = bet.meter.percent if bet.meter else 0
        added = sum(hand.side_cents[bet.name] * percent // 100 for hand in bettors)
        standing, reseeded = before + added, 0
        for hand in bettors:
            stake = hand.side_cents[bet.name]
            line = line_of(bet, hand, record.bank.held, stake, standing)
            taken = line.meter_share_cents(standing) if line else 0
            net = bet.net_cents(line, stake, standing)
            results[hand.seat][bet.name] = SideResult(stake, net, line.name if line else "", taken)
            standing -= taken
            if taken and not standing:
                standing, reseeded = seed, reseeded + seed
        if bet.meter:
            meter = MeterResult(bet.name, before, added, reseeded, standing)
    _share_cap(results, rules)
    _flag_for_tax(results, rules)
    return results, meter


def line_of(
    bet: SideBet, pile: Pile, bank: Cards, stake_cents: int | None = None, meter_cents: int = 0
) -> Line | None:
    """The line that a pile is paid on. Without its cards there is none."""
    cards: Cards | None = pile.held
    if bet.judged_on == "first-three":
        cards = pile.first_three if isinstance(pile, Hand) else None
    return bet.best_line(cards, bank, stake_cents, meter_cents) if cards else None


def _share_cap(results: SideResults, rules: RuleSet) -> None:
    """Cuts the wins pro rata to the round's cap. The meter's bet is the players' own money."""
    wins = [
        (bets, name)
        for bets in results.values()
        for name in bets
        if bets[name].net_cents > 0 and not rules.bets[name].meter
    ]
    total, cap = sum(bets[name].net_cents for bets, name in wins), rules.side_cap_cents
    if cap is None or total <= cap:
        return
    shares = [bets[name].net_cents * cap // total for bets, name in wins]
    odd_cents = cap - sum(shares)
    for place, ((bets, name), share) in enumerate(zip(wins, shares, strict=True)):
        bets[name] = replace(bets[name], net_cents=share + (place < odd_cents))


def _flag_for_tax(results: SideResults, rules: RuleSet) -> None:
    for bets in results.values():
        for name, bet in bets.items():
            if bet.net_cents >= max(rules.tax_amount_cents, rules.tax_multiple * bet.stake_cents):
                bets[name] = replace(bet, taxable=True)


def settle_envy(record: Record, live: list[Hand], rules: RuleSet) -> dict[int, int]:
    """Envy by seat."""
    envy = {hand.seat: 0 for hand in live}
    piles: list[Pile] = [record.bank, *(hand for hand in live if hand.dragon_of is None)]
    piles = [pile for pile in piles if pile.seat != HOUSE]
    for bet in rules.side_bets:
        floor = bet.envy_from_cents
        envious = [h for h in live if floor and h.side_cents.get(bet.name, 0) >= floor]
        for pile in piles if envious else ():
            line = line_of(bet, pile, record.bank.held)
            if not (line and line.envy_cents):
                continue
            for hand in envious:
                if not _same_player(hand, pile):
                    envy[hand.seat] += line.envy_cents
    return envy


def _same_player(hand: Hand, other: Pile) -> bool:
    other_owner = (other.second_of if isinstance(other, Hand) else None) or other.seat
    same_name = hand.player is not None and hand.player == other.player
    return same_name or (hand.second_of or hand.seat) == other_owner
