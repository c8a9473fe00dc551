from payouts.models.history import Link, Sealed
from payouts.models.ledger import Account, Booking, ClosedDay, Entry, Meter, TaxFlag, Total, Tray

__all__ = [
    "Account",
    "Booking",
    "ClosedDay",
    "Entry",
    "Link",
    "Meter",
    "Sealed",
    "TaxFlag",
    "Total",
    "Tray",
]
