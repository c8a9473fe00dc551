"""Types a round's paper slip into a file, and takes it through the pit's Import page."""

import csv
from io import StringIO
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError

from tests.simulator.drivers.browser import dollars
from tests.simulator.model import reckoner


def upload(house, round):
    """Previews a slip and, if the page lets it be, books it."""
    file = SimpleUploadedFile("slip.csv", _as_csv(house, round).encode())
    preview = house.pit.visit("import").form("[name=file]").submit({"file": file})
    form = preview.form("[name=book]:not([disabled])")
    page = form.submit({"book": ""}) if form else preview
    # An import's job redirects however it ends, so only the page's words say that it was refused.
    page.accepted = page.accepted and not page.errors
    return page


def upload_and_be_cut_off(house, round):
    """Gives the file, if its import began."""
    with patch("tables.imports.batches.book", side_effect=OperationalError) as booking:
        upload(house, round)
    return booking.called and _as_csv(house, round)


def _as_csv(house, round):
    depth = house.tables[round.table].depth
    play, due = round.play, reckoner.dues(round.play)
    rows = {play.banker: _bank_row(round)}
    rows |= {seat: _hand_row(play, seat, depth) for seat in play.hands}
    # A time that the clock showed twice cannot say which rules the table had.
    if house.clock.shows_twice(round.at):
        rows[play.banker]["game"] = next(n for n, g in reckoner.GAMES.items() if g == play.game)
    for seat in due:
        if extra := round.noted[seat] + round.hidden[seat]:
            rows[seat]["paid"] = dollars(due[seat].main + extra)
    text, typed = StringIO(), [*rows.values(), *_rows_behind(play)]
    sheet = csv.DictWriter(text, list({name: None for row in typed for name in row}))
    sheet.writeheader()
    sheet.writerows(typed)
    return text.getvalue()


def _rows_behind(play):
    for stake in play.backers:
        yield {"behind": "yes", "stake": dollars(stake)}
    for seat, hand in play.hands.items():
        for place, (wager, tip) in enumerate(hand.behind, 1):
            yield {"seat": seat, "behind": place, "wager": dollars(wager), "tip": "yes" * tip}


def _bank_row(round):
    play, meter = round.play, round.slip_meter or round.play.meter
    return {
        "id": round.id,
        "table": round.table,
        "dealer": round.dealer,
        "at": round.at.isoformat(),
        "dice": play.dice,
        "seat": play.banker,
        "bank": "yes",
        "co_bank": "yes" if play.co_bank else "",
        "stake": dollars(play.stake) if play.stake else "",
        "meter": dollars(meter) if "progressive" in play.game.side_bets else "",
        **play.bank.house_way.typed(),
    }


def _hand_row(play, seat, depth):
    hand = play.hands[seat]
    row = {"seat": seat, "wager": dollars(hand.wager), "dragon_of": hand.dragon_of}
    row |= {f"side.{name}": dollars(stake) for name, stake in hand.side.items()}
    row["prepaid"] = "yes" * hand.prepaid
    if "mania-3" in hand.side:
        row["first_three"] = " ".join(hand.pile.cards[:3])
    if hand.void:
        return row | {"void": "exposed card"}
    if hand.surrendered:
        return row | {"declared": "surrender"}
    if depth == "full" or seat == reckoner.HOUSE or hand.dragon_of or play.is_worth_showing(hand):
        return row | hand.setting.typed()
    return row | {"declared": reckoner.outcome(play, hand)}
