"""The value of a node of the diagram with a given deck.

    V(reveal, deck) = sum over kinds k of deck[k] / |deck| * V(edge k, deck - k)
    V(choice, deck) = max over options of V(option, deck)

The player's choices depend on the make-up of the deck and never on its order. A state is a node, the deck by the
node's classes of cards, and likewise the pile at the bottom if a search can yet shuffle it in.

A state's row of values holds its value, and then the chance of each value under the choices that were made.
"""

import numpy as np

from oddsmith.decks.goldfish.exact.diagram.lines_of_play import Diagram
from oddsmith.decks.goldfish.exact.diagram.memory_layout import (
    ABSENT,
    CHOICE,
    CLASSES,
    FIND,
    LEAF,
    MAX_KINDS,
    MOST,
    RETURN,
    REVEAL,
    Array,
    Model,
)
from oddsmith.decks.goldfish.exact.hash_table import Memo, find
from oddsmith.support.kernels import lean_kernel, part

KEY_WORDS = 5
_HALF = 2**31 - 1

STATE = np.dtype(
    [
        *((name, "i8") for name in ("node", "row", "edge", "best", "cards")),
        ("deck", "i4", MAX_KINDS),
        ("pile", "i4", MAX_KINDS),
    ]
)


@lean_kernel
def weigh(kinds: int, d: Diagram, states: Memo, values: Array, stack: Array, depth: int, work: int) -> tuple[int, int]:
    """Go on from `stack[depth]` until the `work` is spent or the table is full. Gives the depth and the work left.

    A new state has `edge` -1. At depth -1 it is done, and `stack[0].row` is the row of its values. The first rows are
    the leaves'.
    """
    rows, leaves = d.nodes.rows, len(values) - len(states.rows)
    while depth >= 0 and work > 0 and states.size[0] + 1 < len(states.rows):
        state = stack[depth]
        work -= 1
        if state.edge < 0 and not _open(kinds, d, states, state, leaves):
            pass
        elif _descend(kinds, rows, values, state, stack[depth + 1]):
            depth += 1
            continue
        elif rows[state.node, 0] == CHOICE:
            state.row = state.best
        else:
            for column in range(values.shape[1]):
                if rows[state.node, 0] == FIND:
                    values[state.row, column] = values[state.best, column]
                else:
                    values[state.row, column] /= state.cards
        depth -= 1
        if depth >= 0:
            _take(rows, values, stack[depth], state.row)
    return depth, work


@part
def _open(kinds: int, d: Diagram, states: Memo, state: Model, leaves: int) -> bool:
    """Begin on a state. False if its `row` of values is there already."""
    rows, classes = d.nodes.rows, d.classes.rows
    while rows[state.node, 0] == RETURN:
        state.pile[rows[state.node, 2]] += 1
        state.node = rows[state.node, 1]
    sort, group = rows[state.node, 0], rows[state.node, CLASSES]
    state.row, state.edge, state.best = state.node, 0, -1
    if sort in (LEAF, CHOICE):
        return bool(sort == CHOICE)
    deck = pile = state.cards = 0
    for kind in range(kinds - 1, -1, -1):
        if sort == FIND:
            state.deck[kind] += state.pile[kind]
        if sort == FIND or not classes[group, kinds]:
            state.pile[kind] = 0
        first = classes[group, kind]
        if first < kind:
            state.deck[first] += state.deck[kind]
            state.pile[first] += state.pile[kind]
            state.deck[kind] = state.pile[kind] = 0
        else:
            radix = classes[group, kinds + 1 + kind]
            deck, pile = deck * radix + state.deck[kind], pile * radix + state.pile[kind]
            state.cards += state.deck[kind]
    fresh, keys = states.size[0], states.rows
    keys[fresh, 0], keys[fresh, 1], keys[fresh, 2] = state.node, deck & _HALF, deck >> 31
    keys[fresh, 3], keys[fresh, 4] = pile & _HALF, pile >> 31
    state.row = leaves + find(states)
    return bool(state.row == leaves + fresh)


@part
def _descend(kinds: int, rows: Array, values: Array, state: Model, deeper: Model) -> bool:
    """Set up the state's next successor, if it has one that is worth a look."""
    sort = rows[state.node, 0]
    while state.edge < (kinds if sort == REVEAL else rows.shape[1] - 4):
        kind = state.edge
        state.edge += 1
        node = rows[state.node, state.edge]
        drawn = sort != CHOICE and kind < kinds
        if node == ABSENT or (drawn and not state.deck[kind]):
            continue
        if state.best >= 0 and ((sort == FIND and not drawn) or rows[node, MOST] <= values[state.best, 0]):
            continue
        deeper.node, deeper.edge = node, -1
        for other in range(kinds):
            deeper.deck[other], deeper.pile[other] = state.deck[other], state.pile[other]
        if drawn:
            deeper.deck[kind] -= 1
        return True
    return False


@part
def _take(rows: Array, values: Array, state: Model, row: int) -> None:
    """Count in the values of the successor that has just been weighed."""
    if rows[state.node, 0] == REVEAL:
        for column in range(values.shape[1]):
            values[state.row, column] += state.deck[state.edge - 1] * values[row, column]
    elif state.best < 0 or values[row, 0] > values[state.best, 0]:
        state.best = row
