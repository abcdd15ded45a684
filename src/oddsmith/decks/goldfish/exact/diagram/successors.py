"""The rules: what can happen next in a position.

A position is all that the player knows but for the make-up of the deck, so one position stands for many states of the
game. Only where the deck can run out does it hold that too.
"""

from oddsmith.decks.goldfish.exact.diagram.canonical_form import forget, gain
from oddsmith.decks.goldfish.exact.diagram.memory_layout import (
    ATTACK,
    BOTTOM,
    CHOICE,
    COLOURS,
    DAMAGE,
    DISCARD,
    FIND,
    LOOK,
    MAIN,
    NEXT_TURN,
    PLACE,
    REVEAL,
    SEARCH,
    TAKE,
    Array,
    Model,
    Position,
)
from oddsmith.decks.goldfish.exact.diagram.predicates import holds, outlook, unspent, utmost
from oddsmith.support.kernels import part

NOTHING = -1


@part
def moves(m: Model, p: Position, out: Array, n: int) -> tuple[int, int]:
    """Write the successors of `p` from `out[n]` on. Gives what decides among them, and where they end."""
    action, first, decider = m.step[p.step].action, n, CHOICE
    if action == MAIN:
        n = _main(m, p, out, n)
    elif action == LOOK:
        decider, n = _look(m, p, out, n)
    elif action == PLACE:
        n = _place(m, p, out, n)
    elif action == SEARCH:
        decider, n = _search(m, p, out, n)
    elif action in (DISCARD, BOTTOM):
        n = _shed(m, p, out, n)
    if n == first and action != MAIN:  # there is no card to do it with
        _next(m, p, out, n, NOTHING)
        decider, n = CHOICE, n + 1
    for index in range(first, n):
        _settle(m, out[index])
    return decider, n


@part
def copy(m: Model, p: Position, q: Position) -> None:
    for word in range(m.words):
        q.words[word] = p.words[word]


@part
def _next(m: Model, p: Position, out: Array, n: int, play: int) -> Position:
    """A successor, one step on. Too many overwrite the last place, and the caller sees `n` past the end."""
    q = out[min(n, len(out) - 1)]
    copy(m, p, q)
    q.step += 1
    q.play = play
    q.returned = NOTHING
    return q


@part
def _main(m: Model, p: Position, out: Array, n: int) -> int:
    """Play a land or a spell, or end the turn."""
    mana, may_end, land_due = unspent(m, p), True, False
    for index in range(m.first_quiet if p.floor else 0, m.plays):
        play, before = m.play[index], n
        if index == m.first_quiet and land_due:
            break
        if not p.hand[play.kind]:
            continue
        if play.land < 0 and play.total <= mana:
            n = _payments(m, p, index, out, n)
        elif play.land >= 0 and not p.dropped:
            _lay(m, _next(m, p, out, n, index), index)
            n += 1
        if n > before and _never_worse(m, p, play.kind):
            may_end, land_due = False, land_due or play.land >= 0
        if index < p.floor - 1:
            n = before
        for made in range(before, min(n, len(out))):
            _resolve(m, out[made], index)
    if may_end:
        _next(m, p, out, n, NOTHING).step = 1
        n += 1
    return n


@part
def _never_worse(m: Model, p: Position, kind: int) -> bool:
    for count in range(m.counts):
        if m.risky[count] and m.kind[kind].feeds[count] and p.tallies[count] < m.ceiling[count]:
            return False
    return bool(m.kind[kind].never_worse)


@part
def _lay(m: Model, q: Position, index: int) -> None:
    play = m.play[index]
    q.hand[play.kind] -= 1
    q.untapped[play.land] += not holds(m, q, m.kind[play.kind].tapped)
    q.board[play.land] += 1
    q.lands += 1
    q.dropped = 1
    for colour in range(COLOURS):
        q.influence[colour] += play.gives[colour]


@part
def _resolve(m: Model, q: Position, index: int) -> None:
    kind = m.kind[m.play[index].kind]
    for count in range(m.counts):
        if kind.feeds[count] and q.tallies[count] < m.ceiling[count]:
            q.tallies[count] += 1
    q.attack += kind.attack if q.turn < m.turns else 0
    q.step = kind.step
    q.floor = index + 1 if index >= m.first_quiet else 0


