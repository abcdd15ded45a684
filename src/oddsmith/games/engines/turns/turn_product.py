"""The pass back for a game with cycles, or in fractions: the turns of some lanes, as a plain graph.

Each pair of a node and a lane that reaches it is a state of that graph. The lanes hold every stored state that they can
reach and that is not solved yet, so an exit leads either to one of their roots or to a known value. The solvers of
`mdp` do the rest, and so the rules for endless play and the proofs are theirs. Only the values at the roots are kept.
"""

from functools import cache
from typing import Any

import numpy as np

from oddsmith.games.engines.turns.merged_turn import MergedTurn
from oddsmith.games.engines.turns.turn_graph import CHOICE, EXIT, SUM, TurnNode, reach
from oddsmith.games.engines.turns.turn_search import TurnSearch
from oddsmith.games.mdp.exact.components import solve_exactly
from oddsmith.games.mdp.graph import Graph, Move, UndefinedError, ValueBounds, move_of
from oddsmith.games.mdp.interval.packed_graph import TINY, UNIT, Array, Packed, members, offsets, owners
from oddsmith.language.batch import LaneBatch, unpacked
from oddsmith.language.partial import Residual


class TooLongError(Exception):
    """The fractions of this game are too long for an answer that was not asked to be exact."""


class Product:
    """The merged turn as flat arrays. `low` and `high` hold what is known of each stored state.

    If `exact`, they are one array of fractions, whose denominators may not pass `most_bits` if that is given.
    """

    def __init__(self, search: TurnSearch, turn: MergedTurn, exact: bool, most_bits: int | None) -> None:
        self.search, self.turn, self.exact, self.most_bits = search, turn, exact, most_bits
        self.low = np.zeros(search.size, object if exact else float)
        self.high = self.low if exact else np.zeros(search.size)
        edges = [edge for node in turn.nodes for edge in ([(1, turn.root)] if node.kind == EXIT else node.edges)]
        self.labels = [*dict.fromkeys(label for label, _ in edges)]
        self.amounts = [*dict.fromkeys(node.reward for node in turn.nodes)]
        labels, amounts = ({value: n for n, value in enumerate(values)} for values in (self.labels, self.amounts))
        self.first = offsets(np.array([len(node.edges) + (node.kind == EXIT) for node in turn.nodes]))
        self.edge_labels = np.array([labels[label] for label, _ in edges], np.int64)
        self.children = np.array([child.row for _, child in edges], np.int64)
        self.node_amounts = np.array([amounts[node.reward] for node in turn.nodes])
        self.chooses = np.array([node.kind not in (SUM, EXIT) for node in turn.nodes])
        self.signs = np.array([node.sign if node.kind == CHOICE else search.game.goal for node in turn.nodes], np.int8)
        self.exits = [node for node in turn.nodes if node.kind == EXIT]

    def solve(self, rows: Array) -> "SolvedLanes":
        """`rows` rise. Their values are entered in `low` and `high`."""
        solved = SolvedLanes(self, rows)
        self.low[rows], self.high[rows] = zip(*solved.bounds(self.turn.root, np.arange(len(rows))), strict=True)
        return solved


