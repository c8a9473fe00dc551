"""One run's house: the model of what really happens, beside the browsers of its people."""

from dataclasses import dataclass, field
from itertools import count

from tests.simulator.drivers import product
from tests.simulator.drivers.browser import Browser
from tests.simulator.drivers.tablet import Tablet
from tests.simulator.model.books import Books
from tests.simulator.model.chips import Round, Tray

# Each table's dealer, and their relief.
DEALERS = {"T1": ("d1", "d2"), "T2": ("d3", "d4")}


class Broken(AssertionError):
    """The product did not keep the promise of this name."""

    def __init__(self, name, detail):
        super().__init__(f"{name}: {detail}")
        self.name = name


@dataclass
class Table:
    code: str
    games: list  # each that was published to it, in turn
    depth: str
    tablet: Tablet
    tray: Tray = field(default_factory=Tray)
    bets: dict = field(default_factory=dict)  # by seat: the wager, and the side bets
    round: Round | None = None  # the latest

    @property
    def in_play(self):
        return self.round is not None and self.round.stage != "over"


class House:
    def __init__(self, clock, games, depths, left_out=frozenset()):
        self.clock, self.left_out, self._ids = clock, left_out, count(1)
        product.empty_the_house()
        self.token = product.hire([name for pair in DEALERS.values() for name in pair])
        self.tables = {}
        for code, game, depth in zip(DEALERS, games, depths, strict=True):
            product.add_table(code, game, depth)
            self.tables[code] = Table(code, [game], depth, Tablet(self, code, DEALERS[code][0]))
        self.books = Books({code: table.tray for code, table in self.tables.items()})
        self.pit, self.second_pit = Browser(self, "pit1"), Browser(self, "pit2")
        self.accountant, self.cashier = Browser(self, "books"), Browser(self, "cashier")
        self.transfers = []  # fills and credits that are asked for, and not yet received
        self.rounds = []  # all that were dealt, booked or not
        self.slips = []  # rounds on paper, still to be imported
        self.buy_ins, self.held = [], []  # those that stand, and prizes that wait for the pit
        self.open_tabs = {}  # forms that someone opened, and has yet to send
        self.remembered = {}  # what each invariant has seen before

    @property
    def open_day(self):
        """Where something that happens now is booked."""
        return self.books.open_day(self.clock.today, self.clock.today)

    def finished_rounds(self):
        """Those that are booked, confirmed as paid, and not void."""
        over = (r for r in self.books.rounds if r.stage == "over" and not r.play.void)
        return [round for round in over if round not in self.slips]

    def new_id(self):
        return f"step-{next(self._ids)}"

    def check(self, name, holds, detail=""):
        if not holds and name not in self.left_out:
            raise Broken(name, detail)

    def must_accept(self, page):
        self.check("honest_work_is_accepted", page.accepted, f"{page.url}: {page.errors}")
        return page

    def agree(self, name, about, found, expected):
        self.check(name, found == expected, f"{about}: {found}, where {expected} is right")
