"""Chips go to and from the cage, the pit sets limits, and two people adjust the meter."""

from hypothesis import strategies as st

from tests.simulator.actions import action, counting, dealing, paper, pick
from tests.simulator.actions.choices import TABLES, WHICH
from tests.simulator.drivers import product
from tests.simulator.drivers.browser import dollars
from tests.simulator.model.chips import Transfer
from tests.support import PIN


@action(table=TABLES, amount=st.sampled_from([5000_00, -1000_00]), steps=st.integers(0, 3))
def ask_the_cage(house, table, amount, steps):
    """The cage's steps are on just for the request, so that two signatures are played too."""
    table, kind = house.tables[table], "fill" if amount > 0 else "credit"
    counting.open_table(house, table)
    with product.cage_steps():
        form = house.pit.visit("sign-chips", table.code, kind).form("[name=loose]")
        page = house.must_accept(form.submit({"chips_10000": abs(amount) // 100_00}))
    house.transfers.append(Transfer(table.code, amount, page.url))
    for _ in range(steps):
        take_a_transfer_s_step(house, 0, twice=False)


@action(which=WHICH, twice=st.booleans())
def take_a_transfer_s_step(house, which, twice):
    if not (transfer := pick(house.transfers, which)):
        return
    table = house.tables[transfer.table]
    if transfer.is_due_at_table:
        counting.open_table(house, table)
        form = house.second_pit.open(transfer.url).form("[name=dealer_pin]")
        typed = {"dealer": table.tablet.dealer, "dealer_pin": PIN, "pit_boss_pin": PIN}
        table.tray.cents += transfer.cents
        table.tray.session.from_cage += transfer.cents
    else:
        form = house.cashier.open(transfer.url).form("[name=pin]")
        typed = {"signer": "guard" if transfer.steps == 1 else "cashier", "pin": PIN}
    for _ in range(1 + twice):
        house.must_accept(form.submit(typed))
    transfer.steps += 1
    if transfer.steps == 3:
        house.transfers.remove(transfer)


@action(which=WHICH)
def send_a_fill_back(house, which):
    if transfer := pick((one for one in house.transfers if one.cents > 0), which):
        form = house.cashier.open(transfer.url).form("[name=reason]")
        house.must_accept(form.submit({"reason": "The wrong chips"}))
        house.transfers.remove(transfer)


@action(table=TABLES, least=st.sampled_from([25, 100]), keeps=st.booleans())
def set_the_limits(house, table, least, keeps):
    """A wager outside them stands in full, so no amount in the model changes."""
    form = house.pit.visit("limits", table).form("[name=least]")
    house.must_accept(form.submit({"least": least, "keeps_minimum": "on" * keeps}))


@action(amount=st.sampled_from([700_00, -300_00]), twice=st.booleans())
def adjust_the_meter(house, amount, twice):
    for table in house.tables.values():
        dealing.between_rounds(house, table)
    for round in list(house.slips):
        paper.import_slip(house, round)
    form = house.pit.visit("meters").form("[name=approver]")
    if not form or house.books.meter() < 1000_00:
        return
    typed = {"way": 1 if amount > 0 else -1, "cents": dollars(abs(amount)), "reason": "Agreed"}
    for _ in range(1 + twice):
        house.must_accept(form.submit(typed | {"approver": "pit2", "pin": PIN}))
    house.books.adjust_meter(amount)
