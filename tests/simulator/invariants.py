"""What must hold after every action. Each is known by its function's name."""

import json
from collections import Counter
from datetime import date
from functools import cached_property
from io import StringIO
from itertools import zip_longest

from django.core.management import CommandError

from tests.simulator.drivers import product
from tests.simulator.drivers.browser import cents
from tests.simulator.model import reckoner

INVARIANTS = []


def invariant(function):
    """The function yields (what it is about, what was found, what is right)."""
    INVARIANTS.append(function)
    return function


def check_all(house):
    reports = Reports()
    for function in INVARIANTS:
        if function.__name__ not in house.left_out:
            for about, found, expected in function(house, reports):
                house.agree(function.__name__, about, found, expected)


class Reports:
    """Each is read at most once after an action."""

    @cached_property
    def variance(self):
        return product.report("variance", "table-day")["rows"]

    @cached_property
    def master(self):
        return product.report("master", "table-day")["rows"]

    @cached_property
    def rake(self):
        return product.report("rake", "day")

    @cached_property
    def records(self):
        lines = product.export_rounds().splitlines()
        return [json.loads(line) for line in lines]


@invariant
def players_have_their_due(house, reports):
    """In chips, but for the errors that were planted."""
    for round in house.rounds:
        if round.stage == "over":
            for seat, recorded in round.recorded().items():
                yield f"{round.id} seat {seat}", round.purses[seat], recorded + round.hidden[seat]


@invariant
def rounds_are_booked_as_played(house, reports):
    """A round is read again only when its record, or what should be in it, has changed."""
    records = {record["id"]: record for record in reports.records}
    for round in house.books.rounds:
        state = (records.get(round.id), round.recorded())
        if house.remembered.get(("booked", round.id)) == state:
            continue
        house.remembered["booked", round.id] = state
        bearer = {"Authorization": f"Bearer {house.token}"}
        result = house.pit.send("get", product.round_url(round.id), headers=bearer).json()
        booked = {
            place["seat"]: [_total(each) for each in (place, *place.get("behind", ()))]
            for place in (result["bank"], *result["hands"])
        }
        for seat, due in reckoner.dues(round.play).items():
            owners = [due.own, *(each.own for each in due.behind)]
            # The model has nothing behind a void hand.
            pairs = list(zip_longest(booked[seat], owners, fillvalue=0))
            yield f"{round.id} seat {seat}", [was for was, _ in pairs], [own for _, own in pairs]


@invariant
def findings_tell_the_truth(house, reports):
    """A wrong payment that was recorded has its finding, and a right one has none."""
    for round in house.books.rounds:
        ever = house.remembered.setdefault(("mispaid", round.id), set())
        if round not in house.slips:
            ever |= {s for s in round.recorded() if round.noted[s] or round.off_meter[s]}
        found = {seat for kind, seat in product.findings(round.id) if kind == "payout"}
        yield f"seats of {round.id} with a wrong payout", found, ever


@invariant
def each_round_once(house, reports):
    booked = sorted((record["id"], record["dealer"]) for record in reports.records)
    yield "rounds", booked, sorted((round.id, round.dealer) for round in house.books.rounds)


@invariant
def rounds_count_on_their_day(house, reports):
    found = {row["key"]: row["rounds"] for row in reports.rake["rows"] if row["rounds"]}
    yield "rounds", found, dict(Counter(str(r.day) for r in house.books.rounds if r.counts))


@invariant
def rake_is_what_was_due(house, reports):
    yield "rake", cents(reports.rake["total"]["rake"]), sum(r.rake() for r in house.books.rounds)


@invariant
def tips_are_what_dealers_won(house, reports):
    won = Counter()
    for round in house.books.rounds:
        won[round.dealer] += reckoner.tips(round.play)
    rows = product.report("tips", "dealer")["rows"]
    yield "tips", +Counter({row["key"]: cents(row["tips"]) for row in rows}), +won


@invariant
def variance_is_exact(house, reports):
    """None on an honest day. What changes after a close is an adjustment, to the cent."""
    books, lines = house.books, _by_table_day(reports.variance)
    adjusted = Counter()
    for key, line in books.table_days().items():
        if closed := books.signed_off.get(key):
            adjusted[key[1]] += line.variance - closed.variance
        if closed or key[0] in books.trays[key[1]].drops:
            found = lines.get(key, {}).get("variance")
            yield f"{key[1]} on {key[0]}", found and cents(found), (closed or line).variance
    for table in house.tables:
        rows = (r for r in reports.variance if r["table"] == table and _is_adjustment(r))
        yield f"{table}'s adjustments", sum(cents(row["variance"]) for row in rows), adjusted[table]


