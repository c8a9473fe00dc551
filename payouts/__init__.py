"""The accountant's app: the ledger, its chain, the gaming day and the reports."""
