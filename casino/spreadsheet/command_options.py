"""What every import asks its user for on the command line."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager

from casino.spreadsheet.dates import ORDERS, UnknownOrder
from paigow.errors import BadInput


def add_file_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("file", nargs="?", help="a file, or - for standard input")
    what.add_argument("--template", action="store_true", help="print a CSV file to fill in")
    parser.add_argument("--check", action="store_true", help="read the file, and book nothing")
    parser.add_argument(
        "--dates", choices=list(ORDERS), help="whether 03/04 has the month or the day first"
    )


@contextmanager
def suggesting_dates_option() -> Iterator[None]:
    try:
        yield
    except UnknownOrder as error:
        raise BadInput("date-order-unknown", f"{error}, with --dates mdy or --dates dmy") from None
