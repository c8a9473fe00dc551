"""Reads every refusal out of the source, for the manual. `make codes` writes the page."""

import ast
import re
import tomllib
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "programmers" / "refusal-codes.md"
STATUS = {"BadInput": 400, "NoHeader": 400, "UnknownOrder": 400, "fault": 400}
STATUS |= {"NotAllowed": 403, "Conflict": 409, "Stale": 409}
# pydantic finds this one, so the source has no sentence for it.
FIELD = ("unknown-field", 400, "… is not a known field")
HEADER = "| Code | Status | Meaning |\n|---|---|---|\n"


def refusals():
    """Each place that makes a refusal: its code, its status and its sentence."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for package in project["tool"]["mypy"]["packages"]:
        for path in sorted((ROOT / package).rglob("*.py")):
            for node in ast.walk(ast.parse(path.read_text())):
                match node:
                    case ast.Call(
                        ast.Name(name) | ast.Attribute(attr=name), [ast.Constant(code), *_, said]
                    ) if name in STATUS:
                        yield code, STATUS[name], _sentence(said)


def page():
    """The page as it should be. A new code gets its sentence, to be rewritten as a meaning."""
    introduction, _, table = PAGE.read_text().partition(HEADER)
    meanings = dict(re.findall(r"^\| `(.+?)` \| .+? \| (.+) \|$", table, re.MULTILINE))
    statuses = defaultdict(set)
    for code, status, sentence in (*refusals(), FIELD):
        statuses[code].add(str(status))
        meanings.setdefault(code, sentence)
    rows = (
        f"| `{code}` | {', '.join(sorted(status))} | {meanings[code]} |\n"
        for code, status in sorted(statuses.items())
    )
    return introduction + HEADER + "".join(rows)


def _sentence(node):
    match node:
        case ast.Constant(text):
            return text.replace("|", "\\|")
        case ast.JoinedStr(parts):
            return re.sub("…+", "…", "".join(map(_sentence, parts)))
        case ast.BinOp(left, _, _) | ast.IfExp(body=left):
            return _sentence(left)
    return "…"


if __name__ == "__main__":
    PAGE.write_text(page())
