"""What the printed rule card says, drawn from the rule set itself."""

from typing import NamedTuple

from paigow.money import chips
from paigow.rules import RuleSet
from paigow.sidebets import SideBet
from rulebook import wording
from rulebook.settings_form import SettingsForm


class PayTable(NamedTuple):
    title: str
    terms: str
    has_envy: bool
    rows: list[tuple[str, str, int]]  # a line's name, what it pays, and its envy in cents


def terms(rules: RuleSet) -> list[tuple[str, str]]:
    """The settings that bear on this game, and that a player might ask about."""
    said = {name: (label, text) for name, label, text in SettingsForm(None, rules).facts()}
    seven, players_bank = rules.cards == 7, rules.banking != "house"
    commission = f"{said['commission'][1]}% of a win, rounded {said['rounding'][1].lower()}"
    push = f"The bank has: {wording.pattern(rules.push_on)}" if rules.push_on else ""
    if rules.push_on and rules.push_on.holds:
        push = f"The bank holds a {wording.pattern(rules.push_on)}"
    waiver = rules.commission_waived_by
    waived = f"With a {rules.bets[waiver.bet].title} bet" if waiver else ""
    if waiver and waiver.at_least_cents:
        waived += f" of {chips(waiver.at_least_cents)} or more"
    banked = f"{said['player_bank_commission'][1]}% commission"
    banked += ", and no automatic push" if push else ""
    has_bank_tiers = players_bank and len(rules.bank_fee) > 1
    said |= {
        "wager": ("Wager", rules.limits),
        "commission": ("Commission", commission if rules.commission else "None"),
        "trips_pay": ("Three of a kind pays", f"{rules.trips_pay} to 1"),
        "push_on": ("Every wager pushes if", push),
        "face_up": ("The bank's hand", "Is set the house way, face up, first"),
        "prepay": ("Prepaid commission", "May be included in the wager"),
        "waived": ("No commission", waived),
        "player_bank_commission": ("When a player banks", banked),
        "backline": ("Wagers behind a seat", f"Up to {rules.backline}"),
        "fees_before_dice": ("Fees", "Are collected before the dice"),
        "side_bank": ("Side bets", "Are banked by the stakes, after every main wager"),
        "co_bank": ("Co-banking", "Offered, half and half" if rules.co_bank else "Not offered"),
    }
    shown = {
        "wager": True,
        "commission": True,
        "prepay": rules.prepay,
        "waived": waiver,
        "player_bank_commission": rules.player_bank_commission is not None,
        "fee": any(tier.fee_cents for tier in rules.fee),
        "bank_fee": players_bank and any(tier.fee_cents for tier in rules.bank_fee),
        "bank_fee_on": has_bank_tiers,
        "fees_before_dice": rules.fees_before_dice,
        "side_bank": rules.banking == "players" and rules.side_bets,
        "side_cap": rules.side_cap_cents,
        "trips_pay": rules.trips_pay,
        "face_up": rules.face_up,
        "push_on": rules.push_on,
        "copies": True,
        "foul": True,
        "joker": seven,
        "wheel": seven,
        "decks": not seven,
        "banking": True,
        "rotation": players_bank,
        "offer": players_bank,
        "co_bank": rules.banking == "rotating",
        "dragon": seven or rules.dragon != "off",
        "seats_per_player": True,
        "backline": rules.backline,
    }
    return [said[name] for name in shown if shown[name]]


def pay_table(bet: SideBet) -> PayTable:
    notes = [f"Bet {bet.limits}"]
    if step := bet.step_cents:
        small = f"whole dollars up to {chips(step)}, then " if bet.min_cents < step else ""
        notes[0] += f", in {small}steps of {chips(step)}"
    if bet.judged_on == "first-three":
        notes.append("Judged on the first three cards dealt")
    elif bet.judged_on == "hand-and-bank":
        notes.append("Judged on the player's and dealer's cards together")
    if bet.cap_cents:
        notes.append(f"A hand wins at most {chips(bet.cap_cents)}")
    if bet.round_cap_cents:
        notes.append(f"A round's wins on it are cut pro rata to {chips(bet.round_cap_cents)}")
    if bet.joker == "wild":
        notes.append("The joker is wild")
    if bet.envy_from_cents:
        notes.append(f"A bet of {chips(bet.envy_from_cents)} or more earns envy on others' hands")
    if bet.meter:
        seed, percent = chips(bet.meter.seed_cents), bet.meter.percent
        notes.append(f"The meter starts at {seed} and gains {percent}% of each bet")
        if ceiling := bet.meter.ceiling_cents:
            notes.append(f"It stops at {chips(ceiling)}, and the rest funds the next start")
    if any(line.pays is None for line in bet.lines):
        notes.append("The bet is not returned with a prize")
    grouped = len({line.group for line in bet.lines}) > 1
    rows = [
        (
            f"{line.group}: {line.name}" if grouped and line.group else line.name,
            line.terms,
            line.envy_cents,
        )
        for line in bet.lines
    ]
    notes.append("The best line of each group pays." if grouped else "Only the best line pays.")
    return PayTable(bet.title, ". ".join(notes), any(envy for *_, envy in rows), rows)
