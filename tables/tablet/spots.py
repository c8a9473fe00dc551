"""What the tablet draws at each position on the felt."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from casino.templatetags.chung import chips
from paigow.cards import Cards
from paigow.deal import HOUSE
from paigow.felt import banking, card_entry, dealing, fees, side_bets
from paigow.felt.state import Felt
from paigow.limit_audit import wager_limits
from paigow.piles import Hand
from paigow.ranks import describe
from paigow.setting import Setting
from paigow.showdown import Shown, is_bound, outcome_of
from paigow.side_settlement import first_three_nets
from tables.live import booked_result
from tables.tablet import stake_sheet
from tables.tablet.pay_screen import PayInstruction


class Tag(NamedTuple):
    text: str
    tone: str = "plain"


class EarlyBet(NamedTuple):
    """A side bet that is settled before the rest of the cards are dealt."""

    title: str
    net_cents: int


@dataclass(frozen=True)
class Spot:
    """Equal spots are drawn alike, so one holds all that its templates show."""

    seat: int
    taken: bool
    name: str
    wager_cents: int
    side: tuple[tuple[str, int], ...]
    behind: tuple[str, ...]  # what else stands at the seat, in a few words
    in_play: bool
    shown: Shown | None
    reads: tuple[str, ...]  # the low and the high hand, in words
    first_three: Cards
    early: tuple[EarlyBet, ...]
    outcome: str
    due: Tag | None  # what to pay or take
    tags: tuple[Tag, ...]
    chung: str
    calls: tuple[str, ...]  # the outcomes that the dealer may call
    may_surrender: bool
    loses_unseen: bool  # a side bet, unless its cards are entered
    is_next: bool  # to be called

    @property
    def label(self) -> str:
        return "Dealer's hand" if self.seat == HOUSE else f"Seat {self.seat}"

    @property
    def setting(self) -> Setting | None:
        """As it plays, or as it fouled."""
        return (self.shown.plays or self.shown.attempt) if self.shown else None


def spots(felt: Felt, stops: list[PayInstruction], named: dict[str, str]) -> list[Spot]:
    """Every position, the house's first. There are `stops` once the round is settled."""
    shown, turns = booked_result.shown(felt), _turn_tags(felt)
    placed = felt.hands or dealing.close_bets(felt).hands
    # The books have the last word: a stake may have run out.
    booked = {stop.seat: stop.outcome for stop in stops if stop.seat in felt.hands}
    outcomes = booked or _outcomes(felt, shown)
    due = {
        stop.seat: Tag(f"{stop.verb} {stop.amount}", "win" if stop.cents > 0 else "lose")
        for stop in stops
        if stop.cents and stop.seat != HOUSE and not stake_sheet.is_needed(felt)
    }
    all_push = card_entry.all_push(felt)
    losing = {seat for seats in side_bets.losing_unseen(felt).values() for seat in seats}
    to_call = next((seat for kind, seat in card_entry.needs(felt) if kind == "declare"), None)

    def spot(seat: int) -> Spot:
        hand, pile, outcome = felt.hands.get(seat), shown.get(seat), outcomes.get(seat, "")
        bets = placed.get(seat)
        wager, side = (bets.wager_cents, bets.side_cents) if bets else (0, {})
        live = hand if hand and not hand.void else None
        unseen = live is not None and not (live.held or is_bound(live, felt.rules) or all_push)
        return Spot(
            seat=seat,
            taken=seat in felt.seats or hand is not None,
            name=_name(felt, seat, named),
            wager_cents=wager,
            side=tuple((felt.rules.bets[name].title, cents) for name, cents in side.items()),
            behind=tuple(_behind(felt, seat, bets)),
            in_play=live is not None,
            shown=pile,
            reads=_reads(felt, pile),
            first_three=(live and live.first_three) or (),
            early=tuple(_early_bets(felt, live)) if live else (),
            outcome=outcome,
            due=due.get(seat),
            tags=(
                *(_limit_tags(felt, bets) if bets else ()),
                *_card_tags(felt, live, pile, outcome),
                *turns[seat],
            ),
            chung=_chung(felt) if seat == felt.bank_seat else "",
            calls=("win", "push", "lose") if unseen and felt.opening.depth != "full" else (),
            may_surrender=unseen and seat != felt.evidence.drawn,
            loses_unseen=seat in losing,
            is_next=seat == to_call and bool(felt.bank.held),
        )

    return [spot(seat) for seat in range(felt.rules.seats + 1)]


def _name(felt: Felt, seat: int, named: dict[str, str]) -> str:
    hand, place = felt.hands.get(seat), felt.seats.get(seat)
    if hand and hand.dragon_of:
        return f"Dragon · seat {hand.dragon_of}"
    if place is None:
        return ""
    first = min(number for number, other in felt.seats.items() if other.key == place.key)
    if place.player in named:
        return named[place.player]
    return place.player or ("" if first == seat else f"With seat {first}")


