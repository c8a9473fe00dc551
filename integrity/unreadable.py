from typing import Final

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import DatabaseError

# A row edited in the database can hold anything, so reading or settling it can fail in any of
# these ways. Each is damage to report.
UNREADABLE: Final = (
    ArithmeticError,
    AttributeError,
    DatabaseError,
    LookupError,
    ObjectDoesNotExist,
    RecursionError,
    TypeError,
    ValidationError,
    ValueError,  # BadInput is one
)
