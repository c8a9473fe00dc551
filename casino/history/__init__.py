"""What happened, sealed: the hash chains, their keys and triggers, and the change log."""
