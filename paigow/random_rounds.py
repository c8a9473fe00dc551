"""Deals simulated rounds. Nothing here touches a live table."""

from random import Random

from paigow import money
from paigow.cards import DECK, JOKER, Cards, show
from paigow.deal import HOUSE
from paigow.documents import Json
from paigow.record import read_record
from paigow.rules import RuleSet
from paigow.setting import splits
from paigow.settlement import settle

WAGERS = ("10", "15", "25", "25", "25", "35", "50", "50", "75", "100", "200")
STAKES = ("50", "100", "200", "500")


def deal(rng: Random, rules: RuleSet) -> list[Cards]:
    """A pile for each position, from one shuffle. The dealer's is empty if there is none."""
    shoe = [card for card in DECK if rules.cards == 7 or card != JOKER] * rules.decks
    dealt = rng.sample(shoe, rules.cards * len(rules.positions))
    piles = [tuple(dealt[n : n + rules.cards]) for n in range(0, len(dealt), rules.cards)]
    return piles if HOUSE in rules.positions else [(), *piles]


def set_hand(rng: Random, cards: Cards, rules: RuleSet, error_rate: float = 0) -> Json:
    """`low` and `high`, the house way; or, now and then, the next best legal setting."""
    setter = rules.setter
    low, high, _ = setter.set(cards)
    if rng.random() < error_rate:
        right = setter.strengths(low, high)
        others = [
            s for s in splits(cards) if not setter.is_foul(*s) and setter.strengths(*s) != right
        ]
        low, high = max(others, key=lambda split: setter.strengths(*split), default=(low, high))
    return {"low": show(low), "high": show(high)}


def random_round(
    rng: Random,
    rules: RuleSet,
    *,
    seats: int | None = None,
    error_rate: float = 0,
    **fields: object,
) -> Json:
    """A record, to which `fields` give its id, table, dealer and time.

    `error_rate` is the chance of a mis-set bank, and of a wrong payment, in a round.
    """
    piles = deal(rng, rules)
    taken = rng.sample(range(1, rules.seats + 1), seats or rng.randint(3, rules.seats))
    may_bank = rules.banking == "rotating" and seats is None and rng.random() < 0.1
    banker = taken.pop() if may_bank or rules.banking == "players" else HOUSE
    bank: Json = {"seat": banker} | set_hand(rng, piles[banker], rules, error_rate)
    hands: list[Json] = []
    for seat in sorted(taken):
        side = {
            bet.name: money.plain(max(bet.min_cents, min(bet.max_cents, 5_00)))
            for bet in rules.side_bets
            if seats or rng.random() < 0.6
        }
        hand = {"seat": seat, "wager": rng.choice(WAGERS), "side": side}
        if any(rules.bets[name].judged_on == "first-three" for name in side):
            hand["first_three"] = show(piles[seat][:3])
        hands.append(hand | _shared(rng, rules, seats) | set_hand(rng, piles[seat], rules))
    if rules.banking == "players" and rules.backline and seats is None:
        bank["stake"] = rng.choice(STAKES)
        bank["behind"] = [{"stake": rng.choice(STAKES)} for _ in range(rng.randint(0, 2))]
    if banker != HOUSE and rules.banking == "rotating":
        hands.append(
            {"seat": HOUSE, "wager": "25"} | set_hand(rng, piles[HOUSE], rules, error_rate)
        )
    dice = [rng.randint(1, 6) for _ in range(3)]
    record = {
        "id": "demo",
        "game": rules.name,
        "dice": dice,
        "bank": bank,
        "hands": hands,
        **fields,
    }
    if rng.random() < error_rate:
        _mispay(rng, record, hands, rules)
    return record


def _shared(rng: Random, rules: RuleSet, seats: int | None) -> Json:
    """Now and then, where the rules have them: prepaid commission, wagers behind and a tip."""
    more: Json = {}
    if seats is None and rules.prepay and rng.random() < 0.3:
        more |= {"wager": "105", "prepaid": True}
    if seats is None and rules.backline and rng.random() < 0.4:
        behind: list[Json] = [
            {"wager": rng.choice(WAGERS)} for _ in range(rng.randint(0, rules.backline))
        ]
        more["behind"] = behind + [{"wager": "5", "tip": True}] * (not behind or rng.random() < 0.3)
    return more


def _mispay(rng: Random, record: Json, hands: list[Json], rules: RuleSet) -> None:
    hand = rng.choice([hand for hand in hands if hand["seat"] != HOUSE])
    due = settle(read_record(record), rules).hand(hand["seat"])
    if due.commission_cents:
        hand["commission_taken"] = "0"
    elif due.outcome == "push":
        hand["paid"] = hand["wager"]
    elif due.outcome == "lose":
        hand["paid"] = "0"
