"""Whether each table's camera is ready, and how well it reads the house's own decks."""

from dataclasses import dataclass, field
from typing import Final

from paigow.errors import BadInput
from paigow.readings import ReadPile
from tables.cameras import frames, setup
from tables.cameras.boxes import in_words
from tables.models import Round, Table, stored_rules
from vision.pictures import upright_size

ROUNDS: Final = 200  # the latest at each table


@dataclass
class Accuracy:
    """Counts of cards, in the hands that the camera saw."""

    rounds: int = 0
    sure: int = 0
    asked: int = 0
    changed: int = 0
    changed_in: list[str] = field(default_factory=list)  # rounds, the latest first

    @property
    def asked_percent(self) -> float:
        return 100 * self.asked / (self.sure + self.asked)

    @property
    def changed_percent(self) -> float:
        return 100 * self.changed / self.sure if self.sure else 0


def accuracy(table: Table) -> Accuracy:
    latest = Round.objects.filter(table=table).order_by("-at")[:ROUNDS]
    found = Accuracy()
    columns = ("id", "rules", "record__readings", "record__pictures")
    for round_id, rules, stored, pictures in latest.values_list(*columns):
        if table.camera and any(each["camera"] != table.camera for each in pictures or ()):
            continue  # another camera's work
        readings = [ReadPile.read(each) for each in stored or ()]
        found.rounds += bool(readings)
        if any(read.changed for read in readings):
            found.changed_in.append(round_id)
        for read in readings:
            found.sure += len(read.held)
            found.asked += stored_rules(rules).cards - len(read.held)
            found.changed += len(read.changed)
    return found


def trouble(table: Table) -> str:
    """What keeps its camera from reading every hand, if anything does."""
    if table.camera not in setup.HAS_BOXES:
        return ""
    frame = frames.newest(table.code)
    if table.camera == Table.Camera.FIXED:
        if not setup.of(table).token_digest:
            return "Needs a token"
        if not frame or frame.age > frames.FRESH:
            return "Not sending"
    if (view := setup.view_of(table)) is None:
        return "Needs its boxes"
    try:
        if frame and not view.fits(*upright_size(frame.data)):
            return "Picture changed shape: mark it again"
    except BadInput:
        return "Damaged picture"
    unmarked = set(table.rule_set.positions) - view.boxes.keys()
    return f"No boxes for {in_words(unmarked)}" if unmarked else ""
