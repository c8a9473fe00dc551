"""Players buy chips, and the pit voids a buy-in or releases a held prize."""

from hypothesis import strategies as st

from tests.simulator.actions import action, pick
from tests.simulator.actions.choices import TABLES, WHICH
from tests.simulator.actions.counting import open_table
from tests.simulator.drivers import product
from tests.simulator.drivers.browser import cents, dollars, words
from tests.simulator.drivers.tablet import APPROVAL
from tests.simulator.model.cash import BuyIn
from tests.support import PIN

PAPERS = {"name": "A Winner", "address": "1 Main Street", "born": "1970-01-01", "document": "ID 1"}


@action(
    table=TABLES,
    amount=st.sampled_from([500_00, 2133_80, 9000_00]),
    kind=st.sampled_from(["cash", "cash", "marker", "coupon"]),
    player=st.sampled_from(["4107", "4114"]),
    twice=st.booleans(),
    mistaken=st.booleans(),
)
def buy_in(house, table, amount, kind, player, twice, mistaken):
    """At any stage of a round. A mistaken one moved no chips, and the pit voids it."""
    table = house.tables[table]
    if not table.tablet.online:
        return
    open_table(house, table)
    table.tablet.reload()
    said = {"seat": 6, "walk_up": True, "player": player, "amount": dollars(amount), "kind": kind}
    table.tablet.must(
        "buy-in", said | {"approval": APPROVAL} if kind == "marker" else said, twice=twice
    )
    if mistaken:
        form = house.pit.visit("void-buy-in", product.last_buy_in(table.code)).form("[name=reason]")
        house.must_accept(form.submit({"reason": "A slip of the finger"}))
        return
    house.buy_ins.append(BuyIn(player, house.clock.today, kind, amount))
    table.tray.cents -= amount
    table.tray.session.box += amount
    table.tray.session.paper[kind] += amount * (kind != "cash")


@action(which=WHICH, payer=st.sampled_from(["tray", "cage"]), twice=st.booleans())
def release_a_prize(house, which, payer, twice):
    prize = pick((p for p in house.held if p.round.recorded() == p.as_paid), which)
    if not prize:
        return
    table = house.tables[prize.round.table]
    open_table(house, table)
    form = house.pit.visit("jackpot", prize.round.id, prize.seat, prize.bet).form("[name=payer]")
    typed = PAPERS | {"tax_number": "000000000", "payer": payer, "signed": "on", "pin": PIN}
    if "cashier" in form.names:
        typed |= {"cashier": "cashier", "cashier_pin": PIN}
    sheet = house.must_accept(form.submit(typed))
    if twice:
        form.submit(typed)
    to_pay = cents(words(sheet.html.css_first("#to-pay")))
    house.agree("tax_is_withheld", prize.round.id, to_pay, prize.cents - prize.withheld)
    house.held.remove(prize)
    if payer == "tray":
        table.tray.keep(-to_pay)
