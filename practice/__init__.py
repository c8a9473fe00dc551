"""A solo game with play money, and drills for dealers. Nothing here reaches the books."""
