"""What the tablet draws at each position on the felt."""

from dataclasses import dataclass, field
from typing import NamedTuple

from paigow.cards import Cards
from paigow.deal import HOUSE
from paigow.documents import Json
from paigow.money import plain
from paigow.ranks import describe
from paigow.record import Hand
from paigow.setting import Setting
from paigow.showdown import Shown, is_bound, outcome_of, pushes_all
from paigow.side_settlement import line_of
from tables.felt import banking, dealing, showing
from tables.felt.state import Felt


class Tag(NamedTuple):
    text: str
    tone: str = "plain"


class EarlyBet(NamedTuple):
    """A side bet that is settled before the rest of the cards are dealt."""

    title: str
    line: str
    net_cents: int


@dataclass
class Spot:
    seat: int
    taken: bool = False
    name: str = ""
    wager_cents: int = 0
    side: list[tuple[str, int]] = field(default_factory=list)
    hand: Hand | None = None  # while it is in play
    setting: Setting | None = None  # as it plays, or as it fouled
    reads: tuple[str, str] = ("", "")  # the low and the high hand, in words
    shown: Shown | None = None
    first_three: Cards = ()
    early: list[EarlyBet] = field(default_factory=list)
    outcome: str = ""
    tags: list[Tag] = field(default_factory=list)
    chung: str = ""
    need: str = ""  # the step that it waits for
    may_declare: bool = False
    may_surrender: bool = False
    editor: Json = field(default_factory=dict)  # what the seat's dialog opens with

    @property
    def label(self) -> str:
        return "Dealer's hand" if self.seat == HOUSE else f"Seat {self.seat}"


def spots(felt: Felt, shown: dict[int, Shown]) -> list[Spot]:
    """Every position, the house's first."""
    drawn = [_spot(felt, seat, shown) for seat in range(felt.rules.seats + 1)]
    for kind, seat in reversed(showing.needs(felt)):
        drawn[seat].need = kind
    for seat, tag in _turn_tags(felt).items():
        drawn[seat].tags.append(tag)
    if felt.first_seat is not None and not felt.bank.held:
        drawn[felt.first_seat].tags.insert(0, Tag("First pile", "gold"))
    co_bank = felt.banker and felt.banker.co_bank
    if felt.banker or felt.rules.banking != "players":
        drawn[felt.bank_seat].chung = "co-bank" if co_bank else "bank" if felt.banker else "house"
    return drawn


def _spot(felt: Felt, seat: int, shown: dict[int, Shown]) -> Spot:
    rules, place, hand = felt.rules, felt.seats.get(seat), felt.hands.get(seat)
    spot = Spot(seat, taken=bool(place or hand), name=(place and place.player) or "")
    if bets := hand or felt.bettors.get(seat):
        spot.wager_cents = bets.wager_cents
        spot.side = [(rules.bets[name].title, cents) for name, cents in bets.side_cents.items()]
        within = rules.min_wager_cents <= bets.wager_cents <= rules.max_wager_cents and all(
            rules.bets[name].allows(cents) for name, cents in bets.side_cents.items()
        )
        if not within and seat != HOUSE:
            # Once the bank has shown, the tag shares its row with the seat's outcome.
            spot.tags.append(Tag("Limit" if felt.bank.held else "Outside limits", "red"))
    elif seat == HOUSE and felt.banker:
        spot.wager_cents = felt.banker.house_wager_cents
    if place:
        side = {name: plain(cents) for name, cents in place.side_cents.items()}
        spot.editor = {"player": spot.name, "wager": plain(place.wager_cents), "side": side}
        first = min(other for other, key in felt.seating.items() if key == place.key)
        if first != seat:
            spot.name = spot.name or f"With seat {first}"
    if pile := shown.get(seat):
        spot.shown, spot.setting = pile, pile.plays or pile.attempt
        if pile.plays:
            low, high = rules.setter.strengths(pile.plays.low, pile.plays.high)
            spot.reads = (describe(low), describe(high))
        if pile.fault:
            spot.tags.append(Tag("Reset" if pile.plays else "Foul", "red"))
    if hand:
        _add_hand(spot, felt, hand, shown)
    return spot


def _add_hand(spot: Spot, felt: Felt, hand: Hand, shown: dict[int, Shown]) -> None:
    rules = felt.rules
    if hand.dragon_of:
        spot.name = f"Dragon · seat {hand.dragon_of}"
    if hand.void:
        spot.outcome = "void"
        return
    spot.hand, spot.first_three = hand, hand.first_three or ()
    spot.may_surrender = not is_bound(hand) and not hand.held
    spot.may_declare = spot.may_surrender and felt.opening.depth != "full"
    for name, stake in hand.side_cents.items():
        bet = rules.bets[name]
        line = line_of(bet, hand, felt.bank.held, stake)
        if bet.judged_on == "first-three" and hand.first_three:
            spot.early.append(
                EarlyBet(bet.title, line.name if line else "", bet.net_cents(line, stake))
            )
    if bank := shown.get(felt.bank_seat):
        if pushes_all(felt.bank, rules):
            spot.outcome, spot.may_declare, spot.may_surrender = "push", False, False
        elif hand.declared == "surrender":
            spot.outcome = "surrender"
        elif hand.held or hand.declared:
            plays = spot.shown.plays if spot.shown else None
            spot.outcome = outcome_of(hand, plays, bank.plays or bank.house_way, rules)
    if hand.seat == felt.evidence.drawn:
        spot.tags.append(Tag("Drawn", "gold"))
    if hand.held and hand.declared not in (None, spot.outcome):
        spot.tags.append(Tag(f"Called {hand.declared}", "red"))


def _turn_tags(felt: Felt) -> dict[int, Tag]:
    """Where the bank and the dragon hand are on their way round the table."""
    tags: dict[int, Tag] = {}
    if felt.stage == "bets":
        said = {"pass": "Passed", "short": "Cannot cover", "ineligible": "May not bank"}
        tags = {
            o.seat: Tag(said[o.answer])
            for o in felt.offers
            if o.answer in said and o.seat in felt.seats
        }
        tags |= dict.fromkeys(banking.barred(felt), Tag("May not bank"))
        if offered := banking.offered_seat(felt):
            tags[offered] = Tag("Bank offered", "gold")
    if dealing.dragon_queue(felt) and (dragon := dealing.dragon_seat(felt)):
        tags[dragon] = Tag("Dragon", "gold")
    return tags
