"""Asks the books about many ids at once, since nearly all of a large file's are new to them."""

from collections.abc import Sequence

from tables.live import play
from tables.models import Step
from tables.rounds import round_ids


def known_keys(rounds: Sequence[tuple[str, str]], tables: set[str]) -> set[str]:
    """The keys of those (id, table) that a booked round or a tablet has some claim on."""
    known = {round_ids.key(round.id) for round in round_ids.all_alike(id for id, _ in rounds)}
    by_prefix = {code[:54].lower(): code for code in tables}
    numbered: dict[str, str] = {}
    for round_id, table in rounds:
        prefix, _, number = round_id.rpartition("-")
        if (code := by_prefix.get(prefix.lower())) and number.isascii() and number.isdigit():
            if code == table:
                numbered[round_ids.of_tablet(code, int(number))] = code
            else:
                known.add(round_ids.key(round_id))
    if numbered:
        steps = Step.objects.filter(table__in=set(numbered.values()), round_id__in=numbered)
        # A round that is only open is given up for the one that is imported.
        begun = steps.exclude(kind=play.OPEN).values_list("round_id", flat=True)
        known.update(map(round_ids.key, begun))
    return known
