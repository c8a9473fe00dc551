"""Changes the house's figures for cash, tax and comps. Earlier days keep the ones they had."""

from django.utils import timezone

from casino import seen
from casino.db import locks
from casino.history import chain, change_log
from casino.history.models import Change
from casino.models import House
from paigow import money
from payouts import days
from players.models import Thresholds

_LABELS = {
    "cash_log_cents": "Cash log from ($)",
    "cash_report_cents": "Cash report over ($)",
    "near_rate": "Cash warning (%)",
    "withhold_over_cents": "Withholding over ($)",
    "withhold_multiple": "Withholding multiple",
    "withhold_rate": "Withholding (%)",
    "comp_rate": "Comps (%)",
}


def as_shown(thresholds: Thresholds) -> dict[str, int]:
    return {name: getattr(thresholds, name) for name in _LABELS}


def change(new: dict[str, int], by: str, seen_thresholds: str | None = None) -> None:
    with locks.locked_transaction():
        locks.hold_property()
        day = days.current(House.get())
        before = as_shown(Thresholds.on(day))
        if (after := before | new) == before:
            return
        seen.check(seen_thresholds, before, "A threshold")
        row = Thresholds(since=day, by=by, at=timezone.now(), **after)
        chain.seal(chain.PROPERTY, "change to the thresholds", [row])
        said = change_log.differences(_in_words(before), _in_words(after))
        change_log.record(by, Change.Of.PROPERTY, "", *said)


def _in_words(values: dict[str, int]) -> dict[str, str]:
    """All but the multiple are kept in hundredths."""
    return {
        _LABELS[name]: str(value) if name == "withhold_multiple" else money.plain(value)
        for name, value in values.items()
    }
