"""The player's choice: try the ways to go on until a card is revealed or the turn ends, and take the best one.

It is given a state and nothing else, so it cannot know the order of the deck.
"""

import numpy as np

from oddsmith.decks.counting.card_stream import uniform
from oddsmith.decks.goldfish.player.agent import MAX_NODES, SEEN_SLOTS, Agent
from oddsmith.decks.goldfish.player.network import estimate
from oddsmith.decks.goldfish.rules.counts import copy_state, fingerprint
from oddsmith.decks.goldfish.rules.rulebook import DEPTH, NEXT, OVER, PASS, PLAYER, TURN, Rulebook, State
from oddsmith.decks.goldfish.rules.turns import legal_moves, make_move
from oddsmith.support.kernels import inlined, part

_MOVES = 200


@part
def plan(rules: Rulebook, agent: Agent, nodes: State, most: int) -> tuple[int, float]:
    """Search from `nodes[0]`, best first, through about `most` states.

    Gives the node that the player goes to, and how much better the best one looked. `agent.parent` and `agent.move`
    hold the way there.
    """
    agent.plans += 1
    turn, used, expanded, tried = nodes[0, TURN], 1, 0, 0
    chosen, liked, chosen_value, best_value = 0, -np.inf, 0.0, -np.inf
    agent.promise[0] = -np.inf
    while expanded >= 0:
        found = legal_moves(rules, nodes[expanded], agent.payments, agent.moves[:_MOVES])
        found -= expanded > 0 and not nodes[expanded, DEPTH]  # its PASS was tried as the node was made
        for at in range(found if most or nodes[0, DEPTH] else 1):
            parent, move = expanded, agent.moves[at] if most or nodes[0, DEPTH] else PASS
            while used < MAX_NODES - 1:
                node = nodes[used]
                copy_state(rules, nodes[parent], node)
                make_move(rules, node, move)
                tried += 1
                agent.parent[used], agent.move[used], agent.promise[used] = parent, move, -np.inf
                if node[NEXT] == PLAYER and node[TURN] == turn and most:
                    if _seen(agent, fingerprint(rules, node)) < 0:
                        break
                    agent.promise[used] = np.inf
                    used += 1
                    if node[DEPTH]:
                        break
                    parent, move = used - 1, PASS
                    continue
                slot = _seen(agent, fingerprint(rules, node)) if parent != expanded else 0
                if slot < 0:  # the turn has ended so before, by other payments
                    agent.promise[parent] = agent.liking[~slot]
                    break
                value, bonus = estimate(rules, agent, node)
                best_value = max(best_value, value)
                liking = value + bonus + (agent.noise * uniform(agent.plans, tried) if agent.noise else 0.0)
                if parent != expanded:
                    agent.promise[parent] = agent.liking[slot] = liking
                if node[NEXT] == OVER and value > 0 and (agent.squashed or rules.life) and node[TURN] == turn:
                    agent.visited += tried
                    return used, 0.0
                if liking > liked:
                    chosen, liked, chosen_value = used, liking, value
                    used += 1
                break
        expanded = _most_promising(agent, used) if tried < most or not chosen else -1
    agent.visited += tried
    return chosen or 1, best_value - chosen_value if chosen else 0.0


@inlined
def _seen(agent: Agent, key: int) -> int:
    """Mark a state as seen in this plan. Gives its slot, or the complement of that if it was seen before."""
    key += agent.plans
    slot = (key >> 40) & (SEEN_SLOTS - 1)
    known = agent.seen[slot] == key
    agent.seen[slot] = key
    return ~slot if known else slot


@inlined
def _most_promising(agent: Agent, used: int) -> int:
    """The open node from which ending the turn looks best, which is then closed; or -1."""
    best, promise = -1, -np.inf
    for node in range(used - 1, 0, -1):
        if agent.promise[node] > promise:
            best, promise = node, agent.promise[node]
    agent.promise[max(best, 0)] = -np.inf
    return best
