"""Rounds that were kept on paper: the slip, the CSV that it is typed into, and the upload."""
