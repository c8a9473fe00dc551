"""A chain's head, kept elsewhere, shows if the chain was later cut short or rewritten."""

import re
from typing import Final, NamedTuple

from casino.history.models import Link
from integrity.verify.report import Verification, chain_name, counted
from paigow.errors import BadInput, quote

MAX_TEXT: Final = 512 * 1024

# The first 16 digits of a digest are enough, for someone who types it from paper.
_HEAD: Final = re.compile(r"([A-Za-z0-9_()-]{1,64}):([0-9]{1,15}):([0-9a-fA-F]{16,64})")


class Head(NamedTuple):
    chain: str
    number: int
    digest: str


def parse(text: str) -> list[Head]:
    """Heads apart by spaces or lines. From # to the end of a line is a note."""
    if len(text) > MAX_TEXT:
        raise too_long()
    heads = []
    for word in re.sub(r"#.*", "", text).split():
        if not (match := _HEAD.fullmatch(word)):
            raise BadInput(
                "bad-heads", f"{quote(word)} is not a chain head, such as T1:412:9f86d081884c7d65"
            )
        heads.append(Head(match[1], int(match[2]), match[3].lower()))
    return heads


def too_long() -> BadInput:
    return BadInput("bad-heads", f"the heads are too long: the limit is {MAX_TEXT // 1024} KiB")


def check_given(report: Verification, heads: list[Head]) -> None:
    """Heads from outside the database, where the fault may be in the head."""
    before = report.faults
    check(report, heads, "the head you gave")
    if report.faults > before:
        report.notes.append(
            "A head that is mistyped, or is another house's, fails in the same way. "
            "The notice of damage stays on the first pages until a whole verify finds none."
        )


def check(report: Verification, heads: list[Head], source: str) -> None:
    for head in heads:
        report.heads_checked += 1
        links = Link.objects.filter(chain=head.chain, number__lte=head.number)
        last = links.order_by("number").last()
        where = chain_name(head.chain)
        if last is None:
            report.add(where, f"its whole chain is gone, though {source} had {head.number} links")
        elif last.number < head.number:
            lost = counted(head.number - last.number, "link")
            what = f"{source} is link {head.number}, so {lost} after {last.subject} went missing"
            report.add(where, what, last.pk)
        elif not str(last.digest).startswith(head.digest):
            report.add_at(last, f"it is not {source}: history up to here was rewritten")
