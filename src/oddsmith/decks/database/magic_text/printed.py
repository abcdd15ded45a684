"""What a face is before its text is read: its types, colours, cost and size, and what the rules give it for them."""

import re

from oddsmith.decks.cards.abilities.effects import Counters
from oddsmith.decks.cards.abilities.faces import RULES_TEXT, AsEnters, Face, Unplayed
from oddsmith.decks.cards.abilities.quantities import THIS, X
from oddsmith.decks.cards.colours import COLOURS, colour_tags
from oddsmith.decks.database.facts import Record, tags_of
from oddsmith.decks.database.magic_text.symbols import mana_cost, mana_symbols
from oddsmith.decks.database.magic_text.text import Line, lines_of
from oddsmith.decks.database.magic_text.traits import basic_mana
from oddsmith.decks.database.magic_text.type_words import BASIC_TYPES, type_tag
from oddsmith.decks.database.magic_text.wordings import Unread

_SIZES = ("power", "toughness")


def printed_lines(record: Record) -> list[Line]:
    legendary = "Legendary" in record.get("type_line", "")
    return lines_of(record.get("oracle_text", ""), record.get("name", ""), legendary=legendary)


def printed_face(record: Record) -> Face:
    """Its cost is empty if it has none, or one with a joke card's symbols."""
    types, _, subtypes = record.get("type_line", "").lower().replace("’", "'").partition("—")
    tags = tags_of(types.replace("tribal", "kindred").split())
    tags |= frozenset() if "planeswalker" in tags else frozenset(map(type_tag, subtypes.split())) - {""}
    try:
        cost = mana_cost(record.get("mana_cost", ""))
    except Unread:
        cost = ""
    tags |= colour_tags(_colours(record, tags, cost))
    if "legendary" in tags:  # it may be a commander
        identity = record.get("color_identity", _colours(record, tags, cost))
        tags |= {f"identity {colour}" for colour, letter in COLOURS.items() if letter in identity}
    tags |= {"has x"} if "X" in cost else {"has generic cost"} if cost.isdecimal() else set()
    mana = "".join(letter for kind, letter in BASIC_TYPES.items() if type_tag(kind) in tags)
    loyalty = X if record.get("loyalty") == "X" else _size(record.get("loyalty", ""))
    inherent = (
        *(basic_mana(mana).abilities if mana else ()),
        *[AsEnters((Counters(THIS, loyalty, True),))] * (loyalty != 0),
    )
    toughness = _size(record["toughness"]) if record.get("toughness") else 1
    return Face(record.get("name", ""), tags, cost, _size(record.get("power", "")), toughness, abilities=inherent)


def missing_fields(record: Record, face: Face) -> list[Unplayed]:
    has_size = "creature" in face.tags or bool(record.get("power"))  # a Vehicle has one too
    needed = [*_SIZES] * has_size + ["loyalty"] * ("planeswalker" in face.tags)
    lacks_text = "oracle_text" not in record and "basic" not in face.tags
    return [
        Unplayed(f"its {field} is not in the card data", "damage" if field in _SIZES else "anything", lacks=field)
        for field in [RULES_TEXT] * lacks_text + [key for key in needed if key not in record]
    ]


def _size(printed: str) -> int:
    """A size with a star is given in full by a line of the text."""
    return int(printed) if re.fullmatch("-?[0-9]{1,3}", printed) else 0


def _colours(record: Record, tags: frozenset[str], cost: str) -> str:
    """Where the record does not give them, a card with no mana in its cost has the colours of its identity."""
    if "colors" in record or record.get("color_indicator"):
        return "".join(record.get("colors") or record.get("color_indicator") or ())
    has_indicator = cost in ("", "0") and "artifact" not in tags and ("land" not in tags or "creature" in tags)
    return "".join(record.get("color_identity", ())) if has_indicator else "".join(mana_symbols(cost))
