"""Loaded by schemathesis. A step with a random version would be refused before it was tried."""

import itertools
import os

import schemathesis

from tests.server import Caller

_caller = Caller(int(os.environ["PORT"]), os.environ["TOKEN"])
_numbers = itertools.count()


@schemathesis.hook
def before_call(context, case, kwargs):
    number = next(_numbers)
    if "/tables/" in case.path and isinstance(case.body, dict) and number % 5:
        version = _caller.ask("GET", "/api/v1/tables/T1/")[1]["version"]
        case.body = case.body | {"id": f"step-{number}", "version": version, "approval": None}
