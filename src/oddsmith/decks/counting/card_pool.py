"""The cards that are dealt from: a deck with its shares made whole, less what is gone, and the hand if it is known.

`4 Seek #shadow:3/4` is two cards here, one with the tag and one without. Where it is left to chance how many copies
each has (a share that is not whole, two shares on a card, a copy in the hand), the deck is a mixture of versions.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from operator import sub

from oddsmith.decks.cards.deck import Card
from oddsmith.decks.counting.opening_hands import hands
from oddsmith.decks.counting.query_layout import Hand, Kinds
from oddsmith.errors import OddsmithError
from oddsmith.language.tree import Value

MAX_SHARES = 4  # on one card
MAX_VERSIONS = 2_000

Split = tuple[Hand, Hand]  # the copies of each kind, and how many of them are in the known hand


class CardPool:
    """`cards` are the deck's, each followed by its twins with shared tags; `origins` are their places in the deck."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.listed = cards
        self.cards: list[Card] = []
        self.origins: list[int] = []
        for origin, card in enumerate(cards):
            twins = [card]
            for tag, _ in card.shares:
                if len(card.shares) > MAX_SHARES:
                    cause = f'"{card.name}" has more than the limit of {MAX_SHARES} shares'
                    raise OddsmithError(cause, "Give each group of copies a line of its own, with whole tags.")
                twins = [twin for plain in twins for twin in (plain, plain._replace(tags=plain.tags | {tag}))]
            self.cards += twins
            self.origins += [origin] * len(twins)
        self.has_shares = len(self.cards) > len(cards)

    def versions(self, kinds: Kinds, copies: Hand, gone: Hand, held: Hand) -> dict[Split, Value]:
        """Each version's chance. The three counts are of the deck's own cards."""
        kind_of = [0] * len(self.cards)
        for number, kind in enumerate(kinds):
            for position in kind:
                kind_of[position] = number
        library, hand, shared, at = [0] * len(kinds), [0] * len(kinds), [], 0
        for card, total, out, in_hand in zip(self.listed, copies, gone, held, strict=True):
            if card.shares:
                shared.append((kind_of[at : at + 2 ** len(card.shares)], _twins(card.shares, total, out, in_hand)))
            else:
                library[kind_of[at]] += total - out
                hand[kind_of[at]] += in_hand
            at += 1 << len(card.shares)
        versions: dict[Split, Value] = {(tuple(library), tuple(hand)): 1}
        for places, twins in shared:
            before, versions = versions, defaultdict(int)
            for (deck, known), chance in before.items():
                for (more, more_known), share in twins.items():
                    versions[_added(deck, places, more), _added(known, places, more_known)] += chance * share
            if len(versions) > MAX_VERSIONS:
                cause = f"the shares make more than the limit of {MAX_VERSIONS:,} versions of the deck"
                raise OddsmithError(cause, "Use shares that come to whole numbers of copies.")
        return versions


def _added(counts: Hand, places: Iterable[int], more: Hand) -> Hand:
    result = list(counts)
    for place, cards in zip(places, more, strict=True):
        result[place] += cards
    return tuple(result)


def _picks(counts: Hand, size: int) -> list[tuple[Hand, Fraction]]:
    total = math.comb(sum(counts), size)
    return [(part, Fraction(ways, total)) for part, ways in hands(counts, size)]


@lru_cache(maxsize=256)
def _twins(shares: tuple[tuple[str, Fraction], ...], copies: int, gone: int, held: int) -> dict[Split, Fraction]:
    """The chance of each way that one card's copies fall among its tagged and untagged twins."""
    splits: dict[Hand, Fraction] = {(copies,): Fraction(1)}
    for _, share in shares:
        low, over = divmod(share * copies, 1)
        sizes = [(low, 1 - over), (low + 1, over)] if over else [(low, Fraction(1))]
        splits = {
            tuple(n for have, tagged in zip(split, part, strict=True) for n in (have - tagged, tagged)): p * q * r
            for split, p in splits.items()
            for size, q in sizes
            for part, r in _picks(split, size)
        }
    versions: dict[Split, Fraction] = defaultdict(Fraction)
    for split, p in splits.items():
        for out, q in _picks(split, gone):
            left = tuple(map(sub, split, out))
            for hand, r in _picks(left, held):
                versions[left, hand] += p * q * r
    return versions
