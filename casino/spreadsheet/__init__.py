"""Reads CSV and XLSX as people really save them. Whatever reads two ways is refused."""
