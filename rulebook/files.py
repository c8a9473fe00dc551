"""Rule files: TOML in, however it was saved, and TOML out, laid out for a person to edit."""

import re
import tomllib
from decimal import Decimal, InvalidOperation
from pathlib import PurePath
from typing import Final, Literal, get_origin

import tomli_w
from django.utils.text import slugify

from casino.commands import open_input
from casino.text import decode
from paigow import catalog
from paigow.documents import MAX_BYTES, MAX_DEPTH, Json, check_storable
from paigow.errors import BadInput, quote
from paigow.rules import RuleSet

MAX_LINE: Final = 4_000

_TOO_DEEP: Final = f"the file is nested deeper than {MAX_DEPTH} levels"
# tomllib's time and memory grow with the square of a dotted key's length.
_KEY = r"""(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')"""
_DEEP_KEY = re.compile(rf"[\s\[]*+(?:{_KEY}\s*+\.\s*+){{{MAX_DEPTH}}}")
_LOOKALIKES: Final = {
    "“”‘’": 'curly quotes: use straight ones, "',
    "\u00a0\u200b\ufeff": "an invisible character that is not a plain space",
}


def read(content: bytes, file_name: str = "") -> RuleSet:
    """Rules with no `name` take their file's. Raises BadInput, naming the line or the field."""
    if len(content) > MAX_BYTES:
        raise BadInput("file-too-large", f"the file is over the limit of {MAX_BYTES // 1024} KiB")
    data = _parse(re.split(r"\r\n?|\n", str(decode(content))))
    if not data:
        raise BadInput("file-empty", "the file is empty")
    _check(data)
    name = slugify(PurePath(file_name).stem)[:64] or "imported"
    words = {key: value.lower() for key, value in data.items() if _is_choice(key, value)}
    return catalog.read({"name": name} | data | words)


def read_path(path: str) -> RuleSet:
    """A rule file that a command was given."""
    with open_input(path) as file:
        content = file.read(MAX_BYTES + 1)
    try:
        return read(content, path)
    except BadInput as error:
        raise error.at(path) from None


def write(rules: RuleSet) -> str:
    """Every setting is spelt out, so that a reader need not know the defaults."""
    parts = rules.to_json()
    settings = rules.model_dump(mode="json", exclude={"house_way", "side_bets"}, exclude_none=True)
    remedies = settings.pop("remedies")
    if rules.push_on:
        settings["push_on"] = parts["push_on"]
    for key in ("fee", "bank_fee"):
        if [tier["over"] for tier in settings[key]] == ["0.00"]:
            settings[key] = settings[key][0]["fee"]
    blocks = [
        _block(f"# Chung rule set, exported as version {rules.digest[:8]}.", settings),
        _block("[remedies]", remedies),
        *_with_rows("[house_way]", parts["house_way"], "rules"),
    ]
    for bet in parts.get("side_bets", []):
        blocks += _with_rows("[[side_bets]]", bet, "lines")
    return "\n".join(blocks)


def _is_choice(key: str, value: object) -> bool:
    """Whether a setting is one of a few words, which a person may type in any case."""
    field = RuleSet.model_fields.get(key)
    return isinstance(value, str) and field is not None and get_origin(field.annotation) is Literal


def _parse(lines: list[str]) -> Json:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise BadInput(
                "line-too-long", f"line {number} is over the limit of {MAX_LINE:,} characters"
            )
        if _DEEP_KEY.match(line):
            raise BadInput("nested-too-deep", _TOO_DEEP)
    try:
        return tomllib.loads("\n".join(lines) + "\n", parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(
            "not-toml", f"not valid TOML: {str(error)[-200:]}{_hint(error, lines)}"
        ) from None
    except RecursionError:
        raise BadInput("nested-too-deep", _TOO_DEEP) from None
    except (ValueError, InvalidOperation):
        raise BadInput("not-toml", "not valid TOML: a number is too long") from None


def _hint(error: tomllib.TOMLDecodeError, lines: list[str]) -> str:
    place = re.search(r"at line (\d+), column \d+\)$", str(error))
    if not place:
        return ""
    line = lines[int(place[1]) - 1]
    causes = [cause for marks, cause in _LOOKALIKES.items() if set(marks) & set(line)]
    return f". That line has {causes[0]}" if causes else f". That line is {quote(line.strip(), 60)}"


def _check(value: object, depth: int = 0) -> None:
    if isinstance(value, dict | list):
        if depth >= MAX_DEPTH:
            raise BadInput("nested-too-deep", _TOO_DEEP)
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            _check(item, depth + 1)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise BadInput("not-toml", "not valid TOML: a number is too long")
    else:
        check_storable(value)


def _with_rows(header: str, part: Json, rows: str) -> list[str]:
    fields = {key: value for key, value in part.items() if key != rows}
    row_header = f"[[{header.strip('[]')}.{rows}]]"
    return [_block(header, fields), *(_block(row_header, row) for row in part[rows])]


def _block(header: str, fields: Json) -> str:
    return "".join([f"{header}\n", *(f"{key} = {_inline(v)}\n" for key, v in fields.items())])


def _inline(value: object) -> str:
    """tomli-w would give each pattern a table of its own, and each list several lines."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_inline(item)}' for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"x": value}).removeprefix("x = ").removesuffix("\n")
