"""Pictures for `deck` and `report`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from oddsmith.answers import Answer, Table
from oddsmith.cards.costs import parse_cost
from oddsmith.cards.lists.listing import MAIN
from oddsmith.cards.rules import rules_for
from oddsmith.display.charts import choosing, marks
from oddsmith.display.charts.look import LETTER, Look, Spec
from oddsmith.display.charts.marks import Axes, Dot, name
from oddsmith.display.layout import _grouped as grouped
from oddsmith.display.layout import _stated as stated

_CASES = {
    "live": "live: drawn, castable",
    "dead": "dead: drawn, not castable",
    "missed": "missed: castable, not drawn",
    "neither": "neither",
}
_MOST_CARDS = 120
_MOST_TAGS = 12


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
    found = []
    if costs:
        totals = sorted({*range(min(costs), min(max(costs), 20)), *costs})
        curve = [Dot(total, "", marks.counted(costs[total])) for total in totals]
        found.append(look.titled(marks.columns(look, curve, Axes("Cost", "Cards"), 180), "The curve"))
    title, counts = (
        ("Tags", tags.most_common(_MOST_TAGS)) if costs or len(tags) > 2 else ("Copies", copies.most_common())
    )
    if dots := [Dot(label, "", marks.counted(count)) for label, count in counts]:
        found.append(look.titled(choosing.some_bars(look, dots, Axes("", "Cards")), title))
    return found


def report(table: Table, look: Look) -> list[Spec]:
    cases = [row for row in table.rows if row.measure in _CASES]
    found = [_cases(cases, look)] if cases else []
    return found


def _cases(rows: Sequence[Answer], look: Look) -> Spec:
    """A bar for each card, in the report's order, split into the four cases."""
    axes = [key for key in choosing.varying(rows) if key != "card"]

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
    left = min(LETTER * max(map(len, names)), look.width * 0.36)
    width = look.width - 56 - left
    colour = marks.colours(look, list(_CASES.values()), palette=["#0072b2", "#d55e00", "#a9cfea", "#d9dddb"])
    colour["legend"]["columns"] = 4 if look.width > 760 else 2 if look.width > 520 else 1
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
