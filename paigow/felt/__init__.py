"""A table's state of play, as the replay of its open round's steps. No database, no Django."""
