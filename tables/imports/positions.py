"""One row of a file of rounds: the bank, a hand, or a wager or a stake behind one of those."""

import re

from casino.spreadsheet.row import DASHES, NO, YES, FileRow, whole_number
from paigow import cards, money
from paigow.deal import HOUSE
from paigow.documents import Json
from paigow.errors import BadInput, quote

_CALLS = {
    spelling: call
    for call, spellings in {
        "win": ("w", "won", "wins"),
        "push": ("p", "pushed", "tie"),
        "lose": ("l", "lost", "loss", "loses"),
        "surrender": ("s", "surrendered"),
    }.items()
    for spelling in (call, *spellings)
}
_ONLY_THE_BANKS = ("co_bank", "stake")
_ONLY_A_HANDS = ("wager", "prepaid", "side", "declared", "dragon_of", "second_of", "first_three")
_ANY_BEHIND = ("player", "paid", "commission_taken", "fee_taken")
_A_BACKERS = ("stake", *_ANY_BEHIND)
_A_WAGERS = ("wager", "tip", "prepaid", *_ANY_BEHIND)
_LAST = 99  # the place of a row that is behind, and gives no number


def read_pile(row: FileRow) -> Json:
    """What the row says of its position. `bank` is there if it is marked as the bank's."""
    pile: Json = {
        "seat": row.read("seat", _seat),
        "bank": row.flag("bank") or None,
        "player": row.text("player"),
        "house_way": row.flag("house_way") or None,
        "co_bank": row.flag("co_bank") or None,
        "behind": row.read("behind", _place_behind),
        "tip": row.flag("tip") or None,
        "prepaid": row.flag("prepaid") or None,
        "declared": row.read("declared", _call),
        "void": row.read("void", lambda reason: None if reason.casefold() in NO else reason),
    }
    for name in ("low", "high", "cards", "first_three"):
        pile[name] = row.read(name, _cards)
    for name in ("dragon_of", "second_of"):
        pile[name] = row.whole(name)
    for name in ("wager", "stake"):
        pile[name] = _bet(row, name)
    for name in ("paid", "commission_taken", "fee_taken", "envy_paid"):
        pile[name] = _moved(row, name)
    for column in row.cells:
        field, _, bet = column.partition(".")
        if field in ("side", "side_paid") and (
            amount := (_bet if field == "side" else _moved)(row, column)
        ):
            pile.setdefault(field, {})[bet] = amount
    return {name: value for name, value in pile.items() if value is not None}


def is_behind(pile: Json) -> bool:
    return "behind" in pile or "tip" in pile


def put_behind(rows: list[tuple[FileRow, Json]], bank: Json, hands: list[Json]) -> None:
    """Adds each row to the bank or the hand at its seat: by its number, or else in their order."""
    by_seat, banker = {hand["seat"]: hand for hand in hands}, bank.get("seat", HOUSE)
    for row, pile in sorted(rows, key=lambda each: each[1].get("behind", _LAST)):
        backs = "stake" in pile or pile.get("seat") == banker
        seat = pile.get("seat", banker if backs else None)
        ahead = (bank if seat == banker else None) if backs else by_seat.get(seat)
        if ahead is None:
            whose = "the banker's seat" if backs else "the seat of the hand that it is behind"
            raise row.fault("no-hand-at-seat", "seat", f"give {whose}")
        allowed = _A_BACKERS if backs else _A_WAGERS
        if allowed[0] not in pile:
            raise row.fault("cell-empty", allowed[0], "is empty: give what was put behind the seat")
        for name in sorted(pile.keys() - {"seat", "behind", *allowed, *(["bank"] * backs)}):
            raise row.fault(
                "behind-row-has-more", name, "a row that is behind has none: empty the cell"
            )
        ahead.setdefault("behind", []).append(
            {name: pile[name] for name in allowed if name in pile}
        )


def is_marked_bank(pile: Json) -> bool:
    return any(name in pile for name in ("bank", *_ONLY_THE_BANKS))


def as_bank(row: FileRow, pile: Json) -> Json:
    for name in _ONLY_A_HANDS:
        if name in pile:
            raise row.fault("bank-row-has-bets", name, "the bank's row has none: empty the cell")
    return {name: value for name, value in pile.items() if name not in ("bank", "void")}


def as_hand(row: FileRow, pile: Json) -> Json:
    if "seat" not in pile:
        raise row.fault(
            "cell-empty", "seat", "is empty: give the seat's number, or 0 for the house"
        )
    if "wager" not in pile:
        raise row.fault(
            "cell-empty", "wager", "is empty: give it, or put yes under bank if this seat banked"
        )
    return pile


def _seat(text: str) -> int:
    name = text.casefold()
    if name in ("house", "dealer", "bank"):
        return HOUSE
    return whole_number(re.sub(r"^(seat|s)? ?#?(?=[0-9])", "", name))


def _place_behind(text: str) -> int | None:
    if text.casefold() in NO:
        return None
    return _LAST if text.casefold() in YES and not text[0].isdigit() else whole_number(text)


def _cards(text: str) -> str:
    return cards.show(cards.parse(text))


def _call(text: str) -> str:
    if text.casefold() not in _CALLS:
        raise BadInput("not-a-call", f"{quote(text)} is not win, push, lose or surrender")
    return _CALLS[text.casefold()]


def _bet(row: FileRow, name: str) -> str | None:
    """A dash or a zero is no bet."""
    cents = None if row.text(name) in DASHES else row.cents(name)
    if cents and cents < 0:
        raise row.fault(
            "negative-amount",
            name,
            f"{quote(row.text(name))} is negative: give the amount that was bet",
        )
    return money.plain(cents) if cents else None


def _moved(row: FileRow, name: str) -> str | None:
    if row.text(name) in DASHES:
        raise row.fault(
            "dash-ambiguous",
            name,
            "a dash could mean two things: write 0 if nothing moved, or empty it if as due",
        )
    cents = row.cents(name)
    return None if cents is None else money.plain(cents)
