"""Settles a file's record and makes its rows. It needs no database, so any process can do it."""

import pickle
import zlib
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone

from casino.models import House
from paigow.errors import BadInput
from paigow.meters import MeterResult
from paigow.rules import RuleSet
from paigow.seat_audit import Banked
from paigow.settlement import check_bookable, settle
from tables.imports import one_round
from tables.imports.incoming import Action, Incoming
from tables.models import Round
from tables.rounds import booking


class Examined(NamedTuple):
    place: str
    incoming: Incoming
    day: date  # the open day that it would be booked on
    table_rules: RuleSet


class Draft(NamedTuple):
    """A new round that can be booked along with others, unless live play has come in its way."""

    rows: booking.RoundDraft
    banker: Banked
    meters: dict[str, MeterResult]


class Drafted(NamedTuple):
    draft: bytes | None  # for `read`
    settled: booking.Settled | None


@dataclass(frozen=True)
class Drafter:
    """Settles rounds as an import by `by` would book them now."""

    by: str
    house: House
    zone: ZoneInfo
    drafts: bool = True
    gives_settled: bool = False  # it is slow to send from one process to another

    def __call__(self, lot: list[Examined]) -> list[Drafted]:
        # Each stage does the whole lot, since its code then stays in the processor's cache.
        with timezone.override(self.zone):
            settled = list(map(self._settled, lot))
        drafts = list(map(_draft, lot, settled)) if self.drafts else [None] * len(lot)
        kept = [pickle.dumps(draft, pickle.HIGHEST_PROTOCOL) if draft else b"" for draft in drafts]
        return [
            Drafted(zlib.compress(draft, 1) if draft else None, one if self.gives_settled else None)
            for draft, one in zip(kept, settled, strict=True)
        ]

    def _settled(self, examined: Examined) -> booking.Settled:
        record, rules = examined.incoming.record, examined.incoming.rules
        first = one_round.as_first_played(record, self.by)
        try:
            settled = booking.stamp(first, rules, self.house, examined.day, live=False)
            for count in range(len(record.corrections)):
                check_bookable(settle(record.as_of(count + 1), rules))
            return one_round.approved(settled, self.by)
        except BadInput as error:
            raise error.at(examined.place) from None


def read(draft: bytes) -> Draft:
    found: Draft = pickle.loads(zlib.decompress(draft))
    return found


def _draft(examined: Examined, settled: booking.Settled) -> Draft | None:
    incoming, meters = examined.incoming, settled.result.meters
    has_prize = any(meter.won_cents for meter in meters.values())
    if incoming.action != Action.BOOK or incoming.record.corrections or has_prize:
        return None
    round = booking.round_of(settled, Round.Source.IMPORT)
    findings = one_round.findings(settled, examined.table_rules)
    rows = booking.draft(round, settled, paid=not settled.unconfirmed, findings=findings)
    del round.record, round.result  # they are packed, and would take as long again to pickle
    return Draft(rows, Banked(round.banker, settled.record.bank.player), meters)
