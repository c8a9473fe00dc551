"""Each figure that a report shows, as a sum of the names in `ledger.sums`.

A report adds those names up from the stored totals, and its drill-down from the ledger itself.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, TypeAlias

from django.db.models import Q, Sum

from payouts import bookings, closed_runs, ledger
from payouts.ledger import BY_BET
from payouts.models import Account, Booking, Total
from payouts.query import Query
from payouts.sheet import Column, ColumnKind, Row, Sheet, add_up

# By name, and then by some of the columns that totals are filed by.
Sums: TypeAlias = Counter[tuple[Any, ...]]


@dataclass(frozen=True)
class Figure:
    key: str
    label: str
    # A name that ends in a slash stands for that name of every bet.
    plus: tuple[str, ...] = ()
    minus: tuple[str, ...] = ()
    kind: ColumnKind = ColumnKind.MONEY
    banked: str = ""  # only play that the "house" or a "player" banked

    @property
    def column(self) -> Column:
        return Column(self.key, self.label, self.kind)

    @property
    def names(self) -> tuple[str, ...]:
        return self.plus + self.minus

    @property
    def counts_play(self) -> bool:
        """It says how much was played on a day, which correcting an earlier day cannot change."""
        return self.kind == ColumnKind.COUNT and self != UNCONFIRMED

    def sign(self, name: str, banked: str, only_bet: str = "") -> int:
        """How the total called `name` counts toward this figure: 1, −1 or not at all."""
        if self.banked not in ("", banked) or only_bet not in ("", bet_of(name)):
            return 0
        stem = "".join(name.partition("/")[:2])
        return (stem in self.plus) - (stem in self.minus)

    def of(self, sums: Mapping[str, int], banked: str, only_bet: str = "") -> int:
        """Its amount in one booking's `ledger.sums`."""
        return sum(value * self.sign(name, banked, only_bet) for name, value in sums.items())

    def url(self, query: Query) -> str:
        """The page of the rounds behind it."""
        return query.only(figure=self.key).url("payouts:behind")


def bet_of(name: str) -> str:
    # Envy is paid on other players' hands, so it has a line of its own among the bets.
    return name if name == Account.ENVY else name.partition("/")[2]


_DUE = (Account.COMMISSION, Account.ROUNDING)
_COLLECTED = (*_DUE, Account.COMMISSION_ERRORS)
_FEES_COLLECTED = (Account.FEES, Account.FEE_ERRORS)
_RAKE = _COLLECTED + _FEES_COLLECTED

ROUNDS = Figure("rounds", "Rounds", ("rounds",), kind=ColumnKind.COUNT)
UNCONFIRMED = Figure("unconfirmed", "Unconfirmed rounds", ("unconfirmed",), kind=ColumnKind.COUNT)
RAKE = (
    ROUNDS,
    Figure("commission", "Commission due", _DUE),
    Figure("rounding", "Of which rounding", (Account.ROUNDING,)),
    Figure("collected", "Commission collected", _COLLECTED),
    Figure("fees", "Fees due", (Account.FEES,)),
    Figure("fees_collected", "Fees collected", _FEES_COLLECTED),
    Figure("rake", "Rake", _RAKE),
    Figure("house_banked", "House-banked rake", _RAKE, banked="house"),
    Figure("player_banked", "Player-banked rake", _RAKE, banked="player"),
    Figure(
        "house_wagers", "House's own wagers", (Account.WAGERS, Account.HOUSE_HAND, Account.CO_BANK)
    ),
    Figure("prepaid", "Commission prepaid", ("commission-prepaid",)),
    Figure("waived", "Commission waived", ("commission-waived",)),
)
TIPS = (
    Figure("tip_bets", "Bets for the dealer", ("tip-bets",), kind=ColumnKind.COUNT),
    Figure("tip_wins", "Of which won", ("tip-wins",), kind=ColumnKind.COUNT),
    Figure("tips_bet", "Amount bet", ("tips-bet",)),
    Figure("tip_stakes", "Winning stakes", ("tip-stakes-won",)),
    Figure("tip_winnings", "Their winnings", ("tip-winnings",)),
    Figure("tips", "Tips", ("tip-stakes-won", "tip-winnings")),
)
SIDE_BETS = (
    Figure("bets", "Bets", ("bets/",), kind=ColumnKind.COUNT),
    Figure("hits", "Hits", ("hits/",), kind=ColumnKind.COUNT),
    Figure("staked", "Staked", ("wagered/",)),
    Figure("prizes", "Paid out", ("wagered/",), ("side-bets/", Account.ENVY)),
    Figure("meter_cost", "Put on the meter", minus=("meter-funding/",)),
    Figure("side_win", "Win", ("side-bets/", Account.ENVY, "meter-funding/")),
)
METER = (
    Figure("contributions", "Contributions", minus=("meter-funding/",)),
    Figure("seeding", "Seeding", minus=("meter-seed/",)),
    Figure(
        "jackpots",
        "Meter prizes",
        minus=("meter/", "meter-reserve/", "meter-funding/", "meter-seed/", "meter-adjusted/"),
    ),
)
ADJUSTED = Figure("adjusted", "Adjustments", minus=("meter-adjusted/",))
LIABILITY = Figure("liability", "Progressive liability", ("meter/", "meter-reserve/"))
RESERVE = Figure("reserve", "Of which in reserve", ("meter-reserve/",))
# Prizes that were won, and whose chips did not leave the tray. A count's win is less by these.
_OFF_TRAY = (Account.CAGE_PRIZES, Account.TAX_WITHHELD, Account.PRIZES_HELD)
PRIZES_OFF_TRAY = Figure("off_tray", "Prizes not paid from the tray", _OFF_TRAY)
# Chips coming in are a debit to the tray.
RECORDED = Figure("recorded", "Recorded win", minus=(Account.TRAY, *_OFF_TRAY))
# The journal takes the drop as it is counted, and whoever counts it must not see the buy-ins.
ACCOUNTS = {
    account: Figure(
        f"account-{account}",
        f"{account.label}: credits less debits",
        (f"{account}/" if account in BY_BET else account,),
    )
    for account in Account
    if account not in (Account.DROP_BOX, Account.CHIPS_SOLD)
}

