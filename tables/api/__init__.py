"""The REST API for rounds and tables. docs/programmers/api.md describes it."""
