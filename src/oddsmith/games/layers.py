"""A game in which every move steps one counter, solved a layer at a time with numpy and no graph.

A pass forward marks the states of each layer, and a pass back applies the Bellman step to a low and a high bound.

**Rounding.** A move's worth is a sum of k terms chance * (reward + value), and a term meets at most n roundings in all,
so the sum is off by at most about n * 2**-53 * sum(chance * (|reward| + |value|)). Each reward and value is moved
outward by that share of itself beforehand, so the computed sum is on the safe side. A maximum is exact.

Whatever does not suit this method, mistakes in the game included, is left to the general engine.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from oddsmith.errors import OddsmithError
from oddsmith.games.batches import Batch, BatchGame, Branch
from oddsmith.games.filegame import FileGame, State
from oddsmith.games.limits import Limits, Span, outgrown
from oddsmith.games.solutions import move_worth
from oddsmith.language import arrays
from oddsmith.language.arrays import Lanes, Many, UnfitError
from oddsmith.language.scalar import evaluate
from oddsmith.progress import progress
from oddsmith.solving.graph import Worth
from oddsmith.solving.packed import UNIT, Array

_FREE_BRANCHES = 3_000  # after these, numpy must get `_WIDE` states for each branch, or the machine is faster
_WIDE = 100
_SPARSE = 30  # cells in a layer's box for each outcome that leads into it
_LARGEST_BOX = 20_000_000
_TINY = 1e-200  # covers underflow, since values stay below 2**62 times the number of layers
_SIDES = np.array([[-1.0], [1.0]])


class _Layer(NamedTuple):
    """The states with one value of the counter: `cells` in the box from `lows` with this `shape`."""

    lows: tuple[int, ...]
    shape: tuple[int, ...]
    cells: Array

    def columns(self) -> list[Array]:
        cells = self.cells.astype(np.int64)
        parts = [cells] if len(self.shape) == 1 else np.unravel_index(cells, self.shape)
        return [part + low for part, low in zip(parts, self.lows, strict=True)]

    def cell(self, columns: Sequence[Any]) -> Any:
        cell = columns[0] - self.lows[0] if self.lows[0] else columns[0]
        for column, low, size in zip(columns[1:], self.lows[1:], self.shape[1:], strict=True):
            cell = cell * size + (column - low)
        return cell


def solve_layers(game: FileGame, counter: str, limits: Limits, fewest_outcomes: int) -> "LayeredSolution | None":
    """None if the game is small, or does not suit."""
    if len(game.variables) == 1:
        return None
    try:
        solution = LayeredSolution(game, counter)
        outcomes = solution.forward(limits.states)
        if solution.size <= limits.states:
            return solution.backward() if outcomes > fewest_outcomes else None
    except (UnfitError, OddsmithError):
        return None
    raise outgrown(limits.too_many_states(), game.variables, solution.spans(solution.size // 2), solution.spans())


class LayeredSolution:
    exact = False

    def __init__(self, game: FileGame, counter: str) -> None:
        self.game, self.size = game, 1
        self._counter, self._place = counter, game.variables.index(counter)
        self._names = [name for name in game.variables if name != counter]
        self._play = BatchGame(game, self._names)
        self._first, lows = self._split(game.start)
        self._step = arrays.whole(evaluate(game.rules.moves[0].next[counter], {counter: 0})).top
        self._layers = [_Layer(tuple(arrays.whole(low).top for low in lows), (1,) * len(lows), np.zeros(1, np.int32))]
        self._spans = [[(low, low) for low in lows]]
        self._roundings = 4 * max(len(move.chances) for move in game.rules.moves) + 10
        self._terms = 0
        self._solved: dict[int, tuple[Array, Array]] = {}  # each layer's bounds and choices

    def forward(self, most: int) -> int:
        """Find the layers, until they hold more than `most` states, and count the outcomes."""
        branches = outcomes = 0
        while self.size <= most and (playing := self._parted(len(self._layers) - 1)[1]):
            ahead: dict[object, list[Lanes]] = {}
            before = outcomes
            for _, move in self._play.moves(playing._replace(rows=None)):
                for branch in move:
                    outcomes += branch.batch.size
                    if branch.twin not in ahead:
                        ahead[branch.twin] = branch.next(branch.batch)
                branches, self._terms = branches + len(move), max(self._terms, len(move))
                if branches > _FREE_BRANCHES + outcomes // _WIDE or outcomes - before > _LARGEST_BOX:
                    raise UnfitError
            self._add_layer([*ahead.values()], outcomes - before)
            progress("Exploring states", self.size)
        return outcomes

    def backward(self) -> "LayeredSolution":
        ahead = np.empty((2, 0))
        for depth, layer in reversed([*enumerate(self._layers)]):
            over, playing = self._parted(depth)
            bounds, choices = np.empty((2, len(layer.cells))), np.full(len(layer.cells), -1, np.int32)
            if over:
                _put(bounds, over.rows, self._enclosed(self._play.payoff(over.scopes), 6))
            if playing:
                best, chosen = self._step_back(playing._replace(rows=None), self._layers[depth + 1], ahead)
                _put(bounds, playing.rows, best)
                _put(choices, playing.rows, chosen)
            self._solved[depth] = bounds, choices
            ahead = np.empty((2, math.prod(layer.shape)))
            _put(ahead, layer.cells.astype(np.intp), _widened(bounds, self._terms + self._roundings, _TINY))
            progress("Solving layers", len(self._solved), len(self._layers))
        return self

    def __contains__(self, state: State) -> bool:
        return self._find(state) is not None

    def value(self, state: State) -> Worth:
        bounds, _, row = self._entry(state)
        return Worth(float(bounds[0, row]), float(bounds[1, row]))

    def choice(self, state: State) -> int | None:
        _, choices, row = self._entry(state)
        return int(choices[row]) if choices[row] >= 0 else None

    def best(self, state: State) -> list[int]:
        if (choice := self.choice(state)) is None:
            return []
        worths = [move_worth(self, self.game.outcomes(state, move)) for move in self.game.moves(state)]
        spans = [worth if self.game.sign(state) > 0 else (-worth.high, -worth.low) for worth in worths]
        bar = max(low for low, _ in spans)
        return [choice, *(rank for rank, (_, high) in enumerate(spans) if high >= bar and rank != choice)]

    def plan(self) -> Iterator[tuple[State, int | None, Worth]]:
        for depth, layer in enumerate(self._layers):
            bounds, choices = self._solved[depth]
            columns = [column.tolist() for column in layer.columns()]
            columns.insert(self._place, [self._first + depth * self._step] * len(choices))
            for state, choice, low, high in zip(
                zip(*columns, strict=True), choices.tolist(), *bounds.tolist(), strict=True
            ):
                yield state, choice if choice >= 0 else None, Worth(low, high)

    def spans(self, states: int | None = None) -> list[Span]:
        """Of the layers that hold the first so many states."""
        count = 1 + int(np.searchsorted(np.cumsum([len(layer.cells) for layer in self._layers]), states or self.size))
        spans = [
            (min(low for low, _ in seen), max(high for _, high in seen))
            for seen in zip(*self._spans[:count], strict=True)
        ]
        last = self._first + (count - 1) * self._step
        spans.insert(self._place, (min(self._first, last), max(self._first, last)))
        return spans

    def _add_layer(self, ahead: list[list[Lanes]], outcomes: int) -> None:
        lows = tuple(min(lanes.low for lanes in column) for column in zip(*ahead, strict=True))
        highs = (max(lanes.high for lanes in column) for column in zip(*ahead, strict=True))
        shape = tuple(high - low + 1 for low, high in zip(lows, highs, strict=False))
        if not ahead or math.prod(shape) > min(_LARGEST_BOX, 100_000 + _SPARSE * outcomes):
            raise UnfitError
        box, marks = _Layer(lows, shape, np.empty(0)), np.zeros(math.prod(shape), bool)
        for columns in ahead:
            marks[box.cell([lanes.top for lanes in columns])] = True
        layer = box._replace(cells=marks.nonzero()[0].astype(np.int32))
        first, *others = layer.columns()
        self._spans.append([(int(first[0]), int(first[-1])), *((int(c.min()), int(c.max())) for c in others)])
        self._layers.append(layer)
        self.size += len(layer.cells)

    def _parted(self, depth: int) -> tuple[Batch | None, Batch | None]:
        """A layer's ends, and its states where play goes on."""
        layer = self._layers[depth]
        scopes: dict[str, Many] = {self._counter: self._first + depth * self._step}
        for name, column, (low, high) in zip(self._names, layer.columns(), self._spans[depth], strict=True):
            scopes[name] = Lanes(column, low, high)
        batch, over = Batch(scopes, len(layer.cells)), arrays.truth(self._play.end(scopes))
        return batch.where(over), batch.where(over ^ True)

    def _step_back(self, batch: Batch, after: _Layer, ahead: Array) -> tuple[Array, Array]:
        """The bounds of these states, and the rank of the move that guarantees each one's player the most."""
        rival = arrays.truth(self._play.opponent(batch.scopes))
        lowering = rival if self.game.goal > 0 else rival ^ True
        best, choices = np.full((2, batch.size), -np.inf), np.zeros(batch.size, np.int32)
        ranks: Any = 0
        looked_up: dict[object, Array] = {}
        for allowed, move in self._play.moves(batch):
            worth = self._worth(batch, move, after, ahead, looked_up)
            worth = _mirrored(worth, lowering)
            if allowed.rows is not None:
                (barred := np.ones(batch.size, bool))[allowed.rows] = False
                worth = np.where(barred, -np.inf, worth)
            np.copyto(choices, ranks, where=worth[0] > best[0], casting="unsafe")
            np.maximum(best, worth, out=best)
            ranks = ranks + (1 if allowed.rows is None else ~barred)
        if not np.all(ranks):
            raise UnfitError
        return _mirrored(best, lowering), choices

    def _worth(
        self, batch: Batch, move: list[Branch], after: _Layer, ahead: Array, known: dict[object, Array]
    ) -> Array:
        worth = np.zeros((2, batch.size))
        for rolled, chance, reward, following, twin in move:
            if (values := known.get(twin)) is None:
                values = ahead.take(after.cell([lanes.top for lanes in following(rolled)]), axis=1).reshape(2, -1)
                known[twin] = values
            if isinstance(paid := reward(rolled.scopes), Lanes) or paid:
                values = values + self._enclosed(paid, self._terms + self._roundings)
            if rolled.rows is None:
                worth += chance * values
            else:
                worth[:, rolled.rows] += chance * values
        return worth

    def _enclosed(self, value: Many, roundings: int) -> Array:
        return _widened(np.atleast_1d(arrays.floats(value)), roundings, 0.0)

    def _split(self, state: State) -> tuple[int, State]:
        return state[self._place], state[: self._place] + state[self._place + 1 :]

    def _find(self, state: State) -> tuple[int, int] | None:
        count, rest = self._split(state)
        depth, off = divmod(count - self._first, self._step)
        if off or not 0 <= depth < len(self._layers):
            return None
        layer = self._layers[depth]
        if not all(0 <= value - low < size for value, low, size in zip(rest, layer.lows, layer.shape, strict=True)):
            return None
        row = int(layer.cells.searchsorted(np.int32(cell := layer.cell(rest))))
        return (depth, row) if row < len(layer.cells) and layer.cells[row] == cell else None

    def _entry(self, state: State) -> tuple[Array, Array, int]:
        if not (found := self._find(state)):
            raise KeyError(state)
        return *self._solved[found[0]], found[1]


def _widened(values: Array, roundings: int, least: float) -> Array:
    """A low and a high row, each moved outward."""
    margin = np.abs(values)
    margin *= roundings * UNIT
    margin += least
    return values + _SIDES * margin


def _mirrored(bounds: Array, lowering: Any) -> Array:
    """The bounds on minus the value where the mover minimises, so that every mover may maximise."""
    if isinstance(lowering, np.ndarray):
        return np.where(lowering, -bounds[::-1], bounds)
    return -bounds[::-1] if lowering else bounds


def _put(into: Array, places: Array | None, values: Array) -> None:
    if places is None:
        into[...] = values
    elif into.ndim == 1:
        into[places] = values
    else:
        into[0][places], into[1][places] = values  # far faster than one assignment to both rows
