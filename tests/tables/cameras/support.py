from tables.models import Round
from tests.camera import a_picture, seeing
from tests.support import BANK, LOSER, WINNER, step

TABLE = "/tablet/tables/T1/"
DEALT = {0: BANK, 1: WINNER, 2: LOSER}
# Against BANK, with none of DEALT's cards.
ANOTHER_WINNER = {"low": "Ac Qd", "high": "6s 6h 9d 4c 3s"}


def deal(dealer, table="T1"):
    step(dealer, "seat", table, seat=1, wager=25)
    step(dealer, "seat", table, seat=2, wager=10)
    step(dealer, "dice", table, dice=[8])


def read(tablet, seen=DEALT, picture=None, query=""):
    with seeing(seen):
        body = a_picture() if picture is None else picture
        return tablet.post(f"{TABLE}camera/read/{query}", body, "image/jpeg").json()


def accept(dealer, proposed, hands=DEALT):
    said = [{"seat": seat, **hand} for seat, hand in hands.items()]
    return step(dealer, "read", reading=proposed["reading"], hands=said)


def finish(dealer):
    round_id = step(dealer, "settle").round_id
    step(dealer, "pay")
    return Round.objects.get(pk=round_id)


def slots(proposed, seat):
    """A proposed hand, with the reason in place of each card that is asked for."""
    [hand] = [hand for hand in proposed["hands"] if hand["seat"] == seat]
    rows = (" ".join(s["card"] or s["why"] for s in hand[row]) for row in ("low", "high"))
    return " / ".join(rows)
