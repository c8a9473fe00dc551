"""A cardroom's pay screen: each stake in turn, with every bet that it meets.

Each line is one move of chips, so the dealer adds nothing up.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Final, NamedTuple

from casino.templatetags.chung import chips
from paigow.felt import fees
from paigow.felt.state import Felt
from paigow.piles import Backer, Bank, Hand
from paigow.result import Result
from paigow.stakes import Claim
from tables.live import held_prizes
from tables.tablet import names

# With more lines and headings than this, the sheet takes the felt's place.
UNDER_THE_FELT: Final = 21


class Line(NamedTuple):
    seat: int
    what: str
    verb: str
    cents: int = 0


class Section(NamedTuple):
    title: str
    lines: list[Line]
    stake: str = ""  # whose it is, and how much they put up
    net: str = ""


def is_needed(felt: Felt) -> bool:
    """A column for each seat is enough, unless a limited bank meets more than one bet at a seat."""
    shared = felt.bank.behind or any(h.behind or h.side_cents for h in felt.hands.values())
    return bool(felt.bank.stake_cents and shared)


def sections(result: Result, felt: Felt) -> list[Section]:
    if not is_needed(felt):
        return []
    rest = (
        Section("No action", list(_returned(result, felt))),
        Section("Pushes", list(_pushes(result, felt))),
        Section("The house's charges", list(_charges(result, felt))),
    )
    return [*_stakes(result, felt), *(section for section in rest if section.lines)]


def is_long(sheet: list[Section]) -> bool:
    return sum(len(section.lines) + 1 for section in sheet) > UNDER_THE_FELT


def wager_name(hand: Hand, behind: int) -> str:
    wager = hand.wagers[behind]
    if wager.tip:
        return "Dealer's bet"
    return f"Behind {behind}" if behind else "Wager"


def stake_name(behind: int) -> str:
    return f"Backer {behind}" if behind else "Banker"


def _stakes(result: Result, felt: Felt) -> Iterator[Section]:
    owners: list[Bank | Backer] = [felt.bank, *felt.bank.behind]
    named = names.by_card(felt)
    begun: set[Claim] = set()
    is_taxed = any(bet.taxable for hand in result.hands for bet in hand.side.values())
    held = held_prizes.of_round(felt) if is_taxed else {}
    for number, (owner, due) in enumerate(zip(owners, result.bank.stakes, strict=True)):
        lines = []
        for claim, stake, cents, _ in result.meetings:
            if stake == number:
                what = _name(claim, felt) + (", rest" if claim in begun else "")
                verb = "Hold" if (claim.seat, claim.bet) in held else "Pay" if cents > 0 else "Take"
                lines.append(Line(claim.seat, what, verb, abs(cents)))
                begun.add(claim)
        net = "even" if lines else "no action"
        if due.gross_cents:
            net = f"{'wins' if due.gross_cents > 0 else 'loses'} {chips(abs(due.gross_cents))}"
        name = named.get(owner.player or "", owner.player)
        whose = " ".join(filter(None, (chips(owner.stake_cents or 0), name)))
        yield Section(stake_name(number), lines, whose, net)


def _returned(result: Result, felt: Felt) -> Iterator[Line]:
    """Bets that no stake had money left for, and what is left of one that was taken in part."""
    met: Counter[Claim] = Counter()
    for meeting in result.meetings:
        met[meeting.claim] += meeting.cents
    for seat in result.order:
        hand, due = felt.hands[seat], result.hand(seat)
        bets = {
            Claim(seat, "wager", behind): wager.wager_cents
            for behind, wager in enumerate(hand.wagers)
            if due.wagers[behind].outcome != "push"
        }
        bets |= {Claim(seat, "side", bet=name): cents for name, cents in hand.side_cents.items()}
        for claim, cents in bets.items():
            if met[claim] <= 0 and (left := cents + met[claim]):
                yield Line(
                    seat, _name(claim, felt) + (", rest" if met[claim] else ""), "Return", left
                )


def _pushes(result: Result, felt: Felt) -> Iterator[Line]:
    for seat in result.order:
        if result.hand(seat).outcome == "push":
            yield Line(seat, "Every wager" if felt.hands[seat].behind else "Wager", "Push")


def _charges(result: Result, felt: Felt) -> Iterator[Line]:
    collected = fees.collected_cents(felt)
    places = [
        (wager_name(felt.hands[seat], behind), behind, due)
        for seat in result.order
        for behind, due in enumerate(result.hand(seat).wagers)
    ]
    stakes = [(stake_name(behind), behind, due) for behind, due in enumerate(result.bank.stakes)]
    for name, behind, due in (*places, *stakes):
        if due.commission_cents:
            yield Line(due.seat, f"{name}: comm.", "Take", due.commission_cents)
        if fee := due.fee_cents - collected.get((due.seat, behind), 0):
            yield Line(due.seat, f"{name}: fee", "Take" if fee > 0 else "Return", abs(fee))


def _name(claim: Claim, felt: Felt) -> str:
    if claim.on == "wager":
        return wager_name(felt.hands[claim.seat], claim.behind)
    return "Envy" if claim.on == "envy" else felt.rules.bets[claim.bet].title