BY_KEY = {
    figure.key: figure
    for figure in (
        *(*RAKE, *TIPS, *SIDE_BETS, *METER, *ACCOUNTS.values()),
        *(ADJUSTED, LIABILITY, RESERVE, UNCONFIRMED, RECORDED, PRIZES_OFF_TRAY),
    )
}


def totals(query: Query, named: Q, *filed: str) -> Sums:
    """The stored totals that are `named`, by name and then by the `filed` columns."""
    found = _added_up(_stored, query, tuple(filed), named)
    for booking in bookings.hidden(query):
        for name, value in ledger.sums(booking, booking.entries.all()).items():
            if (key := _key(name, booking, filed)) in found:
                found[key] -= value
    return found


def _added_up(
    work: Callable[..., Sums], query: Query, filed: tuple[str, ...], *more: Hashable
) -> Sums:
    plain = Query(query.first, query.last, "", query.filed(), query.hidden_round)
    if "day" in filed and len(filed) > 2:
        return work(plain, filed, *more)  # too many rows to be worth keeping
    found: Sums = Counter()
    for part in closed_runs.over(plain, work, filed, *more):
        found.update(part)
    return found


def _stored(query: Query, filed: tuple[str, ...], named: Q) -> Sums:
    stored = Total.objects.filter(named, **query.where()).values_list("name", *filed)
    return Counter({tuple(key): int(value) for *key, value in stored.annotate(sum=Sum("value"))})


def _restated(query: Query, filed: tuple[str, ...]) -> Sums:
    found: Sums = Counter()
    for booking in bookings.restating_earlier_days(query):
        found.update({_key(name, booking, filed): n for name, n in booking.figures.items()})
    return found


def _key(name: str, booking: Booking, filed: Sequence[str]) -> tuple[Any, ...]:
    return (name, *(getattr(booking, column) for column in filed))


def read(query: Query, figures: Iterable[Figure], *by: str) -> dict[tuple[Any, ...], Counter[str]]:
    """The figures of each group, by their keys, from the stored totals."""
    figures = list(figures)
    names = {str(name) for figure in figures for name in figure.names}
    stems = [Q(name__startswith=name) for name in sorted(names) if name.endswith("/")]
    filed = list(dict.fromkeys(["banked", *(name for name in by if name != "bet")]))
    groups: dict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    only_bet = query.filters.get("bet", "")
    found = totals(query, reduce(or_, stems, Q(name__in=sorted(names))), *filed)
    if counts := [figure for figure in figures if figure.counts_play]:
        for (name, banked, *rest), value in _added_up(_restated, query, tuple(filed)).items():
            if any(figure.sign(name, banked) for figure in counts):
                found[name, banked, *rest] -= value
    for (name, *columns), total in found.items():
        place = dict(zip(filed, columns, strict=True)) | {"bet": bet_of(name)}
        for figure in figures:
            if value := total * figure.sign(name, place["banked"], only_bet):
                groups[tuple(place[column] for column in by)][figure.key] += value
    return dict(sorted(groups.items()))


def total_of(query: Query, figure: Figure) -> int:
    return sum(sums[figure.key] for sums in read(query, [figure]).values())


def sheet_of(query: Query, figures: Sequence[Figure]) -> Sheet:
    """A row for each group, in which every figure opens to the rounds behind it."""

    def links(part: Query, cells: Mapping[str, int]) -> dict[str, str]:
        return {figure.key: figure.url(part) for figure in figures if cells[figure.key]}

    rows = [
        Row({"key": key, **{f.key: sums[f.key] for f in figures}}, links(query.within(key), sums))
        for (key,), sums in read(query, figures, query.by).items()
    ]
    columns = [query.key_column, *(figure.column for figure in figures)]
    total = add_up(columns, rows)
    total.links = links(query, total.cells)
    return Sheet(columns, rows, total, caveats=query.caveats)
