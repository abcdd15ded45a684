"""Simpler versions of a deck, for a goal that is out of reach with all that a card database says of its cards.

Only effects that were read from a database are ever left out. What the user wrote is played as written.
"""

from collections.abc import Collection
from dataclasses import replace

from oddsmith.cards.deck import Card, Deck, Entry

# The effects to leave out, in the order in which to give them up: those that make the most lines of play go first.
SACRIFICES: tuple[tuple[str, ...], ...] = (
    (),
    ("draw", "discard", "bottom"),
    ("draw", "discard", "bottom", "scry"),
    ("draw", "discard", "bottom", "scry", "search"),
)


def simplified(deck: Deck, effects: Collection[str]) -> Deck:
    """The deck without these effects, and with a warning that says so."""
    entries = tuple(Entry(_without(card, effects), copies) for card, copies in deck.entries)
    changed = [old.name for (old, copies), (new, _) in zip(deck.entries, entries, strict=True) if copies and old != new]
    if not changed:
        return deck
    warning = (
        f"the whole deck is too rich to solve, so this is best play without the effects of: {'; '.join(changed)}. "
        "With them the chance is likely higher: --simulate 100000 plays them all"
    )
    return replace(deck, entries=entries, warnings=(*deck.warnings, warning))


def _without(card: Card, effects: Collection[str]) -> Card:
    parts = [part.strip() for part in card.effect.split(";")]
    kept = [part for part in parts if part.partition(" ")[0] not in effects]
    return replace(card, effect="; ".join(kept)) if card.from_data and kept != parts else card
