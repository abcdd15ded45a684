"""Plain lists, typed or saved: `4 Name` or `4x Name`. MTGO's text and Lorcana's lists are just that."""

from functools import partial

from oddsmith.cards.lists.headings import Dialect
from oddsmith.cards.lists.lines import read_line
from oddsmith.cards.lists.listing import EXTRA, MARKET, Format, Listing, Rank, Text
from oddsmith.cards.lists.sections import read_sections

_TYPED = Dialect("typed list", read_line=partial(read_line, exact=True))
_SAVED = Dialect("plain list")


def read(text: Text) -> Listing:
    listing = read_sections(text, _TYPED if text.typed else _SAVED)
    zones = set() if text.typed else {line.zone for line in listing.lines}
    return listing._replace(game="eternal" if MARKET in zones else "yugioh" if EXTRA in zones else "")


FORMAT = Format(read, Rank.ANY)
