"""The rows that follow from one round. Nothing here reads or writes the database."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timezone
from typing import Final, TypeAlias

from paigow.cards import show
from paigow.deal import HOUSE
from paigow.piles import Backer, Bank, Hand, Pile, WagerBehind
from paigow.record import Record
from paigow.result import Due, HandResult, Result, WagerResult
from paigow.rotation import cover_cents
from tables.models import BankTurn, CorrectedRound, OtherDealer, PlayedHand, Wager
from tables.rounds.records import Version

Row: TypeAlias = PlayedHand | Wager | BankTurn | CorrectedRound | OtherDealer
MODELS: Final[tuple[type[Row], ...]] = (PlayedHand, Wager, BankTurn, CorrectedRound, OtherDealer)


def of(versions: Sequence[Version], *, paid: bool) -> list[Row]:
    """`versions` are the round as first booked, and after each of its corrections."""
    record, result = versions[-1]
    rows: list[Row] = [
        *_hands_of_every_version(versions),
        *wagers(record, result, paid=paid),
        *bank_turns(record),
        *other_dealers(record),
    ]
    if len(versions) > 1:
        rows.append(CorrectedRound(round_id=record.id, **totals(record, result)))
    return rows


def totals(record: Record, result: Result) -> dict[str, int | None]:
    """The columns that `Round` and `CorrectedRound` share."""
    return {
        "void": bool(record.void),
        "dice": sum(record.dice) if record.dice else None,
        "wagered_cents": sum(hand.wagered_cents for hand in record.hands),
        "house_cents": result.house_cents,
    }


def wagers(record: Record, result: Result, *, paid: bool) -> list[Wager]:
    rows = [row for hand in record.hands for row in _on_hand(record, hand, result.hand(hand.seat))]
    if record.bank.seat != HOUSE:
        rows += _in_bank(record, result)
    if not paid:
        for row in rows:
            row.paid_cents = None
    return rows


def _in_bank(record: Record, result: Result) -> Iterator[Wager]:
    bank = record.bank
    faced = sum(wager.wager_cents for hand in record.hands for wager in hand.wagers)
    in_play = sum(wager.action_cents for hand in result.hands for wager in hand.wagers)
    left = {meeting.stake: meeting.left_cents for meeting in result.meetings}
    stakes: list[Bank | Backer] = [bank, *bank.behind]
    for behind, (stake, due) in enumerate(zip(stakes, result.bank.stakes, strict=True)):
        if amount := stake.stake_cents:
            action = amount - left.get(behind, amount)
        else:  # the banker covered every wager
            amount, action = (cover_cents(cents, bank.co_bank) for cents in (faced, in_play))
        yield _main_wager(
            record,
            stake,
            due,
            kind=Wager.Kind.BANK,
            behind=behind,
            owner_seat=None if behind else bank.seat,
            amount_cents=amount,
            action_cents=action,
        )


def _on_hand(record: Record, hand: Hand, due: HandResult) -> list[Wager]:
    is_dragon = hand.dragon_of is not None
    main = _main_wager(
        record,
        hand,
        due,
        kind=Wager.Kind.DRAGON if is_dragon else Wager.Kind.MAIN,
        owner_seat=hand.dragon_of if is_dragon else hand.seat,
        amount_cents=hand.wager_cents,
        action_cents=due.action_cents,
    )
    if is_dragon and not main.player:
        main.player = next((h.player or "" for h in record.hands if h.seat == hand.dragon_of), "")
    side = [
        Wager(
            round_id=record.id,
            seat=hand.seat,
            owner_seat=main.owner_seat,
            player=main.player,
            kind=Wager.Kind.SIDE,
            bet=name,
            amount_cents=hand.side_cents[name],
            action_cents=bet.stake_cents,
            won_cents=bet.net_cents,
            envy_cents=bet.envy_cents,
            paid_cents=hand.side_paid_cents.get(name, bet.net_cents) + bet.envy_cents,
        )
        for name, bet in due.side.items()
    ]
    if hand.envy_paid_cents is not None:
        # Envy is paid to a seat in one sum, so an error in it goes with the first bet to earn any.
        envied = next((row for row in side if row.envy_cents), main)
        envied.paid_cents = (envied.paid_cents or 0) + hand.envy_paid_cents - due.envy_cents
    others = [
        _main_wager(
            record,
            wager,
            its_due,
            kind=Wager.Kind.TIP if wager.tip else Wager.Kind.MAIN,
            behind=behind,
            amount_cents=wager.wager_cents,
            action_cents=its_due.action_cents,
        )
        for behind, (wager, its_due) in enumerate(zip(hand.behind, due.behind, strict=True), 1)
    ]
    return [main, *side, *others]


def _main_wager(
    record: Record, wager: Pile | WagerBehind | Backer, due: Due, **fields: object
) -> Wager:
    return Wager(
        round_id=record.id,
        seat=due.seat,
        player=wager.player or "",
        waived=isinstance(due, WagerResult) and due.waived,
        prepaid=isinstance(due, WagerResult) and due.prepaid,
        won_cents=due.gross_cents,
        commission_cents=due.commission_cents,
        fee_cents=due.fee_cents,
        paid_cents=due.net_cents - due.fee_cents + sum(due.payment_errors(wager)),
        **fields,
    )


def bank_turns(record: Record) -> list[BankTurn]:
    bank = record.bank
    piles: list[Pile] = [*(hand for hand in record.hands if hand.dragon_of is None), bank]
    players = {pile.seat: pile.player or "" for pile in piles}
    turns = [
        BankTurn(
            seat=offer.seat,
            answer=offer.answer,
            implied=offer.implied,
            note=offer.note or "",
            at=_aware(offer.at, record),
        )
        for offer in record.offers
        if offer.of == "bank"
    ]
    # The house is never asked. Nor is a banker who deals again after a void.
    taken = BankTurn.Answer.CO_BANK if bank.co_bank else BankTurn.Answer.TAKE
    if not turns or (turns[-1].seat, turns[-1].answer) != (bank.seat, taken):
        turns.append(BankTurn(seat=bank.seat))
    turns[-1].chung = BankTurn.Chung.HALF if bank.co_bank else BankTurn.Chung.WHOLE
    for order, turn in enumerate(turns):
        turn.round_id, turn.order, turn.player = record.id, order, players.get(turn.seat, "")
    return turns


def _aware(at: datetime | None, record: Record) -> datetime | None:
    """A time with no offset has the round's."""
    offset = record.at.utcoffset() if record.at else None
    return at if not at or at.tzinfo or offset is None else at.replace(tzinfo=timezone(offset))


