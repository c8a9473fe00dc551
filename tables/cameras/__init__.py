"""Table cameras: their set-up, their pictures, and the cards that are proposed from them."""
