"""What each rule is worth: the odds page, the editor's panel, and theoretical win."""
