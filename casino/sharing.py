"""Shares a long run of work with a process on another core. The work must need no database."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import Any, Final, TypeAlias, TypeVar

from casino import processes
from paigow.errors import BadInput

T = TypeVar("T")
R = TypeVar("R")
# Gives a result for each of a lot of items, or raises BadInput for the first that has a fault.
Work: TypeAlias = Callable[[list[T]], list[R]]

LOTS_ALONE = 4  # a shorter run is over before a helper could start
_A_LOT: Final = 25
_LOTS_SENT_AHEAD: Final = 3
_MOST_LOTS_WAITING: Final = 12


def in_lots(items: Iterable[T], size: int) -> Iterator[list[T] | BadInput]:
    """A refusal comes last and is not raised, since an item before it may have a fault too."""
    lot: list[T] = []
    refusal = None
    try:
        for item in items:
            lot.append(item)
            if len(lot) == size:
                yield lot
                lot = []
    except BadInput as error:
        refusal = error
    yield from (last for last in (lot, refusal) if last)


def mapped(work: Work[T, R], items: Iterable[T]) -> Generator[tuple[T, R], None, None]:
    """Each item with what `work` gives for it, in order. Of any refusals, the first is raised."""
    waiting: deque[tuple[list[T], Future[list[R] | None]]] = deque()

    def finished(most_left: int) -> Iterator[tuple[T, R]]:
        while waiting and (waiting[0][1].done() or len(waiting) > most_left):
            lot, answer = waiting.popleft()
            # A lot that was refused, or lost with the helper, is done again here in its turn.
            results = None if answer.exception() else answer.result()
            yield from zip(lot, results or work(lot), strict=True)

    with _Helper() as helper:
        for number, lot in enumerate(in_lots(items, _A_LOT)):
            if isinstance(lot, BadInput):
                yield from finished(0)
                raise lot
            if number == LOTS_ALONE and processes.cores() > 1:
                helper.start()
            waiting.append((lot, helper.take(work, lot) or _done_here(work, lot)))
            yield from finished(_MOST_LOTS_WAITING)
        yield from finished(0)


def assist(leader: Connection) -> None:
    """A helper's whole life."""
    leader.send("ready")
    while True:
        leader.send(_attempt(*leader.recv()))


class _Helper(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._answers: deque[Future[Any]] = deque(maxlen=_LOTS_SENT_AHEAD)

    def start(self) -> None:
        # A thread reads the answers, so that neither process can wait for the other to read.
        self._reader = self.enter_context(ThreadPoolExecutor(1))
        self._pipe = self.enter_context(processes.helper(assist))
        self._answers += [self._reader.submit(self._pipe.recv)] * _LOTS_SENT_AHEAD

    def take(self, work: Work[T, R], lot: list[T]) -> Future[list[R] | None] | None:
        """None unless it has started, and has room for more."""
        if self._answers and self._answers[0].done():
            with suppress(*processes.GONE):
                self._pipe.send((work, lot))
                self._answers.append(self._reader.submit(self._pipe.recv))
                return self._answers[-1]
        return None


def _done_here(work: Work[T, R], lot: list[T]) -> Future[list[R] | None]:
    answer: Future[list[R] | None] = Future()
    answer.set_result(_attempt(work, lot))
    return answer


def _attempt(work: Work[T, R], lot: list[T]) -> list[R] | None:
    with suppress(BadInput):
        return work(lot)
    return None
