"""Plain lists, typed or saved: `4 Name` or `4x Name`. MTGO's text and Lorcana's lists are just that."""

import re
from functools import partial

from oddsmith.cards.lists.headings import Dialect
from oddsmith.cards.lists.lines import read_line
from oddsmith.cards.lists.listing import EXTRA, MARKET, TYPED, Format, Listing, Rank, Text
from oddsmith.cards.lists.sections import read_sections
from oddsmith.errors import OddsmithError, Place

_TYPED = Dialect(TYPED, read_line=partial(read_line, exact=True))
_SAVED = Dialect("plain list")


def read(text: Text) -> Listing:
    _refuse_other_things(text)
    listing = read_sections(text, _TYPED if text.typed else _SAVED)
    zones = set() if text.typed else {line.zone for line in listing.lines}
    return listing._replace(game="eternal" if MARKET in zones else "yugioh" if EXTRA in zones else "")


def _refuse_other_things(text: Text) -> None:
    """Any words would pass for the names of cards, so what is surely no list stops here."""
    words = text.words.strip()
    if re.fullmatch(r"(?i)(?:https?://|www\.)\S+", words):
        remedy = "Only Shiftstoned, ydke:// and Hearthstone links do. Export the deck from that site as text."
        raise OddsmithError("this link does not hold the deck's cards", remedy, Place.whole(words, text.origin))
    if re.match(r'<[?!\w]|\{\s*"|\[\s*\{|\{\\rtf|%PDF', words):
        place = Place.whole(words.partition("\n")[0], text.origin)
        raise OddsmithError(
            "this is not a deck list of a known format", "Export or save the deck as plain text.", place
        )


FORMAT = Format(read, Rank.ANY)
