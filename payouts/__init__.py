"""The accountant's app: the ledger, counts, the gaming day and the reports."""
