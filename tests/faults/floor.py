"""Dealers who play on through any fault as a tablet does: they send a step until it is answered."""

import json
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from decimal import Decimal
from random import Random

from tests import dealing
from tests.server import ALL_DAYS, LOST, Caller
from tests.services import wait_for

# Its tables share a meter, so their transactions meet.
GAME = "progressive"
MAX_ROUNDS = 2000


class Floor:
    """Two tables that send whole rounds, and two that go step by step."""

    def __init__(self, server):
        self.server = server
        self.tokens = server.open_tables(4, GAME)
        self.acknowledged = {}  # each round's id, with the result that its dealer was given
        self.rounds_at = Counter()
        self.retries = 0
        self._closing = threading.Event()

    def __enter__(self):
        self._threads = ThreadPoolExecutor(len(self.tokens))
        self._dealers = [self._threads.submit(self._deal, code) for code in self.tokens]
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._threads.shutdown()
        for dealer in self._dealers:
            dealer.result()

    def play_on(self, rounds=1):
        """Returns once every table has finished this many more rounds."""
        goals = {code: self.rounds_at[code] + rounds for code in self.tokens}

        def reached():
            for dealer in self._dealers:
                if dealer.done():
                    dealer.result()
            return all(self.rounds_at[code] >= goal for code, goal in goals.items())

        wait_for(reached, "play to go on")

    def check_books(self):
        """The books hold each acknowledged round once, whole, as it was answered, and no other."""
        exported = self.server.run("export_rounds", *ALL_DAYS)
        settled = self.server.run("settle", "-", input=exported).splitlines()
        stored = [json.loads(line) for line in settled]
        assert sorted(result["id"] for result in stored) == sorted(self.acknowledged)
        for result in stored:
            assert result["hands"] == self.acknowledged[result["id"]]["hands"]
        total = json.loads(self.server.run("report", "rake", *ALL_DAYS, "--format", "json"))[
            "total"
        ]
        due = sum(Decimal(result["commission"]) for result in self.acknowledged.values())
        assert (total["rounds"], Decimal(total["collected"])) == (len(stored), due)
        self.server.run("verify")

    def _deal(self, code):
        records = dealing.rounds(Random(code), GAME, code)
        with closing(Caller(self.server.port, self.tokens[code])) as caller:
            while not self._closing.is_set() and self.rounds_at[code] < MAX_ROUNDS:
                if code in ("T1", "T2"):
                    result = self._send(caller, "POST", "/api/v1/rounds/", next(records))
                    time.sleep(0.03)
                else:
                    result = self._step_through(caller, code, next(records))
                assert result["id"] not in self.acknowledged
                self.acknowledged[result["id"]] = result
                self.rounds_at[code] += 1

    def _step_through(self, caller, code, record):
        table, result = f"/api/v1/tables/{code}/", None
        state = self._send(caller, "GET", table)
        for kind, move in ([] if state["seats"] else dealing.seating(record)) + dealing.steps(
            record
        ):
            envelope = {"id": uuid.uuid4().hex, "version": state["version"]}
            state = self._send(caller, "POST", f"{table}{kind}/", move | envelope)
            result = state["result"] or result
        return result

    def _send(self, caller, method, path, body=None):
        def answered():
            with suppress(*LOST):
                status, answer = caller.ask(method, path, body)
                if status in (200, 201):
                    return answer
                assert status == 503, answer
                assert set(answer) == {"error", "code"}
            self.retries += 1
            return None

        return wait_for(answered, "an answer")
