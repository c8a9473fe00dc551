"""What the server has to say about a felt, beyond the steps: the house way, the meter, the pay."""

from typing import NamedTuple

from casino import sql
from paigow.record import Record, read_record
from paigow.result import Result
from paigow.rules import RuleSet
from paigow.settlement import approvals_needed, settle
from paigow.showdown import Shown, reveal
from payouts import ledger
from tables.felt import endings
from tables.felt.state import Felt
from tables.models import Round


class Payout(NamedTuple):
    record: Record
    result: Result
    needs_approval: bool


def payout(felt: Felt) -> Payout | None:
    """What was booked as due. Before Settle there is none, so no amount can be shown."""
    if felt.stage != "settled":
        return None
    stored = sql.one(Round, felt.round_id).record
    record = read_record(stored).model_copy(update={"approvals": felt.evidence.approvals})
    result = settle(record, felt.rules)
    return Payout(record, result, "payout" in approvals_needed(record, result, felt.rules))


def shown(felt: Felt) -> dict[int, Shown]:
    """Each position whose cards are in, as first set and as it plays."""
    if not felt.bank.held:
        return {}
    record = endings.play_of(felt)
    piles = [record.bank, *(hand for hand in record.hands if hand.held and not hand.void)]
    return {pile.seat: reveal(pile, felt.rules) for pile in piles}


def meter_cents(rules: RuleSet) -> int | None:
    bet = rules.meter_bet
    if not (bet and bet.meter):
        return None
    standing = ledger.read_meter(bet.name)
    return bet.meter.seed_cents if standing is None else standing
