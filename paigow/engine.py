"""The versions of settlement. A stored round settles and posts for ever by the one stored with it.

To correct a rule, add a field here and a version that turns it on. Never edit a released version.
"""

from typing import Final, NamedTuple


class Engine(NamedTuple):
    # A pay line that needs only the bank's cards pays a seat whose own cards were not entered.
    bank_lines_pay_unseen: bool = False
    # The envy that a bet earns counts toward its tax test.
    tax_counts_envy: bool = False
    # A bet on the first three cards that was paid or taken before a void is not returned.
    paid_bets_outlive_void: bool = False
    # On the tablet, a hand that is not bound to the house way plays as it was last entered.
    last_setting_plays: bool = False
    # On the tablet, entering the cards of a surrendered hand can take back the surrender.
    surrender_can_be_withdrawn: bool = False
    # On the tablet, the pit is told of first three cards that changed after their bet was settled.
    first_three_changes_flagged: bool = False
    # It is a finding if one player holds too many seats, or seats apart.
    audits_seats_held: bool = False
    # It is a finding if one player banks too many rounds running.
    audits_rotation: bool = False


ENGINES: Final = {
    1: Engine(),
    2: Engine(
        bank_lines_pay_unseen=True,
        tax_counts_envy=True,
        paid_bets_outlive_void=True,
        last_setting_plays=True,
        surrender_can_be_withdrawn=True,
        first_three_changes_flagged=True,
        audits_seats_held=True,
        audits_rotation=True,
    ),
}
