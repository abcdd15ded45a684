"""Dropping from a position what can no longer matter, by the rules of `pruning`, so that more of them are the same."""

from oddsmith.decks.goldfish.exact.diagram.memory_layout import ALWAYS, COLOURS, NEVER, Model, Position
from oddsmith.decks.goldfish.exact.diagram.predicates import follow, outlook
from oddsmith.support.kernels import part


@part
def forget(m: Model, p: Position) -> None:
    p.attack = min(p.attack, m.most_damage - p.damage)
    for colour in range(COLOURS):
        p.influence[colour] = min(p.influence[colour], m.needs[p.turn, colour])
    ahead, step = outlook(m, p), m.step[p.step]
    if ahead.recycles[0] or ahead.recycles[step.sinks]:
        return
    for kind in range(m.kinds - 1, 0, -1):
        if p.hand[kind]:
            cap, row = ahead.caps[kind], m.kind[kind]
            if row.token:
                cap = min(cap, wanted(m, p, kind))
            elif row.rivals and p.turn:
                cap = _beside_rivals(m, p, kind, cap)
            if p.hand[kind] > cap:
                gain(m, p, 0, p.hand[kind] - cap)
                p.hand[kind] = cap
    p.hand[0] = min(p.hand[0], ahead.caps[0] + step.sheds)


@part
def wanted(m: Model, p: Position, kind: int) -> int:
    """How many copies of a token could still move a count."""
    row, copies = m.kind[kind], 0
    for rival in range(row.rivals):
        if p.hand[row.rival[rival]]:
            return 0
    for count in range(m.counts):
        if row.feeds[count]:
            copies = max(copies, m.ceiling[count] - p.tallies[count])
    return copies


@part
def _beside_rivals(m: Model, p: Position, kind: int, cap: int) -> int:
    """A land's cap, less the lands in hand that are as good. If it is now just like an earlier kind, it joins that."""
    row = m.kind[kind]
    to_play, alike = cap - row.kept, 0
    for index in range(row.rivals):
        rival = row.rival[index]
        twin = row.mutual[index] and rival < kind
        if (twin or p.hand[rival]) and _as_good(m, p, rival, kind):
            if twin and _as_good(m, p, kind, rival):
                gain(m, p, rival, p.hand[kind])
                p.hand[kind] = 0
                return 0
            if m.kind[rival].kept:
                alike += p.hand[rival]
            else:
                to_play -= p.hand[rival]
    return int(max(0, max(0, to_play) + row.kept - alike))


@part
def _as_good(m: Model, p: Position, rival: int, kind: int) -> bool:
    """True if, from here on, one land is never worse than another in its mana, its counts or entering tapped."""
    better, worse = m.kind[rival], m.kind[kind]
    for colour in range(COLOURS):
        if better.gives[colour] < min(worse.gives[colour], m.needs[p.turn, colour] - p.influence[colour]):
            return False
    for count in range(m.counts):
        differs = better.feeds[count] != worse.feeds[count] and p.tallies[count] < m.ceiling[count]
        if differs and (worse.feeds[count] or m.risky[count]):
            return False
    if better.tapped == worse.tapped:
        return True
    return follow(m, p, better.tapped, True) == NEVER or follow(m, p, worse.tapped, True) == ALWAYS


@part
def gain(m: Model, q: Position, kind: int, copies: int) -> None:
    q.hand[kind] = min(q.hand[kind] + copies, m.kind[kind].room)
