"""Playing seeded games: the one kernel for learning, simulation, foresight and replay."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from oddsmith.decks.counting.card_stream import mixed, next_card, uniform
from oddsmith.decks.goldfish.player.agent import (
    ENDED,
    MAX_HAND,
    MAX_MOVES,
    MAX_NODES,
    MAX_TRACE,
    PASSED,
    REACHED,
    Agent,
    Desk,
    Position,
    Trace,
)
from oddsmith.decks.goldfish.player.foresight import LOST, UNSETTLED, deal_next, foresee
from oddsmith.decks.goldfish.player.lookahead import best_end
from oddsmith.decks.goldfish.player.network import learn, look, luck_of, update
from oddsmith.decks.goldfish.player.opening import DealRules, open_game
from oddsmith.decks.goldfish.player.planner import CHOOSE, COMPARE, MOST_FORCED, MOVES_A_STATE, go_on, plan, way_out
from oddsmith.decks.goldfish.rules.counts import copy, final_value, score
from oddsmith.decks.goldfish.rules.mana import available_mana
from oddsmith.decks.goldfish.rules.plays import EVERY_PAYMENT
from oddsmith.decks.goldfish.rules.rulebook import Rulebook
from oddsmith.decks.goldfish.rules.state import (
    BOARD,
    CHANCE,
    COMMAND,
    HAND,
    LOT,
    MAX_KINDS,
    MAX_PIECES,
    NONE,
    OVER,
    PLAYER,
    TOKEN,
    Move,
    State,
)
from oddsmith.decks.goldfish.rules.turns import advance, legal_moves, make_move, reveal, reveals_prize
from oddsmith.support.kernels import inlined, lean_kernel, part
from oddsmith.support.records import Bytes, Floats, Ints, Short, Shorts

# The columns of a game's result.
VALUE = 0
EXPECTED = 1  # the value that the player expected from the hand that it kept
LUCK = 2  # which has a mean of 0
FORESEEN = 3  # the seer's value
GAVE_UP = 4  # 1 if the seer's search ran out
PARTS = 5  # the parts of the goal that were met, as bits
TAKEN = 6  # mulligans
PARTED = 7  # the cards of the last hand that went on the bottom or aside, as bits
SHOWN = 8  # cards that chance revealed after the deal
DRIFT = 9  # for a traced game: by how much its plans changed the network's estimate, up or down
DEALT = 10  # From here on are the kinds of the cards in that hand.
COLUMNS = DEALT + MAX_HAND

# What a job does: play games, only deal them, take one step from the desk's first state, or one step of learning.
PLAYS, DEALS, STEPS, LEARNS = range(4)

_PLANS_A_TURN = 60  # after which the player stops what may be an endless loop
_MOST_PLANS = 2_000
_LOTS, _MADE_UP = 1 << 41, 1 << 42  # where a game's stream has the draws by lot, and the seeds for `lookahead`


class Job(NamedTuple):
    """The games from number `first` under `seed`. The seer has `foresight` steps for each game, or none.

    The luck of a game's hand is measured against `other_hands` hands; with none, no luck is measured. If `wanted` is a
    kind, only games count in which one is in the opening hand or among the next `within` cards.
    """

    seed: int
    first: int = 0
    task: int = PLAYS
    foresight: int = 0
    other_hands: int = 0
    wanted: int = -1
    within: int = 0
    looks_ahead: bool = False


class TurnEnd:
    """A game as one turn has ended, and the next has begun but for its draw. A commander that waits is `held`."""

    score: float
    damage: int
    mana: int  # that the board makes each turn
    colours: int  # the sources of each colour, a byte each
    over: int
    held: Annotated[Bytes, MAX_KINDS]
    fielded: Annotated[Bytes, MAX_KINDS]
    castable: Annotated[Bytes, MAX_KINDS]  # 1 if some line of play that was tried on this turn could cast the kind


class Logged:
    """A `move` that was made in a `state`, or if chance was to decide there, the kind `move.piece` that it revealed."""

    move: Move
    mana: Short
    paid_by: Annotated[Shorts, MAX_PIECES]
    state: State


class Notebook(NamedTuple):
    """What is written down where there is room: `ends[game * turns + turn - 1]`, `traces[game]`, and a `log`."""

    ends: Sequence[TurnEnd]
    log: Sequence[Logged]
    traces: Sequence[Trace]


@lean_kernel
def play_games(
    rules: Rulebook, agent: Agent, desk: Desk, spare: Desk, deal: DealRules, slots: Ints, undealt: State, job: Job,
    notebook: Notebook, results: Floats,
) -> None:  # fmt: skip
    """Fill a row of `results` for each game. The `spare` desk is for looking ahead."""
    if job.task == STEPS:
        _step(rules, desk)
    elif job.task == LEARNS:
        for trace in range(len(notebook.traces)):
            learn(rules, agent, desk, notebook.traces[trace])
        update(rules, agent)
    for game in range(len(results)):
        result, seed = results[game], mixed(job.seed, job.first + game)
        result[LUCK] = 0
        for other in range(job.other_hands):
            result[LUCK] -= (
                _open(rules, agent, desk, deal, slots, undealt, mixed(seed, -2 - other), job)[0] / job.other_hands
            )
        result[EXPECTED], seed = _open(rules, agent, desk, deal, slots, undealt, seed, job)
        result[TAKEN], result[PARTED] = desk.taken, desk.parted
        for at in range(MAX_HAND):
            result[DEALT + at] = desk.dealt[at]
        if job.task == DEALS:
            continue
        state, traces = desk.state[0], len(notebook.traces) > 0
        if traces:
            notebook.traces[game].count = 0
            look(rules, agent, desk, state, _traced(notebook.traces[game], REACHED, 0.0).sight)
        advance(rules, state)
        if job.foresight:
            copy(rules, state, desk.start)
        luck = _play(rules, agent, desk, spare, slots, seed, job, notebook, game)
        result[VALUE] = result[FORESEEN] = score(rules, state) + final_value(rules, state)
        result[LUCK] += (luck + result[EXPECTED]) * (job.other_hands > 0)
        result[PARTS], result[GAVE_UP], result[SHOWN], result[DRIFT] = state.met, 0, desk.shown, desk.drift
        if traces:
            _traced(notebook.traces[game], ENDED, 0.0).value = result[VALUE]
        if job.foresight:
            _foresee(rules, desk, slots, seed, job.foresight, result)


@inlined
def _step(rules: Rulebook, desk: Desk) -> None:
    """Make the first of the desk's moves, if it has `found` one, and list the moves that there are then."""
    state = desk.state[0]
    if not desk.found:
        advance(rules, state)
    elif state.next == CHANCE:
        reveal(rules, state, desk.moves[0].piece)
    else:
        make_move(rules, state, desk.moves[0])
    desk.found = legal_moves(rules, state, EVERY_PAYMENT, desk.moves[:MOVES_A_STATE]) if state.next == PLAYER else 0


