"""Reads playing cards from a picture. See docs/programmers/card-reader.md."""
