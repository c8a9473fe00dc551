"""A simulator of the whole house. docs/simulator.md says how to run it and how to teach it."""
