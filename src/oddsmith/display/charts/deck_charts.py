"""Pictures for `deck`, `report`, `goldfish` and `tune`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from oddsmith.answers import Answer, Param, Table
from oddsmith.decks.cards.costs import parse_cost
from oddsmith.decks.cards.game_rules import rules_for
from oddsmith.decks.goldfish.question import DEFAULT_TURN
from oddsmith.decks.lists.parsed_list import MAIN
from oddsmith.display.charts import by_params, marks
from oddsmith.display.charts.marks import Axes, Dot, name
from oddsmith.display.charts.theme import Look, Spec
from oddsmith.display.layout import stated
from oddsmith.support.groups import grouped

_CASES = {
    "live": "live: drawn, castable",
    "dead": "dead: drawn, not castable",
    "missed": "missed: castable, not drawn",
    "neither": "neither",
}
_MOST_CARDS = 120
_MOST_TAGS = 12
_MOST_SETTINGS = 12
_REPORTED = {
    "opens": "At least one by turn 1",
    "on_curve": "A card of just that cost on each turn",
    "drawn": "Drawing a copy",
    "lands": "Lands in the opening hand",
    "land_drop": "Making each land drop",
}


def contents(table: Table, look: Look) -> list[Spec]:
    """The curve of costs and the commonest tags; where neither is known, the copies of each card."""
    sheet, rules = table.tables["cards"], rules_for(str(table.tables["list"].rows[0][1]) or None)
    cards: list[dict[str, Any]] = [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]
    costs, tags, copies = Counter[int](), Counter[str](), Counter[str]()
    for card in cards:
        if card["zone"] == MAIN and isinstance(card["count"], int):
            costs.update({parse_cost(card["cost"], rules).total: card["count"]} if card["cost"] else {})
            tags.update(dict.fromkeys(card["tags"].split(), card["count"]))
            copies[card["card"]] += card["count"]
    look = look.beside(tag for tag, _ in tags.most_common(_MOST_TAGS))
    found = []
    if costs:
        totals = sorted({*range(min(costs), min(max(costs), 20)), *costs})
        curve = [Dot(total, "", marks.counted(costs[total])) for total in totals]
        found.append(look.titled(marks.columns(look, curve, Axes("Cost", "Cards"), 180), "The curve"))
    title, counts = (
        ("Tags", tags.most_common(_MOST_TAGS)) if costs or len(tags) > 2 else ("Copies", copies.most_common())
    )
    if dots := [Dot(label, "", marks.counted(count)) for label, count in counts]:
        found.append(look.titled(by_params.some_bars(look, dots, Axes("", "Cards")), title))
    return found


def report(table: Table, look: Look) -> list[Spec]:
    by_measure = grouped(table.rows, lambda row: row.measure)
    cases = [row for row in table.rows if row.measure in _CASES]
    look = look.beside(name(row.params["card"]) for row in table.rows if "card" in row.params)
    found = (
        [_cases(sorted(cases, key=_order(table)), look)] if any(row.value for row in by_measure.get("dead", ())) else []
    )
    for measure, title in _REPORTED.items():
        rows = by_measure.get(measure, [])
        for panel in by_params.pictures(rows, look, "Chance", "Lands") if rows else ():
            short = panel | {"height": 160} if panel["height"] == marks.HEIGHT else panel
            found.append(look.titled(short, title, " ".join(panel.get("title", {}).get("text", ()))))
    return found


def _order(table: Table) -> Callable[[Answer], tuple[int, float]]:
    """Ranks cards as the report's sheet does, and then the rest by how often they are dead when drawn."""
    sheet = table.tables.get("curve")
    shown = [row[sheet.columns.index("card")] for row in sheet.rows] if sheet else []
    totals: defaultdict[tuple[Param, str], float] = defaultdict(float)
    for row in table.rows:
        totals[row.params.get("card", ""), row.measure] += row.value

    def rank(row: Answer) -> tuple[int, float]:
        card = row.params["card"]
        live, dead = totals[card, "live"], totals[card, "dead"]
        return shown.index(card) if card in shown else len(shown), live / (live + dead or 1)

    return rank


