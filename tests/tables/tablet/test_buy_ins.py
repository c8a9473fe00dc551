from playwright.sync_api import expect

from paigow import catalog
from payouts.models import BuyIn
from players import cards
from tables.live import play
from tables.models import Table
from tests.support import BANK, WINNER, step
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


def test_a_dealer_sees_names_and_the_table_keeps_the_cards(new_page, cast):
    names = {"4107": "Ann Lee", "4108": "Bo Park", "4109": "Cy Roe", "4110": "Di Wu"}
    cards.save([cards.Details(*one) for one in names.items()], "pit1")
    play.create_table("T1", catalog.game("cardroom-fortune"), depth="bank")
    step(cast.d1, "seat", seat=1, wager=25, player="4107", behind=[{"wager": 10, "player": "4108"}])
    step(cast.d1, "seat", seat=2, wager=25, player="4109")
    step(cast.d1, "bank", seat=1, answer="pass")
    step(
        cast.d1, "bank", seat=2, answer="take", stake=20, behind=[{"stake": 500, "player": "4110"}]
    )
    tablet = Tablet(new_page())
    tablet.tap(tablet.seat(1))
    expect(tablet.dialog.get_by_label("Player", exact=True)).to_have_value("Ann Lee")
    expect(tablet.dialog.get_by_label("Behind 1: name or card")).to_have_value("Bo Park")
    tablet.dialog.locator("[data-field=wager]").first.fill("15")
    tablet.tap("Done")
    tablet.settled_down()
    tablet.tap(tablet.page.get_by_role("button", name="Stake"))
    expect(tablet.dialog.get_by_label("Backer 1: name or card")).to_have_value("Di Wu")
    tablet.dialog.locator("[data-field=stake]").first.fill("600")
    tablet.tap("Done")
    expect(tablet.dialog).to_have_count(0)
    tablet.settled_down()
    felt = play.felt_of(Table.get("T1"))
    [behind], [backer] = felt.seats[1].behind, felt.banker.behind
    assert (felt.seats[1].player, behind.player, backer.player) == ("4107", "4108", "4110")
    assert (behind.wager_cents, backer.stake_cents) == (15_00, 600_00)

    step(cast.d1, "dice", dice=[3, 4, 2])
    step(cast.d1, "cards", **BANK)
    step(cast.d1, "cards", seat=1, **WINNER)
    step(cast.d1, "settle")
    tablet.page.reload()
    expect(tablet.page.get_by_text("$600 Di Wu")).to_be_visible()
