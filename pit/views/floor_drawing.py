"""Draws the floor page in pieces, so that a poll is sent only those that have changed.

Each piece has a short mark, made from what it shows. The page keeps them all and sends them with
each poll, so the server remembers nothing, and a lost answer is made good by the next.
"""

import hashlib
from base64 import urlsafe_b64encode
from typing import Final

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from pit.floor import Tile

# The marks of a thousand tables then fit in an address.
_MARK_LENGTH: Final = 6
# Each is a template, pit/floor_NAME.html, which is drawn for every poll.
_ABOVE: Final = ("heading", "alerts")
_BELOW: Final = ("attention",)


class FloorDrawing:
    def __init__(self, context: dict[str, object], tiles: list[Tile], csrf_token: str) -> None:
        self.tiles = {_mark(tuple(tile)): tile for tile in tiles}
        self.layout_mark = _mark([tile.code for tile in tiles])
        context = context | {"csrf_token": csrf_token}
        self.html = {
            name: SafeString(render_to_string(f"pit/floor_{name}.html", context).strip())
            for name in (*_ABOVE, *_BELOW)
        }
        # The token is masked afresh for each request.
        self.marks = {
            name: _mark((name, html.replace(csrf_token, ""))) for name, html in self.html.items()
        }

    def whole(self) -> SafeString:
        above, below = ([self._section(name) for name in names] for names in (_ABOVE, _BELOW))
        return _joined([*above, self._all_tiles(), *below, self._shown()])

    def changes_since(self, shown: str) -> SafeString:
        had = {shown[at : at + _MARK_LENGTH] for at in range(0, len(shown), _MARK_LENGTH)}
        pieces = [self._section(name) for name, mark in self.marks.items() if mark not in had]
        if self.layout_mark in had:
            pieces += (_tile(tile) for mark, tile in self.tiles.items() if mark not in had)
        else:
            pieces.append(self._all_tiles())
        return _joined([*pieces, self._shown()])

    def _section(self, name: str) -> SafeString:
        html = self.html[name]
        looks = SafeString('class="stack"' if html else "hidden")
        return format_html('<div id="floor-{}" {} hx-swap-oob="true">{}</div>', name, looks, html)

    def _all_tiles(self) -> SafeString:
        tiles = _joined([_tile(tile) for tile in self.tiles.values()])
        return render_to_string("pit/floor_tiles.html", {"tiles": tiles})

    def _shown(self) -> SafeString:
        marks = "".join([self.layout_mark, *self.marks.values(), *self.tiles])
        field = '<input type="hidden" id="floor-shown" name="shown" value="{}" hx-swap-oob="true">'
        return format_html(field, marks)


def _tile(tile: Tile) -> SafeString:
    return render_to_string("pit/tile.html", {"tile": tile})


def _mark(shown: object) -> str:
    digest = hashlib.blake2s(repr(shown).encode()).digest()
    return urlsafe_b64encode(digest)[:_MARK_LENGTH].decode()


def _joined(pieces: list[SafeString]) -> SafeString:
    return SafeString("".join(pieces))
