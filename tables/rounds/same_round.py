"""Whether a record is a round that the books already hold. Every route asks here."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from paigow.cards import Cards, show
from paigow.errors import Conflict
from paigow.money import dollars
from paigow.piles import Bank, Hand, Moved
from paigow.record import Record
from paigow.result import Due, HandResult, Result
from paigow.rules import RuleSet
from paigow.settlement import settle
from tables.models import Round, Step, stored_rules
from tables.rounds import records

# How far a sender's clock may be from the server's, and a dealer's watch.
CLOCK_SLACK = timedelta(minutes=2)
WATCH_SLACK = timedelta(minutes=15)
_LISTED = 4


class Difference(NamedTuple):
    what: str
    sent: object
    stored: object

    def __str__(self) -> str:
        return f"{self.what}: {self.sent or 'none'}, not {self.stored or 'none'}"


class Comparison(NamedTuple):
    play: list[Difference]
    payment: list[Difference]  # what was paid; looked at only where the play is the same

    @property
    def is_same(self) -> bool:
        return not (self.play or self.payment)

    def conflict(self, sent_id: str, round: Round) -> Conflict:
        spelt = "" if sent_id == round.id else f", {round.id}"
        said = listed(self.play or self.payment)
        return Conflict(
            "id-taken", f"id: {sent_id} is already a different round{spelt}. This one has {said}"
        )


def listed(differences: list[Difference]) -> str:
    more = len(differences) - _LISTED
    return "; ".join(map(str, differences[:_LISTED])) + (f"; and {more} more" if more > 0 else "")


def compare(sent: Record, rules: RuleSet, round: Round) -> Comparison:
    """`sent` is the same if it is the round as it was played, or as any correction left it."""
    return compare_with(
        sent, rules, round, records.full_record(round), stored_rules(round.rules_id)
    )


def compare_with(
    sent: Record, rules: RuleSet, round: Round, whole: Record, its_rules: RuleSet
) -> Comparison:
    """For a `round` that may be unsaved, such as one that comes earlier in the same file."""
    particulars = list(_particulars(sent, rules, round, whole, its_rules))
    # A slip says less than a tablet does, and the same things in other ways.
    loosely = round.source == Round.Source.TABLET and not sent.steps
    played, found = sent.as_of(0), []
    for count in range(len(whole.corrections) + 1):
        stored = whole.as_of(count)
        play = [*particulars, *_play(played, stored, loosely)]
        if play:
            found.append(Comparison(play, []))
            continue
        alike = played.with_meters(whole.stated_meters(rules), rules)
        alike = alike.model_copy(update={"engine": whole.engine})
        ours, theirs = (settle(record, rules) for record in (alike, stored))
        found.append(
            Comparison(
                list(_unlike(_dues(ours), _dues(theirs))),
                list(_unlike(_payments(alike, ours), _payments(stored, theirs))),
            )
        )
    return min(reversed(found), key=lambda each: (bool(each.play), bool(each.payment)))


def on_tablet(sent: Record, steps: list[Step]) -> Iterator[Difference]:
    """Where a slip's dealer or time does not fit the steps that a tablet took in its round."""
    dealers = sorted({step.by for step in steps[1:]})
    if dealers and sent.dealer not in dealers:
        yield Difference("dealer", sent.dealer, " or ".join(dealers))
    # Steps are timed as they reach the server, which in an outage may be hours late.
    first, last = min(step.at for step in steps), max(step.at for step in steps)
    if sent.at and not first - WATCH_SLACK <= sent.at <= last + WATCH_SLACK:
        yield Difference("time", _clock(sent.at), f"{_clock(first)} to {_clock(last)}")


def bets(sent: Record, stored: Record) -> Iterator[Difference]:
    """Where two records differ on who banked, or on what was bet."""

    def of(record: Record) -> dict[str, object]:
        bank = record.bank
        facts: dict[str, object] = {
            "the bank": f"seat {bank.seat}{' as a co-bank' * bank.co_bank}",
            "the bank's stake": bank.stake_cents and dollars(bank.stake_cents),
        }
        for number, backer in enumerate(bank.behind, 1):
            facts[f"backer {number}'s stake"] = dollars(backer.stake_cents)
        for hand in record.hands:
            for number, wager in enumerate(hand.wagers):
                marks = " for the dealer" * wager.tip + " prepaid" * wager.prepaid
                what = f"{_whose(hand.seat, number)} wager"
                facts[what] = dollars(wager.wager_cents) + marks
            for name, cents in hand.side_cents.items():
                facts[f"seat {hand.seat}'s {name} bet"] = dollars(cents)
        return facts

    return _unlike(of(sent), of(stored))


def dice(sent: Record, stored: Record) -> Iterator[Difference]:
    """One number is the total of three faces, which may be read in any order."""
    ours, theirs = sent.dice or (), stored.dice or ()
    if sum(ours) != sum(theirs) or (len(ours) == len(theirs) and sorted(ours) != sorted(theirs)):
        yield Difference("dice", " ".join(map(str, ours)), " ".join(map(str, theirs)))


