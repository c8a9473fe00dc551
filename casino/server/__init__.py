"""What stands between the network and Django: TLS, limits and the log."""
