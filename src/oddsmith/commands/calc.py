"""`calc`: the value of an expression, or the odds of a roll of dice."""

from functools import partial
from typing import Annotated, Unpack

from oddsmith.answers import Table
from oddsmith.commands import sweeps
from oddsmith.commands.options import Option, SweepOptions, command
from oddsmith.language.calculator import answers
from oddsmith.language.parser import parse_formula
from oddsmith.support.workers import parallel_map


@command
def calc(
    expression: Annotated[str, Option("arithmetic, dice, HG(deck, successes, drawn, k, op) and sums", "EXPRESSION")],
    **options: Unpack[SweepOptions],
) -> Table:
    """Work out an expression exactly, or the odds of a roll of dice.

    Examples:
        oddsmith calc 'HG(75, 4, 7, 1, >=)'
        oddsmith calc 'HG(60, N, 7, 2, >=)' --set N=20..26
        oddsmith calc 'sum(1 / 2**i for i in 1..10)'
        oddsmith calc '2d6 >= 7'
        oddsmith calc 'sum(highest(3, roll(4, 6)))'
    """
    points = sweeps.points(sweeps.variables(options.get("set")))
    work = partial(answers, parse_formula(expression))
    results = parallel_map(work, points, "Sweeping", options.get("jobs"), options.get("cluster"))
    return Table("calc", expression, tuple(row for rows in results for row in rows))
