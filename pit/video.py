"""Compares a round as it was recorded with the same round as a reviewer saw it on video."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from paigow.cards import show
from paigow.checks import check_record
from paigow.deal import HOUSE, place
from paigow.errors import BadInput
from paigow.money import dollars
from paigow.piles import Backer, Hand, Pile, WagerBehind
from paigow.record import Record
from paigow.result import Due, Finding, HandResult, Result
from paigow.rules import RuleSet
from paigow.settlement import settle
from pit.statement import statement

KIND: Final = "second-look"
RULE: Final = "The record must match the video."


def differences(recorded: Record, seen: Record, rules: RuleSet) -> list[Finding]:
    """A finding for each position at which the two disagree. BadInput if `seen` cannot settle."""
    ours = settle(recorded, rules)
    seen = completed(seen, recorded, rules)
    theirs = settle(seen, rules)
    booked, watched = statement(recorded, ours, rules), statement(seen, theirs, rules)
    on_record, on_video = _mis_sets(ours), _mis_sets(theirs)
    found, banker = [], seen.bank.seat
    if recorded.dice and seen.dice and sum(recorded.dice) != sum(seen.dice):
        said = _both("the dice totalled", sum(seen.dice), sum(recorded.dice))
        found.append(Finding(KIND, recorded.bank.seat, f"On video, {said}.", RULE))
    places = {(seat, 0) for seat in rules.positions} | {*booked.accounts, *watched.accounts}
    for seat, behind in sorted(places):
        if behind:
            put = _behind(seat, behind, seen), _behind(seat, behind, recorded)
            points = [_both("there was", *put)] if put[0] != put[1] else []
        else:
            points = list(_at_position(_at(seat, recorded, ours), _at(seat, seen, theirs), rules))
            if seat in on_video and seat not in on_record and not points:
                points.append(_both("it was", "mis-set", "no mis-set"))
        was, now = booked.accounts.get((seat, behind)), watched.accounts.get((seat, behind))
        in_books = was.paid_cents if was else 0
        due, paid = (now.due_cents, now.paid_cents) if now else (0, 0)
        # A bank's net follows from the seats' results, which have findings of their own.
        if was and now and paid != in_books and (seat != banker or paid != due):
            points.append(_both("it came away with", dollars(paid), dollars(in_books)))
        if not points:
            continue
        where = f"place {behind} behind {_name(seat)}" if behind else _name(seat)
        finding = Finding(KIND, seat, f"On video, at {where}, {'; '.join(points)}.", RULE, 0)
        finding = replace(finding, about=f"behind-{behind}" if behind else "")
        if paid != due:
            way = "more" if paid > due else "less"
            said = f"It got {dollars(abs(paid - due))} {way} than the {dollars(due)} that was due."
            finding = _favouring(_costed(finding, paid - due, said), paid - due, HOUSE)
        elif seat != banker and in_books != due:
            said = (
                f"{dollars(due)} was due, so the books are out by {dollars(abs(in_books - due))}."
            )
            finding = _costed(finding, in_books - due, said)
            # A stake that was only keyed wrongly, and paid rightly, favours nobody.
            if _outcome(seat, ours) != _outcome(seat, theirs):
                finding = _favouring(finding, in_books - due, banker)
        elif not behind and (mis_set := on_video.get(seat)):
            finding = replace(mis_set, code=KIND, message=f"{finding.message} {mis_set.message}")
        elif seat == banker and ours.bank.total_cents != theirs.bank.total_cents:
            finding = replace(finding, cost_cents=None)
        found.append(finding)
    return found


def completed(seen: Record, recorded: Record, rules: RuleSet) -> Record:
    """The reviewer's entry, with what the video does not show taken on trust from the record."""
    trusted = {
        "dice": seen.dice or recorded.dice,
        "meter_cents": recorded.meter_cents,
        "meters_cents": recorded.meters_cents,
        "engine": recorded.engine,
    }
    seen = seen.model_copy(update=trusted)
    return _with_unread_cards(seen, recorded, settle(recorded, rules), rules)


