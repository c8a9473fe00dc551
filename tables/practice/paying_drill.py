"""The drill of paying a table: call each seat, and pay the winners net of commission."""

from collections.abc import Mapping
from random import Random

from paigow import money
from paigow.cards import show
from paigow.deal import place
from paigow.documents import Json
from paigow.errors import BadInput
from paigow.record import read_record
from paigow.result import HandResult
from paigow.rules import RuleSet
from paigow.settlement import settle
from paigow.showdown import pushes_all
from tables.demo.rounds import deal
from tables.practice import hands

QUESTIONS = 5
SECONDS = 45
SEATS = 4
CALLS = {"lose": "Take", "push": "Push", "win": "Pay"}

_ROUNDINGS = {"up-25": "up", "down-25": "down"}


def ask(rng: Random, rules: RuleSet, missed: Mapping[str, int]) -> tuple[Json, str]:
    """A table with its cards turned up. It is dealt again, a few times, for two winners."""
    for _ in range(20):
        piles = deal(rng, rules)
        seats = sorted(rng.sample(range(1, rules.seats + 1), min(SEATS, rules.seats)))
        record = {
            "id": "drill",
            "dice": [8],
            "bank": {"cards": show(piles[0])},
            "hands": [
                {"seat": seat, "wager": _wager(rng, rules), "cards": show(piles[seat])}
                for seat in seats
            ],
        }
        if sum(due.gross_cents > 0 for due in settle(read_record(record), rules).hands) >= 2:
            break
    return record, ""


def _wager(rng: Random, rules: RuleSet) -> str:
    """Mostly in fives, as players bet, with odd dollars often enough to test the commission."""
    least, most = rules.min_wager_cents, rules.max_wager_cents
    step, steps = rng.choice([(1_00, 60), (5_00, 20), (5_00, 60)])
    return money.plain(min(least + step * rng.randrange(steps), most))


def pose(record: Json, rules: RuleSet) -> Json:
    played = read_record(record)
    result = settle(played, rules)
    banks = hands.playing(result.bank.shown)
    seats = []
    for hand, due in zip(played.hands, result.hands, strict=True):
        ours = hands.playing(due.shown)
        seat = {"number": hand.seat, "wager_cents": hand.wager_cents, "due": due}
        seats.append(seat | hands.called(ours, rules) | hands.duels(ours, banks, rules))
    return {
        "bank": hands.called(banks, rules),
        "seats": seats,
        "calls": CALLS,
        "pushes_all": pushes_all(played.bank, rules),
        "rounded": _ROUNDINGS.get(rules.rounding),
    }


def read(record: Json, said: Mapping[str, str]) -> Json:
    answer: Json = {}
    for seat in (hand["seat"] for hand in record["hands"]):
        call, paid = said.get(f"call-{seat}", ""), said.get(f"paid-{seat}", "").strip()
        if call not in CALLS:
            raise BadInput(f"Pay, push or take {place(seat)}.")
        if call == "win" and not paid:
            raise BadInput(f"Type what {place(seat)} is paid.")
        cents = money.parse(money.ungroup(paid)) if call == "win" else None
        answer[str(seat)] = {"call": call, "paid_cents": cents}
    return answer


def mark(record: Json, answer: Json, rules: RuleSet) -> Json:
    table = pose(record, rules)
    for seat in table["seats"]:
        given = answer.get(str(seat["number"]))
        seat |= {"given": given, "right": given == _expected(seat["due"])}
    return table | {"right": all(seat["right"] for seat in table["seats"])}


def _expected(due: HandResult) -> Json:
    if due.gross_cents > 0:
        return {"call": "win", "paid_cents": due.net_cents}
    return {"call": due.outcome, "paid_cents": None}
