"""Every line of play, as a diagram that holds for any make-up of the deck.

Positions are explored once each, depth first. Each becomes a node, and then:

- Nodes with the same successors are one node, so positions that play alike from here on merge.
- A node knows the least and the most value that it can have, whatever is drawn. If they agree it is a leaf, and an
  option whose most is no more than another's least is dropped. So is one that another can copy (`dominance`).
- A node knows which kinds of card it and all below it never tell apart. `diagram_values` counts those together.

None of this changes the value of a position, for any deck that it can be met with.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.decks.goldfish.exact.diagram.dominance import dominates
from oddsmith.decks.goldfish.exact.diagram.memory_layout import (
    ABSENT,
    CHOICE,
    CLASSES,
    FIND,
    LEAF,
    LEAST,
    MOST,
    RETURN,
    Array,
    Model,
)
from oddsmith.decks.goldfish.exact.diagram.predicates import utmost
from oddsmith.decks.goldfish.exact.diagram.successors import NOTHING, moves
from oddsmith.decks.goldfish.exact.hash_table import Memo, find
from oddsmith.support.kernels import lean_kernel, part

_PROOF_STEPS = 16  # cost about as much as a position
_FLAT = 500  # options of the choices that follow, which a choice lists as its own
HEADROOM = 20_000  # more than one node adds to any table

FRAME = np.dtype([(name, "i8") for name in ("position", "row", "decider", "first", "next", "end")])


class Diagram(NamedTuple):
    """A row of `classes` gives the first kind of each kind's class, and whether a search can come; then each radix."""

    positions: Memo
    nodes: Memo
    classes: Memo
    stock: Array  # the most of each kind that the deck can hold
    options: Array  # room to work in
    proof: Array
    verdicts: Array


@lean_kernel
def explore(m: Model, d: Diagram, out: Array, results: Array, frames: Array, depth: int, work: int) -> tuple[int, int]:
    """Go on from `frames[depth]` until the `work` is spent or a table is full. Gives the depth and the work left.

    At depth -1 it is done, and `results[0]` is the node of `out[0]`.
    """
    while depth >= 0 and work > 0:
        frame = frames[depth]
        if frame.end < 0:
            if _full(d.positions) or _full(d.nodes) or _full(d.classes) or depth + 1 == len(frames):
                break
            frame.decider, end = moves(m, out[frame.position], out, frame.first)
            if end >= len(out):
                break
            frame.next, frame.end = frame.first, end
            work -= 1 + end - frame.first
            continue
        if frame.next < frame.end:
            at = frame.next
            frame.next += 1
            node, row = _recall(m, d.positions, out, at)
            if node < 0:
                depth += 1
                deeper = frames[depth]
                deeper.position, deeper.row, deeper.first, deeper.end = at, row, frame.end, -1
                continue
        else:
            at = frame.position
            if frame.decider == CHOICE:
                node, steps = _choice(m, d, results, frame)
                work -= steps // _PROOF_STEPS
            else:
                node = _by_kind(m, d, out, results, frame)
            if frame.row >= 0:
                d.positions.rows[frame.row, -1] = node
            depth -= 1
        results[at] = _returning(m, d, out[at].returned, node) if depth >= 0 and out[at].returned >= 0 else node
        if depth >= 0 and frames[depth].decider == CHOICE:
            frame, least = frames[depth], d.nodes.rows[node, LEAST]
            if least and least >= utmost(m, out[frame.position]):
                frame.end = frame.next  # nothing else can do better
    return depth, work


@part
def _full(memo: Memo) -> bool:
    return bool(memo.size[0] + HEADROOM > len(memo.rows))


@part
def _recall(m: Model, positions: Memo, out: Array, at: int) -> tuple[int, int]:
    """The node of a position if it is known, and otherwise -1 and the row to keep it in."""
    p = out[at]
    if p.value >= 0 or p.floor:  # among quiet spells, only one way leads to each position
        return p.value, -1
    fresh = positions.size[0]
    for word in range(positions.width):
        positions.rows[fresh, word] = 0
    for index in range(m.packed):
        cell = m.pack[index]
        positions.rows[fresh, cell.word] |= p.bytes[cell.byte] << cell.shift
    row = find(positions)
    return (positions.rows[row, -1] if row < fresh else -1), row


@part
def _blank(nodes: Memo, sort: int) -> int:
    """The first free row, cleared for a node of this sort."""
    fresh = nodes.size[0]
    nodes.rows[fresh, 0] = sort
    for edge in range(1, nodes.width):
        nodes.rows[fresh, edge] = ABSENT
    return int(fresh)


@part
def _by_kind(m: Model, d: Diagram, out: Array, results: Array, frame: Model) -> int:
    rows, fresh = d.nodes.rows, _blank(d.nodes, frame.decider)
    least, most = m.turns, 0
    for at in range(frame.first, frame.end):
        rows[fresh, 1 + (m.kinds if out[at].play == NOTHING else out[at].play)] = results[at]
        least, most = min(least, rows[results[at], LEAST]), max(most, rows[results[at], MOST])
    return least if least == most else _keep(m, d, least, most)


