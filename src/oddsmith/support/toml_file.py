"""Users' TOML files, with exact decimals and errors that point at the mistake."""

import math
import re
import tomllib
from collections.abc import Collection, Mapping
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from oddsmith.errors import BadFileError, OddsmithError, Place, suggestion
from oddsmith.support.text import MAX_DIGITS, read_text, straight_quotes, unfenced

_QUOTE_IT = 'Put words, fractions and expressions in quotes, as in when = "left > 1" or p = "1/3".'

# What the parser says, what the line holds, the cause, and the remedy.
_CATALOGUE = [
    (r"overwrite|twice|Duplicate|redefine|mutate", "", "this is given twice", "Keep one, or rename the other."),
    (r"", r"^[^\"']*\d,\d+\s*(?:[,}]|$)", "a number has no commas here", "Write 0.5 for 0,5 and 1000 for 1,000."),
    (r"", r"^[^\"']*=\s*-?\.\d", "a decimal needs a digit before its point", "Write 0.5 for .5."),
    (r"", r"=\s*(?:True|False|TRUE|FALSE)\b", "true and false are written in lower case", "Write true or false."),
    (r"", r"^[^\"]*(?:\"[^\"]*\"[^\"]*)*\"[^\"]*$", "a quote is never closed", "Close it on the same line."),
    (r"", r"\{[^}]*$", 'this "{" is not closed on its line', "Keep all of { … } on one line."),
    (r"", r",\s*\}", 'a comma stands before "}"', "Remove the last comma."),
    (r"declaration|key part", r"^\s*\[", "this heading cannot be read", 'Write it like [a.b], or [a."two words"].'),
    (r"Expected '='|Invalid statement|key part", "", 'this is not of the form "name = value"', (
        "Write name = value, with quotes round a name that holds spaces or signs. A comment starts with #."
    )),
    (r"nescaped|hex value", "", "a backslash cannot stand here", "Write \\\\ for a backslash."),
    (r"array", "", "this list cannot be read", 'Write it like ["a", "b"].'),
]  # fmt: skip


class Section(NamedTuple):
    """A table of a TOML file, and the keys that lead to it.

    A decimal in `data` is a `Fraction`; only `inf` and `-inf` are floats.
    """

    data: Mapping[str, Any]
    origin: str = ""
    path: tuple[str, ...] = ()

    def place(self, *keys: str) -> Place:
        """Such as `pig.toml, moves.roll.next`."""
        return Place(origin=", ".join(filter(None, [self.origin, ".".join([*self.path, *keys])])))

    def section(self, key: str) -> "Section":
        """The table under `key`; an empty one if there is none."""
        data = self.data.get(key, {})
        if not isinstance(data, dict):
            heading = ".".join([*self.path, key])
            remedy = f"Write {key} = {{ name = value }}, or put such lines under the heading [{heading}]."
            raise BadFileError(f'"{key}" must be a table of names and values', remedy, self.place(key))
        return Section(data, self.origin, (*self.path, key))

    def only(self, known: Collection[str], what: str) -> "Section":
        """This table, unless it has a key that `what` (such as "a move") does not have."""
        for key in self.data:
            if key not in known:
                raise BadFileError(f'{what} has no key "{key}"', suggestion(key, known), self.place(key))
        return self


def read_toml(source: str | Path, origin: str = "") -> Section:
    """The top table of a file, or of a `str` that is the text itself."""
    text, origin = read_text(source, origin)
    text = unfenced(text)
    try:
        return Section(_load(text), origin)
    except tomllib.TOMLDecodeError as error:
        raise _explain(str(error), straight_quotes(text), origin) from None
    except (ValueError, RecursionError):
        raise BadFileError(
            f"a number here is nan or passes the limit of {MAX_DIGITS:,} digits, or brackets are nested too deep",
            "Use ordinary numbers and fewer brackets.",
            Place(origin=origin),
        ) from None


def _load(text: str) -> dict[str, Any]:
    """Curly quotes are straightened only as far as needed, since within a name they are meant."""
    for attempt in dict.fromkeys([text, re.sub("[“”„]", '"', text)]):
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(attempt, parse_float=_decimal)
    return tomllib.loads(straight_quotes(text), parse_float=_decimal)


def _decimal(word: str) -> Fraction | float:
    if word.endswith("inf"):
        return -math.inf if word.startswith("-") else math.inf
    if len(word) > MAX_DIGITS or abs(int(word.lower().partition("e")[2] or 0)) > MAX_DIGITS:
        raise ValueError(word)
    return Fraction(word)


def _explain(message: str, text: str, origin: str) -> OddsmithError:
    lines = text.rstrip("\n").split("\n")
    found = re.search(r"at line (\d+), column (\d+)", message)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = lines[number - 1]
    column = min(int(found[2]) - 1, len(line)) if found else len(line)
    place = Place(line, column, column + 1, origin, number)
    for said, held, cause, remedy in _CATALOGUE:
        if re.search(said, message) and re.search(held, line[:500]):
            return BadFileError(cause, remedy, place)
    return BadFileError("this value cannot be read", _QUOTE_IT, place)
