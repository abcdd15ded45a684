"""Card files for the staples that draw and search, in the games whose rules text is too varied to read."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from oddsmith.support.text import fold

if TYPE_CHECKING:
    from oddsmith.decks.database.card_file import CardFile

ORIGIN = "oddsmith's staples"
GAMES_WITH_STAPLES = ("pokemon", "yugioh")


def has_staple(game: str, names: Iterable[str]) -> bool:
    """This is asked of every list of these games, and so it parses no TOML."""
    return game in GAMES_WITH_STAPLES and any(map(_names(game).get, map(fold, map(plain_name, names))))


def staple_name(game: str, name: str) -> str:
    """The heading of the staple that goes by this name or passcode, or nothing."""
    return _names(game).get(fold(plain_name(name)), "")


def plain_name(name: str) -> str:
    """`Professor's Research (Professor Sada)` without its artwork."""
    return re.sub(r" \([^()]*\)$", "", name) if name.endswith(")") else name


@cache
def staples(game: str) -> "CardFile | None":
    from oddsmith.decks.database.card_file import CardFile

    return CardFile(_text(game), ORIGIN) if game in GAMES_WITH_STAPLES else None


def _text(game: str) -> str:
    return Path(__file__).with_name(f"{game}.toml").read_text(encoding="utf-8")


@cache
def _names(game: str) -> dict[str, str]:
    headings = re.findall(r'(?m)^\["(.*)"\](?: +# ([0-9]+))?', _text(game))
    return {fold(key): name for name, passcode in headings for key in (name, passcode) if key}
