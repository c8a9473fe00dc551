"""Live play: tables, seats, wagers, the bank and its chung, and the rounds that they make."""
