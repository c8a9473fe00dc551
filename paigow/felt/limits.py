"""Refuses bets whose best result would be more than the books can hold."""

from paigow.errors import BadInput
from paigow.felt.state import Felt
from paigow.money import MAX_CENTS, chips


def check_most_payable(felt: Felt) -> None:
    bets, odds = felt.rules.bets, felt.rules.trips_pay or 1
    places = felt.bettors.values()
    wagers = [place.wagered_cents for place in places]
    if felt.banker:
        wagers.append(felt.banker.house_wager_cents)
    # A dragon hand may repeat the largest wager.
    most = odds * (sum(wagers) + max(wagers, default=0))
    for place in places:
        for name, stake in place.side_cents.items():
            most += max(stake, bets[name].most_won_cents(stake))
    if most > MAX_CENTS:
        raise BadInput(
            "amount-too-large",
            f"These bets could win {chips(most)}, and a round can pay at most {chips(MAX_CENTS)}.",
        )
