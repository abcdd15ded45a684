"""The player's choice: try the ways to go on until a card is revealed or the turn ends, and take the best one.

It is given a state and nothing else, so it cannot know the order of the library.
"""

import numpy as np

from oddsmith.decks.counting.card_stream import uniform
from oddsmith.decks.goldfish.player.agent import MAX_MOVES, MAX_NODES, SEEN_SLOTS, Agent, Desk
from oddsmith.decks.goldfish.player.network import look
from oddsmith.decks.goldfish.rules.counts import copy
from oddsmith.decks.goldfish.rules.rulebook import MAIN, PLAY, Rulebook
from oddsmith.decks.goldfish.rules.state import CHANCE, OVER, PASS, PLAYER, State, fingerprint
from oddsmith.decks.goldfish.rules.turns import legal_moves, make_move
from oddsmith.support.kernels import inlined, part

MOVES_A_STATE = 200
MOST_FORCED = 200
_LOOKS_SURE, _NEARLY_SURE = 0.95, 0.85
CLOSED = -np.inf  # as the promise of a node whose moves have been tried, or the liking of one that ends no line

# What a plan is for: to choose a line, to keep the ends of all its lines for `lookahead`, or to serve that in haste.
CHOOSE, COMPARE, SKETCH = range(3)
_SKETCH_NODES, _SKETCH_DOUBT = 100, 0.02


@part
def go_on(rules: Rulebook, desk: Desk, state: State, payments: int, first: int) -> int:
    """Make the moves that leave no choice. Gives the number of moves then, which it writes from `desk.moves[first]`."""
    moves, found = desk.moves[first : first + MOVES_A_STATE], 0
    for _ in range(MOST_FORCED):
        found = legal_moves(rules, state, payments, moves) if state.next == PLAYER else 0
        if desk.watching and found and state.depth == 1 and rules.step[state.frame[0].step].action == MAIN:
            for at in range(found):
                ability = rules.ability[moves[at].option]
                if moves[at].option != PASS and ability.sort == PLAY and not ability.land:
                    desk.castable[state.piece[moves[at].piece].kind] |= 1 << state.turn
        if found != 1:
            break
        make_move(rules, state, moves[0])
    return found


@part
def plan(rules: Rulebook, agent: Agent, desk: Desk, found: int, seed: int, purpose: int) -> tuple[int, float, float]:
    """Search from the first state, whose `found` moves are written.

    Gives the node that the player goes to, its value, and how much better the best one looked. Each state is as
    promising as the network thinks. The search follows the best move from each state to the end of a line, and then
    starts again from the most promising state that is left, until the budget ends or none is left that, given the
    benefit of `agent.doubt`, would beat the best line by `agent.hope`.
    """
    nodes, turn = desk.node, desk.state[0].turn
    budget, doubt = (_SKETCH_NODES, _SKETCH_DOUBT) if purpose == SKETCH else (agent.nodes, agent.doubt)
    desk.stamp, desk.nodes = desk.stamp + 1, 0
    used, free = 1, 0  # the first node and the first place for a move that are not in use
    expanded, tried = 0, 0  # the node whose moves are being tried, and how many states have been looked at
    # A line's value is the network's. Its liking adds the rule of thumb and, while learning, noise.
    chosen, liked, chosen_value, best_value = 0, -np.inf, 0.0, -np.inf
    while expanded >= 0:
        nodes[expanded].promise, follow = CLOSED, -1
        if expanded:
            found = go_on(rules, desk, desk.state[expanded], agent.payments, free)
        # If forced moves alone have ended the line, the node itself is valued again, and has no children.
        ends = expanded > 0 and (not found or desk.state[expanded].turn != turn)
        loops = not ends and tried >= 2 * agent.nodes  # No line has ended, at twice the budget.
        first = way_out(rules, desk, free, found) if loops else free
        for move in range(first, first + 1 if ends or loops else free + found):
            node = expanded
            if not ends:
                if used == MAX_NODES:
                    break
                node = used
                copy(rules, desk.state[expanded], desk.state[node])
                make_move(rules, desk.state[node], desk.moves[move])
                nodes[node].parent, nodes[node].move = expanded, move
                nodes[node].promise = nodes[node].liking = CLOSED
            state = desk.state[node]
            tried += 1
            goes_on = state.next == PLAYER and state.turn == turn and not ends
            if goes_on and _seen(desk, fingerprint(state, 0, rules.tallies, 1)):
                continue
            value = look(rules, agent, desk, state, desk.sight)
            liking = value + desk.sight.prior * agent.habit
            if agent.noise:  # A learner is curious, or it would never find the lines that end by showing many cards.
                shows = agent.squashed and state.next == CHANCE and state.turn == turn
                liking += agent.noise * (uniform(seed, tried) + shows)
            if goes_on:
                nodes[node].promise = liking
                follow = node if follow < 0 or liking > nodes[follow].promise else follow
                used += 1
            elif state.next == OVER and state.turn == turn and _is_won(rules, agent, value):
                desk.visited += tried
                return node, value, 0.0
            else:
                best_value, nodes[node].liking = max(best_value, value), liking
                used += not ends and (liking > liked or purpose == COMPARE)
                if liking > liked:
                    chosen, liked, chosen_value = node, liking, value
        free += found * (not ends)
        # A watcher is told what could have been cast, so then even the lines that look poor are tried.
        bar = CLOSED if desk.watching else liked - doubt * uncertainty(agent, liked)
        if agent.squashed and turn == rules.turns and _LOOKS_SURE < best_value < 1:
            bar = min(bar, _NEARLY_SURE)  # A line that only looks sure must not hide one that wins outright.
        if used == MAX_NODES or free > MAX_MOVES - 2 * MOVES_A_STATE or (chosen and tried >= budget):
            break
        follows = follow >= 0 and nodes[follow].promise > min(liked, bar + agent.hope)
        expanded = follow if follows else _most_promising(desk, used, bar + agent.hope)
    desk.visited, desk.nodes = desk.visited + tried, used * (chosen > 0)
    return (chosen, chosen_value, best_value - chosen_value) if chosen else (used - 1, 0.0, 0.0)


@part
def way_out(rules: Rulebook, desk: Desk, first: int, found: int) -> int:
    """The move that leaves a loop. That is the last, which passes, unless a land must be played before passing."""
    last = first + found - 1
    if desk.moves[last].option != PASS:
        for move in range(first, last):
            if rules.ability[desk.moves[move].option].eager:
                return move
    return last


@inlined
def _is_won(rules: Rulebook, agent: Agent, value: float) -> bool:
    """True if a game that ends with this value has met its goal or made its kill. A mean can always be bettered."""
    return value >= 1 if agent.squashed else rules.life > 0 and value != 0


@inlined
def uncertainty(agent: Agent, value: float) -> float:
    """The scale of the network's errors. For a chance it is 1 at evens, and falls to nothing at 0 and 1."""
    return 4 * max(0.0, value * (1 - value)) if agent.squashed else agent.unit


@inlined
def _seen(desk: Desk, key: int) -> bool:
    """Mark a state as seen in this plan. True if it was before."""
    slot = key >> 40 & SEEN_SLOTS - 1
    known = desk.seen[slot] == key + desk.stamp
    desk.seen[slot] = key + desk.stamp
    return bool(known)


@inlined
def _most_promising(desk: Desk, used: int, promise: float) -> int:
    """The open node with the most promise, if that is above this, or else -1."""
    best = -1
    for node in range(used - 1, 0, -1):
        if desk.node[node].promise > promise:
            best, promise = node, desk.node[node].promise
    return best