@invariant
def win_is_what_was_counted(house, reports):
    """And it is unknown, not zero, until the table has been counted."""
    counted = _counted(house)
    for key, row in _by_table_day(reports.master).items():
        yield (
            f"{key[1]} on {key[0]}",
            row["win"] and cents(row["win"]),
            counted.get(key, (None,))[0],
        )


@invariant
def rake_is_inside_the_win(house, reports):
    lines = _by_table_day(reports.master)
    for key, line in _counted(house).items():
        yield f"{key[1]} on {key[0]}", cents(lines[key]["rake"]), line.rake


@invariant
def closed_days_never_change(house, reports):
    for name, rows in (("variance", reports.variance), ("master", reports.master)):
        yield from _unchanged(house, name, rows, "day")
    yield from _unchanged(house, "rake", reports.rake["rows"], "key")


@invariant
def journal_matches_the_trays(house, reports):
    """Once everything is counted, the ledger's tray has moved as the chips did."""
    journal = product.report("journal", "account")
    yield "debits", journal["total"]["debit"], journal["total"]["credit"]
    moving = (row for row in journal["rows"] if row["account"] == "in-transit")
    carried = sum(abs(transfer.cents) for transfer in house.transfers if transfer.steps)
    yield "in transit", sum(cents(r.get("debit")) - cents(r.get("credit")) for r in moving), carried
    trays = house.books.trays.values()
    if all(not t.session and t.drops.keys() == {s.day for s in t.sessions} for t in trays):
        rows = [row for row in journal["rows"] if row["account"] == "tray"]
        moved = sum(cents(row.get("debit")) - cents(row.get("credit")) for row in rows)
        # The journal runs the drop through the tray: it is what the players' chips were sold for.
        yield "the trays", moved, sum(t.cents - t.sessions[0].opener for t in trays if t.sessions)


@invariant
def meter_equals_a_recount(house, reports):
    closing = cents(product.report("progressive", "bet")["total"]["closing"])
    # The meter is first seeded by the first round that is booked at a progressive table.
    yield "the meter", closing or reckoner.SEED, house.books.meter()


@invariant
def the_cash_log_has_all_the_cash(house, reports):
    bought = Counter()
    for one in house.buy_ins:
        bought[one.player, str(one.day)] += one.cents * (one.kind == "cash")
    rows = product.report("cash")["rows"]
    yield "cash in", {(row["player"], row["day"]): cents(row["cash_in"]) for row in rows}, +bought


@invariant
def the_drop_is_set_against_the_box(house, reports):
    """On a day that is still open, any difference is exactly the count room's error."""
    for row in product.report("drop-check")["rows"]:
        day, tray = date.fromisoformat(row["day"]), house.books.trays[row["table"]]
        if not house.books.is_closed(day):
            about = f"{row['table']} on {day}"
            yield about, cents(row["difference"]), tray.drops[day] - tray.boxed(day)
            if row["marker_difference"] and tray.paper(day).total() <= tray.drops[day]:
                yield f"markers of {about}", cents(row["marker_difference"]), 0


@invariant
def shifts_and_games_add_up(house, reports):
    whole = sum(cents(row["variance"]) for row in reports.variance)
    for by in ("shift", "game"):
        yield (
            by,
            sum(cents(row["variance"]) for row in product.report("variance", by)["rows"]),
            whole,
        )


@invariant
def verify_passes(house, reports):
    printed = StringIO()
    try:
        product.command("verify", printed=printed)
    except CommandError:
        yield "verify", printed.getvalue().partition("#")[0], "intact"


def _total(place):
    side = sum(map(cents, place.get("side", {}).values()))
    return cents(place["net"]) - cents(place.get("fee")) + side + cents(place.get("envy"))


def _is_adjustment(row):
    return row["status"].startswith("Adjustment")


def _by_table_day(rows):
    plain = (row for row in rows if not _is_adjustment(row))
    return {(date.fromisoformat(row["day"]), row["table"]): row for row in plain}


def _counted(house):
    """The table days whose figures may be shown: those with a drop, and those closed without."""
    books = house.books
    lines = books.table_days().items()
    return {k: line for k, line in lines if k[0] in books.trays[k[1]].drops} | books.signed_off


def _unchanged(house, name, rows, column):
    for day in sorted({row[column] for row in rows} | {str(house.books.closed_through)}):
        if house.books.is_closed(date.fromisoformat(day)):
            now = [row for row in rows if row[column] == day]
            yield f"{name} of {day}", now, house.remembered.setdefault((name, day), now)
