"""The chance of each value of a query on one deck: zones, opening hands and the engine, put together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import gcd, lcm
from operator import sub

from oddsmith.decks.counting.draw_segments import Cut
from oddsmith.decks.counting.draws import Draws, Quota, Room, Weights, by_zone_is_cheaper
from oddsmith.decks.counting.mulligan.recursion import StartChances
from oddsmith.decks.counting.opening_hands import hands
from oddsmith.decks.counting.query import Query
from oddsmith.decks.counting.query_layout import Hand, Kinds, outcome
from oddsmith.errors import OddsmithError
from oddsmith.language.tree import Value

Spread = dict[Value | None, Fraction]  # each value's chance; None is for the draws that `given` leaves out

MAX_OUTCOMES = 10_000

_KEPT_ENGINES = 64
_KEPT_TERMS = 100_000


def mixed(parts: Sequence[tuple[Value, Spread]]) -> Spread:
    """The spread of one of the parts, picked with the given chances."""
    if len(parts) == 1:
        return parts[0][1]
    mixture: Spread = defaultdict(Fraction)
    for weight, spread in parts:
        for value, chance in spread.items():
            mixture[value] += weight * chance
    return dict(mixture)


def _spread(weights: Weights) -> Spread:
    if len(weights) > MAX_OUTCOMES:
        cause = f"this number takes {len(weights):,} values, past the limit of {MAX_OUTCOMES:,}"
        raise OddsmithError(cause, "Ask a condition on it, such as N >= 10, or round it with floor(N / 100).")
    total = sum(weights.values())
    return {outcome(term): Fraction(ways, total) for term, ways in weights.items()}


class Engines:
    """A cache of laid-out queries. Their terms can be used again when only the numbers of copies change."""

    def __init__(self) -> None:
        self._kept: dict[object, Draws] = {}

    def _draws(self, query: Query, kinds: Kinds, cut: Cut, quotas: tuple[Quota, ...], copies: Hand) -> Draws:
        by_zone = by_zone_is_cheaper(copies, cut.sizes[:-1])
        key = (query, kinds, cut.zones, quotas, by_zone)
        if (found := self._kept.get(key)) is None:
            terms = sum(len(draws.layout.known) for draws in self._kept.values())
            if len(self._kept) >= _KEPT_ENGINES or terms > _KEPT_TERMS:
                self._kept.clear()
            found = self._kept[key] = Draws(query, kinds, cut.zones, quotas, by_zone=by_zone)
        return found

    def shuffled(self, query: Query, kinds: Kinds, cut: Cut, copies: Hand, sizes: Sequence[int]) -> list[Spread]:
        """The query's spread after a plain shuffle, for each of `sizes` of the last zone."""
        everything = tuple(range(len(kinds)))
        quotas = tuple(Quota(zone, everything) for zone in range(len(cut.zones) - 1))
        counted = self._draws(query, kinds, cut, quotas, copies).count(copies, {cut.sizes[:-1]: 1}, sizes)
        return [*map(_spread, counted)]

    def started(
        self,
        query: Query,
        kinds: Kinds,
        cut: Cut,
        copies: Hand,
        sizes: Sequence[int],
        groups: Kinds,
        starts: StartChances,
    ) -> list[Spread]:
        """The query's spreads after mulligans. `starts` count the cards of each of `groups` of kinds.

        The player tells only groups apart, so within a group every choice of actual cards is as likely as any other.
        """
        in_groups = tuple(sum(copies[kind] for kind in group) for group in groups)
        hidden = int(any(any(start.bottom) for start in starts.weights))
        hand_sizes, later = cut.sizes[: cut.in_hand], cut.sizes[cut.in_hand : -1]
        whole = Cut((frozenset(),) * hidden + cut.zones, (1,) * hidden + cut.sizes, hidden + cut.in_hand)
        quotas = tuple(Quota(zone, group) for zone in range(whole.in_hand) for group in groups)
        quotas += tuple(Quota(zone, tuple(range(len(kinds)))) for zone in range(whole.in_hand, len(whole.zones) - 1))
        draws = self._draws(query, kinds, whole, quotas, copies)

        # The draws after a start are equally many for starts of one shape, so those can be counted together.
        shapes: dict[tuple[int, int], dict[Room, int]] = defaultdict(dict)
        masses: dict[tuple[int, int], int] = defaultdict(int)
        ways = {start: start.ways(in_groups) for start in starts.weights}
        scale = lcm(*(ways[start] for start, weight in starts.weights.items() if weight % ways[start]))
        for start, weight in starts.weights.items():
            kept = sum(start.kept)
            shape = (kept + sum(start.bottom), kept if cut.in_hand > 1 else 0)
            masses[shape] += weight
            each = weight * scale // ways[start]
            for parts in _cut_up(start.kept, hand_sizes):
                shapes[shape][start.bottom * hidden + parts + later] = each
        parts_by_size: list[list[tuple[Value, Spread]]] = [[] for _ in sizes]
        for shape, rooms in shapes.items():
            common = gcd(*rooms.values())
            counted = draws.count(copies, {room: weight // common for room, weight in rooms.items()}, sizes)
            for found, weights in zip(parts_by_size, counted, strict=True):
                found.append((Fraction(masses[shape], starts.total), _spread(weights)))
        return [*map(mixed, parts_by_size)]


def _cut_up(hand: Hand, sizes: Sequence[int]) -> Iterator[Room]:
    """Every way that the hand can fall in zones of these sizes; the last zones of a short hand are short."""
    if len(sizes) == 1:
        yield hand
        return
    for first, _ in hands(hand, min(sizes[0], sum(hand))):
        for rest in _cut_up(tuple(map(sub, hand, first)), sizes[1:]):
            yield first + rest
