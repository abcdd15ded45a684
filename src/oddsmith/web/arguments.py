"""A request's JSON as a command's arguments. The models come from the commands' signatures.

JSON has no paths, so of `str | Path` only the text is left, and `local` options are not offered at all.
"""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, reduce
from operator import or_
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, InstanceOf, ValidationError, WithJsonSchema, create_model

import oddsmith
from oddsmith.answers import Table
from oddsmith.commands.options import Option, described
from oddsmith.errors import OddsmithError, Place, suggestion
from oddsmith.web.refusals import Refusal

COMMANDS = ("calc", "odds", "report", "deck", "mulligan", "goldfish", "tune", "compare", "solve")
MAX_DIGITS = 1000

_ExactNumber = Annotated[InstanceOf[Fraction], WithJsonSchema({"type": "number"})]
_KINDS = {
    "string": "a text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
}


def function(command: str) -> Callable[..., Table]:
    found: Callable[..., Table] = getattr(oddsmith, command)
    return found


@cache
def offered(command: str) -> dict[str, tuple[inspect.Parameter, Any, Option]]:
    """The arguments that a request may give, each with its type and its description."""
    parameters = inspect.signature(function(command)).parameters
    found = {name: (parameter, *described(parameter.annotation)) for name, parameter in parameters.items()}
    return {name: entry for name, entry in found.items() if not entry[2].local and _from_json(entry[1])}


@cache
def model(command: str) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for name, (parameter, kind, option) in offered(command).items():
        default = ... if parameter.default is parameter.empty else parameter.default
        about = _TEXT_ITSELF.format(name) if Path in get_args(kind) else option.help
        fields[name] = (_from_json(kind), Field(default, description=about))
    return create_model(command, __config__=ConfigDict(extra="forbid", strict=True), **fields)


_TEXT_ITSELF = "the text that the {} file holds, and never its name"


def read_arguments(command: str, body: bytes) -> dict[str, Any]:
    given = _read_json(body)
    try:
        checked = model(command).model_validate(given)
    except ValidationError as error:
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        raise _wrong(command, str(first["loc"][0]) if first["loc"] else "", given) from None
    return {name: getattr(checked, name) for name in given}


def _from_json(kind: Any) -> Any:
    """The part of a type that JSON can give, or None if there is none."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        kept = [found for found in map(_from_json, parts) if found]
        return reduce(or_, kept) if set(kept) - {type(None)} else None
    if origin is Mapping:
        return dict.__class_getitem__((str, _from_json(parts[1])))
    if origin in (Iterable, Sequence):
        return list.__class_getitem__(item) if (item := _from_json(parts[0])) else None
    if kind in (float, Fraction):
        return _ExactNumber
    return kind if kind in (str, int, bool, type(None)) else None


def _read_json(body: bytes) -> dict[str, Any]:
    remedy = 'Send the arguments as one JSON object, such as {"deck": "4 A", "question": "A"}.'
    try:
        given = json.loads(body, parse_float=_exact, parse_int=_exact, parse_constant=_not_finite)
        json.dumps(given, default=str, ensure_ascii=False).encode()  # half a surrogate pair is no text
    except json.JSONDecodeError as error:
        place = Place(error.doc, error.pos, error.pos + 1, "the request")
        raise Refusal(f"this is not JSON: {error.msg.lower()}", remedy, place) from None
    except UnicodeError:
        raise Refusal("the request is not valid Unicode", "Send it as UTF-8.") from None
    except RecursionError:
        raise Refusal("the request is nested too deeply", remedy) from None
    if not isinstance(given, dict):
        raise Refusal("the request is not a JSON object", remedy)
    return given


def _exact(digits: str) -> int | Fraction:
    """A JSON number as written: 0.4 is 2/5, and no float comes between."""
    mantissa, _, exponent = digits.lower().partition("e")
    if len(digits) > MAX_DIGITS or len(mantissa) + abs(int(exponent or 0)) > MAX_DIGITS:
        cause = f"this number is past the limit of {MAX_DIGITS:,} digits in a request"
        raise OddsmithError(cause, 'Send it as a text, such as "10**2000".', Place.whole(digits, "the request"))
    number = Fraction(Decimal(digits))
    return number.numerator if number.denominator == 1 else number


def _not_finite(word: str) -> None:
    raise Refusal(f"{word} is not a JSON number", "Give a finite number.", Place.whole(word, "the request"))


def _wrong(command: str, name: str, given: Mapping[str, Any]) -> OddsmithError:
    fields, place = model(command).model_json_schema()["properties"], Place(origin=name[:100])
    if name not in fields:
        if name in inspect.signature(function(command)).parameters:
            cause = f'"{name}" reaches this machine\'s files, cores or network, so the API does not offer it'
            return OddsmithError(cause, "Leave it out, or use the command line.", place)
        return OddsmithError(f'{command} has no option "{name[:100]}"', suggestion(name, fields), place)
    field = fields[name]
    kinds = dict.fromkeys(_KINDS[part["type"]] for part in field.get("anyOf", [field]) if part["type"] in _KINDS)
    cause = f'"{name}" holds the wrong kind of value' if name in given else f'{command} needs "{name}"'
    return OddsmithError(cause, f"Give {' or '.join(kinds)}: {field['description']}.", place)