@part
def _payments(m: Model, p: Position, index: int, out: Array, n: int) -> int:
    """A successor for each set of lands that pays for the spell, unless another set leaves better lands untapped."""
    play = m.play[index]
    q = _next(m, p, out, n, index)
    q.hand[play.kind] -= 1
    owed = play.total
    while True:
        for land in range(m.types):
            tapped = min(owed, q.untapped[land])
            q.untapped[land] -= tapped
            owed -= tapped
        if _pays(m, p, q, index) and not _wasteful(m, p, q, index):
            n += 1
            following = out[min(n, len(out) - 1)]
            if m.types == 1 or n >= len(out):
                return n
            copy(m, q, following)
            q = following
        for land in range(m.types):  # the next set, as on an odometer
            if owed and q.untapped[land]:
                q.untapped[land] -= 1
                owed -= 1
                break
            owed += p.untapped[land] - q.untapped[land]
            q.untapped[land] = p.untapped[land]
        else:
            return n


@part
def _pays(m: Model, p: Position, q: Position, index: int) -> bool:
    """Hall's condition: every set of colours has as many sources as the symbols that only it can meet."""
    play = m.play[index]
    for demand in range(play.demands):
        sources = 0
        if m.influence:
            for colour in range(COLOURS):
                sources += p.influence[colour] * (play.among[demand] >> colour & 1)
        else:
            for land in range(m.types):
                if m.colours[land] & play.among[demand]:
                    sources += p.untapped[land] - q.untapped[land]
        if sources < play.needs[demand]:
            return False
    return True


@part
def _wasteful(m: Model, p: Position, q: Position, index: int) -> bool:
    """True if a land with only some of a tapped land's colours could have been tapped in its place."""
    for rich in range(m.types):
        for poor in range(m.types if q.untapped[rich] < p.untapped[rich] else 0):
            if poor != rich and q.untapped[poor] and not m.colours[poor] & ~m.colours[rich]:
                q.untapped[rich] += 1
                q.untapped[poor] -= 1
                swapped = _pays(m, p, q, index)
                q.untapped[rich] -= 1
                q.untapped[poor] += 1
                if swapped:
                    return True
    return False


@part
def _in_deck(m: Model, p: Position, kind: int) -> bool:
    """False only if the shuffled part of the deck cannot hold this kind."""
    row = m.kind[kind]
    if row.tracked:
        return bool(p.left[kind] > 0)
    return bool(row.stocked and (kind == 0 or p.hand[kind] < (row.room if p.turn else row.most)))


@part
def _look(m: Model, p: Position, out: Array, n: int) -> tuple[int, int]:
    if p.tops > m.step[p.step].amount:
        return CHOICE, n
    if m.runs_out and not p.unseen:
        _next(m, p, out, n, NOTHING).tops = min(p.tops + 1, p.knowns)
        return CHOICE, n + 1
    for kind in range(m.kinds):
        if _in_deck(m, p, kind):
            q = _next(m, p, out, n, kind)
            _stock(m, q, kind, -1)
            _insert(q, p.tops, kind)
            q.tops += 1
            n += 1
    return REVEAL, n


@part
def _place(m: Model, p: Position, out: Array, n: int) -> int:
    """Choosing the cards of a scry one at a time gives every order, on top and at the bottom."""
    waiting = m.step[p.step].amount
    for at in range(p.placed, min(p.placed + waiting, p.tops)):
        for sinks in range(2):
            q = _next(m, p, out, n, NOTHING)
            kind = _remove(q, at)
            if sinks:
                q.tops -= 1
                _sink(m, q, kind)
            else:
                _insert(q, p.placed, kind)
                q.placed += 1
            n += 1
    return n


@part
def _search(m: Model, p: Position, out: Array, n: int) -> tuple[int, int]:
    if p.knowns:  # the cards whose places are known go back first, one at a time
        q = _next(m, p, out, n, NOTHING)
        q.step = p.step
        q.returned = _remove(q, p.knowns - 1)
        q.tops = min(q.tops, q.knowns)
        _stock(m, q, q.returned, 1)
        return CHOICE, n + 1
    first = n
    for kind in range(m.kinds):
        if m.step[p.step].among[kind] and _in_deck(m, p, kind):
            q = _next(m, p, out, n, kind)
            _stock(m, q, kind, -1)
            gain(m, q, kind, 1)
            n += 1
    if n == first or not m.runs_out:
        _next(m, p, out, n, NOTHING)
        n += 1
    return FIND, n


