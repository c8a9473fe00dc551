"""Steps that end a round, its record, and what the next round starts from."""

from dataclasses import replace
from typing import TypeVar

from paigow import ENGINE_VERSION
from paigow.deal import HOUSE
from paigow.errors import BadInput, Conflict, NotAllowed
from paigow.felt import banking, moves, side_bets
from paigow.felt.attempts import as_first_set, flag_undone_first_threes
from paigow.felt.card_entry import needs
from paigow.felt.evidence import approve
from paigow.felt.state import Depth, Ending, Felt, Opening, Place, Stamp, expect
from paigow.payoff import pay_off
from paigow.piles import Bank, Hand, Moved, WagerBehind
from paigow.readings import read_piles
from paigow.record import Record
from paigow.rotation import Rotation
from paigow.rules import RuleSet
from paigow.table_limits import to_record

_Pile = TypeVar("_Pile", Bank, Hand)


def settle(felt: Felt, move: moves.Settle, stamp: Stamp) -> Felt:
    expect(felt, "cards")
    if wanted := needs(felt):
        kind, seat = wanted[0]
        whose = "the bank's" if seat == felt.bank_seat else f"seat {seat}'s"
        what = {"first-three": "first three cards", "cards": "cards", "declare": "outcome"}[kind]
        raise Conflict("cards-needed", f"Enter {whose} {what} before settling.")
    return replace(felt, stage="settled")


def approve_payout(felt: Felt, move: moves.Approve, stamp: Stamp) -> Felt:
    expect(felt, "settled")
    if not stamp.approved_by:
        raise NotAllowed("approval-needed", "This needs a pit boss's PIN.")
    return approve(felt, "payout", stamp)


def pay(felt: Felt, move: moves.Pay, stamp: Stamp) -> Felt:
    expect(felt, "settled")
    bank, hands = felt.bank, dict(felt.hands)
    for paid in move.moved:
        if paid.seat == felt.bank_seat != HOUSE:
            bank = _as_paid(bank, paid)
        elif paid.seat in hands:
            hands[paid.seat] = _as_paid(hands[paid.seat], paid)
        else:
            raise BadInput("no-hand-at-seat", f"seat {paid.seat}: has no hand in this round")
    return replace(approve(felt, "payout", stamp), stage="paid", bank=bank, hands=hands)


def _as_paid(pile: _Pile, paid: moves.Paid) -> _Pile:
    moved = {name: getattr(paid, name) for name in Moved.model_fields}
    if not paid.behind:
        return pile.model_copy(update=moved)
    if paid.behind > len(pile.behind):
        raise BadInput("payment-without-bet", f"seat {paid.seat}: has no behind #{paid.behind}")
    behind = tuple(
        each.model_copy(update=moved) if number == paid.behind else each
        for number, each in enumerate(pile.behind, 1)
    )
    return pile.model_copy(update={"behind": behind})


def finish_on_paper(felt: Felt, move: moves.FinishOnPaper, stamp: Stamp) -> Felt:
    """After Settle too: its answer may not have come, and the dealer paid from the slip."""
    if move.round not in (None, felt.round_id):
        raise Conflict(
            "round-over", f"Round {move.round} is over. Tell the pit that it has a slip."
        )
    if felt.stage == "bets" and (felt.banker or felt.rules.banking != "players"):
        felt = banking.close_offers(felt, stamp)
    return replace(felt, stage="slip")


def record_of(felt: Felt) -> Record:
    """The round's record as far as the felt knows it: the books add who, where and when."""
    evidence = flag_undone_first_threes(felt).evidence

    def recorded(hand: Hand) -> Hand:
        changes = as_first_set(felt, hand) | {"sampled": hand.seat == evidence.drawn}
        changes["side_paid_cents"] = side_bets.outliving_void(felt, hand) | hand.side_paid_cents
        # Only a round that pushes every wager settles with a seat neither shown nor called.
        if not (hand.held or hand.declared or hand.void or felt.void):
            changes["declared"] = "push"
        return hand.model_copy(update=changes)

    bank: Bank = felt.bank.model_copy(update=as_first_set(felt, felt.bank))
    voided = felt.void is not None or any(hand.void for hand in felt.hands.values())
    hands = tuple(recorded(hand) for _, hand in sorted(felt.hands.items()))
    approvals = evidence.approvals
    return Record(
        id=felt.round_id,
        game=felt.rules.name,
        depth=felt.opening.depth,
        limits=to_record(felt.limits, felt.rules),
        dice=felt.dice or None,
        bank=bank,
        hands=hands,
        void=felt.void,
        # Every void after cards were seen was approved, and none before needed it.
        cards_seen=voided and evidence.cards_seen and any(a.of == "void" for a in approvals),
        offers=felt.offers,
        irregularities=evidence.flags,
        approvals=approvals,
        readings=read_piles(evidence.readings, (bank, *hands), felt.rules),
        pictures=tuple(reading.picture for reading in evidence.readings),
    )


