from payouts.models.buy_ins import BuyIn, VoidedBuyIn
from payouts.models.chips import ChipSlip, Drop, Explanation, Overrun, VoidedSlip
from payouts.models.ledger import Account, Booking, ClosedDay, Entry, Meter, TaxFlag, Total, Tray

__all__ = [
    "Account",
    "Booking",
    "BuyIn",
    "ChipSlip",
    "ClosedDay",
    "Drop",
    "Entry",
    "Explanation",
    "Meter",
    "Overrun",
    "TaxFlag",
    "Total",
    "Tray",
    "VoidedBuyIn",
    "VoidedSlip",
]
