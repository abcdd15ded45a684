"""The DECK argument and its options, as every command about a deck reads them."""

from pathlib import Path

from oddsmith.cards.reading import DeckList, read_list
from oddsmith.commands.options import DeckOptions, Source


def load(deck: Source, options: DeckOptions) -> DeckList:
    cards = options.get("cards") or ()
    return read_list(
        deck,
        game=options.get("game"),
        size=options.get("size"),
        tags=options.get("tag"),
        cards=[cards] if isinstance(cards, str | Path) else cards,
    )
