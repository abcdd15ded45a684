"""Reading a position: its counts, and whether a condition holds."""

from oddsmith.decks.goldfish.exact.diagram.memory_layout import (
    ALWAYS,
    DEALT,
    IN_HAND,
    TALLIED,
    UNSPENT,
    Model,
    Position,
)
from oddsmith.support.kernels import part


@part
def holds(m: Model, p: Position, test: int) -> bool:
    return follow(m, p, test, False) == ALWAYS


@part
def follow(m: Model, p: Position, test: int, for_good: bool) -> int:
    """ALWAYS if a condition holds, else NEVER. If `for_good`, it stops at a test whose answer may yet change."""
    while test >= 0:
        row, cell = m.test[test], 0
        for axis in range(row.axes):
            count, last = row.count[axis], row.length[axis] - 1
            value = count_of(m, p, count)
            if for_good and (value < last or m.source[count] in (IN_HAND, UNSPENT)):
                return test
            cell = cell * (last + 1) + min(value, last)
        test = row.yes if m.cells[row.first + cell] else row.no
    return test


@part
def count_of(m: Model, p: Position, count: int) -> int:
    source, total = m.source[count], 0
    if source == TALLIED:
        total = p.tallies[count]
    elif source == IN_HAND:
        for kind in range(m.kinds):
            total += p.hand[kind] * m.kind[kind].held[count]
    elif source == UNSPENT:
        total = unspent(m, p)
    else:
        total = p.damage if source == DEALT else p.turn
    return total


@part
def unspent(m: Model, p: Position) -> int:
    mana = 0
    for land in range(m.types):
        mana += p.untapped[land]
    return mana


@part
def outlook(m: Model, p: Position) -> Model:
    return m.outlook[min(p.turn, m.turns), p.lands, p.dropped, unspent(m, p)]


@part
def utmost(m: Model, p: Position) -> int:
    """An upper bound on the value of a position in the middle of a turn."""
    if not m.life:
        return 1
    damage = p.damage
    for kind in range(m.kinds):
        damage += p.hand[kind] * m.kind[kind].burn
    return int(m.turns - p.turn + (1 if damage >= m.life or m.digs or p.step else 0))
