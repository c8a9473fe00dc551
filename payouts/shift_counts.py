"""Which shifts a table's session ran through."""

from datetime import datetime, timedelta

from casino.models import House
from payouts import days

# No count is taken on the stroke of the hour, so this much at either end belongs to no other shift.
LEEWAY = timedelta(minutes=45)
_STRIDE = timedelta(minutes=5)


def shifts_between(opened: datetime, closed: datetime, house: House) -> list[str]:
    length = min(max(closed - opened, timedelta(0)), timedelta(days=2))
    leeway = min(LEEWAY, length / 2)
    times = (opened + leeway + n * _STRIDE for n in range((length - 2 * leeway) // _STRIDE + 1))
    return list(dict.fromkeys(days.shift_at(at, house) for at in times))
