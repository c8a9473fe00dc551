from playwright.sync_api import expect

from payouts.models import BuyIn
from players import cards
from tests.tables.tablet.driver import Tablet


def buy(tablet, seat, *keys):
    tablet.open("Buy-in")
    tablet.tap(tablet.dialog.locator(f".buyers label:has([value='{seat}'])"))
    for key in keys:
        tablet.tap(tablet.dialog.get_by_text(key, exact=True).locator("visible=true"))


def test_buy_ins_take_three_taps_and_outlive_an_outage(new_page, cast, table):
    cards.save([cards.Details("4107", "Ann Lee")], "pit1")
    tablet = Tablet(new_page())
    tablet.tap(tablet.seat(1))
    tablet.page.keyboard.type("4107\n")  # as a card reader does
    tablet.tap("$25")
    tablet.tap("Done")
    expect(tablet.seat(1)).to_contain_text("Ann Lee")
    tablet.taps = 0
    buy(tablet, 1, "$200")
    assert tablet.taps == 3
    tablet.see("bought-in")

    buy(tablet, 1, "Marker", "$1,000")
    tablet.approve("Record it")
    expect(tablet.dialog).to_have_count(0)

    tablet.page.context.set_offline(True)
    tablet.dice(9)
    buy(tablet, 4, "7", "5")
    tablet.look("buy-in")
    tablet.tap("Record it")
    tablet.in_mode("pad")
    tablet.page.context.set_offline(False)
    tablet.settled_down()
    assert list(BuyIn.objects.order_by("link").values_list("seat", "player", "kind", "cents")) == [
        (1, "4107", "cash", 200_00),
        (1, "4107", "marker", 1000_00),
        (4, "", "cash", 75_00),
    ]