def _particulars(
    sent: Record, rules: RuleSet, round: Round, whole: Record, its_rules: RuleSet
) -> Iterator[Difference]:
    if sent.table != round.table_id:
        yield Difference("table", sent.table, round.table_id)
    if rules.digest != round.rules_id:
        names = (f"{each.name} {each.digest[:8]}" for each in (rules, its_rules))
        yield Difference("rules", *names)
    if round.source == Round.Source.TABLET:
        steps = Step.objects.filter(table=round.table_id, round_id=round.id)
        yield from on_tablet(sent, list(steps.order_by("number")))
    else:
        if sent.dealer != round.dealer_id:
            yield Difference("dealer", sent.dealer, round.dealer_id)
        if sent.at and abs(sent.at - round.at) > CLOCK_SLACK:
            yield Difference("time", _clock(sent.at), _clock(round.at))
    for bet, cents in sent.stated_meters(its_rules).items():
        if cents != (stored := whole.stated_meters(its_rules).get(bet)):
            yield Difference("meter", dollars(cents), None if stored is None else dollars(stored))


def _play(sent: Record, stored: Record, loosely: bool) -> Iterator[Difference]:
    yield from dice(sent, stored)
    yield from bets(sent, stored)
    if (bool(sent.void) != bool(stored.void)) if loosely else (sent.void != stored.void):
        yield Difference("void", sent.void, stored.void)
    events = [[(e.reason, e.seat, e.note) for e in each.irregularities] for each in (sent, stored)]
    if events[0] != events[1] and not loosely:
        yield Difference("irregularities", *(", ".join(e[0] for e in each) for each in events))
    piles = {pile.seat: pile for pile in stored.piles}
    for pile in sent.piles:
        if type(other := piles.get(pile.seat)) is type(pile) and other:
            ours, theirs = _facts(pile, loosely), _facts(other, loosely)
            if loosely:
                both = [what for what in ours if ours[what] and theirs[what]]
                ours, theirs = ({what: facts[what] for what in both} for facts in (ours, theirs))
            yield from _unlike(ours, theirs)


def _facts(pile: Bank | Hand, loosely: bool) -> dict[str, object]:
    facts: dict[str, object] = {"cards": _sorted(pile.held), "player": pile.player}
    if isinstance(pile, Hand):
        facts |= {"call": pile.declared, "first three": _sorted(pile.first_three)}
        facts |= {"dragon hand of": pile.dragon_of, "second hand of": pile.second_of}
    if not loosely:
        # A tablet keeps a hand as it was first set, so `_dues` compares the setting that played.
        facts |= {"low hand": _sorted(pile.low), "house way": pile.house_way}
        facts |= {"void": isinstance(pile, Hand) and pile.void}
    elif pile.player:
        facts["player"] = pile.player.casefold()
    for number, player in enumerate((each.player for each in pile.behind), 1):
        facts[f"player at behind #{number}"] = player.casefold() if player and loosely else player
    whose = "the bank's" if isinstance(pile, Bank) else f"seat {pile.seat}'s"
    return {f"{whose} {what}": value for what, value in facts.items()}


def _dues(result: Result) -> dict[str, object]:
    facts: dict[str, object] = {}
    for hand in result.hands:
        facts[f"seat {hand.seat}'s outcome"] = hand.outcome
        facts[f"seat {hand.seat}'s result"] = dollars(hand.total_cents)
    return facts


def _payments(record: Record, result: Result) -> dict[str, object]:
    return {
        f"{_whose(due.seat, behind)} {what}": dollars(cents)
        for moved, due, behind in result.payments(record)
        for what, cents in _moved(moved, due).items()
    }


def _whose(seat: int, behind: int) -> str:
    return f"seat {seat}'s behind #{behind}" if behind else f"seat {seat}'s"


def _moved(moved: Moved, due: Due) -> dict[str, int]:
    off = due.payment_errors(moved)
    amounts = {
        "payment": due.net_cents + off.payout_cents + off.commission_cents,
        "commission": due.commission_cents - off.commission_cents,
        "fee": due.fee_cents - off.fee_cents,
    }
    if isinstance(due, HandResult):
        envy = moved.envy_paid_cents
        amounts["envy"] = due.envy_cents if envy is None else envy
        for name, bet in due.side.items():
            amounts[f"{name} payment"] = moved.side_paid_cents.get(name, bet.net_cents)
    return amounts


def _unlike(sent: dict[str, object], stored: dict[str, object]) -> Iterator[Difference]:
    for what in sent | stored:
        if sent.get(what) != stored.get(what):
            yield Difference(what, sent.get(what), stored.get(what))


def _sorted(cards: Cards | None) -> str:
    return show(sorted(cards or (), reverse=True))


def _clock(at: datetime) -> str:
    return f"{timezone.localtime(at):%Y-%m-%d %H:%M}"
