"""The order in which stored states can be solved: each after all that its turn leads to, and a cycle together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from oddsmith.games.engines.turns.merged_turn import MergedTurn
from oddsmith.games.engines.turns.turn_graph import EXIT, reach
from oddsmith.games.engines.turns.turn_search import ALL, TurnSearch, pieces
from oddsmith.games.mdp.interval.packed_graph import Array, members, offsets
from oddsmith.language.batch import unpacked

_LANES = 2**15


class Order(NamedTuple):
    """For each row of the shared page: its strongly connected component, and its level, where 0 is solved first."""

    components: Array
    levels: Array
    cyclic: bool

    def by_level(self) -> list[Array]:
        """The rows of each level. If there are cycles, those of a component are together."""
        rows = np.lexsort((self.components, self.levels)) if self.cyclic else np.argsort(self.levels, kind="stable")
        return np.split(rows, np.flatnonzero(np.diff(self.levels[rows])) + 1)

    def chunks(self, size: int) -> Iterator[Array]:
        """Rising rows, about `size` at a time, that keep each component whole."""
        rows = np.lexsort((self.components, self.levels))
        cuts, start = np.append(np.flatnonzero(np.diff(self.components[rows])) + 1, len(rows)), 0
        while start < len(rows):
            end = int(cuts[min(int(cuts.searchsorted(start + size)), len(cuts) - 1)])
            yield np.sort(rows[start:end])
            start = end


def solving_order(search: TurnSearch, turn: MergedTurn) -> Order:
    size = search.size
    if search.graded:
        return Order(np.arange(size), search.depths.max() - search.depths, False)
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    sources, targets = _edges(search, turn)
    graph = csr_array((np.ones(len(sources), bool), (sources, targets)), (size, size))
    count, components = connected_components(graph, connection="strong")
    sources, targets = components[sources], components[targets]
    across = sources != targets
    return Order(components, _levels(count, sources[across], targets[across])[components], not across.all())


def _edges(search: TurnSearch, turn: MergedTurn) -> tuple[Array, Array]:
    sources, targets, rows = [], [], np.arange(search.size, dtype=np.int32)
    for some in pieces(ALL, search.size, _LANES):
        batch = search.batch(0, some)
        for node, mask in reach(turn.root, batch).items():
            if node.kind == EXIT:
                [lanes] = unpacked([mask], batch.size)
                sources.append(rows[some][lanes])
                targets.append(np.broadcast_to(search.exits(batch, 0, node), batch.size)[lanes].astype(np.int32))
    return np.concatenate(sources), np.concatenate(targets)


def _levels(count: int, sources: Array, targets: Array) -> Array:
    """The length of the longest path from each node of a graph with no cycle, by peeling off those with none left."""
    waiting, levels = np.bincount(sources, minlength=count), np.zeros(count, np.int32)
    arrivals, by_target = offsets(np.bincount(targets, minlength=count)), sources[np.argsort(targets)]
    ready, level = np.flatnonzero(waiting == 0), 0
    while len(ready):
        levels[ready], level = level, level + 1
        freed, times = np.unique(by_target[members(arrivals, ready)[0]], return_counts=True)
        waiting[freed] -= times
        ready = freed[waiting[freed] == 0]
    return levels
