"""The pit's desk: players, their ratings, their cash and their taxable wins."""
