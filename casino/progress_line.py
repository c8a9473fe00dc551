"""A command's progress, on one line of a terminal. A pipe or a log gets none of it."""

import time
from types import TracebackType
from typing import Self

from django.core.management.base import OutputWrapper

_EVERY_SECONDS = 0.2


class ProgressLine:
    def __init__(self, stream: OutputWrapper) -> None:
        self._stream, self._is_terminal = stream, stream.isatty()
        self._width, self._due = 0, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: type[BaseException] | BaseException | TracebackType | None) -> None:
        if self._width:
            self._draw("", "\r")

    def show(self, doing: str, done: int, total: int) -> None:
        if self._is_terminal and time.monotonic() >= self._due:
            self._due = time.monotonic() + _EVERY_SECONDS
            self._draw(f"{doing} {done:,} of {max(done, total):,}")

    def _draw(self, line: str, ending: str = "") -> None:
        self._stream.write(f"\r{line:{self._width or 1}}", style_func=str, ending=ending)
        self._stream.flush()
        self._width = len(line)
