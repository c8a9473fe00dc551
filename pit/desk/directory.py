"""Who a wager or a buy-in belongs to, once guests have been named."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from casino import seen
from casino.db import locks
from casino.history import chain
from paigow.errors import BadInput
from payouts.models import BuyIn
from players import cards
from players.models import Naming, Player
from tables.live.buy_ins import WALK_UP
from tables.models import Seat
from tables.rounds.seats import LONGEST_PAUSE


class Entered(NamedTuple):
    """What a dealer entered for someone, during one visit to a table."""

    table: str
    visit: str
    text: str


class Stay(NamedTuple):
    entered: Entered
    seat: int
    since: datetime
    until: datetime | None


class Who(NamedTuple):
    key: str  # a card number; or else the text that was entered; or else a guest's visit
    name: str = ""
    player: Player | None = None
    is_nameless: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.key})" if self.player else self.key


def visits(first: date, last: date) -> QuerySet[Seat]:
    """The seats taken at a tablet during some gaming days, and a few on either side."""
    start = timezone.make_aware(datetime.combine(max(first, date(1970, 1, 1)), time()))
    end = timezone.make_aware(datetime.combine(min(last, date(9000, 1, 1)), time()))
    return Seat.objects.exclude(visit="").filter(
        Q(until=None) | Q(until__gte=start), since__lt=end + timedelta(days=3)
    )


class Directory:
    """The people of some gaming days."""

    def __init__(self, first: date, last: date, tables: Collection[str] | None = None) -> None:
        """With `tables`, it knows nothing of who sat at any other."""
        seats = visits(first, last)
        if tables is not None:
            seats = seats.filter(table__in=tables)
        rows = seats.order_by("since", "id").values_list(
            "table", "visit", "player", "number", "since", "until"
        )
        self.stays = [Stay(Entered(*row[:3]), *row[3:]) for row in rows]
        self._at_seat: dict[tuple[str, int], list[Stay]] = defaultdict(list)
        self._first_given: dict[tuple[str, str], str] = {}
        for stay in self.stays:
            self._at_seat[stay.entered.table, stay.seat].append(stay)
            if stay.entered.text:
                self._first_given.setdefault(stay.entered[:2], stay.entered.text)
        namings = Naming.objects.order_by("link").values_list("table", "visit", "was", "card")
        self._named = {Entered(table, visit, was): card for table, visit, was, card in namings}
        self._holders: dict[str, Player | None] = {}

    def text_for(self, entered: Entered) -> str:
        """The pit's naming comes first, then a card that a guest showed later in the visit."""
        if named := self._named.get(entered):
            return named
        if not entered.text and (later := self._first_given.get(entered[:2])):
            return self.text_for(entered._replace(text=later))
        return entered.text

    def renamed(self) -> set[Entered]:
        return {s.entered for s in self.stays if self.text_for(s.entered) != s.entered.text}

    def look_up(self, texts: Iterable[str]) -> None:
        """Fetches many players at once, to spare `who` a query for each."""
        new = set(texts) - self._holders.keys()
        self._holders |= dict.fromkeys(new) | cards.holders(new)

    def who(self, entered: Entered) -> Who:
        text = self.text_for(entered)
        if not text:
            return Who(f"Guest {entered.table}-{entered.visit}", is_nameless=True)
        if text not in self._holders:
            self.look_up([text])
        player = self._holders[text]
        return Who(player.card, player.name, player) if player else Who(text)

    def of_wager(self, table: str, seat: int | None, at: datetime, text: str) -> Entered:
        stays = self._at_seat.get((table, seat or 0), [])
        place = bisect_right(stays, at, key=lambda stay: stay.since)
        stay = stays[place - 1] if place else None
        if stay and stay.entered.text == text and (stay.until is None or at <= stay.until):
            return stay.entered
        return Entered(table, "", text)

    def of_buy_in(self, buy_in: BuyIn) -> Entered:
        """A nameless walk-up is whoever then sat down in the seat that they bought in at."""
        entered = Entered(buy_in.table, buy_in.visit, buy_in.player)
        if self.text_for(entered) or not buy_in.visit.startswith(WALK_UP):
            return entered
        stays = self._at_seat.get((buy_in.table, buy_in.seat or 0), [])
        place = bisect_left(stays, buy_in.at, key=lambda stay: stay.since)
        if place < len(stays) and stays[place].since - buy_in.at <= LONGEST_PAUSE:
            return stays[place].entered
        return entered


def naming_of(entered: Entered) -> str:
    """The card that the pit has given it, if any."""
    namings = Naming.objects.filter(table=entered.table, visit=entered.visit, was=entered.text)
    return namings.order_by("link").values_list("card", flat=True).last() or ""


def name(entered: Entered, card: str, by: str, seen_naming: str | None = None) -> None:
    """A blank `card` takes an earlier naming back."""
    table, visit, text = entered
    with locks.locked_transaction(table):
        theirs = Q(table=table, visit=visit, player=text)
        if not visit or not any(m.objects.filter(theirs).exists() for m in (Seat, BuyIn)):
            raise BadInput("no-such-player", f"Table {table} has had no such guest.")
        card = card and cards.known(card).card
        if card == (before := naming_of(entered)):
            return
        seen.check(seen_naming, before, "Who this guest is")
        row = Naming(table=table, visit=visit, was=text, card=card, by=by, at=timezone.now())
        chain.seal(table, "naming of a guest", [row])
