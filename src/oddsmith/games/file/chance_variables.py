"""What a chance variable may come up as, and how likely each value is."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from oddsmith.errors import OddsmithError
from oddsmith.games.file.game_syntax import Chance
from oddsmith.language import dice, reals, tree
from oddsmith.language.arithmetic import plain, written
from oddsmith.language.bags import is_bag, sort_key
from oddsmith.language.memo import remembered
from oddsmith.language.scalar import Compiler, Scope, placed
from oddsmith.language.tree import Item, Node, Value

MAX_BRANCHES = 1_000_000  # the moves of one state, or the outcomes of one move

Odds = Sequence[tuple[Item, Value]]  # each value that may come up, and its chance

_REMEMBERED = 100_000  # values, over all of the odds that one chance variable keeps


def odds_of(chance: Chance, compiler: Compiler) -> Callable[[Scope], Odds]:
    """A function that gives what may come up. It remembers that by the variables which matter."""
    if not chance.over:
        roll = _tabled(chance, compiler)
    else:
        roll = (_rolled if dice.is_random(chance.over) else _drawn)(chance.over, compiler.fitted(chance.over))
    return remembered_list(roll, chance.nodes())


def remembered_list(work: Callable[[Scope], Sequence[Any]], nodes: Sequence[Node]) -> Callable[[Scope], Sequence[Any]]:
    """`work`, keeping its latest lists by the values of the variables in `nodes`, on which alone they must depend."""
    return remembered(work, tree.free_names(*nodes), _REMEMBERED, len)


def _drawn(over: Node, compiler: Compiler) -> Callable[[Scope], Odds]:
    """One of a range's numbers, or of a bag's members."""
    values = compiler.values(over, MAX_BRANCHES)

    def roll(scope: Scope) -> Odds:
        if not (faces := values(scope)):
            cause = f"this {'range' if isinstance(over, tree.Range) else 'bag'} is empty, so nothing can come up"
            raise OddsmithError(cause, 'Give the move a "when" that rules this out.', over.place)
        if isinstance(faces, range):
            each = Fraction(1, len(faces))
            return [(face, each) for face in faces]
        return [*dice.chances(Counter(faces)).items()]

    return roll


def _rolled(over: Node, compiler: Compiler) -> Callable[[Scope], Odds]:
    def listed(weights: dice.Weights) -> Odds:
        chances = dice.chances(weights)
        return [(value, chances[value]) for value in sorted(map(reals.fraction, chances), key=sort_key)]

    return placed(listed, [dice.roller(over, compiler)], over.place)


def _tabled(chance: Chance, compiler: Compiler) -> Callable[[Scope], Odds]:
    def value_of(node: Node) -> Callable[[Scope], Item]:
        fitted = compiler.fitted(node)
        return fitted.bag(node) if is_bag(chance.table[0][0], compiler.bags) else fitted.exact(node)

    table = [(value_of(value), odds and compiler.fitted(odds).exact(odds)) for value, odds in chance.table]
    rest = any(odds is None for _, odds in table)

    def roll(scope: Scope) -> Odds:
        given = [odds(scope) if odds else 0 for _, odds in table]
        total, least = sum(given), min(given, default=0)
        if least < 0:
            raise OddsmithError(
                f"a chance is {written(least)}, which is below 0", "Keep each from 0 to 1.", chance.place
            )
        if total > 1 or (total < 1 and not rest):
            cause = f"the chances sum to {written(total)}, {'more than' if rest else 'not'} 1"
            remedy = "Lower one of them." if rest else 'Correct one, write thirds as "1/3", or make one of them "rest".'
            raise OddsmithError(cause, remedy, chance.place)
        shares = [share if odds else plain(1 - total) for (_, odds), share in zip(table, given, strict=True)]
        return [(value(scope), share) for (value, _), share in zip(table, shares, strict=True) if share]

    return roll
