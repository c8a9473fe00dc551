"""The dealer's app: tables, the tablet, rounds and the rule sets that they are played by."""
