"""The games: cards, ranks, house ways, side bets, settlement and audit. No Django, no database."""

from paigow.engine import ENGINES

# Stored with every new round.
ENGINE_VERSION = max(ENGINES)
