"""The drill of paying a table: call each seat, and pay its wager and its side bet."""

from collections.abc import Mapping
from random import Random

from paigow import money
from paigow.cards import show
from paigow.charges import commission_cents
from paigow.deal import HOUSE, place
from paigow.documents import Json
from paigow.errors import BadInput
from paigow.random_rounds import deal
from paigow.record import read_record
from paigow.result import HandResult, Result
from paigow.rules import RuleSet
from paigow.settlement import settle
from paigow.showdown import pushes_all
from paigow.sidebets import SideBet
from practice import hands, pay_topics

QUESTIONS = 5
SECONDS = 60
SEATS = 4
SIDE_BETTORS = 2
CALLS = {"lose": "Take", "push": "Push", "win": "Pay"}

TYPED = ("paid", "side", "behind")

_ROUNDINGS = {"up-25": "up", "down-25": "down"}
_TRIES = 300


def ask(rng: Random, rules: RuleSet, missed: Mapping[str, int]) -> tuple[Json, str]:
    """A table with its cards turned up, and the topic that it practises."""
    topics = [topic for topic in pay_topics.TOPICS if topic.arises_in(rules)]
    code = hands.weak_spot(rng, [topic.code for topic in topics], missed)
    topic = next(each for each in topics if each.code == code) if code else rng.choice(topics)
    for _ in range(_TRIES):
        record = _table(rng, rules)
        result = settle(read_record(record), rules)
        if _can_be_called(result, record) and topic.is_tested_by(result, rules):
            return record, topic.code
    return record, ""


def _table(rng: Random, rules: RuleSet) -> Json:
    piles = deal(rng, rules)
    banker = rules.seats if rules.banking == "players" else HOUSE
    others = [seat for seat in range(1, rules.seats + 1) if seat != banker]
    seats = sorted(rng.sample(others, min(SEATS, len(others))))
    played: list[Json] = [
        {"seat": seat, "wager": _wager(rng, rules), "cards": show(piles[seat])} for seat in seats
    ]
    if rules.prepay and rules.commission:
        rng.choice(played).update(prepaid=True, wager=_prepaid_wager(rng, rules))
    # One side bet a table, so that its pay table fits on the screen.
    if bets := pay_topics.side_bets(rules):
        bet = pay_topics.waiving_bet(rules) or rng.choice(bets)
        for hand in rng.sample(played, min(SIDE_BETTORS, len(played))):
            hand["side"] = {bet.name: _stake(rng, bet)}
    # A seat has room on the screen for a side bet or a wager behind, but not both.
    if rules.backline and (free := [hand for hand in played if "side" not in hand]):
        rng.choice(free)["behind"] = [{"wager": _wager(rng, rules)}]
    bank: Json = {"seat": banker, "cards": show(piles[banker])}
    if banker != HOUSE:
        bank["stake"] = money.plain(rules.min_wager_cents + 50_00 * rng.randint(1, 10) - 5_00)
    return {"id": "drill", "dice": [8], "bank": bank, "hands": played}


def _can_be_called(result: Result, record: Json) -> bool:
    """Take means the whole wager, so no loser may be the one at whom the stake runs out."""
    return any(due.gross_cents > 0 for due in result.hands) and all(
        due.outcome != "lose" or due.action_cents == money.parse(hand["wager"])
        for hand, due in zip(record["hands"], result.hands, strict=True)
    )


def _prepaid_wager(rng: Random, rules: RuleSet) -> str:
    """A round sum with its commission on top."""
    cents = min(rules.min_wager_cents + 20_00 * rng.randrange(1, 10) - 5_00, rules.max_wager_cents)
    return money.plain(cents + commission_cents(cents, rules.commission, "cent"))


def _stake(rng: Random, bet: SideBet) -> str:
    usual = [cents for cents in (2_00, 3_00, 5_00, 10_00, 15_00, 25_00) if bet.allows(cents)]
    return money.plain(rng.choice(usual or [bet.min_cents]))


def _wager(rng: Random, rules: RuleSet) -> str:
    """Mostly in fives, as players bet, with odd dollars often enough to test the commission."""
    least, most = rules.min_wager_cents, rules.max_wager_cents
    step, steps = rng.choice([(1_00, 60), (5_00, 20), (5_00, 60)])
    return money.plain(min(least + step * rng.randrange(steps), most))


def pose(record: Json, rules: RuleSet) -> Json:
    played = read_record(record)
    result = settle(played, rules)
    banks = hands.playing(result.bank.shown)
    seats, bet = [], None
    for hand, due in zip(played.hands, result.hands, strict=True):
        ours = hands.playing(due.shown)
        seat: Json = {"number": hand.seat, "wager_cents": hand.wager_cents, "due": due}
        for wager, paid in zip(hand.behind, due.behind, strict=True):
            seat["behind"] = {"wager_cents": wager.wager_cents, "due": paid}
        for name, side in due.side.items():
            bet, seat["side"] = rules.bets[name], side
        seats.append(seat | hands.called(ours, rules) | hands.duels(ours, banks, rules))
    if played.bank.stake_cents:
        seats.sort(key=lambda seat: result.order.index(seat["number"]))
    return {
        "bet": bet,
        "stake_cents": played.bank.stake_cents,
        "waiver": rules.commission_waived_by if bet is pay_topics.waiving_bet(rules) else None,
        "bank": hands.called(banks, rules),
        "seats": seats,
        "calls": CALLS,
        "pushes_all": pushes_all(played.bank, rules),
        "rounded": _ROUNDINGS.get(rules.rounding),
    }


def read(record: Json, said: Mapping[str, str]) -> Json:
    answer: Json = {}
    for seat in (hand["seat"] for hand in record["hands"]):
        paid, side, behind = (_typed(said, f"{name}-{seat}") for name in TYPED)
        call = said.get(f"call-{seat}", "" if paid is None else "win")
        if call not in CALLS:
            raise BadInput("answer-missing", f"Pay, push or take {place(seat)}.")
        if call == "win" and paid is None:
            raise BadInput("answer-missing", f"Type what {place(seat)} is paid.")
        answer[str(seat)] = {
            "call": call,
            "paid_cents": paid if call == "win" else None,
            "side_cents": side or 0,
            "behind_cents": behind or 0,
        }
    return answer


def _typed(said: Mapping[str, str], field: str) -> int | None:
    text = said.get(field, "").strip()
    return money.parse(money.ungroup(text)) if text else None


def mark(record: Json, answer: Json, rules: RuleSet) -> Json:
    table = pose(record, rules)
    for seat in table["seats"]:
        given, expected = answer.get(str(seat["number"]), {}), _expected(seat["due"])
        wrong = [field for field in expected if given.get(field) != expected[field]]
        seat |= {"given": given, "wrong": wrong}
    return table | {"right": not any(seat["wrong"] for seat in table["seats"])}


def _expected(due: HandResult) -> Json:
    wins = due.gross_cents > 0
    behind = {"behind_cents": max(due.behind[0].net_cents, 0)} if due.behind else {}
    return behind | {
        "call": "win" if wins else "lose" if due.outcome == "lose" else "push",
        "paid_cents": due.net_cents if wins else None,
        "side_cents": sum(max(bet.net_cents, 0) for bet in due.side.values()),
    }
