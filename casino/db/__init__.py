"""Connections, locks, and the little SQL that is written by hand."""
