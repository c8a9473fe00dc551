from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from django.db import connection

from casino import house
from casino.commands import ChungCommand, open_input
from casino.house import Use
from casino.progress_line import ProgressLine
from casino.spreadsheet.command_options import add_file_arguments, suggesting_dates_option
from casino.spreadsheet.dates import Order
from paigow.errors import Conflict
from tables.imports import checking, columns, importer
from tables.imports.files import open_rounds
from tables.models import Import


class Command(ChungCommand):
    help = (
        "Books a file of rounds, JSON Lines, CSV or XLSX, once all of it has been checked. "
        "A round already booked is skipped."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--create", action="store_true", help="add unknown tables and dealers")

    def use_with(self, options: dict[str, Any]) -> Use:
        if options["template"]:
            return Use.READS if house.exists() else Use.NONE
        return Use.MAKES if options["create"] else Use.WRITES

    def handle(
        self, *, file: str, create: bool, check: bool, dates: Order | None, **options: Any
    ) -> None:
        if options["template"]:
            self.stdout.write(columns.template())
            return
        with (
            suggesting_dates_option(),
            open_input(file) as given,
            open_rounds(given, dates) as source,
            self._saying_what_is_left(source.digest),
            ProgressLine(self.stderr) as line,
        ):
            booked, seen = partial(line.show, "Booked"), count(1)
            if not check and (cut_off := Import.unfinished().filter(digest=source.digest).first()):
                done = self._finish(cut_off, booked)
            else:
                with checking.checked(
                    source,
                    create=create,
                    to_book=not check,
                    passed=lambda: line.show("Checked", next(seen), source.size),
                ) as checked:
                    if check:
                        self._report("Would book", checked.summary)
                        return
                    name = "standard input" if file == "-" else Path(file).name
                    done = importer.book(checked, name, digest=source.digest, progress=booked)
        self._report("Booked", done)
        self._name_the_unbooked(done)

    @contextmanager
    def _saying_what_is_left(self, digest: str) -> Iterator[None]:
        """Whoever presses Ctrl-C may think that it has called the import off."""
        try:
            yield
        except KeyboardInterrupt:
            if not connection.in_atomic_block:
                connection.close()  # it may have been stopped in the middle of a query
            if of := Import.unfinished().filter(digest=digest).first():
                self.stderr.write(
                    f"Stopped after {of.position} of {of.total} rounds. The import is not called "
                    "off: the server will book the rest, or you can run this command again."
                )
            raise

    def _finish(self, cut_off: Import, progress: importer.Progress) -> Import:
        """What the earlier run booked counts as skipped in this one."""
        done = importer.finish(cut_off, progress)
        done.rounds -= cut_off.rounds
        done.payments -= cut_off.payments
        done.skipped += cut_off.rounds + cut_off.payments
        return done

    def _report(self, verb: str, counts: checking.Summary | Import) -> None:
        paid = f" and the payments of {counts.payments} more" if counts.payments else ""
        self.stdout.write(
            f"{verb} {counts.rounds} rounds{paid}; skipped {counts.skipped} already booked."
        )

    def _name_the_unbooked(self, done: Import) -> None:
        for round in done.unbooked.order_by("pk").iterator():
            self.stderr.write(f"{round.place}: {round.reason} [{round.code}]")
        if left := done.unbooked.count():
            raise Conflict(
                "left-unbooked",
                f"the books changed after the file was checked, so {left} of its rounds could not "
                "be booked: they are kept for the pit, under Floor, Import rounds",
            )
