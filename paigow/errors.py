class BadInput(ValueError):
    """Something a person or program sent cannot be used. The message names the cause."""


def quote(value: object, limit: int = 40) -> str:
    """A sender's value, cut short and made printable, for use inside a message."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "…")
