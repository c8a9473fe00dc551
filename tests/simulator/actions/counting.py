"""Signing for the chips in a tray, which the dealer and the pit do together."""

from tests.simulator.drivers.browser import dollars
from tests.support import PIN


def blank_slip(house, table, kind):
    return house.pit.visit("sign-chips", table.code, kind).form("[name=dealer_pin]")


def fill_in(form, table, amount=None, **more):
    """Both signatures and, if there is an amount, its chips."""
    typed = {"dealer": table.tablet.dealer, "dealer_pin": PIN}
    typed |= {"pit_boss": "pit1", "pit_boss_pin": PIN}
    if amount is not None:
        hundreds, loose = divmod(amount, 100_00)
        typed |= {name: "" for name in form.names if name.startswith("chips_")}
        typed |= {"chips_10000": hundreds, "loose": dollars(loose)}
    return form.submit(typed | more)


def sign(house, table, kind, amount, *, twice=False, **more):
    form = blank_slip(house, table, kind)
    page = fill_in(form, table, amount, **more)
    if twice:
        fill_in(form, table, amount, **more)
    return page


def change(house, table, slip, amount=None):
    """From a slip's page, corrects a count to `amount`, or voids a fill or a credit."""
    form = house.pit.open(slip.link("Correct", "Void")).form("[name=dealer_pin]")
    house.must_accept(fill_in(form, table, amount, note="It was wrong"))


def must_sign(house, table, kind, amount, **options):
    return house.must_accept(sign(house, table, kind, amount, **options))


def open_table(house, table):
    if not table.tray.session:
        must_sign(house, table, "opener", table.tray.cents)
        table.tray.open(house.open_day)


def close_table(house, table, *, stays_open=False, twice=False, miscount=0):
    """A count that is out by `miscount` is corrected at once."""
    tray = table.tray
    if not tray.session:
        return
    options = {"twice": twice, "carry_on": "on" if stays_open else ""}
    slip = must_sign(house, table, "closer", tray.cents + miscount, **options)
    tray.session.closer = tray.cents
    if stays_open:
        tray.open(house.open_day)
    if miscount:
        change(house, table, slip, tray.cents)
