"""Reads CSV and XLSX as people really save them. An ambiguous value is refused."""