@part
def _open(
    rules: Rulebook, agent: Agent, desk: Desk, deal: DealRules, slots: Ints, undealt: State, seed: int, job: Job
) -> tuple[float, int]:
    """The value that the player expects of a game that the job wants, and that game's seed."""
    while True:
        value, state, place, comes = open_game(rules, agent, desk, deal, slots, undealt, seed), desk.state[1], 0, False
        for index in range(desk.state[0].pieces if job.wanted >= 0 else 0):
            comes |= desk.state[0].piece[index].kind == job.wanted
        for _ in range(job.within):
            kind, place = next_card(slots, state.shuffled, seed, place)
            state.shuffled[kind] -= 1
            comes |= kind == job.wanted
        if comes or job.wanted < 0:
            return value, seed
        seed = mixed(seed, -1)


@inlined
def _play(
    rules: Rulebook, agent: Agent, desk: Desk, spare: Desk, slots: Ints, seed: int, job: Job, notebook: Notebook,
    game: int,
) -> float:  # fmt: skip
    """Play the game in the desk's first state to its end, and give the luck of its cards."""
    state, logs, traces, ends = desk.state[0], len(notebook.log) > 0, len(notebook.traces) > 0, game * rules.turns
    place = 0  # in the stream of cards
    turn, plans = 0, 0  # the turn of the last plan, and how many were made in it
    ended = 0  # turns whose end is in the notebook
    luck, regret = 0.0, 0.0
    desk.logged, desk.shown, desk.drift, desk.watching = 0, 0, 0.0, len(notebook.ends) > 0
    for kind in range(rules.kinds * desk.watching):
        desk.castable[kind] = 0
    for decision in range(_MOST_PLANS):
        while ended < (rules.turns if state.next == OVER else state.turn - 1) and ends + ended < len(notebook.ends):
            _write_end(rules, agent, desk, state, notebook.ends[ends + ended], ended + 1)
            ended += 1
        if state.next == OVER:
            break
        if state.next == CHANCE:
            kind, place = deal_next(rules, slots, state, seed, place)
            if (traces or job.other_hands) and not reveals_prize(rules, state):
                sight = desk.sight
                if traces:
                    position, regret = _traced(notebook.traces[game], REACHED, regret), 0.0
                    sight, position.revealed = position.sight, kind
                    for each in range(rules.kinds):
                        position.library[each] = state.shuffled[each]
                look(rules, agent, desk, state, sight)
                luck += luck_of(rules, agent, desk, state.shuffled, sight, kind)
            desk.moves[0].piece, desk.shown = kind, desk.shown + 1
            _take(rules, desk, notebook, desk.moves[0])
            continue
        if state.next == LOT or logs:
            found = legal_moves(rules, state, agent.payments, desk.moves[:MOVES_A_STATE])
            if state.next == LOT or found == 1:
                _take(rules, desk, notebook, desk.moves[int(found * uniform(seed, _LOTS + decision))])
                continue
        found = go_on(rules, desk, state, agent.payments, 0)
        if not found:
            continue
        turn, plans = state.turn, plans + 1 if state.turn == turn else 1
        if plans > _PLANS_A_TURN:
            _take(rules, desk, notebook, desk.moves[way_out(rules, desk, 0, found)])
            continue
        purpose = COMPARE if job.looks_ahead else CHOOSE
        chosen, value, lost = plan(rules, agent, desk, found, mixed(seed, decision), purpose)
        regret += lost
        if job.looks_ahead and desk.nodes:
            chosen = best_end(rules, agent, desk, spare, slots, mixed(seed, _MADE_UP + desk.shown))
        if traces:
            desk.drift += abs(value - _trace_line(rules, agent, desk, notebook.traces[game], chosen, value))
        if logs:
            _retrace(rules, agent, desk, notebook, chosen)
        elif chosen:
            copy(rules, desk.state[chosen], state)
    state.next = OVER
    desk.moves[0].piece = NONE
    if logs:
        _take(rules, desk, notebook, desk.moves[0])
    return luck


