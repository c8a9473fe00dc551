"""Books a whole round as it is played. The server supplies the dealer, time, rules and meter."""

from django.db import IntegrityError
from django.utils import timezone

from casino.db import locks
from casino.models import Staff
from paigow import catalog
from paigow.deal import HOUSE
from paigow.documents import Json
from paigow.errors import Conflict, NotAllowed
from paigow.money import dollars
from paigow.record import Record
from paigow.rules import RuleSet
from tables.live import limits, whole_rounds
from tables.models import Round, Table, stored_rules
from tables.rounds import booking, records, round_ids, same_round
from tables.rounds.same_round import CLOCK_SLACK, Difference

_THE_SERVERS = (
    "approvals",
    "corrections",
    "day",
    "shift",
    "late",
    "imported_by",
    "unconfirmed",
    "limits",
    "readings",
    "pictures",
)
_NEEDS = {"void": "a void after cards were seen", "payout": "a payout this large"}


def book_live(sent: Record, code: str, dealer: Staff, approver: Staff | None) -> tuple[Json, bool]:
    """The round's result, and whether this call booked it."""
    if sent.table not in (None, code):
        raise NotAllowed("wrong-table", f"table: this token works only at table {code}")
    if sent.dealer not in (None, dealer.username):
        raise Conflict("wrong-dealer", f"dealer: this token is {dealer.username}'s")
    sent = sent.model_copy(update={"table": code, "dealer": dealer.username})
    try:
        with locks.locked_transaction(code):
            stored = round_ids.find(sent.id, code)
            if stored and _is_sent_again(sent, stored):
                return records.current_result(stored), False
            sent = whole_rounds.claim_id(sent, [] if stored else whole_rounds.tablet_steps(sent.id))
            return _book(sent, Table.get(code), approver), True
    except IntegrityError:
        # Another table, under its own lock, took this id at the same moment.
        if Round.objects.filter(pk=sent.id).exists():
            raise Conflict("id-taken", f"id: {sent.id} is already a different round") from None
        raise


def _book(sent: Record, table: Table, approver: Staff | None) -> Json:
    now, rules = timezone.now(), table.rule_set
    for name in _THE_SERVERS:
        if getattr(sent, name):
            raise Conflict("server-supplies", f"{name}: is for the server to supply")
    if not table.is_active:
        raise Conflict("table-out-of-service", f"table: {table} is out of service")
    if not _agrees_on_rules(sent, rules):
        raise Conflict(
            "other-rules",
            f"rules: table {table} plays {rules.name}, and the record states other rules",
        )
    if sent.at and abs(whole_rounds.aware(sent.at) - now) > CLOCK_SLACK:
        raise Conflict(
            "time-differs", "at: a live round is timed by the server; only an import can backdate"
        )
    supplied: Json = {"at": now, "rules": {}}
    if table.limits:
        supplied["limits"] = limits.WholeRounds().of(sent, table.code, now, rules, live=True)
    settled = booking.prepare(sent.model_copy(update=supplied), rules, live=True)
    for bet, meter in settled.result.meters.items():
        if sent.stated_meters(rules).get(bet) not in (None, meter.before_cents):
            stands = dollars(meter.before_cents)
            raise Conflict("meter-differs", f"meter: the {bet} meter stands at {stands}")
    if needed := settled.unapproved:
        if approver is None:
            raise NotAllowed(
                "approval-needed", f"approval: {_NEEDS[needed[0]]} needs a pit boss's PIN"
            )
        settled = settled.approved(approver.username, now)
    round = whole_rounds.book_whole(table, settled, Round.Source.API)
    if round.banker != HOUSE:
        # Booking audits a player's bank against the rounds before it, and may add a finding.
        return records.current_result(round)
    result: Json = round.result
    return result | {"findings": [finding.to_json() for finding in settled.result.findings]}


def _is_sent_again(sent: Record, stored: Round) -> bool:
    """False only for another round whose id is merely alike: a program's ids are exact."""
    rules, record = stored_rules(stored.rules_id), records.full_record(stored)
    timed = sent.model_copy(update={"at": sent.at and whole_rounds.aware(sent.at)})
    found = same_round.compare(timed, rules, stored)
    if not _agrees_on_rules(sent, rules):
        found.play.append(Difference("rules", "others", rules.name))
    for name in _THE_SERVERS:
        if getattr(sent, name) and getattr(sent, name) != getattr(record, name):
            found.play.append(Difference(name, "its own", "the server's"))
    if not found.is_same and stored.id == sent.id:
        raise found.conflict(sent.id, stored)
    return found.is_same


def _agrees_on_rules(sent: Record, rules: RuleSet) -> bool:
    if "game" in sent.model_fields_set and sent.game != rules.name:
        sent.resolve_rules()  # an unknown game is bad input, not a conflict
        return False
    if sent.rules_hash not in (None, rules.digest):
        return False
    if not sent.rules and sent.rule_set is None:
        return True
    return (
        catalog.game(rules.name, sent.rules, sent.rule_set or rules.to_json()).digest
        == rules.digest
    )