@part
def _shed(m: Model, p: Position, out: Array, n: int) -> int:
    """Discard a card, or put one on the bottom."""
    sinks = m.step[p.step].action == BOTTOM
    ahead = outlook(m, p)
    blank_first = m.orderly and not (ahead.recycles[0] or ahead.recycles[m.step[p.step].sinks])
    for kind in range(1 if p.hand[0] and blank_first else m.kinds):
        if p.hand[kind]:
            q = _next(m, p, out, n, kind)
            q.hand[kind] -= 1
            if sinks:
                _sink(m, q, kind)
            n += 1
    return n


@part
def _sink(m: Model, q: Position, kind: int) -> None:
    """Put a card on the bottom. Its place there matters only if the deck can run out."""
    if m.runs_out:
        _insert(q, q.knowns, kind)
    else:
        q.returned = kind
        _stock(m, q, kind, 1)


@part
def _stock(m: Model, q: Position, kind: int, change: int) -> None:
    if m.kind[kind].tracked:
        q.left[kind] = min(q.left[kind] + change, m.kind[kind].most)
    if m.runs_out:
        q.unseen += change


@part
def _insert(q: Position, at: int, kind: int) -> None:
    for index in range(q.knowns, at, -1):
        q.known[index] = q.known[index - 1]
    q.known[at] = kind
    q.knowns += 1


@part
def _remove(q: Position, at: int) -> int:
    kind = int(q.known[at])
    q.knowns -= 1
    for index in range(at, q.knowns):
        q.known[index] = q.known[index + 1]
    q.known[q.knowns] = 0
    return kind


@part
def _settle(m: Model, p: Position) -> None:
    """Carry out the steps that leave nothing to choice or chance."""
    while p.value < 0:
        if m.changes and p.turn and not p.floor:
            _change(m, p)
        step = m.step[p.step]
        if step.action != PLACE:
            p.placed = 0
        if step.action == TAKE:
            if p.tops:
                p.tops -= 1
                gain(m, p, _remove(p, 0), 1)
        elif step.action in (DAMAGE, ATTACK):
            p.damage = min(p.damage + (step.amount if step.action == DAMAGE else p.attack), m.most_damage)
            if step.action == ATTACK and p.turn == m.turns:
                p.attack = 0
            if m.life and p.damage >= m.life:
                p.value = m.turns + 1 - p.turn
        elif step.action == NEXT_TURN:
            _next_turn(m, p)
        else:
            if step.action == MAIN:
                p.step = 0
                _judge(m, p)
            if not p.floor:
                forget(m, p)
            return
        p.step += 1


@part
def _next_turn(m: Model, p: Position) -> None:
    p.turn += 1
    if m.sure[p.turn, p.met]:
        p.value = 1
    elif p.lands < m.fewest[p.turn, p.met]:
        p.value = 0
    p.dropped = p.floor = 0
    for land in range(m.types):
        p.untapped[land] = p.board[land]
    p.step = (m.first_turn if p.turn == 1 else m.later_turn) - 1


@part
def _judge(m: Model, p: Position) -> None:
    """Between two plays: note the parts of the goal that hold, or see whether the turn of the kill is settled."""
    if m.life and utmost(m, p) == m.turns - p.turn:
        if p.turn == m.turns or p.damage + p.attack >= m.life:
            p.value = m.turns - p.turn
        elif p.turn == m.turns - 1 and not m.watches_damage:  # all that matters now is the sum
            p.damage, p.attack = 0, p.damage + p.attack
    for index in range(m.parts):
        goal = m.part[index]
        if goal.first <= p.turn <= goal.last and not p.met >> index & 1 and holds(m, p, goal.test):
            p.met |= 1 << index
            if m.sure[p.turn, p.met]:
                p.value = 1


@part
def _change(m: Model, p: Position) -> None:
    """All the cards whose conditions hold change at once; the new hand may then change more."""
    while True:
        ripe = 0
        for kind in range(m.changes):
            if p.hand[m.changing[kind]] and holds(m, p, m.kind[m.changing[kind]].when):
                ripe |= 1 << kind
        if not ripe:
            return
        for kind in range(m.changes):
            if ripe >> kind & 1:
                old = m.changing[kind]
                gain(m, p, m.kind[old].becomes, p.hand[old])
                p.hand[old] = 0