def _behind(felt: Felt, seat: int, bets: Hand | None) -> Iterator[str]:
    if felt.banker and seat == felt.bank_seat and felt.banker.behind:
        yield f"Stake {chips(felt.banker.stake_cents or 0)}"
        yield f"Backed {chips(sum(backer.stake_cents for backer in felt.banker.behind))}"
    if bets is None:
        return
    if bets.prepaid:
        yield "Prepaid"
    if others := [chips(wager.wager_cents) for wager in bets.behind if not wager.tip]:
        yield f"+{' +'.join(others)}"
    if tips := sum(wager.wager_cents for wager in bets.behind if wager.tip):
        yield f"Dealer {chips(tips)}"


def _chung(felt: Felt) -> str:
    if felt.banker:
        return "co-bank" if felt.banker.co_bank else "bank"
    return "" if felt.rules.banking == "players" else "house"


def _reads(felt: Felt, pile: Shown | None) -> tuple[str, ...]:
    if not (pile and pile.plays):
        return ()
    strengths = felt.rules.setter.strengths(pile.plays.low, pile.plays.high)
    # These stand under card faces, where a ten is 10.
    return tuple(re.sub(r"\bT\b", "10", describe(strength)) for strength in strengths)


def _early_bets(felt: Felt, hand: Hand) -> Iterator[EarlyBet]:
    # Beside the seat's net, it would read as still to be paid.
    if felt.stage == "settled":
        return
    for name, net in first_three_nets(hand, felt.rules).items():
        bet = felt.rules.bets[name]
        yield EarlyBet(bet.title, net + (hand.side_cents[name] if bet.meter else 0))


def _outcomes(felt: Felt, shown: dict[int, Shown]) -> dict[int, str]:
    """Each hand's outcome, as far as its cards or its call give it."""
    outcomes = {seat: "void" for seat, hand in felt.hands.items() if hand.void}
    bank = shown.get(felt.bank_seat)
    if bank is None:
        return outcomes
    if card_entry.all_push(felt):
        return outcomes | {hand.seat: "push" for hand in felt.live}
    for hand in felt.live:
        if hand.declared == "surrender":
            outcomes[hand.seat] = "surrender"
        elif hand.held or hand.declared:
            plays = shown[hand.seat].plays if hand.held else None
            outcomes[hand.seat] = outcome_of(hand, plays, bank.plays or bank.house_way, felt.rules)
    return outcomes


def _limit_tags(felt: Felt, hand: Hand) -> Iterator[Tag]:
    rules = felt.rules
    within = [rules.bets[name].allows(cents) for name, cents in hand.side_cents.items()]
    for wager in hand.wagers:
        least, most = wager_limits(wager, felt.bank_seat, rules, felt.limits)
        within.append(least <= wager.wager_cents <= most)
    if hand.seat != HOUSE and not all(within):
        # Once the bank has shown, the tag shares its row with the seat's outcome.
        yield Tag("Limit" if felt.bank.held else "Outside limits", "red")


def _card_tags(felt: Felt, hand: Hand | None, pile: Shown | None, outcome: str) -> Iterator[Tag]:
    if pile and pile.fault:
        yield Tag("Reset" if pile.plays else "Foul", "red")
    if hand is None or felt.stage == "settled":
        return
    if hand.seat == felt.evidence.drawn:
        yield Tag("Drawn", "gold")
    if hand.held and hand.declared not in (None, outcome):
        yield Tag(f"Called {hand.declared}", "red")


def _turn_tags(felt: Felt) -> dict[int, list[Tag]]:
    """Where the first pile, the bank and the dragon hand are on their way round the table."""
    tags: dict[int, list[Tag]] = {seat: [] for seat in range(felt.rules.seats + 1)}
    if felt.first_seat is not None and not felt.bank.held:
        tags[felt.first_seat].append(Tag("First pile", "gold"))
    if felt.stage == "bets":
        said = {"pass": "Passed", "short": "Cannot cover", "ineligible": "May not bank"}
        for offer in felt.offers:
            if offer.answer in said and offer.seat in felt.seats:
                tags[offer.seat] = [Tag(said[offer.answer])]
        tags |= {seat: [Tag("May not bank")] for seat in banking.barred(felt)}
        if offered := banking.offered_seat(felt):
            tags[offered] = [Tag("Bank offered", "gold")]
        owed: Counter[int] = Counter()
        for (seat, _), cents in fees.collected_cents(felt).items():
            owed[seat] += cents
        tags |= {seat: [Tag(f"Fee {chips(cents)}", "gold")] for seat, cents in owed.items()}
    if dealing.dragon_queue(felt) and (dragon := dealing.dragon_seat(felt)):
        tags[dragon].append(Tag("Dragon", "gold"))
    return tags
