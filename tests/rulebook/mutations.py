"""Rule sets, and rule files, each changed a little at random."""

from paigow import catalog

VALUES = [
    *(0, 1, 2, 3, 7, 40, -1, 10**30, 2.5, True, False, "", "7", "A", "2-6", "A K", "0.001"),
    *("clockwise", "lowest", "wild", "flush", "pair", "quads", "first-three", "void-hand"),
    *([], {}, [[]], ["single1", "single2"], {"holds": "flush"}, {"made": False}, 'a "b"\n\\ ♠'),
]
KEYS = [
    *("top", "joker", "plus", "suited", "bank", "envy", "cap", "step", "gap", "made", "when"),
    *("improves_low", "made_low_under", "group1", "single2", "fee", "side_cap", "push_on"),
]


def mutated(rng):
    """A built-in game, and its contents with one value changed, added, moved or removed."""
    rules = catalog.game(rng.choice(catalog.names()))
    data = rules.model_dump(mode="json", exclude_none=True)
    part = rng.choice([data] * 10 + list(_containers(data)))
    if isinstance(part, list):
        item = part.pop(rng.randrange(len(part)))
        for _ in range(rng.randrange(3)):
            part.insert(rng.randint(0, len(part)), item)
    elif rng.random() < 0.1:
        del part[rng.choice(list(part))]
    else:
        part[rng.choice(KEYS if rng.random() < 0.3 else list(part))] = rng.choice(VALUES)
    return rules, data


def _containers(value):
    if isinstance(value, dict | list) and value:
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from _containers(item)
