"""The base of Chung's management commands."""

import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import IO, Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from casino import house
from casino.house import Use
from casino.refusals import is_disk_full
from paigow.errors import BadInput


class ChungCommand(BaseCommand):
    """Opens the house as `use` says, and turns a refusal into a message and exit status 1."""

    use = Use.WRITES
    requires_system_checks = []

    def use_with(self, options: dict[str, Any]) -> Use:
        """A command overrides this if its options decide what it does with the house."""
        return self.use

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with house.opened(self.use_with(options)):
                return super().execute(*args, **options)
        except BadInput as error:
            raise CommandError(f"{error} [{error.code}]") from error
        except DatabaseError as error:
            cause = "its disk is full" if is_disk_full(error) else error
            raise CommandError(f"the database cannot be used: {cause}") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(f"{error.filename or 'system'}: {error.strerror}") from None


@contextmanager
def open_input(name: str) -> Iterator[IO[bytes]]:
    """A named file, or standard input for `-`."""
    if name == "-":
        yield sys.stdin.buffer
    else:
        with open(name, "rb") as file:
            yield file


def day(text: str) -> date:
    """An argument's type: a gaming day."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a day such as 2026-03-14") from None
