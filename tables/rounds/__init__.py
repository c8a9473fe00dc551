"""Rounds in the books: booking, correcting and reading them back."""