@part
def _traced(trace: Trace, sort: int, regret: float) -> Position:
    """A new position at the end of the trace, or if that is full its last one."""
    trace.count = min(trace.count + 1, MAX_TRACE)
    position = trace.position[trace.count - 1]
    position.sort, position.regret, position.revealed = sort, regret, -1
    return position


@inlined
def _trace_line(rules: Rulebook, agent: Agent, desk: Desk, trace: Trace, chosen: int, value: float) -> float:
    """Add to the trace the states on the way to the `chosen` node, so that the network learns which are promising.

    That node has this `value`. Gives the value of the first state.
    """
    while chosen and trace.count < MAX_TRACE * 3 // 4:
        chosen = desk.node[chosen].parent
        value = look(rules, agent, desk, desk.state[chosen], _traced(trace, PASSED, 0.0).sight)
    return value


@part
def _take(rules: Rulebook, desk: Desk, notebook: Notebook, move: Move) -> None:
    """Make a move in the desk's first state, or reveal its card, and log it if there is room."""
    state, logs = desk.state[0], desk.logged < len(notebook.log)
    if logs:
        entry = notebook.log[desk.logged]
        copy(rules, state, entry.state)
        entry.move, entry.mana = move, available_mana(rules, state)
        state.paid_by[:] = 0
    if state.next == CHANCE:
        reveal(rules, state, move.piece)
    elif state.next != OVER:
        make_move(rules, state, move)
    if logs:
        for index in range(MAX_PIECES):
            notebook.log[desk.logged].paid_by[index] = state.paid_by[index]
        desk.logged += 1


@inlined
def _retrace(rules: Rulebook, agent: Agent, desk: Desk, notebook: Notebook, chosen: int) -> None:
    """Make the moves that lead to the `chosen` node one by one, forced ones included, so that each is logged."""
    state, steps, spare = desk.state[0], 0, desk.moves[MAX_MOVES - MOVES_A_STATE :]
    while chosen and steps < MAX_NODES:
        desk.node[steps].place, chosen = desk.node[chosen].move, desk.node[chosen].parent
        steps += 1
    for step in range(steps - 1, -1, -1):
        _take(rules, desk, notebook, desk.moves[desk.node[step].place])
        for _ in range(MOST_FORCED):
            if state.next != PLAYER or legal_moves(rules, state, agent.payments, spare) != 1:
                break
            _take(rules, desk, notebook, spare[0])


@inlined
def _write_end(rules: Rulebook, agent: Agent, desk: Desk, state: State, end: TurnEnd, turn: int) -> None:
    decides, state.next = state.next, PLAYER
    look(rules, agent, desk, state, desk.sight)
    state.next = decides
    end.score, end.damage, end.over = score(rules, state), state.damage, decides == OVER
    end.mana, end.colours = desk.sight.mana, desk.sight.colours
    for kind in range(rules.kinds):
        end.castable[kind] = desk.castable[kind] >> turn & 1
    for index in range(state.pieces):
        piece = state.piece[index]
        end.held[piece.kind] += piece.zone == HAND or piece.zone == COMMAND
        end.fielded[piece.kind] += piece.zone == BOARD and not piece.marks & TOKEN


@inlined
def _foresee(rules: Rulebook, desk: Desk, slots: Ints, seed: int, budget: int, result: Floats) -> None:
    """The seer wins what the player won. For a kill, it then tries for one turn sooner, and so on until it fails."""
    for last in range(rules.turns - int(result[VALUE]), 0 if rules.life else rules.turns - 1, -1):
        verdict = foresee(rules, desk, slots, seed, last, budget)
        if verdict == LOST:
            return
        result[FORESEEN], result[GAVE_UP] = rules.turns + 1 - last, verdict == UNSETTLED