def goldfish(table: Table, look: Look) -> list[Spec]:
    kills = [row for row in table.rows if "outcome" in row.params]
    if not kills:
        return by_params.panels(table, look)
    last = {row.params.get("turn", DEFAULT_TURN) for row in kills}
    late = f"{int(min(last)) + 1} means not by turn {min(last)}" if len(last) == 1 else "one past the last: not by then"
    unfinished = any(int(row.params["outcome"]) > int(row.params.get("turn", DEFAULT_TURN)) for row in kills)
    found = list(by_params.pictures(kills, look, "Chance", "Turn of the kill" + f" ({late})" * unfinished))
    means = [row for row in table.rows if row.measure == "mean"]
    return [*by_params.pictures(means, look, "Mean turn of the kill"), *found] if len(means) > 1 else found


def tune(table: Table, look: Look) -> list[Spec]:
    """The best settings and the runners-up, which show how flat the top is."""
    axes, value = by_params.varying(table.rows), "Chance" if table.rows[0].percent else "Value"
    if len(axes) == 1 and all(row.exact == row.params[min(axes)] for row in table.rows):
        return _constraints(table, min(axes), look) or list(by_params.pictures(table.rows, look, value))
    if len(axes) == 1 and len(table.rows) > 2:
        return list(by_params.pictures(table.rows, look, value))
    shown = axes or table.rows[0].params
    dots = [Dot(stated({key: row.params[key] for key in shown}), "", row) for row in table.rows[:_MOST_SETTINGS]]
    return [by_params.some_bars(look, dots, Axes("", value))]


def _constraints(table: Table, variable: str, look: Look) -> list[Spec]:
    """Where the aim is the count itself, as in the fewest sources, what matters is how well the demand is met."""
    sheet = table.tables["ranking"]
    found = []
    for column in range(len(sheet.columns) - sheet.columns[::-1].index("value"), len(sheet.columns)):
        cells = [(row, line[column]) for row, line in zip(table.rows, sheet.rows, strict=False)]
        dots = [
            Dot(row.params[variable], "", cell.marked(bool(row.best)))
            for row, cell in cells
            if isinstance(cell, Answer)
        ]
        found.append(by_params.some_bars(look, dots, Axes(variable, sheet.columns[column])))
    return found


def _cases(rows: Sequence[Answer], look: Look) -> Spec:
    """A bar for each card, in the report's order, split into the four cases."""
    axes = [key for key in by_params.varying(rows) if key != "card"]

    def label(row: Answer) -> str:
        setting = stated({key: row.params[key] for key in axes})
        return name(row.params["card"]) + f" ({setting})" * bool(setting)

    cards = grouped(rows, label)
    records = []
    for card, same in list(cards.items())[:_MOST_CARDS]:
        start = 0.0
        for row in sorted(same, key=lambda row: list(_CASES).index(row.measure)):
            records.append({"card": card, "series": _CASES[row.measure], "start": start, "end": start + row.value})
            start += row.value
            records[-1] |= {"middle": start - row.value / 2, "label": f"{row.value:.0%}", "share": row.value}
            records[-1]["deep"] = row.measure in ("live", "dead")
    names = list(cards)[:_MOST_CARDS]
    look = look.beside(names)
    left, width = look.labels, look.inner
    colour = marks.colours(look, list(_CASES.values()), palette=["#0072b2", "#d55e00", "#a9cfea", "#d9dddb"])
    colour["legend"]["columns"] = 4 if width > 620 else 2 if width > 380 else 1
    bar = {"x": marks.amounts("start", "Chance", True, domain=[0, 1]), "x2": {"field": "end"}, "color": colour}
    text = {"x": {"field": "middle", "type": "quantitative"}, "text": {"field": "label"}, "color": marks.INK_ON_FILL}
    layers = [
        {"mark": {"type": "bar", "clip": True}, "encoding": bar},
        {"transform": [{"filter": {"field": "share", "gte": 26 / width}}], "mark": "text", "encoding": text},
    ]
    down = marks.categories("card", names, None, labelLimit=left + 12, domain=False, labelOverlap=False)
    down["scale"]["paddingInner"] = 0.18
    panel = {"data": {"values": records}, "encoding": {"y": down}, "layer": layers}
    more = f"The first {_MOST_CARDS} of {len(cards):,} are drawn." * (len(cards) > _MOST_CARDS)
    return look.titled(panel | {"width": width, "height": 22 * len(names)}, "Live or dead in hand?", more)
