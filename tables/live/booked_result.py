"""What is shown beside a felt's own state: the house-way check, the meter and the payouts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from casino.db import sql
from paigow import deal, money
from paigow.documents import Json
from paigow.felt import endings
from paigow.felt.state import Felt
from paigow.payoff import pay_off
from paigow.record import read_record
from paigow.result import BankResult, Due, HandResult, Result, SideResult, WagerResult
from paigow.result_json import BackerJson, HandJson, PositionJson, ResultJson, WagerJson
from paigow.rules import RuleSet
from paigow.settlement import approvals_needed
from paigow.showdown import Shown, reveal
from payouts import ledger
from tables.models import Round
from tables.rounds import records


@dataclass(frozen=True, slots=True, kw_only=True)
class BookedResult(Result):
    """A round's amounts, read back from the books. Only its JSON has the cards and findings."""

    round: Round

    def to_json(self) -> Json:
        return records.current_result(self.round)


class Payout(NamedTuple):
    result: BookedResult
    needs_approval: bool


def payout(felt: Felt) -> Payout | None:
    """What was booked as due. Before Settle there is none, so no amount can be shown."""
    if felt.stage != "settled":
        return None
    result = _booked(sql.one(Round, felt.round_id), felt)
    return Payout(result, "payout" in approvals_needed(endings.record_of(felt), result, felt.rules))


def shown(felt: Felt) -> dict[int, Shown]:
    """Each position whose cards are in, as first set and as it plays."""
    if not felt.bank.held:
        return {}
    record = endings.record_of(felt)
    piles = [record.bank, *(hand for hand in record.hands if hand.held and not hand.void)]
    return {pile.seat: reveal(pile, felt.rules) for pile in piles}


def meters_cents(rules: RuleSet) -> dict[str, int]:
    """Where each of a game's meters stands, by its bet."""
    return {
        bet: rule.seed_cents if (standing := ledger.read_meter(bet)) is None else standing
        for bet, rule in rules.meters.items()
    }


def _booked(round: Round, felt: Felt) -> BookedResult:
    stored = ResultJson(**round.result, findings=[])
    hands = tuple(_hand(hand, felt) for hand in stored.hands)
    seat, share = stored.bank.seat, 0
    due = _amounts(seat, stored.bank)
    if felt.bank.co_bank:
        # Whatever the hands won or lost, and the banker did not, is the house's half.
        share = -sum(w.gross_cents for hand in hands for w in hand.wagers) - due["gross_cents"]
    backers = tuple(Due(**_amounts(seat, backer)) for backer in stored.bank.behind)
    bank = BankResult(house_share_cents=share, behind=backers, **due)
    # A result is stored with its meetings only if the banker has backers.
    met = pay_off(read_record(round.record), felt.rules).meetings if felt.bank.stake_cents else ()
    order = deal.comparison_order(felt.first_seat, felt.rules)
    played = tuple(seat for seat in order if seat in felt.hands)
    return BookedResult(round.id, felt.first_seat, bank, hands, played, meetings=met, round=round)


def _hand(stored: HandJson, felt: Felt) -> HandResult:
    side = {}
    for name, stake in felt.hands[stored.seat].side_cents.items():
        net, line = money.parse(stored.side[name]), stored.lines.get(name, "")
        # The stored result says only that one of the hand's bets is taxable.
        side[name] = SideResult(stake, net, line, taxable=stored.tax)
    return HandResult(
        shown=None,
        outcome=stored.outcome,
        action_cents=money.parse(stored.action),
        side=side,
        envy_cents=money.parse(stored.envy),
        behind=tuple(_behind(stored.seat, wager) for wager in stored.behind),
        **_amounts(stored.seat, stored),
    )


def _behind(seat: int, stored: WagerJson) -> WagerResult:
    return WagerResult(
        outcome=stored.outcome,
        action_cents=money.parse(stored.action),
        tip=stored.tip,
        **_amounts(seat, stored),
    )


def _amounts(seat: int, stored: PositionJson | WagerJson | BackerJson) -> dict[str, Any]:
    commission = money.parse(stored.commission)
    return {
        "seat": seat,
        "gross_cents": money.parse(stored.net) + commission,
        "commission_cents": commission,
        "fee_cents": 0 if isinstance(stored, BackerJson) else money.parse(stored.fee),
    }
