from payouts.models.buy_ins import BuyIn, VoidedBuyIn
from payouts.models.cage import Transfer, TransferStep
from payouts.models.chips import ChipSlip, Drop, Explanation, Overrun, VoidedSlip
from payouts.models.imports import PendingDrop
from payouts.models.ledger import Account, Booking, ClosedDay, Entry, Meter, TaxFlag, Total, Tray
from payouts.models.meters import MeterAdjustment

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
    "MeterAdjustment",
    "Overrun",
    "PendingDrop",
    "TaxFlag",
    "Total",
    "Transfer",
    "TransferStep",
    "Tray",
    "VoidedBuyIn",
    "VoidedSlip",
]
