"""Odds in words, for the page and the command alike."""

from typing import NamedTuple

from paigow.cards import ACE, rank_letter
from paigow.documents import Json
from paigow.money import chips, dollars
from paigow.odds import Figures, MainOdds, SideOdds
from paigow.odds.strategy import Strategy
from paigow.rules import RuleSet


class OddsTable(NamedTuple):
    """The first cell of each row names it, and the others are numbers."""

    headings: list[str]
    rows: list[list[str]]


def percent(share: float, places: int = 2) -> str:
    text = f"{100 * abs(share):,.{places}f}%"
    return f"−{text}" if round(100 * share, places) < 0 else text


def edge(share: float, error: float = 0) -> str:
    """An exact edge to four places, and a simulated one with its standard error."""
    return f"{percent(share, 3)} ± {100 * error:.3f}" if error else percent(share, 4)


def basis(odds: MainOdds) -> str:
    if not odds.deals:
        return "Exact, over all 455 hands."
    return f"Simulated over {odds.deals:,} deals of seven hands; ± is one standard error."


def outcomes(odds: MainOdds) -> OddsTable:
    sides: dict[str, Figures | None] = {
        "Player, best play" if odds.way == "best" else f"Player, {odds.way} way": odds.player,
        "Player, house way": odds.house_way,
        "Banking one hand": odds.banker,
    }
    columns = ["trips"] * bool(odds.player.trips) + ["win", "push", "lose"]
    return OddsTable(
        [f"Against the {odds.against} way", *map(str.capitalize, columns), "Edge against"],
        [
            [
                name,
                *(percent(getattr(side, column), 2 if odds.deals else 4) for column in columns),
                edge(side.edge, side.error),
            ]
            for name, side in sides.items()
            if side
        ],
    )


def banking(odds: MainOdds) -> OddsTable:
    """For wagers of $100 each."""

    def amount(wagers: float) -> str:
        cents = round(wagers * 100_00)
        return f"+{dollars(cents)}" if cents > 0 else dollars(cents)

    return OddsTable(
        ["Hands against the bank", "Edge against", "Banker's net", "Gain over playing"],
        [
            [
                str(row.hands),
                edge(row.edge, row.error / row.hands),
                amount(row.net),
                amount(row.gain),
            ]
            for row in odds.banking
        ],
    )


def two_pairs(strategy: Strategy) -> OddsTable:
    """A row for each higher pair, and a column for each lower."""
    plays = {(each.higher, each.lower): each.keep_with for each in strategy.two_pairs}

    def cell(higher: int, lower: int) -> str:
        if (higher, lower) not in plays:
            return ""
        low = plays[higher, lower]
        return "split" if low is None else "-".join(map(rank_letter, low)) or "keep"

    lowers = range(2, ACE)
    return OddsTable(
        ["Pairs", *map(rank_letter, lowers)],
        [[rank_letter(h), *(cell(h, low) for low in lowers)] for h in range(ACE, 2, -1)],
    )


def departures(strategy: Strategy) -> list[Json]:
    """Those worth at least a thousandth of a percent."""
    return [
        {
            "rule": each.rule,
            "chance": _chance(each.chance),
            "gain": percent(each.gain, 3),
            "settings": [(cards[:2], cards[2:]) for cards in (each.house_way, each.best)],
        }
        for each in strategy.departures
        if each.gain >= 1e-5
    ]


def pay_table(odds: SideOdds) -> OddsTable:
    # A count of pairs of hands runs to sixteen digits, and tells nobody anything.
    lines = odds.bet.lines
    counted = not (any(line.bank for line in lines) and any(line.hand for line in lines))
    return OddsTable(
        ["Line", "Pays", *["Hands"] * counted, "Chance", "Return"],
        [
            [
                row.line.name if row.line else "Anything else",
                row.line.terms if row.line else "loses",
                *[f"{row.count:,}"] * counted,
                _chance(row.probability),
                percent(row.returns, 4),
            ]
            for row in odds.lines
        ],
    )


def _chance(probability: float) -> str:
    if not probability:
        return "never"
    return percent(probability) if probability >= 0.01 else f"1 in {1 / probability:,.0f}"


def notes(odds: SideOdds, rules: RuleSet) -> list[str]:
    """What sampling, envy, a cap or the meter adds to a bet's edge."""
    bet, found = odds.bet, []
    if odds.error:
        found.append(f"It cannot be counted exactly, so it is sampled over {odds.hands:,} deals.")
    if odds.envy_cents:
        others, least = rules.seats - 1, max(bet.envy_from_cents or 0, bet.min_cents)
        found.append(
            f"Envy is worth {odds.envy_cents:.2f}¢ for each other player. With {others} others, "
            f"the edge on a {chips(least)} bet is {percent(odds.edge_with_envy(others), 4)}."
        )
    if odds.cap and odds.cap.bites_over_cents < bet.max_cents:
        found.append(
            f"The {chips(odds.cap.cap_cents)} cap cuts the top win of a bet over "
            f"{chips(odds.cap.bites_over_cents)}. The edge on a {chips(bet.max_cents)} bet is "
            f"{percent(odds.cap.edge_at_max, 4)}."
        )
    if rules.banking == "players":
        found.append("The stakes bank this bet, so the edge is theirs and not the house's.")
    if odds.meter and bet.meter:
        even = odds.meter.break_even_cents
        turns = f"It breaks even at {dollars(even)}" if even else "No meter makes it even"
        found.append(
            f"The edge is for the starting meter, {chips(bet.meter.seed_cents)}. {turns}. Counting "
            f"the meter as the players' money, the house keeps {percent(odds.long_run_edge)}."
        )
    return found


def side_warning(odds: SideOdds, rules: RuleSet) -> str | None:
    """Says so if a side bet favours the player, even only at a full table or in the long run."""
    name, with_envy = odds.bet.title, odds.edge_with_envy(rules.seats - 1)
    if odds.edge < 0:
        return f"{name} favours the player by {percent(-odds.edge)}."
    if with_envy < 0:
        return f"With envy from a full table, {name} favours the player by {percent(-with_envy)}."
    if odds.long_run_edge < 0:
        return f"With its meter, {name} favours the player by {percent(-odds.long_run_edge)}."
    return None


def main_warning(odds: MainOdds, rules: RuleSet) -> str | None:
    if odds.player.edge >= 0:
        return None
    fees = ", before fees" if any(tier.fee_cents for tier in rules.fee) else ""
    return f"The main wager favours the player by {percent(-odds.player.edge)}{fees}."