@part
def _returning(m: Model, d: Diagram, kind: int, node: int) -> int:
    rows, classes = d.nodes.rows, d.nodes.rows[node, CLASSES]
    if not d.classes.rows[classes, m.kinds]:
        return node
    fresh = _blank(d.nodes, RETURN)
    rows[fresh, 1], rows[fresh, 2] = node, d.classes.rows[classes, kind]
    return _keep(m, d, rows[node, LEAST], rows[node, MOST])


@part
def _choice(m: Model, d: Diagram, results: Array, frame: Model) -> tuple[int, int]:
    """The node for the best of some options, and the steps of proof. A dead end has none, and is worth nothing."""
    rows, options, last = d.nodes.rows, d.options, d.nodes.width - 1
    if frame.end - frame.first == 1:
        return int(results[frame.first]), 0
    sure = 0
    for at in range(frame.first, frame.end):
        sure = max(sure, rows[results[at], LEAST])
    count = 0
    for at in range(frame.first, frame.end):
        node = results[at]
        while node != ABSENT and rows[node, 0] == CHOICE and count < _FLAT:
            for edge in range(1, last):
                count = _offer(d, count, rows[node, edge], sure)
            node = rows[node, last]
        count = _offer(d, count, node, sure)
    count, steps = _undominated(d, count)
    least = 0
    for index in range(count):
        least = max(least, rows[options[index], LEAST])
    if least < sure or not count:
        count = _offer(d, count, sure, -1)
    while count > 1:
        taken, fresh, most = min(count, last), _blank(d.nodes, CHOICE), 0
        least = 0
        count -= taken
        for index in range(taken):
            rows[fresh, 1 + index] = node = options[count + index]
            least, most = max(least, rows[node, LEAST]), max(most, rows[node, MOST])
        options[count] = _keep(m, d, least, most)
        count += 1
    return int(options[0]), steps


@part
def _undominated(d: Diagram, count: int) -> tuple[int, int]:
    """Drop each option that one of the others dominates. Gives how many are left, and the steps of proof."""
    options, kept, steps = d.options, 0, 0
    for index in range(count):
        beaten = False
        for other in range(count if count < _FLAT else 0):
            if not beaten and (other < kept or other > index):
                beaten, more = dominates(d.nodes.rows, d.verdicts, d.proof, options[other], options[index])
                steps += 1 + more
        if not beaten:
            options[kept] = options[index]
            kept += 1
    return kept, steps


@part
def _offer(d: Diagram, count: int, node: int, sure: int) -> int:
    """Add a node to the sorted options, unless it is there or cannot beat what is `sure`."""
    if node == ABSENT or d.nodes.rows[node, MOST] <= sure:
        return count
    at = count
    while at and d.options[at - 1] > node:
        at -= 1
    if at and d.options[at - 1] == node:
        return count
    for index in range(count, at, -1):
        d.options[index] = d.options[index - 1]
    d.options[at] = node
    return count + 1


@part
def _keep(m: Model, d: Diagram, least: int, most: int) -> int:
    """The node that has been written to the first free row."""
    rows, fresh = d.nodes.rows, d.nodes.size[0]
    node = find(d.nodes)
    if node == fresh:
        rows[node, LEAST], rows[node, MOST], rows[node, CLASSES] = least, most, _classes(m, d, node)
    return node


@part
def _classes(m: Model, d: Diagram, node: int) -> int:
    """Two kinds are alike for a node if they are for each successor, and either leads to the same one."""
    rows, classes, fresh = d.nodes.rows, d.classes.rows, d.classes.size[0]
    sort = rows[node, 0]
    edges = 1 if sort == RETURN else d.nodes.width - 1
    for kind in range(m.kinds):
        for first in range(kind + 1):
            alike = sort in (CHOICE, RETURN) or rows[node, 1 + first] == rows[node, 1 + kind]
            for edge in range(1, edges + 1):
                if not alike:
                    break
                if rows[node, edge] != ABSENT:
                    below = rows[rows[node, edge], CLASSES]
                    alike = classes[below, first] == classes[below, kind]
            if alike:
                classes[fresh, kind] = first
                break
    searches = sort == FIND
    for edge in range(1, edges + 1):
        searches = searches or (rows[node, edge] != ABSENT and classes[rows[rows[node, edge], CLASSES], m.kinds] > 0)
    classes[fresh, m.kinds] = searches
    found = find(d.classes)
    if found == fresh:
        for kind in range(m.kinds):
            classes[fresh, m.kinds + 1 + kind] = 1
            classes[fresh, m.kinds + 1 + classes[fresh, kind]] += d.stock[kind]
    return found


@lean_kernel
def plant(d: Diagram, leaves: int) -> None:
    """Begin a diagram with its leaves, which tell no kinds apart."""
    find(d.classes)
    for value in range(leaves):
        fresh = _blank(d.nodes, LEAF)
        d.nodes.rows[fresh, 1] = d.nodes.rows[fresh, LEAST] = d.nodes.rows[fresh, MOST] = value
        find(d.nodes)
