"""A test knows a refusal by its code, so that its sentence is free to improve."""

from contextlib import contextmanager

import pytest
from django.core.management import CommandError

from paigow.errors import BadInput


@contextmanager
def refused(code, *naming):
    """Expects this refusal, from a function or a command.

    `naming` holds the values or places that its message must point to, such as "row 7".
    """
    with pytest.raises((BadInput, CommandError)) as caught:
        yield caught
    error = caught.value.__cause__ if isinstance(caught.value, CommandError) else caught.value
    assert getattr(error, "code", None) == code, caught.value
    assert all(value in error.message for value in naming), caught.value
