"""What one source says of one card, in a form that other sources can overrule key by key."""

import re
from typing import TypedDict

from oddsmith.cards.deck import Borrows
from oddsmith.text import fold


class Facts(TypedDict, total=False):
    """The fields of `Card`, with the cost and colours as text and `becomes` as a card's name and a condition."""

    name: str
    aliases: tuple[str, ...]
    tags: frozenset[str]
    cost: str
    makes: str
    choose: bool
    attack: int
    tapped: bool | str
    effect: str
    becomes: tuple[str, str]
    typed: bool
    approximated: str
    simplified: str
    borrows: Borrows
    identity: str


def name_key(name: str) -> str:
    """The same for `Fire // Ice`, `fire/ice` and any other spelling of a name."""
    key = fold(name)
    return re.sub(r" ?/+ ?", "/", key) if "/" in key else key


def faces(name: str) -> list[str]:
    """The parts of a two-part name, front first."""
    return [part.strip() for part in re.split("/+", name) if part.strip()] or [name]
