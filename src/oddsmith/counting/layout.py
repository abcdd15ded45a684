"""A query laid out for counting: cards merged into kinds, the draw cut into zones, and a cell for each pair."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from oddsmith.cards.deck import MAX_DECK
from oddsmith.cards.sets import Members
from oddsmith.counting import terms
from oddsmith.counting.matching import Matcher
from oddsmith.counting.query import Apply, AtLeast, Counts, Join, Linear, Match, Query, Stop, looks
from oddsmith.counting.terms import FALSE, TRUE, Done, Term
from oddsmith.language.tree import Value

Kinds = tuple[tuple[int, ...], ...]  # the positions of the cards of each kind
Hand = tuple[int, ...]  # how many cards of each kind
Zone = frozenset[int]  # a stretch of the draw, known by the moments that see it


def merge(cards: int, queries: Iterable[Query], apart: Iterable[Members] = ()) -> Kinds:
    """Sort the cards into the fewest kinds that neither the queries nor the sets `apart` can tell apart.

    Kinds come in the order in which the queries first look at them, so that few parts are undecided at a time, and
    the cards that nothing looks at come last.
    """
    marks: list[list[Hashable]] = [[] for _ in range(cards)]
    seen = dict.fromkeys([*(look for query in queries for look, _ in looks(query)), *apart])
    order: dict[int, None] = {}
    for number, look in enumerate(seen):
        if isinstance(look, Match):
            # The narrowest lands first: they make the fewest different sets of payable things.
            offers = [(sum(map(len, gift)), gift, card) for card, gift in enumerate(look.gifts) if gift is not None]
            for _, gift, card in sorted(offers):
                marks[card].append((number, gift))
                order[card] = None
        else:
            for card in look:
                marks[card].append(number)
                order[card] = None
    kinds: dict[Hashable, list[int]] = {}
    for card in order | dict.fromkeys(range(cards)):
        kinds.setdefault(tuple(marks[card]), []).append(card)
    return tuple(map(tuple, kinds.values()))


class Cell(NamedTuple):
    kind: int
    zone: int


class Layout:
    """`start` is the whole query as a term over `cells`.

    Past `enough[cell]` cards, more make no difference to any term. In the cells outside `closing`, no cards make
    no difference either.
    """

    def __init__(self, query: Query, kinds: Kinds, zones: Sequence[Zone], cells: Sequence[Cell]) -> None:
        self.kinds = kinds
        self.zones = zones
        self.cells = cells
        self.known: terms.Known = {}
        self.enough = [0] * len(cells)
        self.closing: set[int] = set()
        self._cells_of: list[list[tuple[int, Zone]]] = [[] for _ in kinds]
        for number, (kind, zone) in enumerate(cells):
            self._cells_of[kind].append((number, zones[zone]))
        self._kind_of = {kind[0]: number for number, kind in enumerate(kinds)}
        self._tallies: dict[Counts, terms.Tally] = {}
        self._built: dict[Query, Term] = {}
        self.start = self._term(query)

    def _term(self, query: Query) -> Term:
        if not isinstance(query, tuple):
            return terms.done(self.known, query)
        return self._built.get(query) or self._built.setdefault(query, self._build(query))

    def _build(self, query: Linear | AtLeast | Match | Join | Apply) -> Term:
        if isinstance(query, AtLeast):
            tally = self._tally(query.counts)
            self._note(tally.adds, max(query.need, 0) if tally.last_down < 0 else MAX_DECK)
            return tally.reaching(query.need, -1)
        if isinstance(query, Join):
            return terms.joined(self.known, TRUE if query.decisive else FALSE, [*map(self._term, query.parts)])
        if isinstance(query, Apply):
            return terms.applied(self.known, query.function, [*map(self._term, query.parts)], query.place)
        if isinstance(query, Linear):
            tally = self._tally(query.counts)
            self._note(tally.adds, MAX_DECK)
            return tally.summing(query.offset, [(self._term(part), weight) for part, weight in query.parts], -1)
        gifts = {
            cell: gift
            for kind, cells in zip(self.kinds, self._cells_of, strict=True)
            for cell, zone in cells
            if (gift := query.gifts[kind[0]]) is not None and query.when in zone
        }
        supply = terms.Supply(self.known, Matcher(query.need), gifts)
        self._note(gifts, max(query.need.cards, sum(query.need.slots)))
        self.closing.add(supply.last)
        return supply.meeting(supply.matcher.start, query.need.cards, -1)

    def _tally(self, counts: Counts) -> terms.Tally:
        if counts not in self._tallies:
            adds: dict[int, Value] = {}
            for members, when, each in counts:
                for card in self._kind_of.keys() & members:
                    for cell, zone in self._cells_of[self._kind_of[card]]:
                        if when in zone:
                            adds[cell] = adds.get(cell, 0) + each
            tally = self._tallies[counts] = terms.Tally(self.known, adds)
            self.closing.update((tally.last_up, tally.last_down))
        return self._tallies[counts]

    def _note(self, cells: Mapping[int, object], enough: int) -> None:
        for cell in cells:
            if enough > self.enough[cell]:
                self.enough[cell] = enough

    def holding(self, hand: Hand) -> Term:
        """What is left of the query once the first cells hold these numbers of cards."""
        term = self.start
        for cell, cards in enumerate(hand):
            term = term.after(cell, cards)
        return term


def outcome(term: Term) -> Value | None:
    """The value of a term that has seen every cell; None where `given` leaves the draw out."""
    assert isinstance(term, Done)
    if not isinstance(term.value, Stop):
        return term.value
    if term.value.error:
        raise term.value.error
    return None
