"""Pictures for `compare`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from oddsmith.answers import Answer, Table, bounded, exact
from oddsmith.display.cells import cell_text
from oddsmith.display.charts import by_params, marks
from oddsmith.display.charts.game_charts import tree_panels
from oddsmith.display.charts.marks import Axes, Dot, distinct, name
from oddsmith.display.charts.theme import Look, Spec, plain
from oddsmith.gambles.table.payoffs import SWITCHING
from oddsmith.support.groups import grouped

_PAYOFF_COLUMNS = 24
_UNSEEN = 0.002  # of a total's spread, at either end


def panels(table: Table, look: Look) -> list[Spec]:
    by_measure = grouped(table.rows, lambda row: row.measure)
    if "payoffs" not in table.tables:
        measures = [measure for measure in table.tables if measure in by_measure]
        return [panel for measure in measures for panel in _swept(table, by_measure[measure], look)]
    means = by_measure["mean"]
    playable = {option for option, *_ in table.tables["payoffs"].rows}
    ranked = sorted([row for row in means if row.params["option"] in playable], key=lambda row: not row.best)
    options = [str(row.params["option"]) for row in means if row in ranked[: by_params.MOST_SERIES - 1]]
    if len(means) > 1 or "plays" in by_measure:
        look = look.beside(name(row.params["option"]) for row in [*means, *by_measure.get("plays", [])])
    found = [*_goal(by_measure, look), *_progress(table, [*options, SWITCHING], look)]
    if "certain" in by_measure:
        dots = [Dot(row.params["option"], "as good as", row) for row in by_measure["certain"]]
        dots += [Dot(row.params["option"], "mean", row.marked(False)) for row in means]
        bars = by_params.some_bars(look, dots, Axes("", "Payoff"), [look.colours[0], look.muted])
        found.append(look.titled(bars, "The sure payoff that is as good"))
    if not found and len(means) > 1:
        bars = by_params.some_bars(look, [Dot(row.params["option"], "", row) for row in means], Axes("", "Mean payoff"))
        found.append(look.titled(bars, "What a play pays on average"))
    totals = _totals(table, by_measure.get("spread", []), options, look)
    return [*_tree(table, look), *found, _payoffs(table, options, look), *totals]


def _tree(table: Table, look: Look) -> Iterator[Spec]:
    """Nothing if the rows' paths do not join into one tree, as some nodes then have no value."""
    sheet = table.tables.get("tree")
    if sheet and all(row[sheet.columns.index("value")] is not None for row in sheet.rows):
        yield from tree_panels(sheet, look)


def _swept(table: Table, rows: Sequence[Answer], look: Look) -> Iterator[Spec]:
    title = table.tables[rows[0].measure].title
    axes = by_params.varying(rows)
    rows = rows if "option" in axes else [row.marked(False) for row in rows]
    variables = [key for key in axes if key != "option"]
    if len(variables) != 2 or "option" not in axes:
        for panel in by_params.pictures(rows, look, "Chance" if rows[0].percent else title):
            yield panel if "title" in panel else look.titled(panel, title)
        return
    across, down = (set(marks.thinned(axes[key], 60)) for key in variables)
    records = []
    for (x, y), same in grouped(rows, lambda row: tuple(row.params[key] for key in variables)).items():
        if x in across and y in down:
            best = [row for row in same if row.best]
            winner = name(best[0].params["option"]) if len(best) == 1 else "(a tie)"
            records.append({"x": name(x), "row": name(y), "series": winner, "label": marks.brief((best or same)[0])})
    yield look.titled(marks.regions(look, records, Axes(variables[0], "Best option", variables[1])), title)


def _goal(by_measure: dict[str, list[Answer]], look: Look) -> Iterator[Spec]:
    if "plays" not in by_measure:
        return
    if not any(row.best for row in by_measure["plays"]):
        dots = [Dot(row.params["option"], "", row) for row in by_measure["ever"]]
        yield look.titled(by_params.some_bars(look, dots, Axes("", "Chance")), "The chance of ever getting there")
        return
    true, shortcut, title = ("plays", "shortcut", "Mean plays")
    if "cost" in by_measure:
        true, shortcut, title = ("cost", "shortcut_cost", "Mean cost")
    dots = [Dot(row.params["option"], "true", row) for row in by_measure[true]]
    dots += [Dot(row.params["option"], "shortcut (goal / mean)", row.marked(False)) for row in by_measure[shortcut]]
    yield look.titled(
        by_params.some_bars(look, dots, Axes("", title), [look.colours[0], look.muted]), "What the goal takes"
    )


