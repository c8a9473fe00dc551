"""The dealer's tablet. The server draws every screen; the scripts only queue taps and echo them."""
