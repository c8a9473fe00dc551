"""Reading JSON from outside, and the field types that records and rule files share."""

import json
import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any, Final, NoReturn, Self, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    StringConstraints,
    ValidationError,
    WithJsonSchema,
)
from pydantic_core import ErrorDetails

from paigow import cards, money
from paigow.errors import BadInput, quote

Json: TypeAlias = dict[str, Any]
Location: TypeAlias = tuple[int | str, ...]

MAX_BYTES: Final = 256 * 1024
MAX_DEPTH: Final = 12

FIELD_CODES: Final = {"extra_forbidden": "unknown-field", "missing": "field-missing"}

# Neither database can store a NUL or half a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


def load_json(source: str | bytes) -> Json:
    """One JSON object, within the size and nesting limits. Fractions become Decimals."""
    if len(source) > MAX_BYTES:
        raise BadInput(
            "record-too-large", f"the record is too long: the limit is {MAX_BYTES // 1024} KiB"
        )
    try:
        document = json.loads(
            source, parse_float=_number, parse_constant=_no_constant, object_pairs_hook=_object
        )
    except json.JSONDecodeError as error:
        raise BadInput("not-json", f"not valid JSON: {error.msg} at column {error.colno}") from None
    except UnicodeDecodeError:
        raise BadInput("not-text", "not valid JSON: the text is not UTF-8") from None
    except RecursionError:
        raise BadInput(
            "nested-too-deep", f"the JSON is nested deeper than {MAX_DEPTH} levels"
        ) from None
    except BadInput:
        raise
    except (ValueError, InvalidOperation):
        raise BadInput("not-json", "not valid JSON: a number is too long") from None
    if not isinstance(document, dict):
        raise BadInput("not-json", "expected a JSON object, in braces")
    check_storable(document)
    return document


def check_storable(value: object, depth: int = 0) -> None:
    if isinstance(value, str):
        if _UNSTORABLE.search(value):
            raise BadInput("not-text", f"{quote(value)} holds a character that is not text")
    elif isinstance(value, (dict, list)):
        if depth >= MAX_DEPTH:
            raise BadInput("nested-too-deep", f"the JSON is nested deeper than {MAX_DEPTH} levels")
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            if not (isinstance(item, str) and item.isprintable()):
                check_storable(item, depth + 1)


def canonical(document: object) -> str:
    """The one spelling of a document that hashes are taken over. It can never change."""
    return _CANONICAL.encode(document)


def _number(text: str) -> Decimal | int:
    """Data tools write a die of 5 as 5.0."""
    number = Decimal(text)
    return int(number) if abs(number.adjusted()) < 20 and number == int(number) else number


def _no_constant(name: str) -> NoReturn:
    raise BadInput("not-json", f"not valid JSON: {name} is not a number")


def _object(pairs: list[tuple[str, Any]]) -> Json:
    document = dict(pairs)
    if len(document) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadInput("field-repeated", f"the field {quote(key)} is given twice")
    return document


def _cards(value: object) -> cards.Cards:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = " ".join(value)
    if not isinstance(value, str):
        raise BadInput("not-a-card", f'{quote(value)} is not a list of cards, such as "As Td"')
    return cards.parse(value)


def _at_least(floor: int, complaint: str) -> AfterValidator:
    def check(cents: int) -> int:
        if cents < floor:
            raise BadInput("amount-too-small", f"{money.plain(cents)} {complaint}")
        return cents

    return AfterValidator(check)


Money = Annotated[
    int,
    PlainValidator(money.parse),
    PlainSerializer(money.plain),
    WithJsonSchema({"type": ["string", "number"], "examples": ["25.00"]}),
]
Amount = Annotated[Money, _at_least(0, "cannot be negative")]
Bet = Annotated[Money, _at_least(1, "must be more than zero")]
CardList = Annotated[
    cards.Cards,
    PlainValidator(_cards),
    PlainSerializer(cards.show),
    WithJsonSchema({"type": "string", "examples": ["Kd 9c"]}),
]
Slug = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


def dotted(location: Location) -> str:
    """`("rules", 2, "low")` as `rules #3 low`, counting from one as people do."""
    words = [f"#{part + 1}" if isinstance(part, int) else part[:40] for part in location]
    return " ".join(word for word in words if word != "[key]")


class Document(BaseModel):
    """An immutable JSON or TOML object. A field `x_cents` is spelt `x`, in dollars, outside."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        alias_generator=lambda name: name.removesuffix("_cents"),
        serialize_by_alias=True,
    )

    @classmethod
    def read(cls, data: object, place: Callable[[Location], str] = dotted) -> Self:
        """Validates `data`, or raises BadInput naming the first field at fault."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
            raise BadInput(_code_of(first), explain(first, place)) from None

    def to_json(self) -> Json:
        # Defaults are left out, so a field added later changes no stored document or hash.
        return self.model_dump(mode="json", exclude_defaults=True)


def _code_of(error: ErrorDetails) -> str:
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, BadInput):
        return cause.code
    return FIELD_CODES.get(error["type"], "bad-field")


def explain(error: ErrorDetails, place: Callable[[Location], str] = dotted) -> str:
    location, given = error["loc"], quote(error["input"])
    match error["type"]:
        case "extra_forbidden":
            location, problem = location[:-1], f"{quote(location[-1])} is not a known field"
        case "missing":
            problem = "is missing"
        case "value_error":
            problem = str(error["ctx"]["error"])
        case "string_pattern_mismatch":
            problem = f"{given} must be 1 to 64 letters, digits, _ or -"
        case "model_type" | "dict_type":
            problem = f"should be an object, not {given}"
        case "tuple_type":
            problem = f"should be a list, not {given}"
        case "too_long" | "too_short":
            problem = error["msg"].replace("Tuple s", "s").replace(" after validation", "")
        case _:
            problem = f"{error['msg'].removeprefix('Input ').removeprefix('String ')}, not {given}"
    where = place(location)
    return f"{where}: {problem}" if where else problem
