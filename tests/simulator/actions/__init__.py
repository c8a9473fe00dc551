"""What each role does. An action can be taken in any state: it first does whatever it needs."""

ACTIONS = {}


def action(**strategies):
    """Adds a function of the house to the simulator, with a strategy for each other argument."""

    def register(function):
        ACTIONS[function.__name__] = (function, strategies)
        return function

    return register


def pick(choices, which):
    """One of `choices`, counting back from the latest; None if there are none."""
    choices = list(choices)
    return choices[-1 - which % len(choices)] if choices else None
