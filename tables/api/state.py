from paigow.cards import show
from paigow.documents import Json
from paigow.felt import banking, card_entry, dealing
from paigow.felt.state import Felt
from paigow.money import plain
from tables.live import booked_result
from tables.models import Table


def table_state(table: Table, felt: Felt) -> Json:
    """In the shape of `shapes.TableState`."""
    payout = booked_result.payout(felt)
    meters = {bet: plain(cents) for bet, cents in booked_result.meters_cents(felt.rules).items()}
    stake = felt.banker and felt.banker.stake_cents
    return {
        "table": table.code,
        "version": table.version,
        "round": felt.round_id,
        "stage": felt.stage,
        "game": felt.rules.name,
        "limits": felt.limits.to_json(),
        "depth": felt.opening.depth,
        "dealer": table.dealer and table.dealer.username,
        "seats": [
            {
                "seat": seat,
                "player": place.player,
                "wager": plain(place.wager_cents),
                "side": {name: plain(cents) for name, cents in place.side_cents.items()},
                "prepaid": place.prepaid,
                "behind": [wager.to_json() for wager in place.behind],
            }
            for seat, place in sorted(felt.seats.items())
        ],
        "bank": felt.bank_seat,
        "co_bank": bool(felt.banker and felt.banker.co_bank),
        "stake": plain(stake) if stake else None,
        "backers": [backer.to_json() for backer in felt.banker.behind] if felt.banker else [],
        "house_wager": plain(felt.banker.house_wager_cents if felt.banker else 0),
        "bank_offered_to": banking.offered_seat(felt),
        "may_not_bank": banking.barred(felt),
        "first_seat": felt.first_seat,
        "dragon_offered_to": next(iter(dealing.dragon_queue(felt)), None),
        "needs": [{"step": kind, "seat": seat} for kind, seat in card_entry.needs(felt)],
        "house_way": [
            {
                "seat": seat,
                "low": show(pile.house_way.low),
                "high": show(pile.house_way.high),
                "rule": pile.house_way.rule,
                "mis_set": pile.fault is not None,
            }
            for seat, pile in booked_result.shown(felt).items()
            if pile.bound or (pile.fault and pile.plays)
        ],
        "meter": next(iter(meters.values()), None),
        "meters": meters,
        "result": payout and payout.result.to_json(),
        "needs_approval": bool(payout and payout.needs_approval),
    }
