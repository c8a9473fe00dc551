"""Carries the pit's limits, and who keeps an older minimum, from one round to the next."""

from paigow.felt.state import Felt, Opening
from paigow.rules import RuleSet
from paigow.table_limits import Posted, in_force


def carry_over(felt: Felt, opening: Opening, posted: Posted | None, rules: RuleSet) -> Opening:
    """`opening` follows `felt`. A kept minimum moves with its player, and leaves with them."""
    if posted is None:
        return opening
    was, now = felt.limits, in_force(posted.limits, rules)
    is_new = posted != felt.opening.posted
    kept = felt.opening.kept_cents
    if is_new:
        seated = felt.seats.items() if posted.keeps_minimum else ()
        kept = {place.key: was.least_cents(seat) for seat, place in seated}
    here = {place.key for place in opening.seats.values()}
    kept = {key: cents for key, cents in kept.items() if key in here and cents < now.min_cents}
    return opening.model_copy(update={"posted": posted, "kept_cents": kept, "new_limits": is_new})