def hands(record: Record, result: Result, version: int = 0) -> list[PlayedHand]:
    all_entered = all(
        hand.held or hand.void or hand.declared == "surrender" for hand in record.hands
    )
    everyone = record.depth == "full" or (record.depth is None and all_entered)

    def row(pile: Pile, due: Due, wager: int, total: int, unbiased: bool) -> PlayedHand:
        shown = due.shown
        return PlayedHand(
            round_id=record.id,
            version=version,
            seat=pile.seat,
            is_bank=pile is record.bank,
            player=pile.player or "",
            wager_cents=wager,
            total_cents=total,
            cards=show(pile.held[:10]),
            surrendered=isinstance(pile, Hand) and pile.declared == "surrender",
            audited_rule=shown.house_way.rule if shown and shown.bound and shown.attempt else "",
            mis_set=bool(shown and shown.fault == "house-way"),
            unbiased=bool(shown) and unbiased,
        )

    rows = [row(record.bank, result.bank, 0, result.bank.total_cents, True)]
    for hand in record.hands:
        due = result.hand(hand.seat)
        rows.append(row(hand, due, hand.wager_cents, due.total_cents, everyone or hand.sampled))
    return rows


def _hands_of_every_version(versions: Sequence[Version]) -> list[PlayedHand]:
    entered = {hand.seat: hand for hand in versions[0].record.hands}
    rows: list[PlayedHand] = []
    dealt: list[PlayedHand] = []
    for version, (record, result) in enumerate(versions):
        its_rows = hands(record, result, version)
        rows += its_rows
        if not record.void:
            dealt = its_rows
        if version:
            restated = {hand.seat for hand in record.hands if entered.get(hand.seat, hand) != hand}
            for row in its_rows:
                row.restated = row.seat in restated
    for row in dealt:
        row.was_dealt = True
    settings = {row.seat: row for row in dealt} | {row.seat: row for row in rows if row.mis_set}
    for row in settings.values():
        row.setting_counts = bool(row.audited_rule)
    return rows


def other_dealers(record: Record) -> Iterator[OtherDealer]:
    dealers = {step.by for step in record.steps if step.by and step.kind != "handover"}
    for dealer in sorted(dealers):
        if dealer != record.dealer:
            yield OtherDealer(round_id=record.id, dealer=dealer)
