from tables.models.cameras import CameraSetup, StoredReading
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
from tables.models.imports import Import, ImportPart, UnbookedRound
from tables.models.limits import LimitChange

__all__ = [
    "BankTurn",
    "CameraSetup",
    "CorrectedRound",
    "Correction",
    "Finding",
    "Hand",
    "Import",
    "ImportPart",
    "LimitChange",
    "OtherDealer",
    "Payment",
    "PlayedHand",
    "RefusedStep",
    "Round",
    "RuleVersion",
    "Seat",
    "Step",
    "StoredReading",
    "Table",
    "UnbookedRound",
    "Wager",
    "stored_rules",
]
