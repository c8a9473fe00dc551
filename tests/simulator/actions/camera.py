"""A mounted camera. What it sees is stated here, so no picture is really read."""

import json
from copy import copy
from dataclasses import replace

from hypothesis import strategies as st

from tests.camera import BOXES, SIZE, a_picture, seeing
from tests.simulator.actions import action, dealing, pick
from tests.simulator.actions.choices import DEALS, HANDS, TABLES, WHICH
from tests.simulator.drivers import product
from tests.simulator.model import cards, reckoner


@action(
    table=TABLES,
    deal=DEALS,
    which=WHICH,
    misread=st.none() | HANDS,
    mend=st.sampled_from(["at once", "after undo", "on the pad"]),
    twice=st.booleans(),
)
def deal_by_camera(house, table, deal, which, misread, mend, twice):
    """The camera may be sure of other cards for one seat, and the dealer then enters the truth."""
    table = house.tables[table]
    round, tablet = dealing.start(house, table, deal._replace(surrender=False)), table.tablet
    _mount_a_camera(house, table)
    play, as_read = round.play, copy(round.play)
    # Other cards could not hold the first three, which are already entered.
    seat = pick([s for s, hand in play.in_order() if "mania-3" not in hand.side], which)
    if misread and seat is not None:
        pile = cards.deal(misread, play.piles)
        wrong = replace(play.hands[seat], pile=pile, setting=pile.house_way)
        as_read.hands = play.hands | {seat: wrong}
    with seeing(_as_set(as_read)):
        proposed = _post_picture(table, "camera-read").json()

    def accept(hands, **options):
        said = [{"seat": at, **typed} for at, typed in hands.items()]
        tablet.must("read", {"reading": proposed["reading"], "hands": said}, **options)

    if mend == "after undo":
        accept(_as_set(as_read))
        tablet.must("undo")
    if mend == "on the pad":
        dealing.show(house, table)
    else:
        accept(_as_set(play), twice=twice)
    dealing.settle(house, table, twice=twice)
    as_read.meter = play.meter
    found = any(kind == "camera" for kind, _ in product.findings(round.id))
    house.agree("findings_tell_the_truth", round.id, found, _money(as_read) != _money(play))
    dealing.pay(house, table)
    dealing.start(house, table, deal)
    stale = {"reading": proposed["reading"], "hands": [table.round.play.bank.house_way.typed()]}
    house.check("stale_pages_are_refused", tablet.tap("read", stale), "an old reading was taken")


def _mount_a_camera(house, table):
    if table.tablet.screen.state["camera"]:
        return
    page = house.pit.visit("camera", table.code)
    house.must_accept(page.form("[name=kind]").submit({"kind": "mounted"}))
    _post_picture(table, "camera-view")
    form = house.pit.visit("camera", table.code).form("[name=boxes]")
    house.must_accept(
        form.submit({"boxes": json.dumps(BOXES), "width": SIZE[0], "height": SIZE[1]})
    )
    table.tablet.reload()


def _post_picture(table, page):
    url = product.url(page, table.code)
    return table.tablet.browser.send("post", url, a_picture(), content_type="image/jpeg")


def _as_set(play):
    settings = {seat: hand.setting.typed() for seat, hand in play.in_order()}
    return settings | {play.banker: play.bank.house_way.typed()}


def _money(play):
    return {seat: due.total for seat, due in reckoner.dues(play).items()}