def carry_over(felt: Felt, number: int, rules: RuleSet, depth: Depth, draw: int) -> Opening:
    """The opening that follows `felt`: its next round, or the same one under new rules."""
    rotation, banker, stake = felt.rotation, None, felt.opening.last_stake_cents
    backers = felt.opening.last_backers
    if felt.stage == "void":
        # The same bank deals again.
        banker = felt.banker
    elif felt.is_over and felt.banker:
        rotation = rotation.after_player_bank(felt.seats[felt.banker.seat].key, felt.rules)
        stake = felt.banker.stake_cents if felt.rules.banking == "players" else None
        backers = felt.banker.behind
    elif felt.is_over:
        by_size = sorted(felt.bettors.values(), key=lambda place: place.wager_cents)
        wagers = {place.key: place.wager_cents for place in by_size}
        rotation = rotation.after_house_bank(wagers, felt.seating, felt.rules)
    if _bank_rules(rules) != _bank_rules(felt.rules):
        rotation, banker, stake = Rotation(), None, None
    decided = _tips_decided(felt)
    takers = [hand.dragon_of for hand in felt.hands.values() if hand.dragon_of and not felt.void]
    return Opening(
        number=number,
        rules=rules.digest,
        depth=depth,
        draw=draw,
        seats={
            seat: _standing_bets(rules, p, tips_stay=seat not in decided)
            for seat, p in felt.seats.items()
            if seat <= rules.seats
        },
        rotation=rotation,
        last_backers=backers if stake else (),
        banker=banker,
        last_dragon=takers[0] if takers else felt.opening.last_dragon,
        engine=ENGINE_VERSION,
        follows=_ending(felt),
        new_rules=rules.digest != felt.rules.digest,
    ).model_copy(update={"last_stake_cents": stake})


def _ending(felt: Felt) -> Ending | None:
    if felt.stage == "void":
        return Ending(
            round=felt.round_id,
            void=felt.void,
            settled=side_bets.settled_before_void(felt),
            taken=side_bets.taken_before_deal(felt),
            fees_taken=felt.rules.fees_before_dice,
        )
    if felt.stage == "slip":
        return Ending(round=felt.round_id)
    return None if felt.is_over else felt.opening.follows


def _bank_rules(rules: RuleSet) -> tuple[object, ...]:
    """The settings that a circuit of the bank cannot outlive."""
    return rules.banking, rules.seats, rules.co_bank


def _tips_decided(felt: Felt) -> set[int]:
    """The seats whose bets for the dealer come off. One that neither won nor lost stays up."""
    tipping = {seat for seat, place in felt.bettors.items() if any(w.tip for w in place.behind)}
    if not tipping or felt.stage != "paid":
        return tipping if felt.stage == "slip" else set()
    hands = pay_off(record_of(felt), felt.rules).hands
    return {hand.seat for hand in hands if any(w.tip and w.gross_cents for w in hand.behind)}


def _standing_bets(rules: RuleSet, place: Place, *, tips_stay: bool) -> Place:
    """What carries forward, less anything that these rules do not take."""
    side = {name: cents for name, cents in place.side_cents.items() if name in rules.bets}
    behind: list[WagerBehind] = []
    for wager in place.behind:
        if tips_stay if wager.tip else sum(not each.tip for each in behind) < rules.backline:
            behind.append(wager.model_copy(update={"prepaid": wager.prepaid and rules.prepay}))
    prepaid = place.prepaid and rules.prepay
    return place.model_copy(
        update={"side_cents": side, "prepaid": prepaid, "behind": tuple(behind)}
    )
