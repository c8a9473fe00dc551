"""The accountant enters the drop, recounts it, and closes days: early, late and from old tabs."""

from collections import Counter
from datetime import timedelta

from hypothesis import strategies as st

from tests.simulator.actions import action, counting, dealing, paper, pick
from tests.simulator.actions.choices import ERRORS, TABLES, WHICH
from tests.simulator.drivers import product
from tests.simulator.drivers.browser import dollars

DAYS_AGO = st.integers(0, 1)
THRESHOLD = 25_00  # a variance over this is on the checklist


@action(table=TABLES, which=WHICH, error=st.just(0) | ERRORS)
def count_the_drop(house, table, which, error):
    """Counts a day's box, or recounts it. With no session to pick, it takes today for the day."""
    table = house.tables[table]
    day = pick(sorted({session.day for session in table.tray.sessions}), which) or house.open_day
    if table.tray.session and table.tray.session.day == day:
        paper.ready_to_count(house, table)
        counting.close_table(house, table)
    enter_drop(house, table, day, abs(table.tray.boxed(day) + error))


def enter_drop(house, table, day, amount):
    drops = table.tray.drops
    if drops.get(day) == amount or day > house.open_day:
        return
    by_kind = table.code == "T1"
    # A miscount is in the cash, so long as there is cash enough.
    found = table.tray.paper(day) if table.tray.paper(day).total() <= amount else Counter()
    cash = amount - found.total()
    paper_in_box = {f"{kind}s": dollars(found[kind]) for kind in ("marker", "coupon") if by_kind}
    if day in drops:
        form = house.accountant.visit("table-day", day, table.code).form("[name=cents]")
        page = form.submit({"cents": dollars(amount), "reason": "Counted again", **paper_in_box})
    else:
        # One table's boxes are counted by kind, and the other's as one total.
        url = f"{product.url('drop', day)}?kinds={'apart' if by_kind else 'together'}"
        typed = {"cash": dollars(cash), **paper_in_box} if by_kind else {"drop": dollars(amount)}
        typed = {f"{name}-{table.code}": text for name, text in typed.items()}
        page = house.accountant.open(url).form(f"[name={next(iter(typed))}]").submit(typed)
    house.must_accept(page)
    drops[day] = amount


@action()
def count_everything(house):
    """Imports every slip, closes every table and enters every drop, all of it rightly."""
    for table in house.tables.values():
        dealing.between_rounds(house, table)
    for round in list(house.slips):
        paper.import_slip(house, round)
    for table in house.tables.values():
        counting.close_table(house, table)
        for day in sorted({session.day for session in table.tray.sessions}):
            enter_drop(house, table, day, table.tray.boxed(day))


@action(days_ago=DAYS_AGO, counted=st.booleans())
def open_the_close_page(house, days_ago, counted):
    """And leaves it open in a tab."""
    if counted:
        count_everything(house)
    day = house.clock.today - timedelta(days=days_ago)
    form = house.accountant.visit("day", day).form("button.primary:not([type=button])")
    if form:
        house.open_tabs["close"] = day, form, _variances(house, day)
    elif not house.books.is_closed(day):
        house.check("honest_work_is_accepted", _blocked(house, day), f"{day} cannot be closed")


@action()
def close_from_the_open_tab(house):
    if "close" not in house.open_tabs:
        return
    day, form, seen = house.open_tabs.pop("close")
    if form.submit({"reason": "Looked into"} if "reason" in form.names else {}).accepted:
        stale = house.books.is_closed(day) or _blocked(house, day)
        house.check("stale_pages_are_refused", not stale, f"{day} closed, and should not have")
        unseen = _variances(house, day).items() - seen.items()
        house.check("stale_pages_are_refused", not unseen, f"signed off unseen: {unseen}")
        house.books.close(day)


@action(days_ago=DAYS_AGO, counted=st.booleans())
def close_a_day(house, days_ago, counted):
    house.open_tabs.pop("close", None)
    open_the_close_page(house, days_ago, counted)
    if "close" in house.open_tabs:
        day = house.open_tabs["close"][0]
        close_from_the_open_tab(house)
        house.check("honest_work_is_accepted", house.books.is_closed(day), f"{day} did not close")


def _blocked(house, day):
    still_open = any(t.tray.session and t.tray.session.day <= day for t in house.tables.values())
    unpaid = (r for r in house.books.rounds if r.stage == "settled" or r in house.slips)
    return still_open or any(round.day <= day for round in unpaid)


def _variances(house, through):
    """Those that closing would sign off."""
    books = house.books
    return {
        (day, table): line.variance
        for (day, table), line in books.table_days().items()
        if books.closed_through < day <= through and day in books.trays[table].drops
        if abs(line.variance) > THRESHOLD
    }
