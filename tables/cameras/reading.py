"""Reads a table's cards from a picture, and stores what was read for the step that accepts it.

No lock or transaction is held until the reading is done.
"""

import uuid
from typing import Final, NamedTuple, cast

from PIL import Image

from casino.db import locks
from paigow.cards import NAMES, Card
from paigow.errors import BadInput, Conflict
from paigow.felt import card_entry
from paigow.felt.state import Felt, expect
from paigow.houseway import low_size
from paigow.readings import MAX_READINGS, CameraKind, Reading
from tables.cameras import cropping, drawn, frames, pictures, proposal, setup
from tables.cameras.boxes import View, in_words
from tables.cameras.proposal import Proposed
from tables.live import play, readings
from tables.models import Step, StoredReading, Table
from vision import hands, reader
from vision.hands import Hand
from vision.pictures import check_picture, open_picture

# No shuffle puts this many cards back where they lay in the round before.
SAME_DEAL_CARDS: Final = 7
SAME_DEAL_SHARE: Final = 0.8


class Read(NamedTuple):
    reading: Reading
    round_id: str
    hands: list[tuple[Proposed, list[float] | None]]  # each with its area of the kept picture


def read(code: str, sent: bytes, seat: int | None = None) -> Read:
    """`sent` is from the tablet's camera, if the table has that. A hand-held one needs `seat`."""
    table = Table.get(code)
    felt = play.felt_of(table)
    if not table.camera:
        raise Conflict("no-camera", f"Table {table} has no camera.")
    expect(felt, "cards")
    _check_may_read(table)
    if table.camera == Table.Camera.HAND:
        seat = _position(felt, seat)
        picture = open_picture(sent)
        seats, seen = [seat], {seat: _one_hand(picture, felt)}
        _check_new_hand(felt, seat, seen[seat])
    else:
        if not (seats := proposal.wanted(felt)):
            raise Conflict("nothing-to-read", "Every hand has been entered.")
        picture, view = _whole_table(table, felt, sent)
        if not view.boxes.keys() & seats:
            raise Conflict(
                "boxes-not-marked", f"The pit has marked no boxes for {in_words(seats)}."
            )
        seen = _in_boxes(picture, view)
    proposed = proposal.propose(felt, seats, seen)
    if not (indices := [index for hand in proposed for index in hand.seen]):
        raise BadInput("no-cards-seen", "The camera saw no cards where they are needed.")
    if table.camera == Table.Camera.FIXED:
        _check_new_deal(table, proposed)
    area = cropping.around(indices, picture)
    jpeg = cropping.cropped(picture, area)
    reading = Reading(
        id=uuid.uuid4().hex,
        picture=pictures.keep(table.round_id, jpeg, cast(CameraKind, table.camera)),
        hands=tuple(hand.sure for hand in proposed if hand.seen),
    )
    _store(table, reading)
    areas = [cropping.around(h.seen, picture).within(area) if h.seen else None for h in proposed]
    return Read(reading, table.round_id, list(zip(proposed, areas, strict=True)))


def show_view(table: Table, sent: bytes) -> None:
    """Keeps a whole picture from a fixed view, to be read or to have its boxes marked."""
    if table.camera not in setup.HAS_BOXES:
        raise Conflict("no-camera", f"Table {table} has no camera with a fixed view.")
    check_picture(sent)
    frames.keep(table, sent)


def _position(felt: Felt, seat: int | None) -> int:
    if seat is None or seat not in (pile.seat for pile in (felt.bank, *felt.live)):
        raise Conflict("no-hand-at-seat", "Say which hand in play the picture is of.")
    return seat


def _one_hand(picture: Image.Image, felt: Felt) -> Hand:
    low = low_size(felt.rules.cards)
    hand = hands.one_hand(reader.find_indices(picture), low, felt.rules.cards - low)
    if hand is None:
        raise BadInput(
            "hand-unclear",
            "The picture does not show one whole hand, with its low cards apart from its high.",
        )
    return hand


def _check_new_hand(felt: Felt, seat: int, hand: Hand) -> None:
    """A camera that still points at the last hand is not in doubt of seven cards."""
    shown = {index.card for index in hand.low + hand.high}
    for other, pile in card_entry.piles(felt).items():
        if other != seat and felt.rules.decks == 1 and shown <= {NAMES[card] for card in pile}:
            raise Conflict(
                "hand-already-entered",
                f"These cards are entered for {in_words([other])}. "
                f"Show the camera the hand of {in_words([seat])}.",
            )


def _whole_table(table: Table, felt: Felt, sent: bytes) -> tuple[Image.Image, View]:
    if table.camera == Table.Camera.DRAWN:
        return drawn.felt_from_above(felt)
    if table.camera == Table.Camera.MOUNTED:
        picture = open_picture(sent)
        frames.keep(table, sent)
    else:
        picture = open_picture(_fresh_frame(table))
    if (view := setup.view_of(table)) is None:
        raise Conflict("boxes-not-marked", "The pit has not marked this camera's boxes yet.")
    if not view.fits(*picture.size):
        raise Conflict(
            "view-changed", "The camera's picture has changed shape: the pit must mark it again."
        )
    return picture, view


def _fresh_frame(table: Table) -> bytes:
    frame = frames.newest(table.code)
    steps = Step.objects.filter(table=table, round_id=table.round_id).order_by("number")
    if not frame or frame.age > frames.FRESH or frame.version < readings.dealt_at(list(steps)):
        raise Conflict("no-fresh-picture", "The camera has not sent a new picture just now.")
    return frame.data


def _in_boxes(picture: Image.Image, view: View) -> dict[int, Hand]:
    boxes = {str(seat): dict(hand) for seat, hand in view.boxes.items()}
    seen = hands.in_boxes(reader.find_indices(picture), boxes, picture.size)
    return {int(seat): hand for seat, hand in seen.items()}


def _check_new_deal(table: Table, proposed: list[Proposed]) -> None:
    """A fixed camera may be sending old pictures late, and nobody at the table sees its view."""
    earlier = StoredReading.objects.filter(table=table).exclude(round_id=table.round_id)
    then: set[tuple[int, Card]] = set()
    for row in earlier:
        then |= {(h.seat, card) for h in Reading.read(row.content).hands for card in h.held}
    now = {(hand.seat, card) for hand in proposed for card in hand.sure.held}
    if len(now & then) >= max(SAME_DEAL_CARDS, SAME_DEAL_SHARE * len(now)):
        raise Conflict("no-fresh-picture", "The camera's picture shows an earlier round's cards.")


def _check_may_read(table: Table) -> None:
    if StoredReading.objects.filter(table=table, round_id=table.round_id).count() >= MAX_READINGS:
        raise Conflict(
            "too-many-pictures", f"A round has at most {MAX_READINGS} pictures: use the pad."
        )


def _store(table: Table, reading: Reading) -> None:
    """`table` is as it stood when the picture came."""
    with locks.locked_transaction(table.code):
        if Table.get(table.code).round_id != table.round_id:
            raise Conflict("round-over", f"Round {table.round_id} is over.")
        _check_may_read(table)
        StoredReading.objects.filter(table=table).exclude(round_id=table.round_id).delete()
        StoredReading.objects.create(
            key=reading.id,
            table=table,
            round_id=table.round_id,
            version=table.version,
            content=reading.to_json(),
        )