def _with_unread_cards(seen: Record, recorded: Record, result: Result, rules: RuleSet) -> Record:
    """Takes on trust the cards of a seat that the reviewer could only call, if the call agrees.

    Without its cards the seat's side bets would lose, and look wrongly paid.
    """
    known = {hand.seat: hand for hand in recorded.hands}

    def filled(hand: Hand) -> Hand:
        if hand.held or hand.seat not in known:
            return hand
        outcome = result.hand(hand.seat).outcome
        if hand.declared != ("win" if outcome == "trips" else outcome):
            return hand
        names = ("low", "high", "cards", "first_three")
        return hand.model_copy(update={name: getattr(known[hand.seat], name) for name in names})

    trusting = seen.model_copy(update={"hands": tuple(map(filled, seen.hands))})
    try:
        check_record(trusting, rules)
    except BadInput:
        return seen  # the complaint would quote the record, which the reviewer may not see
    return trusting


def _mis_sets(result: Result) -> dict[int, Finding]:
    return {finding.seat: finding for finding in result.findings if finding.kind == "house-way"}


def _outcome(seat: int, result: Result) -> str | None:
    return next((hand.outcome for hand in result.hands if hand.seat == seat), None)


def _costed(finding: Finding, over_cents: int, said: str) -> Finding:
    return replace(finding, message=f"{finding.message} {said}", cost_cents=abs(over_cents))


def _favouring(finding: Finding, over_cents: int, payer: int) -> Finding:
    other = None if payer == finding.seat else payer
    gained, lost = (finding.seat, other) if over_cents > 0 else (other, finding.seat)
    return replace(finding, gained_by=gained, lost_by=lost)


def _at(seat: int, record: Record, result: Result) -> tuple[Pile, Due] | None:
    if seat == record.bank.seat:
        return record.bank, result.bank
    return next(((hand, result.hand(seat)) for hand in record.hands if hand.seat == seat), None)


def _behind(seat: int, behind: int, record: Record) -> str:
    """What stands at this place behind a seat, in words."""
    match [
        each for pile in record.piles if pile.seat == seat for each in pile.behind[behind - 1 :]
    ]:
        case [WagerBehind() as wager, *_]:
            return f"a {'bet for the dealer' if wager.tip else 'wager'} of {_amount(wager)}"
        case [Backer() as backer, *_]:
            return f"a stake of {dollars(backer.stake_cents)}"
    return "nothing"


def _amount(wager: Hand | WagerBehind) -> str:
    return dollars(wager.wager_cents) + ", prepaid" * wager.prepaid


def _at_position(
    recorded: tuple[Pile, Due] | None, seen: tuple[Pile, Due] | None, rules: RuleSet
) -> Iterator[str]:
    if not (recorded and seen and type(recorded[0]) is type(seen[0])):
        if recorded or seen:
            yield _both("there was", _part(seen), _part(recorded))
        return
    ours, theirs = _facts(*recorded, rules), _facts(*seen, rules)
    for what, value in theirs.items():
        # Cards that only one side entered are no disagreement. Their outcome may be.
        if what in ours and ours[what][0] != value[0]:
            yield _both(what, value[1], ours[what][1])


def _facts(pile: Pile, due: Due, rules: RuleSet) -> dict[str, tuple[object, str]]:
    """What can be said about a position: each fact as it is compared, and in words."""
    facts: dict[str, tuple[object, str]] = {}
    if isinstance(pile, Hand) and isinstance(due, HandResult):
        facts["the wager was"] = (pile.wager_cents, pile.prepaid), _amount(pile)
        for name in rules.bets:
            stake = pile.side_cents.get(name, 0)
            facts[f"the {name} bet was"] = stake, dollars(stake)
        facts["the outcome was"] = due.outcome, due.outcome
    if pile.held:
        facts["the cards were"] = sorted(pile.held), show(sorted(pile.held, reverse=True))
    if due.shown and (attempt := due.shown.attempt):
        low, high, _ = attempt
        ranks = None if rules.setter.is_foul(low, high) else rules.setter.strengths(low, high)
        facts["it was set"] = ranks, f"{show(low)} / {show(high)}"
    return facts


def _part(position: tuple[Pile, Due] | None) -> str:
    if position is None:
        return "no hand"
    pile, _ = position
    return f"a wager of {dollars(pile.wager_cents)}" if isinstance(pile, Hand) else "the bank"


def _name(seat: int) -> str:
    return "the dealer's hand" if seat == HOUSE else place(seat)


def _both(what: str, seen: object, recorded: object) -> str:
    return f"{what} {seen} (recorded: {recorded})"
