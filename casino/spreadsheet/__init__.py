"""Reads CSV as people really save it. Whatever could be read two ways is refused, never guessed."""
