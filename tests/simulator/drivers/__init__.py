"""Reads the real screens, and sends what a browser or a terminal would."""
