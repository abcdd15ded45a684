"""Which engine solves a game: fractions for a small one, and floats with proven bounds for a large one."""

from oddsmith.errors import OddsmithError
from oddsmith.games.exploring import Explorer
from oddsmith.games.filegame import FileGame
from oddsmith.games.limits import Limits
from oddsmith.games.protocol import Model
from oddsmith.games.solutions import ExactSolution, Solution
from oddsmith.solving.exact import solve_exactly
from oddsmith.solving.graph import UndefinedError

SMALL_OUTCOMES = 40_000
SMALL_BITS = 20_000  # in the denominator of any state's value

_GLANCE = 3_000  # outcomes that are explored before looking for layers


def solve_game(game: Model, exact: bool = False, max_states: int | None = None) -> Solution:
    limits = Limits.of(max_states)
    explorer = Explorer(game, limits)
    try:
        if exact:
            explorer.run()
        elif not explorer.run(_GLANCE) and (layered := _by_layers(game, limits)):
            return layered
        if explorer.run(SMALL_OUTCOMES) and (solution := _in_fractions(explorer, None if exact else SMALL_BITS)):
            return solution
        return _in_floats(explorer)
    except MemoryError:
        raise OddsmithError("this game does not fit in memory", "Make it smaller with --set.") from None


def _in_fractions(explorer: Explorer, most_bits: int | None) -> Solution | None:
    try:
        solved = solve_exactly(explorer.graph(), most_bits)
    except UndefinedError as error:
        raise error.shown(explorer.game.show(explorer.states[error.state])) from None
    return solved and ExactSolution(explorer, solved)


def _by_layers(game: Model, limits: Limits) -> Solution | None:
    if not isinstance(game, FileGame) or len(game.variables) == 1 or not (counter := game.rules.counter()):
        return None
    from oddsmith.games.layers import solve_layers

    return solve_layers(game, counter, limits, SMALL_OUTCOMES)


def _in_floats(explorer: Explorer) -> Solution:
    from oddsmith.games.large import solve_large

    return solve_large(explorer)
