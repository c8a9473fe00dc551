"""Between a round's record and its rows."""

from dataclasses import asdict, fields
from datetime import date
from typing import NamedTuple

from django.db.models import Q, QuerySet

from paigow import catalog, result
from paigow.documents import Json
from paigow.errors import BadInput
from paigow.record import Record, read_record
from paigow.rules import RuleSet
from paigow.settlement import settle
from tables.models import Finding, Payment, Round, stored_rules


class Version(NamedTuple):
    """A round as it was first booked, or after one of its corrections."""

    record: Record
    result: result.Result


def with_history(rounds: QuerySet[Round]) -> QuerySet[Round]:
    """Fetches what `full_json` needs, in a fixed number of queries."""
    return rounds.select_related("payment").prefetch_related("corrections")


def full_json(round: Round) -> Json:
    """The whole record, able to stand alone: as settled, then as paid, then its corrections."""
    record: Json = dict(round.record)
    try:
        changes = round.payment.changes
    except Payment.DoesNotExist:
        changes = {"unconfirmed": True}
    record |= changes
    if "steps" in changes:
        record["steps"] = round.record.get("steps", []) + changes["steps"]
    if corrections := [correction.content for correction in round.corrections.all()]:
        record["corrections"] = corrections
    # A stored record leaves out its defaults, but other programs look for these.
    bank = {"seat": 0} | record.get("bank", {})
    record |= {"format": record.get("format", 1), "game": round.game, "bank": bank}
    rules = stored_rules(round.rules_id)
    if not _is_built_in(rules, record.get("rules")):
        record.pop("rules", None)
        record["rule_set"] = rules.to_json()
    return record


def full_record(round: Round) -> Record:
    return read_record(full_json(round))


def versions(round: Round) -> list[Version]:
    """The first comes first."""
    whole, rules = full_record(round), stored_rules(round.rules_id)
    each = (whole.as_of(count) for count in range(len(whole.corrections) + 1))
    return [Version(record, settle(record, rules)) for record in each]


def telling_of(round_id: str | None) -> Q:
    """The findings that show something of a round: its own, and others' about its meter prize."""
    return Q(round=round_id or "") | Q(code="meter-prize-changed", about=round_id or "")


def current_result(round: Round, hidden_round: str | None = None) -> Json:
    """The result after any corrections, with every finding on the round that may be shown."""
    latest: Json = [round.result, *(fix.result for fix in round.corrections.all())][-1]
    found = round.findings.exclude(telling_of(hidden_round)).order_by("seat", "id")
    return latest | {"findings": [finding_of(row).to_json() for row in found]}


def finding_of(row: Finding) -> result.Finding:
    values = {field.name: getattr(row, field.name) for field in fields(result.Finding)}
    return result.Finding(**values | {"code": row.code or row.kind, "about": row.about or ""})


def amounts(settled: result.Result) -> Json:
    """A result as it is stored."""
    return {key: value for key, value in settled.to_json().items() if key != "findings"}


def finding_rows(round_id: str, day: date, findings: list[result.Finding]) -> list[Finding]:
    return [
        Finding(round_id=round_id, day=day, kind=each.kind, **asdict(each)) for each in findings
    ]


def _is_built_in(rules: RuleSet, settings: Json | None) -> bool:
    try:
        return catalog.game(rules.name, settings).digest == rules.digest
    except BadInput:
        return False
