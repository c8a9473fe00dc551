from dataclasses import replace
from decimal import Decimal

from django.template.defaultfilters import pluralize

from payouts import hold_review
from payouts.hold_review import Stray
from payouts.query import Query
from payouts.reports.base import Report
from payouts.sheet import Column, ColumnKind, Row, Sheet, share

_COLUMNS = (
    Column("table", "Table", ColumnKind.TEXT),
    Column("game", "Game", ColumnKind.TEXT),
    Column("from", "From", ColumnKind.DAY),
    Column("to", "To", ColumnKind.DAY),
    Column("drop", "Drop"),
    Column("win", "Win"),
    Column("hold", "Hold", ColumnKind.SHARE),
    Column("usual", "Usual hold", ColumnKind.SHARE),
    Column("lowest", "Chance allows from", ColumnKind.SHARE),
    Column("highest", "Up to", ColumnKind.SHARE),
)


class HoldReview(Report):
    name = "hold-review"
    url_name = "payouts:hold-review"
    title = "Hold review"
    about = "Holds that stray from the house's own history by more than chance explains."
    empty = "No hold needs review for these days and filters."
    filters = ("table",)
    needs_chip_counts = True

    def to_date(self, query: Query) -> dict[str, Row]:
        return {}

    def sheet(self, query: Query) -> Sheet:
        strays, not_judged = hold_review.review(query)
        note = (
            f"Each table's day, and its latest {hold_review.RUN.days} days together, are set "
            f"against the house's {hold_review.HISTORY.days} earlier days of the same game. Chance "
            f"alone lists about one in {hold_review.ONE_IN:,}. A jackpot or one large player can "
            "explain a line: it is a reason to look, and no proof."
        )
        caveat = (
            f"Not judged: {not_judged:,} table day{pluralize(not_judged)} of a game with fewer "
            f"than {hold_review.LEAST_HISTORY} counted table days before."
        )
        rows = [_row(query, stray) for stray in strays]
        return Sheet(_COLUMNS, rows, Row({}), [note], [caveat] if not_judged else [])


def _row(query: Query, stray: Stray) -> Row:
    usual, room = stray.usual.hold, stray.usual.room_cents(stray.drop_cents) / stray.drop_cents
    cells = {
        "table": stray.table,
        "game": stray.game,
        "from": stray.first,
        "to": stray.last,
        "drop": stray.drop_cents,
        "win": stray.win_cents,
        "hold": share(stray.win_cents, stray.drop_cents),
        "usual": Decimal(usual),
        "lowest": Decimal(usual - room),
        "highest": Decimal(usual + room),
    }
    days = replace(query, first=stray.first, last=stray.last).only(table=stray.table)
    return Row(cells, {"hold": days.url("payouts:master", "table-day")})
