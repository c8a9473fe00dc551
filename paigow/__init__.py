"""The games: cards, ranks, house ways, side bets, settlement and audit. No Django, no database."""

# Stored with every round. Raise it only when a correction changes what some record settles to.
ENGINE_VERSION = 1
