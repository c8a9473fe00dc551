"""Refusals. Each has a code that programs can rely on, and a sentence that is free to improve."""

from typing import Self


class BadInput(ValueError):
    """Something that a person or program sent cannot be used. The message names the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return self.message

    def at(self, place: object) -> Self:
        """The same refusal, saying where its cause is, such as "row 7"."""
        return type(self)(self.code, f"{place}: {self.message}")

    def to_json(self) -> dict[str, str]:
        return {"error": self.message, "code": self.code}


class Conflict(BadInput):
    """The request is well formed, but the books or the table say otherwise."""


class NotAllowed(BadInput):
    """This person may not do it, or not without someone else's signature."""


def quote(value: object, limit: int = 40) -> str:
    """A sender's value, cut short and made printable, for use inside a message."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "…")
