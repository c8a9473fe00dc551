"""A hand that is entered more than once: which setting is audited, and when the pit is told."""

from paigow.cards import Cards, show
from paigow.deal import HOUSE
from paigow.felt.evidence import flag, remember
from paigow.felt.state import Felt, Stamp
from paigow.piles import Pile
from paigow.showdown import is_bound

_SETTING = ("low", "high", "cards", "house_way")


def note_attempt(felt: Felt, pile: Pile, stamp: Stamp) -> Felt:
    """An audited hand's first setting stays its attempt. Any other change may be flagged."""
    evidence = felt.evidence
    if (first := evidence.attempts.get(pile.seat)) is not None:
        if _same_cards(first, pile) and _is_audited(felt, first):
            # With the request for the house way switched off, it is this setting that plays.
            plays = felt.engine.last_setting_plays and not is_bound(pile, felt.rules)
            changed = plays and not _same_setting(first, pile)
            return _flag_change(felt, first, pile, "the house way") if changed else felt
        if is_bound(first, felt.rules) or first.seat == felt.bank_seat:
            if not _same_setting(first, pile):
                after = "the house way" if _is_audited(felt, first) else "the bank's hand"
                felt = _flag_change(felt, first, pile, after)
        elif _is_foul(felt, first) and first != pile:
            felt = _flag_change(felt, first, pile, "its foul")
    return remember(
        felt,
        attempts=evidence.attempts | {pile.seat: pile},
        set_by=evidence.set_by | {pile.seat: stamp.by},
    )


def note_first_three(felt: Felt, seat: int, cards: Cards) -> Felt:
    """Their bet is paid or taken as soon as they are entered, so a change is flagged."""
    if not felt.engine.first_three_changes_flagged:
        return felt
    entered = felt.evidence.first_threes
    if seat in entered and sorted(entered[seat]) != sorted(cards):
        felt = _flag_first_three(felt, seat, f"became {show(cards)}")
    return remember(felt, first_threes=entered | {seat: cards})


def flag_undone_first_threes(felt: Felt) -> Felt:
    """For a round that ends without some that were entered."""
    for seat in felt.evidence.first_threes:
        if seat not in felt.hands or not felt.hands[seat].first_three:
            felt = _flag_first_three(felt, seat, "were undone")
    return felt


def as_first_set(felt: Felt, pile: Pile) -> dict[str, object]:
    """The fields that put a pile's attempt in place of its last setting, if that is audited."""
    first = felt.evidence.attempts.get(pile.seat) if pile.held else None
    if first is None or not _same_cards(first, pile):
        return {}
    if felt.engine.last_setting_plays and not (
        is_bound(first, felt.rules) and is_bound(pile, felt.rules)
    ):
        return {}
    return {name: getattr(first, name) for name in _SETTING}


def _is_audited(felt: Felt, pile: Pile) -> bool:
    return is_bound(pile, felt.rules) or (
        pile.seat == felt.bank_seat and not felt.engine.last_setting_plays
    )


def _is_foul(felt: Felt, pile: Pile) -> bool:
    return not pile.cards and felt.rules.setter.is_foul(pile.low or (), pile.high or ())


def _same_cards(first: Pile, pile: Pile) -> bool:
    return sorted(first.held) == sorted(pile.held)


def _same_setting(first: Pile, pile: Pile) -> bool:
    return _same_cards(first, pile) and sorted(first.low or ()) == sorted(pile.low or ())


def _flag_change(felt: Felt, first: Pile, pile: Pile, after: str) -> Felt:
    who = "the dealer's hand" if pile.seat == HOUSE else f"seat {pile.seat}"
    note = f"{who} went from {_as_set(first)} to {_as_set(pile)} after {after} was shown."
    return flag(felt, "cards-changed", pile.seat, note)


def _flag_first_three(felt: Felt, seat: int, what: str) -> Felt:
    was = show(felt.evidence.first_threes[seat])
    note = f"seat {seat}'s first three cards, {was}, {what} after their bet was settled."
    return flag(felt, "cards-changed", seat if seat in felt.hands else None, note)


def _as_set(pile: Pile) -> str:
    return show(pile.cards) if pile.cards else f"{show(pile.low or ())} / {show(pile.high or ())}"
