"""Refusals, beside the engine's BadInput. Each is shown to its user as it stands."""

from paigow.errors import BadInput


class Conflict(BadInput):
    """The request is well formed, but the books or the table say otherwise."""


class NotAllowed(BadInput):
    """This person may not do it, or not without someone else's signature."""
