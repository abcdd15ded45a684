"""The solver's plain twin: random small games, valued by trying every policy in fractions."""

import math
import random
from fractions import Fraction
from itertools import product

UNDEFINED = None


class TableGame:
    """`table[state]` is a payoff, or a list of moves, each a list of (chance, next, reward)."""

    def __init__(self, table, goal="max", never=0, rivals=()):
        self.table, self.goal, self.never, self.rivals = table, goal, never, rivals

    def __repr__(self):
        return f"TableGame({self.table}, {self.goal!r}, {self.never}, {self.rivals})"

    def start(self):
        return 0

    def payoff(self, state):
        return None if isinstance(self.table[state], list) else self.table[state]

    def moves(self, state):
        return range(len(self.table[state]))

    def outcomes(self, state, move):
        return self.table[state][move]

    def opponent(self, state):
        return state in self.rivals

    def maximises(self, state):
        return (self.goal == "max") != (state in self.rivals)


def random_game(seed):
    rng = random.Random(seed)
    playing, ends = rng.randint(1, 5), rng.randint(1, 2)
    rewards = rng.choice([[0], [0, 0, 1], [0, 0, -1], [0, 0, 0, 1, -2], [1, -1, -3, 2], [-1, -2], [0, 0, 0, 0, 3, -3]])

    def move():
        weights = [rng.randint(1, 3) for _ in range(rng.choice([1, 1, 2, 3]))]
        return [(Fraction(w, sum(weights)), rng.randrange(playing + ends), rng.choice(rewards)) for w in weights]

    table = [[move() for _ in range(rng.choice([1, 2, 2, 3]))] for _ in range(playing)]
    rivals = [state for state in range(playing) if seed % 2 and rng.random() < 0.5]
    never = rng.choice([0, 0, 0, 1, Fraction(-1, 3), math.inf, -math.inf])
    return TableGame(table + [rng.randint(-2, 2) for _ in range(ends)], rng.choice(["max", "min"]), never, rivals)


def policy_values(game, policy):
    """What each state of `policy` is worth when its moves are played."""
    rows = {state: game.table[state][move] for state, move in policy.items()}
    reach = {state: _reachable(state, rows) for state in rows}
    fixed = {state: game.table[state] for near in reach.values() for state in near if state not in rows}
    for state, near in reach.items():
        if all(other in rows and state in reach[other] for other in near):
            fixed[state] = _forever(sorted(near), rows, game.never)
    values = dict(fixed)
    for state in rows.keys() - fixed.keys():
        odd = {
            fixed[other] for other in reach[state] & fixed.keys() if fixed[other] in (UNDEFINED, math.inf, -math.inf)
        }
        if odd:
            values[state] = odd.pop() if len(odd) == 1 else UNDEFINED
    unknown = sorted(rows.keys() - values.keys())
    matrix = [[(s == t) - sum(p for p, to, _ in rows[s] if to == t) for t in unknown] for s in unknown]
    sums = [sum(p * (reward + values.get(to, 0)) for p, to, reward in rows[s]) for s in unknown]
    return values | dict(zip(unknown, _solved(matrix, sums), strict=True))


def value_range(game, states):
    """Each state's value if undefined play counted as -inf, and as +inf; and whether there is any such play."""
    sides = [[state for state in states if game.maximises(state) == side] for side in (True, False)]
    mine, theirs = ([dict(zip(own, ms, strict=True)) for ms in product(*map(game.moves, own))] for own in sides)
    grid = [[policy_values(game, one | other) for other in theirs] for one in mine]

    def value(state, otherwise):
        return max(min(otherwise if v[state] is UNDEFINED else v[state] for v in row) for row in grid)

    ranges = {state: (value(state, -math.inf), value(state, math.inf)) for state in states}
    aheads = [{ranges[to][0] for _, to, _ in move if to in ranges} for state in states for move in game.table[state]]
    torn = any({math.inf, -math.inf} <= ahead for ahead in aheads)
    return ranges, torn or any(UNDEFINED in values.values() for row in grid for values in row)


def playing_states(game):
    rows = {s: [o for move in moves for o in move] for s, moves in enumerate(game.table) if isinstance(moves, list)}
    return sorted(_reachable(0, rows) & rows.keys())


def _reachable(state, rows):
    seen = [state]
    for here in seen:
        seen += {to for _, to, _ in rows.get(here, ())} - set(seen)
    return set(seen)


def _forever(states, rows, never):
    if not any(reward for state in states for _, _, reward in rows[state]):
        return never
    balance = [[(s == t) - sum(p for p, to, _ in rows[s] if to == t) for s in states] for t in states[1:]]
    shares = _solved([*balance, [1] * len(states)], [0] * len(balance) + [1])
    mean = sum(share * p * reward for share, s in zip(shares, states, strict=True) for p, _, reward in rows[s])
    total = math.copysign(math.inf, mean)
    return UNDEFINED if not mean or total == -never else total


def _solved(matrix, sums):
    rows = [[*map(Fraction, row), Fraction(total)] for row, total in zip(matrix, sums, strict=True)]
    for n in range(len(rows)):
        rows[n:] = sorted(rows[n:], key=lambda row: not row[n])
        pivot = [cell / rows[n][n] for cell in rows[n]]
        rows = [
            pivot if m == n else [a - row[n] * b for a, b in zip(row, pivot, strict=True)] for m, row in enumerate(rows)
        ]
    return [row[-1] for row in rows]
