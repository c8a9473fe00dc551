"""A house's own rules: an administrator drafts them, and a pit boss publishes them."""
