"""The distribution of the final result, rewards and payoff together, when both sides play their best."""

from collections import defaultdict
from fractions import Fraction

from oddsmith.games.protocol import Outcome, State
from oddsmith.games.solutions import Solution
from oddsmith.language.tree import Value
from oddsmith.solving.chains import absorption
from oddsmith.solving.graph import Move, Policy, loops, move_of

MAX_RESULT_STEPS = 50_000  # outcomes that are followed, each from a state with a total of rewards so far

_SOURCE = -1


def distribution(solution: Solution, most: int = MAX_RESULT_STEPS) -> dict[Value | float, Value] | None:
    """The exact chance of each result. None if there is no end to the results, or the work would pass `most` steps."""
    game = solution.game
    played: dict[State, list[Outcome]] = {}
    positions: list[tuple[State, Value]] = [(game.start, 0)]
    numbers, parents = {positions[0]: 0}, [_SOURCE]
    chain: Policy = {_SOURCE: Move(0, 0, {0: Fraction(1)}, True)}
    results: dict[int, Value | float] = {}
    for number, (state, total) in enumerate(positions):
        if state in played and _descends(number, positions, parents):
            return None
        if state not in played:
            if (payoff := game.payoff(state)) is not None:
                results[number] = total + payoff
                continue
            played[state] = game.outcomes(state, game.moves(state)[solution.best(state)[0]])
        if (most := most - len(played[state])) < 0:
            return None
        onward = []
        for outcome in played[state]:
            if (position := (outcome.state, total + outcome.reward)) not in numbers:
                numbers[position] = len(positions)
                positions.append(position)
                parents.append(number)
            onward.append((Fraction(outcome.chance), numbers[position], 0))
        chain[number] = move_of(0, onward)
    for loop in loops({number: [move] for number, move in chain.items()}):
        for number in loop:
            del chain[number]
            results[number] = game.never if isinstance(game.never, float) else positions[number][1] + game.never
    chances: dict[Value | float, Value] = defaultdict(int)
    for number, chance in absorption(chain, _SOURCE).items():
        chances[results[number]] += chance
    return dict(sorted(chances.items()))


def _descends(number: int, positions: list[tuple[State, Value]], parents: list[int], reach: int = 20) -> bool:
    """Whether play has lately been in this state with another total: that cycle can be repeated without end."""
    ancestor = number
    for _ in range(reach):
        if (ancestor := parents[ancestor]) == _SOURCE:
            break
        if positions[ancestor][0] == positions[number][0]:
            return True
    return False
