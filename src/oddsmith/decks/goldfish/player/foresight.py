"""The search for a win by a player who sees every card to come: the perfect-information bound on best play.

No honest player can win a game that the seer cannot, so the seer's share of wins is at least that of best play (Brown,
Smith and Sun, 2010). A search that passes its budget counts as a win, which keeps the bound true.
"""

from oddsmith.decks.counting.card_stream import mixed, next_card
from oddsmith.decks.goldfish.player.agent import MAX_MOVES, MAX_NODES, Agent
from oddsmith.decks.goldfish.player.relaxation import Relaxation, hopeless
from oddsmith.decks.goldfish.rules.counts import copy_state, final_value, fingerprint
from oddsmith.decks.goldfish.rules.rulebook import CHANCE, DEPTH, INEXACT, NEXT, OVER, PRIZES, Ints, Rulebook, State
from oddsmith.decks.goldfish.rules.turns import (
    EVERY_PAYMENT,
    legal_moves,
    make_move,
    needless_pass,
    reveal,
    reveals_prize,
)
from oddsmith.support.kernels import inlined, part

LOST, WON, UNSETTLED = range(3)

_MOVES_A_STATE = 1_000
_PRIZES = 1 << 40  # where the prizes lie in a game's stream


@inlined
def deal_next(rules: Rulebook, slots: Ints, state: State, seed: int, place: int) -> tuple[int, int]:
    """The card that chance reveals, and the place in the stream after it. Prizes have a stream of their own."""
    if reveals_prize(rules, state):
        return next_card(slots, state[rules.deck :], seed, _PRIZES * state[PRIZES])[0], place
    return next_card(slots, state[rules.deck :], seed, place)


@part
def foresee(
    rules: Rulebook, agent: Agent, relaxed: Relaxation, slots: Ints, nodes: State, tried: Ints, seed: int, budget: int
) -> int:
    """Search depth first from `nodes[0]`, which is left as it is. `tried` is room for the keys of states."""
    ats, ends, places, moves = agent.parent, agent.move, agent.seen, agent.moves
    copy_state(rules, nodes[0], nodes[1])
    depth, place, stamp = 1, 0, mixed(seed, -rules.turns)
    ends[0] = 0
    while True:
        state = nodes[depth]
        agent.visited += 1
        budget -= 1
        while state[NEXT] == CHANCE:
            kind, place = deal_next(rules, slots, state, seed, place)
            reveal(rules, state, kind)
        if state[NEXT] == OVER and final_value(rules, state) > 0:
            return WON
        if budget < 0 or state[INEXACT] or depth == MAX_NODES - 1 or ends[depth - 1] + _MOVES_A_STATE > MAX_MOVES:
            return UNSETTLED
        ats[depth] = ends[depth] = ends[depth - 1]
        places[depth] = place
        new = state[NEXT] != OVER and not _tried(tried, fingerprint(rules, state) + mixed(stamp, place))
        if new and (state[DEPTH] or not hopeless(rules, relaxed, slots, state, seed, place)):
            room = moves[ats[depth] : ats[depth] + _MOVES_A_STATE]
            found = legal_moves(rules, state, EVERY_PAYMENT, room)
            if found == len(room):
                return UNSETTLED
            ends[depth] += found - needless_pass(rules, state, room, found)
        while ats[depth] == ends[depth]:
            depth -= 1
            if not depth:
                return LOST
        copy_state(rules, nodes[depth], nodes[depth + 1])
        make_move(rules, nodes[depth + 1], moves[ats[depth]])
        ats[depth] += 1
        place = places[depth]
        depth += 1


@inlined
def _tried(tried: Ints, key: int) -> bool:
    slot = (key >> 36) & (len(tried) - 1)
    known = tried[slot] == key
    tried[slot] = key
    return bool(known)
