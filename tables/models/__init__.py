from tables.models.derived import BankTurn, CorrectedRound, OtherDealer, PlayedHand, Seat, Wager
from tables.models.history import (
    Correction,
    Finding,
    Hand,
    Payment,
    RefusedStep,
    Round,
    RuleVersion,
    Step,
    Table,
    stored_rules,
)

__all__ = [
    "BankTurn",
    "CorrectedRound",
    "Correction",
    "Finding",
    "Hand",
    "OtherDealer",
    "Payment",
    "PlayedHand",
    "RefusedStep",
    "Round",
    "RuleVersion",
    "Seat",
    "Step",
    "Table",
    "Wager",
    "stored_rules",
]
