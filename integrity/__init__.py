"""Proves the record untouched, replays it, and keeps it safe."""
