"""`compare`: which gamble is best, and what a goal will cost."""

from typing import Annotated, Unpack

from oddsmith.answers import Table, exact
from oddsmith.commands import sweeps
from oddsmith.commands.options import Number, Option, Source, SweepOptions, command
from oddsmith.gambles.bounds import answer, square_root
from oddsmith.gambles.reading import read


@command
def compare(
    table: Annotated[Source | bytes, Option("a CSV file or workbook with option, payoff and probability", "FILE")],
    *,
    goal: Annotated[Number | None, Option("the total to reach", "G")] = None,
    cost: Annotated[Number | None, Option("the price of one play, with --goal", "C")] = None,
    plays: Annotated[Number | None, Option("the number of plays", "N")] = None,
    minimize: Annotated[bool, Option("the lowest mean is best")] = False,
    normalize: Annotated[bool, Option("treat the probabilities as weights")] = False,
    **options: Unpack[SweepOptions],
) -> Table:
    """Compare gambles: which pays best, and what a goal will cost.

    Examples:
        oddsmith compare examples/gambles/arcade.csv
    """
    payoffs = read(table)
    rows = []
    for point in sweeps.points(sweeps.variables(options.get("set"))):
        gambles = payoffs.gambles(point, normalize)
        best = (min if minimize else max)(gamble.mean for gamble in gambles.values())
        for option, gamble in gambles.items():
            params = {**point, "option": option}
            rows.append(exact("mean", params, gamble.mean).marked(gamble.mean == best))
            rows.append(answer("sd", params, square_root(gamble.variance)))
            rows.append(exact("loss", params, gamble.loss, percent=True))
    return Table("compare", "Which option is best?", tuple(rows), payoffs.notes, payoffs.warnings)
