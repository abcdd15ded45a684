"""The stretches that a draw is cut into, by the moments that a query looks at."""

from collections.abc import Set
from typing import NamedTuple

from oddsmith.decks.counting.moments import Timing
from oddsmith.decks.counting.query import NOW, PRIZES
from oddsmith.decks.counting.query_layout import Zone
from oddsmith.errors import OddsmithError
from oddsmith.notes import Note

MAX_SEEN = 300


class Cut(NamedTuple):
    """`zones` of `sizes` cards: first `in_hand` zones of the opening hand, and last the latest cards drawn.

    A shuffled deck is as random in any order, so the prizes may stand anywhere after the hand.
    """

    zones: tuple[Zone, ...]
    sizes: tuple[int, ...]
    in_hand: int


def cut(whens: Set[int], timing: Timing, cards: int, *, hand_apart: bool) -> Cut:
    """The zones for a query with these moments, in a deck of `cards`. With `hand_apart`, one ends with the hand."""
    seen = {when: timing.now if when == NOW else when for when in whens - {PRIZES}}
    ends = sorted({*seen.values(), *([timing.hand] if hand_apart else [])})
    prizes = timing.rules.prizes if PRIZES in whens else 0
    check_seen(max(ends, default=0), timing.rules.prizes, cards)
    zones = [frozenset(when for when in seen if seen[when] >= end) for end in ends]
    sizes = [end - start for start, end in zip([0, *ends], ends, strict=False)]
    in_hand = sum(end <= timing.hand for end in ends) if hand_apart else 0
    if prizes:
        zones.insert(in_hand, frozenset({PRIZES}))
        sizes.insert(in_hand, prizes)
    if len(zones) == in_hand:
        zones, sizes = [*zones, frozenset()], [*sizes, 0]
    return Cut(tuple(zones), tuple(sizes), in_hand)


def check_seen(seen: int, prizes: int, cards: int) -> None:
    """Refuse a moment by which the deck has run out. No draw reaches the prizes."""
    if seen + prizes > cards:
        also = f", of which {prizes} are prizes" if prizes else ""
        remedy = "Ask about an earlier moment, or fill the deck with blanks with --size."
        raise OddsmithError(
            f"this sees {seen:,} cards, but the deck has {cards:,}{also}",
            Note(remedy, "deck-runs-out", plain="Ask about an earlier moment, or add cards."),
        )
    if seen > MAX_SEEN:
        remedy = "For larger draws, use calc with HG(deck, successes, drawn, k, op)."
        raise OddsmithError(f"this sees {seen:,} cards, past the limit of {MAX_SEEN:,}", remedy)