class SolvedLanes:
    """The value and the best moves at each node, for some stored states."""

    def __init__(self, product: Product, rows: Array) -> None:
        self._product, search = product, product.search
        self.batch = batch = search.batch(0, rows)
        reached = reach(product.turn.root, batch)
        present = np.zeros((len(product.turn.nodes), len(rows)), bool)
        present[[node.row for node in reached]] = unpacked(reached.values(), batch.size)
        self._nodes, self._lanes = present.nonzero()
        self._numbers = (np.cumsum(present, dtype=np.int32) - 1).reshape(present.shape)
        self._items = cache(batch.items)
        self._link(rows, present)
        try:
            self._solver: Any = self._in_fractions() if product.exact else self._in_floats()
        except UndefinedError as error:
            raise error.shown(search.game.show(search.state(0, rows[self._lanes[error.state]]))) from None

    def bounds(self, node: TurnNode, lanes: Array) -> list[ValueBounds]:
        states = self._numbers[node.row, lanes].tolist()
        if self._product.exact:
            return [ValueBounds(value := self._solver.values[state], value) for state in states]
        return [*map(self._solver.value, states)]

    def choices(self, node: TurnNode, lanes: Array) -> list[int]:
        return [self.choice(node, lane) for lane in lanes.tolist()]

    def choice(self, node: TurnNode, lane: int) -> int:
        state = int(self._numbers[node.row, lane])
        return int(self._solver.best[state][0] if self._product.exact else self._solver.choice(state))

    def best(self, node: TurnNode, lane: int) -> list[int]:
        state = int(self._numbers[node.row, lane])
        best: list[int] = self._solver.best[state] if self._product.exact else self._solver.best(state)
        return best

    def _link(self, rows: Array, present: Array) -> None:
        """List the edges of each state. An exit to a state outside `rows` has none, and is noted in `_beyond`."""
        product, batch, nodes = self._product, self.batch, self._nodes
        onward = self._lanes.copy()  # the lane that a state's edges lead to
        self._beyond = np.full(len(nodes), -1)
        for node in product.exits:
            if len(lanes := present[node.row].nonzero()[0]):
                targets = np.broadcast_to(product.search.exits(batch, 0, node), len(rows))[lanes]
                states, places = self._numbers[node.row, lanes], rows.searchsorted(targets).clip(0, len(rows) - 1)
                onward[states], self._beyond[states] = places, np.where(rows[places] == targets, -1, targets)
        edges, starts = members(product.first, nodes)
        holders = owners(starts)
        self._weights = _table(batch, product.labels)
        labels = product.edge_labels[edges]
        kept = (self._weights[labels, self._lanes[holders]] != 0) & (self._beyond[holders] < 0)
        self._holders, self._labels = holders[kept], labels[kept]
        self._targets = self._numbers[product.children[edges[kept]], onward[self._holders]]
        # Each edge of a choice is a move, and all those of a sum are one.
        opens = product.chooses[nodes[self._holders]] | (np.diff(self._holders, prepend=-1) != 0)
        self._starts = np.append(opens.nonzero()[0], len(opens))
        self._first = offsets(np.bincount(self._holders[opens], minlength=len(nodes)))

    def _in_floats(self) -> Any:
        from oddsmith.games.mdp.interval.interval_iteration import IntervalIteration

        product, nodes, lanes, holders = self._product, self._nodes, self._lanes, self._holders
        amounts = _table(self.batch, product.amounts)[product.node_amounts[nodes], lanes]
        errors = np.where(amounts, 4 * UNIT * np.abs(amounts) + TINY, 0.0)
        chances = np.where(product.chooses[nodes[holders]], 1.0, self._weights[self._labels, lanes[holders]])
        movers = holders[self._starts[:-1]]
        arrays = self._first, self._starts, self._targets, chances, amounts[movers], errors[movers]
        ends, outside = self._first[:-1] == self._first[1:], self._beyond >= 0
        low = np.where(outside, product.low[self._beyond], np.where(ends, amounts - 2 * errors, 0.0))
        high = np.where(outside, product.high[self._beyond], np.where(ends, amounts + 2 * errors, 0.0))
        graph = Packed(*arrays, product.signs[nodes], 3)
        return IntervalIteration(graph, low, high, product.search.game.never, self._moves)

    def _in_fractions(self) -> Any:
        product = self._product
        self._lists = [array.tolist() for array in self._listed()]
        moves = [*map(self._moves, range(len(self._nodes)))]
        payoffs = {
            state: product.low[beyond] if beyond >= 0 else self._exact(product.turn.nodes[node].reward, lane)
            for state, (node, lane, beyond) in enumerate(zip(*self._lists[:2], self._beyond.tolist(), strict=True))
            if not moves[state]
        }
        graph = Graph(moves, product.signs[self._nodes].tolist(), payoffs, product.search.game.never)
        if not (solved := solve_exactly(graph, product.most_bits)):
            raise TooLongError
        return solved

    def _listed(self) -> list[Any]:
        return [self._nodes, self._lanes, self._first, self._starts, self._labels, self._targets]

    def _moves(self, state: int) -> list[Move]:
        """In fractions."""
        nodes, lanes, first, starts, labels, targets = self._lists if self._product.exact else self._listed()
        node, lane = self._product.turn.nodes[nodes[state]], lanes[state]
        edges = range(starts[first[state]], starts[first[state + 1]])
        if node.kind not in (SUM, EXIT):
            return [Move(rank, 0, {int(targets[edge]): 1}, True) for rank, edge in enumerate(edges)]
        if not edges:
            return []
        outcomes = [(self._exact(self._product.labels[labels[e]], lane), int(targets[e]), 0) for e in edges]
        reward = self._exact(node.reward, lane)
        return [move_of(0, outcomes)._replace(reward=reward, free=not reward)]

    def _exact(self, value: Any, lane: int) -> Any:
        return self._items(value)[lane] if type(value) is Residual else value


def _table(batch: LaneBatch, values: list[Any]) -> Array:
    table = np.empty((len(values), batch.size))
    for row, value in enumerate(values):
        table[row] = batch.floats(value)
    return table
