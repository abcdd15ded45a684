"""Which lines of a text list are cards, and which are headings, comments or totals."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from oddsmith.cards.lists.lines import Reader, places, read_line
from oddsmith.cards.lists.listing import Line, Text
from oddsmith.cards.lists.words import TYPES, ZONES
from oddsmith.errors import Place
from oddsmith.text import fold


class Dialect(NamedTuple):
    """How a format's text differs from a plain list's.

    Lines that match `skipped` say nothing of the cards. With `spaced`, a blank line never starts a sideboard.
    With `titled`, every short comment names a category.
    """

    format: str
    game: str = ""
    read_line: Reader = read_line
    skipped: str = ""
    zones: Mapping[str, str] = ZONES
    spaced: bool = False
    titled: bool = False


class Mark(NamedTuple):
    """A line that is not a card. `name` is the zone or the category, and `size` the number that it claims."""

    kind: Literal["blank", "comment", "zone", "category", "total"]
    place: Place
    name: str = ""
    size: int | None = None


Item = Line | Mark

_SURELY_A_CARD = re.compile(r"(?:[0-9]+x? (?!(?i:cards?|main|side))|\{)")
_ABOUT = re.compile(r"(?i)(?:deck ?)?(?:name|title|author|creator|format|description|date|link|url)\s*[:=]|https?://")
_TOTAL = re.compile(r"(?i)(?:total|totale|gesamt|karten insgesamt|cartas totales|carte totali)\b[^0-9:#=-]{0,20}[:=-]?")
_HEADING = re.compile(
    r"(?:(?P<before>[0-9]{1,4})\s+)?(?P<name>\D.*?)"
    r"(?:\s*[(\[](?P<within>[0-9]{1,4})(?: cards?)?[)\]]|\s*[:–—-]\s*(?P<after>[0-9]{1,4})(?: cards?)?|"
    r"\s(?P<bare>[0-9]{1,4}))?(?P<colon>\s*:)?"
)
_ORNAMENTS = "#/!*=-–—_~ \t"
_LONGEST_HEADING = 120


def items(text: Text, dialect: Dialect) -> list[Item]:
    """Each line of the list, as a card or as a mark."""
    found = list(_items(text, dialect))
    return found if text.typed else list(_with_neighbours(found, dialect))


def _items(text: Text, dialect: Dialect) -> Iterator[Item]:
    for place in places(text):
        words = place.words
        if not words.strip("\t,"):
            yield Mark("blank", place)
        elif dialect.skipped and re.match(dialect.skipped, words, re.IGNORECASE):
            yield Mark("comment", place)
        elif _SURELY_A_CARD.match(words):
            yield dialect.read_line(place)
        else:
            yield _mark(place, dialect, text.typed) or dialect.read_line(place)


def _mark(place: Place, dialect: Dialect, typed: bool) -> Mark | None:
    """The mark that a line is by its own words."""
    words = place.words
    comment = words.startswith(("#", "//"))
    name, size, heading = _heading(words)
    counted = heading is not None and heading["before"] is not None and not comment
    if fold(name) in dialect.zones and not (counted and (typed or not re.search("(?i)board|deck", name))):
        return Mark("zone", place, dialect.zones[fold(name)], size)
    if not typed and not counted and fold(name) in TYPES:
        return Mark("category", place, name, size)
    if heading and heading["colon"] and not comment and not counted:
        return Mark("category", place, name, size)
    if not typed and size is not None and not counted and _TOTAL.fullmatch(name):
        return Mark("total", place, size=size)
    if comment or not words.strip(_ORNAMENTS) or (not typed and _ABOUT.match(words)):
        return Mark("comment", place, name, size)
    return None


def _heading(words: str) -> tuple[str, int | None, re.Match[str] | None]:
    """The name and the number in `== Land (24) ==`, `// 24 Lands` or `[Main]`."""
    core = words.strip(_ORNAMENTS + ",")
    core = core[1:-1] if core.startswith("[") and core.endswith("]") else core
    heading = _HEADING.fullmatch(core) if len(words) <= _LONGEST_HEADING else None
    if not heading:
        return "", None, None
    number = heading["before"] or heading["within"] or heading["after"] or heading["bare"]
    return heading["name"].strip(_ORNAMENTS), int(number) if number else None, heading


def _with_neighbours(found: list[Item], dialect: Dialect) -> Iterator[Item]:
    """The items, with the headings that only the lines around them give away."""
    sums = _sums(found)
    titles = {at for at, item in enumerate(found) if _is_title(found, at, dialect)}
    counted = {at for at, item in enumerate(found) if _is_counted_heading(item, sums[at + 1])}
    whole = sum(item.copies for item in found if isinstance(item, Line) and isinstance(item.copies, int))
    for at, item in enumerate(found):
        if isinstance(item, Mark):
            titled = at in titles and (dialect.titled or len(titles) > 1 or item.size == sums[at + 1])
            yield item._replace(kind="category") if titled else item
            continue
        words = item.place.words
        name, size, heading = _heading(words) if item.name.endswith(")") or ":" in words else ("", None, None)
        if at in counted and len(counted) > 1:
            yield Mark("category", item.place, item.name, sums[at + 1])
        elif re.fullmatch(r"(?i)[0-9]+ cards(?: total)?", words) and item.copies * 2 == whole:  # type: ignore[operator]
            yield Mark("comment", item.place)
        elif heading and size is not None and heading["within"] and not item.counted:
            below = _under(found, at)
            yield (
                Mark("category", item.place, name, size)
                if below
                else item._replace(name=name, copies=size, counted=True)
            )
        elif heading and heading["after"] and not heading["before"] and _under(found, at) and size == sums[at + 1]:
            yield Mark("category", item.place, name, size)
        else:
            yield item


def _under(found: list[Item], at: int) -> bool:
    """Whether the next line, perhaps after a blank one, is a card that does not end in a number in brackets."""
    below = next((item for item in found[at + 1 : at + 3] if isinstance(item, Line) or item.kind != "blank"), None)
    return isinstance(below, Line) and not re.search(r"(?:\([0-9]+\)|:\s*[0-9]+)$", below.place.words)


def _sums(found: list[Item]) -> list[int]:
    """For each position, the copies from there to the next line that is or may be a heading."""
    sums = [0] * (len(found) + 1)
    for at, item in reversed(list(enumerate(found))):
        if isinstance(item, Line) and isinstance(item.copies, int) and not _is_plural_type(item):
            sums[at] = item.copies + sums[at + 1]
    return sums


def _is_plural_type(line: Line) -> bool:
    return TYPES.get(fold(line.name), fold(line.name)) != fold(line.name) and not (line.tags or line.attributes)


def _is_counted_heading(item: Item, below: int) -> bool:
    """`24 LANDS`, above just that many cards."""
    return isinstance(item, Line) and _is_plural_type(item) and item.copies == below


def _is_title(found: list[Item], at: int, dialect: Dialect) -> bool:
    """Whether this is a short comment that opens a block of cards, as `// Ramp` does."""
    item = found[at]
    if not isinstance(item, Mark) or item.kind != "comment" or not item.name or ":" in item.name:
        return False
    if dialect.titled:
        return item.place.words.startswith("//") and not re.match(r"//\s*[0-9]", item.place.words)
    opens = at == 0 or isinstance(found[at - 1], Mark) or not re.match(r"\W*[0-9]", item.place.words)
    return opens and len(item.name.split()) <= 3 and at + 1 < len(found) and isinstance(found[at + 1], Line)
