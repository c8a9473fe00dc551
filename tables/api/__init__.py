"""The REST API for rounds and tables. docs/api.md describes it."""
