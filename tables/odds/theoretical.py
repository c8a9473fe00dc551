"""Theoretical win beside actual win, from the ledger's daily totals and each rule set's odds."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import Sum

from casino.models import Job
from paigow.odds import theory
from paigow.rules import RuleSet
from payouts.models import Account, Total
from tables.models import stored_rules
from tables.odds import runs
from tables.odds.choice import Choice

# Fees, rounding, envy, seeding and payment errors are on neither side of the comparison.
MAIN = (Account.WAGERS, Account.COMMISSION, Account.HOUSE_HAND, Account.CO_BANK)
SIDE = (Account.SIDE_BETS, Account.METER_FUNDING)


@dataclass
class Line:
    """The house's win, in cents."""

    table: str = ""
    game: str = ""
    rounds: int = 0
    main_wagered: int = 0
    main_theoretical: int = 0
    main_actual: int = 0
    side_wagered: int = 0
    side_theoretical: int = 0
    side_actual: int = 0

    @property
    def theoretical(self) -> int:
        return self.main_theoretical + self.side_theoretical

    @property
    def actual(self) -> int:
        return self.main_actual + self.side_actual

    @property
    def difference(self) -> int:
        return self.actual - self.theoretical

    def add(self, other: "Line") -> None:
        for name, value in vars(other).items():
            if isinstance(value, int):
                setattr(self, name, getattr(self, name) + value)


class Comparison(NamedTuple):
    lines: list[Line]
    total: Line
    waiting_for: list[Job]  # while there are any, the lines are incomplete


def compare(first: date, last: date, *, retry: bool = True) -> Comparison:
    """By table and game, over these gaming days. Queues any odds that are not yet known."""
    totals = (
        Total.objects.filter(day__range=(first, last))
        .exclude(rules="")
        .values_list("table", "game", "rules", "banked", "name")
        .annotate(sum=Sum("value"))
    )
    played: defaultdict[tuple[str, str, str, str], Counter[str]] = defaultdict(Counter)
    for table, game, digest, banked, name, value in totals:
        played[table, game, digest, banked][name] = int(value)

    digests = sorted({digest for _, _, digest, _ in played})
    jobs = {digest: runs.job_for(Choice(stored_rules(digest)), retry=retry) for digest in digests}
    lines: dict[tuple[str, str], Line] = {}
    total = Line()
    for (table, game, digest, banked), figures in sorted(played.items()):
        if worth := runs.worth(jobs[digest]):
            line = _line(stored_rules(digest), worth, banked, figures)
            lines.setdefault((table, game), Line(table, game)).add(line)
            total.add(line)
    waiting = [job for job in jobs.values() if job.state != Job.State.DONE]
    return Comparison(list(lines.values()), total, waiting)


def _line(rules: RuleSet, worth: runs.Worth, banked: str, figures: Counter[str]) -> Line:
    if banked == "house":
        main = theory.house_banked_cents(worth.main, figures["wagered"])
    else:
        names = ("rounds", "hands", "wagered", "wagered-co-banked", "wagered-by-house")
        action = theory.PlayerBanked(*(figures[name] for name in names))
        main = theory.player_banked_cents(rules, worth.main, action)
    staked = {bet: figures[f"wagered/{bet}"] for bet in rules.bets}
    return Line(
        rounds=figures["rounds"],
        main_wagered=figures["wagered"],
        main_theoretical=round(main),
        main_actual=sum(figures[account] for account in MAIN),
        side_wagered=sum(staked.values()),
        side_theoretical=round(sum(cents * worth.side[bet] for bet, cents in staked.items())),
        side_actual=sum(figures[f"{account}/{bet}"] for account in SIDE for bet in staked),
    )
