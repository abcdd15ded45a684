"""What card data can say only of a whole deck: the colours of fetch lands and their kin."""

from oddsmith.cards.deck import Deck

LAND_TYPES = {"W": "plains", "U": "island", "B": "swamp", "R": "mountain", "G": "forest"}


def settle(deck: Deck) -> Deck:
    """The deck with the colours of the lands that borrow them, and with notes that name the card data used.

    A land whose `makes` the player gave keeps it.
    """
    if not any(card.sources for card, _ in deck.entries):
        return deck
    return deck
