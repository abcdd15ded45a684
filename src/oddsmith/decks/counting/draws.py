"""The engine: how many draws end in each value of a query, without listing them.

A draw is a table of numbers: how many cards of each kind fall in each zone. Filling it cell by cell, a cell that takes
k of a kind's n remaining cards can do so in C(n, k) ways. Two half-filled tables need not be told apart if they leave
the same term and the same ledger (the room left in each zone, and the cards taken of each unfinished kind), so their
weights are added.

The last zone has no entry in the ledger. Its room is in the weight, a polynomial whose d-th coefficient counts the ways
with d cards in that zone, so one pass answers every size of it. A polynomial is held as one integer, `width` bits a
coefficient, which makes a product of polynomials one product of integers.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import comb, prod
from typing import NamedTuple

from oddsmith.decks.counting.budget import Budget
from oddsmith.decks.counting.query import Query
from oddsmith.decks.counting.query_layout import Cell, Hand, Kinds, QueryLayout, Zone
from oddsmith.decks.counting.terms import Term

_FIELD = 16  # bits for one number in a ledger
_FULL = (1 << _FIELD) - 1
_CHUNK = 2_000  # terms between two looks at the limits

Weights = dict[Term, int]
Room = tuple[int, ...]


class Quota(NamedTuple):
    """Some cells that hold a fixed number of cards between them: those of `kinds` in `zone`."""

    zone: int
    kinds: tuple[int, ...]


def by_zone_is_cheaper(copies: Hand, sizes: Sequence[int]) -> bool:
    """True if the table is better filled zone by zone, and not kind by kind. `sizes` leaves the last zone out.

    Kind by kind, the ledgers differ in the room of every zone; zone by zone, in the cards taken of every kind.
    """
    if len(sizes) < 2:
        return False
    seen = sum(sizes)
    hands = min(comb(seen + len(copies) - 1, seen), prod(min(n, seen) + 1 for n in sorted(copies)[:-1]))
    return hands <= len(sizes) * prod(size + 1 for size in sizes)


class Draws:
    """A query, ready to be counted on any numbers of copies. `quotas` cover every cell outside the last zone."""

    def __init__(
        self, query: Query, kinds: Kinds, zones: Sequence[Zone], quotas: Sequence[Quota], *, by_zone: bool
    ) -> None:
        cells = [Cell(kind, zone) for kind in range(len(kinds)) for zone in range(len(zones))]
        if by_zone:
            cells.sort(key=lambda cell: cell.zone)
        self.layout = QueryLayout(query, kinds, zones, cells)
        self.quotas = quotas
        # For each cell with a quota: which one, and whether the cell is its last and so has to fill it.
        self.quota_of = {
            (kind, quota.zone): (number, kind == max(quota.kinds))
            for number, quota in enumerate(quotas)
            for kind in quota.kinds
        }

    def count(self, copies: Hand, rooms: Mapping[Room, int], sizes: Sequence[int]) -> list[Weights]:
        """For each of `sizes` of the last zone, the weight of each final term.

        Each key of `rooms` gives every quota a number of cards; its value weighs each draw that meets them.
        """
        width = self._width(sum(copies), rooms, max(sizes))
        run = _Pass(self.layout, width, max(sizes))
        states = {_ledger(room): {self.layout.start: weight} for room, weight in rooms.items()}
        for number, cell in enumerate(self.layout.cells):
            taken_at = _FIELD * (len(self.quotas) + cell.kind)
            if cell in self.quota_of:
                quota, last = self.quota_of[cell]
                states = run.fill(states, number, copies[cell.kind], taken_at, _FIELD * quota, last=last)
            else:
                states = run.draw(states, number, copies[cell.kind], taken_at)
        final, digit = states.get(0, {}), (1 << width) - 1
        return [
            {term: ways for term, weight in final.items() if (ways := weight >> width * size & digit)} for size in sizes
        ]

    def _width(self, cards: int, rooms: Mapping[Room, int], most: int) -> int:
        """Bits that hold any coefficient: no zone of s cards can be filled in more than C(cards, s) ways."""
        zones = [
            [number for number, quota in enumerate(self.quotas) if quota.zone == zone]
            for zone in range(len(self.layout.zones) - 1)
        ]
        sizes = [max(sum(room[number] for number in zone) for room in rooms) for zone in zones]
        return (sum(rooms.values()) * prod(comb(cards, min(size, cards // 2)) for size in [*sizes, most])).bit_length()


def _ledger(room: Room) -> int:
    return sum(cards << _FIELD * number for number, cards in enumerate(room))


class _Pass:
    """The two kinds of step from one cell's states to the next's. A state is a ledger and a term."""

    def __init__(self, layout: QueryLayout, width: int, most: int) -> None:
        self.layout = layout
        self.width = width
        self.most = most
        self.mask = (1 << width * (most + 1)) - 1
        self.budget = Budget("Counting draws")
        # Steps for multiplying a polynomial by a number, and by a polynomial.
        self.cost = 1 + width * most * (width + 200) // 500_000
        self.whole_cost = 1 + int((width * most / 30) ** 1.6 / 150) // self.cost

    def fill(
        self, states: dict[int, Weights], cell: int, copies: int, taken_at: int, room_at: int, *, last: bool
    ) -> dict[int, Weights]:
        """Step over a cell whose cards come out of a quota."""
        following: dict[int, Weights] = defaultdict(dict)
        move, work = (1 << taken_at) - (1 << room_at), 0
        for ledger, weights in states.items():
            left, room = copies - (ledger >> taken_at & _FULL), ledger >> room_at & _FULL
            for cards in range(room if last else 0, min(left, room) + 1):
                ways, into = comb(left, cards), following[ledger + cards * move]
                for term, weight in weights.items():
                    term = term.after(cell, cards)
                    into[term] = into.get(term, 0) + weight * ways
                if (work := work + len(weights) + 1) > _CHUNK:
                    self.budget.spend(work * self.cost, max(len(self.layout.known), len(following)))
                    work = 0
        self.budget.spend(work * self.cost)
        return following

    def draw(self, states: dict[int, Weights], cell: int, copies: int, taken_at: int) -> dict[int, Weights]:
        """Step over a kind's cell in the last zone, which finishes that kind."""
        following: dict[int, Weights] = defaultdict(dict)
        bit, mask, closing, work = 1 << cell, self.mask, cell in self.layout.closing, 0
        for ledger, weights in states.items():
            taken = ledger >> taken_at & _FULL
            whole, parts = _factors(copies - taken, self.layout.enough[cell], self.most, self.width)
            into = following[ledger - (taken << taken_at)]
            get = into.get
            for term, weight in weights.items():
                if not term.cells & bit:
                    into[term] = get(term, 0) + (weight * whole & mask)
                    work += self.whole_cost
                else:
                    for cards, ways, shift in parts:
                        if not (share := weight * ways << shift & mask):
                            break
                        later = term.after(cell, cards) if cards or closing else term
                        into[later] = get(later, 0) + share
                    work += len(parts)
                if work > _CHUNK:
                    self.budget.spend(work * self.cost, len(self.layout.known))
                    work = 0
        self.budget.spend(work * self.cost)
        return following


@lru_cache(maxsize=256)
def _factors(copies: int, enough: int, most: int, width: int) -> tuple[int, list[tuple[int, int, int]]]:
    """(1 + x) ** copies up to x ** most: whole, and in parts (k, p, s) that stand for k cards, in `p << s` ways.

    The last part has every k from `enough` on.
    """
    ways = [comb(copies, cards) for cards in range(min(copies, most) + 1)]
    whole = sum([each << width * cards for cards, each in enumerate(ways)])
    last = min(enough, len(ways) - 1)
    parts = [(cards, ways[cards], width * cards) for cards in range(last)]
    return whole, [*parts, (last, whole >> width * last, width * last)]
