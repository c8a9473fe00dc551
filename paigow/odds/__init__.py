"""What each rule is worth. Every figure comes from running the live rules over classes of hands."""

from paigow.odds.main import main_odds
from paigow.odds.outcomes import Banking, Figures, MainOdds
from paigow.odds.side import SideOdds, side_odds

__all__ = ["Banking", "Figures", "MainOdds", "SideOdds", "main_odds", "side_odds"]
