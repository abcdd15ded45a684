"""Lines to cards: what card data knows of each, under what the player wrote."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from oddsmith.cards.costs import parse_colours, parse_cost
from oddsmith.cards.deck import LAND_TAGS, Card
from oddsmith.cards.lists.known import known_card
from oddsmith.cards.lists.lines import read_tags, unquoted
from oddsmith.cards.lists.listing import Line
from oddsmith.cards.lists.words import TYPES
from oddsmith.cards.rules import Rules
from oddsmith.cards.sets import Sets
from oddsmith.errors import OddsmithError, Place
from oddsmith.language.parser import parse
from oddsmith.text import fold, straight_quotes, tidy

_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_VAGUE_TYPES = {"pokemon"}  # does not say whether it is a Basic


def describe(lines: Sequence[Line], found: Sequence[Card | None], rules: Rules, typed: bool) -> list[Card]:
    """The card on each line, given what card data `found` for it.

    Lines for one card share a name, all their spellings as aliases, and the attributes that only some of them give.
    """
    bases = [_base(line, card, rules) for line, card in zip(lines, found, strict=True)]
    names = _shared_names([card.name for card in bases], rules)
    aliases: dict[str, dict[str, str]] = {name: {} for name in names}
    shared: dict[str, dict[str, Place]] = {name: {} for name in names}
    described = {name: card for name, card in zip(names, bases, strict=True) if card.typed or card.sources}
    for line, card, name in zip(lines, bases, names, strict=True):
        front = name.partition(" // ")[0]
        for alias in (*card.aliases, *line.aliases, card.name, line.name or line.id, front):
            aliases[name].setdefault(fold(alias), alias)
        shared[name] = dict(line.attributes) | shared[name]
    cards = []
    for line, card, name in zip(lines, bases, names, strict=True):
        others = tuple(alias for key, alias in aliases[name].items() if key != fold(name))
        changes = {"name": name, "aliases": others, "typed": typed or card.typed or _says_type(line)}
        cards.append(_as_written(described.get(name, card), line, shared[name] | dict(line.attributes), rules, changes))
    return cards


def tagged(cards: list[Card], tags: Mapping[str, str], rules: Rules) -> list[Card]:
    """The cards after each `--tag draw=Strategize|Wisdom`."""
    for words, names in tags.items():
        place = Place.whole(f"{words}={straight_quotes(tidy(names))}", "--tag")
        added = list(read_tags(words.strip().lstrip("#"), place))
        parts = [place.part(*part.span()) for part in re.compile(r"[^|;\s][^|;]*").finditer(place.text, len(words) + 1)]
        if not added or not parts:
            raise OddsmithError("a tag and its cards are needed", "Write --tag 'draw=Strategize|Wisdom'.", place)
        sets = Sets(cards, rules)
        chosen = {at for part in parts for at in sets.name(unquoted(part.words.strip()).lstrip("#"), part)}
        cards = [
            replace(card, typed=True, **_tags(card, added)) if at in chosen else card for at, card in enumerate(cards)
        ]
    return cards


def _base(line: Line, data: Card | None, rules: Rules) -> Card:
    known = known_card(data.name if data else line.name, rules)
    if not data:
        return known or Card(line.name or line.id)
    if not known or data.cost:
        return data
    makes = known.makes if data.makes is None else data.makes
    return replace(data, tags=data.tags | known.tags, makes=makes, typed=True)


def _shared_names(names: list[str], rules: Rules) -> list[str]:
    """One name for each card: `Dusk/Dawn`, `Dusk / Dawn` and `Dusk` are all `Dusk // Dawn`."""
    halves = {name: tuple(re.split(r"\s*/{1,3}\s*", name)) if "/" in name else (name,) for name in names}
    keys = {name: tuple(map(fold, parts)) for name, parts in halves.items()}
    chosen: dict[tuple[str, ...], str] = {}
    for name, key in keys.items():
        if re.search(r"\s/|//", name) and all(key):
            chosen[key] = " // ".join(halves[name])
    wholes: dict[str, list[str]] = {}
    for name, key in keys.items():
        split = key in chosen or (len(key) == 2 and rules.name in ("magic", "commander") and min(map(len, key)) > 2)
        whole = chosen.setdefault(key, name)
        if split and len(key) > 1 and whole not in wholes.setdefault(key[0], []) and not known_card(key[0], rules):
            wholes[key[0]].append(whole)
    fronts = {(front,): found[0] for front, found in wholes.items() if len(found) == 1}
    return [fronts.get(keys[name]) or chosen[keys[name]] for name in names]


def _says_type(line: Line) -> bool:
    types = {TYPES[tag] for tag in line.categories if tag in TYPES} - _VAGUE_TYPES
    return bool(line.tags or line.shares or line.attributes or types)


def _as_written(card: Card, line: Line, attributes: Mapping[str, Place], rules: Rules, changes: dict[str, Any]) -> Card:
    tags = {*line.tags, *line.categories}
    for key, place in attributes.items():
        try:
            changes[key] = _value(key, unquoted(place.words), place, rules)
        except OddsmithError as error:
            raise error.at(place) from None
        changes["typed"] = True
    land = changes.pop("land", None)
    if "makes" in changes:
        changes = {"approximated": "", "choose": False} | changes
    if "tapped" in changes:
        changes["loyal"] = False
    if land or "makes" in changes or not LAND_TAGS.isdisjoint(map(TYPES.get, tags)):
        tags |= LAND_TAGS
    if "attack" in changes:
        tags.add("unit")
    changes |= _tags(card, [*((tag, 1) for tag in tags), *line.shares])
    if land is False:
        changes |= {"tags": changes["tags"] - LAND_TAGS, "makes": None, "borrows": None}
    return replace(card, **changes)


def _tags(card: Card, added: Iterable[tuple[str, Fraction | int]]) -> dict[str, Any]:
    """The card's `tags` and `shares`, with these added. A share takes the place of a tag on every copy."""
    tags, shares = set(card.tags), dict(card.shares)
    for tag, share in added:
        same = LAND_TAGS if tag in LAND_TAGS else {tag}
        shares = {other: part for other, part in shares.items() if other not in same}
        if share == 1:
            tags |= same
        else:
            tags -= same
            shares[tag] = Fraction(share)
    return {"tags": frozenset(tags), "shares": tuple(sorted(shares.items()))}


def _value(key: str, words: str, place: Place, rules: Rules) -> object:
    if key == "cost":
        return parse_cost(words, rules)
    if key == "makes":
        return parse_colours(words, rules)
    if key == "effect":
        return words
    if key == "attack":
        if not re.fullmatch("[0-9]{1,6}", words):
            raise OddsmithError("attack is a whole number", "Write it like attack=2.")
        return int(words)
    if words.lower() in _FLAGS:
        return _FLAGS[words.lower()]
    if key != "tapped" or not words:
        raise OddsmithError(f"{key} is true or false", f"Write {key}=true or {key}=false.")
    parse(place.part(1, len(place.words) - 1) if words != place.words else place)
    return words
