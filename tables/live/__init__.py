"""A table's open round, and the steps that move it on."""
