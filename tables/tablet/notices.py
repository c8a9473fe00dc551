"""What the tablet says about side bets and the last round, in the dealer's words."""

from collections import defaultdict

from django.template.defaultfilters import pluralize

from paigow.felt.side_bets import Seats
from paigow.felt.state import Ending, Felt


def opening(felt: Felt) -> str:
    follows, sentences = felt.opening.follows, [felt.opening.notice]
    if follows and follows.void:
        sentences += _void(follows)
    elif follows:
        sentences.append(f"Round {follows.round} is on a paper slip.")
    if felt.opening.new_rules:
        sentences.append(f"The rules have changed: this is {felt.rules.title}.")
    if felt.opening.new_limits:
        sentences.append(f"The limits are now {felt.limits}.")
        if kept := felt.limits.kept_cents:
            seats = ", ".join(map(str, kept))
            sentences.append(f"The old minimum stays for seat{pluralize(len(kept))} {seats}.")
    return " ".join(sentences).strip()


def bets_at(bets: Seats) -> str:
    """As in "Fortune and Progressive at seats 1, 3"."""
    titles = defaultdict(list)
    for title, seats in bets.items():
        titles[seats].append(title)
    return "; ".join(
        f"{' and '.join(names)} at seat{pluralize(seats)} {', '.join(map(str, seats))}"
        for seats, names in titles.items()
    )


def _void(ending: Ending) -> list[str]:
    sentences = [f"Round {ending.round} is void ({ending.void})."]
    if ending.settled:
        sentences.append(f"{bets_at(ending.settled)} stays as settled. Return every other bet.")
    else:
        sentences.append("Return every bet.")
    if ending.taken:
        sentences.append(f"If it is in the tray, give back {bets_at(ending.taken)}.")
    if ending.fees_taken:
        sentences.append("Give back any fees that you took.")
    return sentences
