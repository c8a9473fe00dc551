"""What the tablet's scripts need in order to carry on between the server's answers."""

from django.urls import reverse

from paigow import cards
from paigow.documents import Json
from paigow.felt import card_entry, moves
from paigow.felt.state import Felt, Place
from paigow.houseway import low_size
from paigow.money import plain
from paigow.showdown import is_bound
from tables.models import Table
from tables.tablet import names
from tables.tablet.spots import Spot


def state(
    table: Table, felt: Felt, drawn: list[Spot], needs: list[card_entry.Need], named: dict[str, str]
) -> Json:
    def target(kind: str, seat: int) -> Json:
        return _target(felt, kind, drawn[seat])

    stand_ins = {card: names.stand_in(card) for card in named}
    return {
        "version": table.version,
        "round": felt.round_id,
        "rules": f"{felt.rules.digest} {felt.limits} {table.camera}",  # a change reloads the page
        "stage": felt.stage,
        "decks": felt.rules.decks,
        "bank_entered": bool(felt.bank.held),
        "bank": target("cards", felt.bank_seat),
        "targets": [target(*need) for need in needs if need.kind != "declare"],
        "hands": {pile.seat: target("cards", pile.seat) for pile in (felt.bank, *felt.live)},
        "piles": {seat: cards.show(pile).split() for seat, pile in card_entry.piles(felt).items()},
        "seats": {
            seat: names.with_stand_ins(_bets(place), stand_ins)
            for seat, place in felt.seats.items()
        },
        "names": {stand_ins[card]: name for card, name in named.items()},
        "may_undo": felt.before is not None,
        "last": _last_hand(felt),
        "camera": _camera(table) if table.camera else None,
    }


def _camera(table: Table) -> Json:
    urls = {name: reverse(f"tablet:camera-{name}", args=[table.code]) for name in ("read", "view")}
    return {"kind": table.camera, "read_url": urls["read"], "view_url": urls["view"]}


def _target(felt: Felt, kind: str, spot: Spot) -> Json:
    """A hand that the card pad can be asked for."""
    is_bank, is_whole = spot.seat == felt.bank_seat, kind == "cards"
    pile = felt.hands.get(spot.seat, felt.bank)
    bound = is_bound(pile.model_copy(update={"house_way": False}), felt.rules)
    return {
        "kind": kind,
        "seat": spot.seat,
        "bank": is_bank,
        "label": spot.label + ("'s bank" if is_bank and spot.seat else ""),
        "count": felt.rules.cards if is_whole else 3,
        "low": low_size(felt.rules.cards) if is_whole else 0,
        "may_ask": is_whole and not bound and felt.stage == "cards",
        "asked": pile.house_way,
        "may_surrender": is_whole and spot.may_surrender,
    }


def _bets(place: Place) -> Json:
    """In the shape of a `seat` step, which is what the seat's dialog sends."""
    side = {name: plain(cents) for name, cents in place.side_cents.items()}
    more = {"prepaid": place.prepaid, "behind": [wager.to_json() for wager in place.behind]}
    return {"player": place.player, "wager": plain(place.wager_cents), "side": side} | more


def _last_hand(felt: Felt) -> Json | None:
    """The step that Undo would take back, if its cards should go back to the dealer."""
    last = felt.last_move
    if isinstance(last, moves.FirstThree):
        return {"kind": "first-three", "data": last.to_json()}
    if isinstance(last, moves.Read):
        return {"kind": "read", "data": {"reading": last.reading}}
    if isinstance(last, moves.Cards) and last.low and last.high:
        return {"kind": "cards", "data": last.to_json()}
    return None
