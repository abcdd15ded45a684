"""Playing seeded games: the one kernel for learning, simulation, foresight and replay."""

from typing import NamedTuple

from oddsmith.decks.counting.card_stream import mixed, next_card
from oddsmith.decks.goldfish.player.agent import Agent
from oddsmith.decks.goldfish.player.foresight import LOST, UNSETTLED, deal_next, foresee
from oddsmith.decks.goldfish.player.network import learn, remember, update
from oddsmith.decks.goldfish.player.opening import MAX_HAND, DealRules, open_game
from oddsmith.decks.goldfish.player.planner import plan
from oddsmith.decks.goldfish.player.relaxation import Relaxation
from oddsmith.decks.goldfish.rules.counts import copy_state, final_value, score
from oddsmith.decks.goldfish.rules.rulebook import CHANCE, MET, NEXT, OVER, TURN, Floats, Ints, Rulebook, State
from oddsmith.decks.goldfish.rules.turns import reveal
from oddsmith.support.kernels import inlined, lean_kernel, part

# The columns of a game's result. DEALT begins the kinds of the hand that was kept.
VALUE, EXPECTED, FORESEEN, GAVE_UP, PARTS, TAKEN, PARTED, DEALT = range(8)
COLUMNS = DEALT + MAX_HAND

_GAMES_A_STEP = 16  # of learning
_PLANS_A_TURN = 60  # after which the player stops what may be an endless loop


class Job(NamedTuple):
    """The games from number `first` under `seed`. They are only dealt unless `plays`.

    The seer has `foresight` steps for each game, or none. If `wanted` is a kind, only games count in which one is in
    the opening hand or among the next `within` cards.
    """

    seed: int
    first: int = 0
    plays: bool = True
    foresight: int = 0
    wanted: int = -1
    within: int = 0


class Room(NamedTuple):
    """Working space. `log[0]` counts the moves and cards of the last game that follow it, if there is room for any.

    `ends[game, turn - 1]` gets the state in which that turn ended, for as many games and turns as it has room for.
    """

    nodes: State
    start: State
    tried: Ints
    log: Ints
    relaxed: Relaxation
    ends: State


@lean_kernel
def play_games(
    rules: Rulebook, agent: Agent, deal: DealRules, slots: Ints, undealt: State, room: Room, job: Job, results: Floats
) -> None:
    """Fill a row of `results` for each game. The agent learns from them if its `rate` is above 0."""
    nodes = room.nodes
    for game in range(len(results)):
        result, seed = results[game], mixed(job.seed, job.first + game)
        result[EXPECTED] = open_game(rules, agent, deal, slots, undealt, nodes, seed)
        while job.wanted >= 0 and not _comes(rules, slots, nodes, seed, job.wanted, job.within):
            seed = mixed(seed, -1)
            result[EXPECTED] = open_game(rules, agent, deal, slots, undealt, nodes, seed)
        result[TAKEN], result[PARTED] = deal.taken, deal.parted
        for at in range(MAX_HAND):
            result[DEALT + at] = deal.dealt[at]
        if not job.plays:
            continue
        copy_state(rules, nodes[0], room.start)
        _play(rules, agent, slots, nodes, seed, room.log, room.ends[min(game, len(room.ends) - 1)])
        result[VALUE] = result[FORESEEN] = score(rules, nodes[0]) + final_value(rules, nodes[0])
        result[PARTS], result[GAVE_UP] = nodes[0, MET], 0
        if agent.rate:
            learn(agent, result[VALUE])
            if game % _GAMES_A_STEP == _GAMES_A_STEP - 1:
                update(rules, agent)
        if job.foresight:
            copy_state(rules, room.start, nodes[0])
            _foresee(rules, agent, slots, room, seed, job.foresight, result)


@inlined
def _comes(rules: Rulebook, slots: Ints, nodes: State, seed: int, wanted: int, within: int) -> bool:
    state, place, found = nodes[1], 0, nodes[0, rules.hand + wanted] > 0
    copy_state(rules, nodes[0], state)
    for _ in range(within):
        kind, place = next_card(slots, state[rules.deck :], seed, place)
        state[rules.deck + kind] -= 1
        found |= kind == wanted
    return bool(found)


@part
def _play(rules: Rulebook, agent: Agent, slots: Ints, nodes: State, seed: int, log: Ints, ends: State) -> None:
    """Play the game in `nodes[0]` to its end."""
    state, place, turn, plans = nodes[0], 0, 0, 0
    log[0] = 0
    if agent.rate:
        remember(rules, agent, state, 0.0)
    while state[NEXT] != OVER:
        if state[NEXT] == CHANCE:
            kind, place = deal_next(rules, slots, state, seed, place)
            reveal(rules, state, kind)
            if log[0] + 1 < len(log):
                log[0] += 1
                log[log[0]] = kind
            continue
        turn, plans = state[TURN], plans + 1 if state[TURN] == turn else 1
        chosen, regret = plan(rules, agent, nodes, agent.nodes if plans < _PLANS_A_TURN else 0)
        if len(log) > 1:
            _log_moves(agent, chosen, log)
        copy_state(rules, nodes[chosen], state)
        if turn <= len(ends) and (state[TURN] > turn or state[NEXT] == OVER):
            copy_state(rules, state, ends[turn - 1])
        if agent.rate:
            remember(rules, agent, state, regret)


@inlined
def _log_moves(agent: Agent, chosen: int, log: Ints) -> None:
    moves, node = 0, chosen
    while node:
        moves, node = moves + 1, agent.parent[node]
    if log[0] + moves < len(log):
        log[0] += moves
        for back in range(moves):
            log[log[0] - back], chosen = agent.move[chosen], agent.parent[chosen]


@inlined
def _foresee(rules: Rulebook, agent: Agent, slots: Ints, room: Room, seed: int, budget: int, result: Floats) -> None:
    """The seer wins what the player won. For a kill, it tries each earlier turn as the last one, the first first."""
    turns = rules.turns
    for last in range(1 if rules.life else turns, turns + 1 - int(result[VALUE])):
        rules.turns = last
        verdict = foresee(rules, agent, room.relaxed, slots, room.nodes, room.tried, seed, budget)
        rules.turns = turns
        if verdict != LOST:
            result[FORESEEN], result[GAVE_UP] = turns + 1 - last, verdict == UNSETTLED
            return
