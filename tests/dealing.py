"""Seeded play to send to a real server: whole rounds, or the steps that make them."""

import itertools

from paigow import catalog
from paigow.random_rounds import random_round
from paigow.record import read_record
from paigow.settlement import approvals_needed, settle


def rounds(rng, game, prefix, seats=6):
    """Endless records, with every side bet, of rounds that need no pit boss."""
    rules = catalog.game(game)
    for number in itertools.count():
        data = random_round(rng, rules, seats=seats, id=f"{prefix}_{number}")
        record = read_record(data)
        result = settle(record, rules)
        from_meter = any(bet.from_meter_cents for h in result.hands for bet in h.side.values())
        if not from_meter and not approvals_needed(record, result, rules):
            yield data


def seating(record):
    """The steps that seat a record's players, as (kind, move)."""
    return [
        ("seat", {name: hand[name] for name in ("seat", "wager", "side")})
        for hand in record["hands"]
    ]


def steps(record):
    """The steps of a round at full depth, once its players are seated."""
    piles = [record["bank"], *record["hands"]]
    return [
        ("dice", {"dice": record["dice"]}),
        *(("cards", {name: pile[name] for name in ("seat", "low", "high")}) for pile in piles),
        ("settle", {}),
        ("pay", {}),
    ]
