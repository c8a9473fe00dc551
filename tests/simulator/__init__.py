"""A simulator of the whole house.

docs/programmers/simulator.md says how to run it and how to teach it.
"""