def _progress(table: Table, options: Sequence[str], look: Look) -> Iterator[Spec]:
    sheet = table.tables.get("progress")
    dots = [
        Dot(play, option, bounded("chance", {}, chance, chance, percent=True))
        for option, play, chance in (sheet.rows if sheet else ())
        if option in options and isinstance(option, str) and isinstance(play, int) and isinstance(chance, float)
    ]
    if sheet and dots:
        every_play = max(int(dot.x) for dot in dots) <= 40
        yield look.titled(marks.lines(look, dots, Axes("Plays", "Chance"), "step-after" * every_play), sheet.title)


def _payoffs(table: Table, options: Sequence[str], look: Look) -> Spec:
    """A small picture for each option, side by side as far as they fit."""
    outcomes: dict[str, list[Dot]] = {option: [] for option in options}
    for option, payoff, chance in table.tables["payoffs"].rows:
        if option in outcomes and isinstance(payoff, int | Fraction) and isinstance(chance, Fraction):
            outcomes[str(option)].append(Dot(payoff, "", exact("chance", {}, chance, percent=True)))
    shown = {option: by_params.binned(dots, _PAYOFF_COLUMNS) for option, dots in outcomes.items()}
    column = max(40, *(7 * len(cell_text(dot.x)) + 6 for dots in shown.values() for dot in dots))
    across = max(1, min(len(options), (look.inner + 70) // (column * max(map(len, shown.values())) + 70)))
    small = look._replace(width=(look.inner + 66) // across + 19, labels=0)
    pictures = []
    for colour, (option, dots) in zip(look.colours, shown.items(), strict=False):
        picture: Spec = marks.columns(small, dots, Axes("Payoff", "Chance"), 110, [colour]) | {"width": small.inner}
        picture["layer"][0]["encoding"]["y"]["scale"] |= {"domain": [0, 1.15], "nice": False}
        picture["layer"][0]["encoding"]["y"]["axis"]["values"] = [0, 0.5, 1]
        heading = {"text": plain(option), "fontSize": 12, "fontWeight": "normal", "limit": small.inner}
        pictures.append(picture | {"title": heading | {"anchor": "middle", "frame": "group"}})
    apart = {"scale": {"color": "independent"}}
    return look.titled({"concat": pictures, "columns": across, "spacing": 14, "resolve": apart}, "What one play pays")


def _totals(table: Table, rows: Sequence[Answer], options: Sequence[str], look: Look) -> Iterator[Spec]:
    rows = [row for row in rows if row.params["option"] in options]
    if not rows:
        return
    title = table.tables["totals"].title
    if len(distinct(row.params["outcome"] for row in rows)) * len(options) <= 30:
        dots = sorted((Dot(row.params["outcome"], row.params["option"], row) for row in rows), key=lambda dot: dot.x)
        yield look.titled(marks.columns(look, dots, Axes("Total", "Chance"), series=list(map(name, options))), title)
        return
    dots = []
    for option, same in grouped(rows, lambda row: row.params["option"]).items():
        tails = list(accumulate(row.value for row in reversed(same)))[::-1]
        for row, tail, after in zip(same, tails, [*tails[1:], 0.0], strict=True):
            if tail > _UNSEEN and after < 1 - _UNSEEN:
                dots.append(Dot(row.params["outcome"], option, bounded("chance", {}, after, after, percent=True)))
                if tail >= 1 - _UNSEEN:
                    dots.insert(-1, dots[-1]._replace(answer=bounded("chance", {}, tail, tail, percent=True)))
    yield look.titled(marks.lines(look, dots, Axes("Total", "Chance of more than this"), "step-after"), title)
