"""`report`: a deck's lands and its cards on curve, with no question to write."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Annotated, NamedTuple, Unpack

from oddsmith.answers import Answer, Cell, Param, Sheet, Table, exact
from oddsmith.cards.costs import Cost
from oddsmith.cards.deck import BLANK, Card
from oddsmith.commands.assumptions import Reading, assumptions, reading
from oddsmith.commands.drawing import Drawing, Point
from oddsmith.commands.options import DeckList, DrawOptions, Option, command
from oddsmith.commands.workers import spread
from oddsmith.counting import curve
from oddsmith.counting import query as q
from oddsmith.counting.clock import Clock
from oddsmith.counting.sitting import Memory, Sitting
from oddsmith.errors import Place, listed
from oddsmith.language.tree import Name
from oddsmith.progress import progress

_DROPS = 6
_SCREEN = 15  # cards shown without --all
_CASES = ("live", "dead", "missed", "neither")
_COLUMNS = ("card", "cost", "turn", "live", "dead", "if drawn", "lands", "colours", "fault", "mend")


class _Line(NamedTuple):
    """A row of the sheet of cards, after the chance that ranks it."""

    castable: Fraction
    cells: tuple[Cell, ...]


class _Part(NamedTuple):
    rows: list[Answer]
    lines: list[_Line]
    reading: Reading


@command
def report(
    deck: DeckList,
    *,
    all: Annotated[bool, Option(f"show every card, not just the {_SCREEN} worst")] = False,
    **options: Unpack[DrawOptions],
) -> Table:
    """How often a deck makes its land drops and casts each card on time, worst cards first.

    Examples:
        oddsmith report deck.txt
        oddsmith report deck.txt --cards oracle-cards.json --on draw --keep '2 <= land <= 5'
        oddsmith report '4 Amilli cost=5JJJ; 20 Justice Sigil; 9 Time Sigil' --game eternal
    """
    drawing = Drawing.read(deck, options)
    points = drawing.points()
    parts = spread(partial(_report, drawing), points, "Reporting", options.get("jobs"), options.get("cluster"))
    rows = tuple(row for part in parts for row in part.rows)
    notes, warnings = assumptions(drawing, [part.reading for part in parts])
    params = [drawing.params(point) for point in points]
    swept = [name for name in params[0] if name != "turn" and len({each[name] for each in params}) > 1]
    lines = [
        line._replace(cells=(*(each[name] for name in swept), *line.cells))
        for part, each in zip(parts, params, strict=True)
        for line in part.lines
    ]
    ranked = tuple(line.cells for line in sorted(lines, key=lambda line: line.castable))
    tables = _land_sheets(drawing, points[0], rows) if len(points) == 1 else {}
    tables |= _sheets(ranked, tuple(swept), all) if ranked else {}
    legend = (
        "live: drawn and castable on its turn. dead: drawn, not castable. if drawn: the chance that it is castable, "
        "which is the chance of enough lands times that of the right colours among them",
        f"mend: what takes each of those two to {float(curve.TARGET):.0%}, as lands in place of spells, "
        "or as lands that also make a colour. Every land counts as untapped",
    )
    return Table("report", "Deck report", rows, notes + legend * bool(ranked), warnings, _summary(ranked), tables)


def _sheets(ranked: tuple[tuple[Cell, ...], ...], swept: tuple[str, ...], everything: bool) -> dict[str, Sheet]:
    cards = Sheet("Cards on curve, worst first", (*swept, *_COLUMNS), ranked, replaces=(*_CASES, "castable"))
    if everything or len(ranked) <= _SCREEN:
        return {"cards": cards}
    title = f"Cards on curve: the worst {_SCREEN} of {len(ranked)} (--all shows the rest)"
    worst = replace(cards, title=title, rows=ranked[:_SCREEN])
    return {"cards": replace(cards, shown=False, replaces=()), "worst": worst}


def _land_sheets(drawing: Drawing, point: Point, rows: tuple[Answer, ...]) -> dict[str, Sheet]:
    """The rows about lands, laid sideways to save the screen, and what one more land would do."""
    opening, drops = ([row for row in rows if row.measure == measure] for measure in ("lands", "land_drop"))
    if not drops:
        return {}
    word, sitting = "power" if drawing.decklist.rules.influence else "land", drawing.sitting(point.variables)
    lines: list[tuple[Cell, ...]] = [("this deck", *drops)]
    if not (drawing.habits.hand or drawing.habits.gone) and (more := next(curve.with_more_lands(sitting.deck), None)):
        later = _land_rows(Sitting(more, point.variables, drawing.habits, Memory()), point, {})
        lines.append((f"one more {word}", *later[-len(drops) :]))
    counts = tuple(str(row.params["outcome"]) for row in opening)
    turns = tuple(f"turn {row.params['turn']}" for row in drops)
    title = f"{'Power' if word == 'power' else 'Lands'} in the opening hand"
    return {
        "opening_hand": Sheet(title, ("cards", *counts), (("chance", *opening),), replaces=("lands",)),
        "land_drops": Sheet(f"A {word} for every turn so far", ("", *turns), tuple(lines), replaces=("land_drop",)),
    }


def _summary(ranked: tuple[tuple[Cell, ...], ...]) -> tuple[str, ...]:
    if not ranked:
        return ()
    lines = [dict(zip(_COLUMNS, cells[-len(_COLUMNS) :], strict=True)) for cells in ranked]
    faults = {line["card"]: line["colours"] for line in lines if isinstance(line["colours"], Answer)}
    short = {str(card): p.value for card, p in faults.items() if isinstance(p, Answer) and p.value < curve.TARGET}
    if not short:
        return (f"Given enough lands, every card has its colours at least {float(curve.TARGET):.0%} of the time.",)
    worst = min(short, key=short.__getitem__)
    others = f" So are {len(short) - 1} more." if len(short) > 2 else " So is one more." * (len(short) - 1)
    return (f"{worst} is short of colours: given enough lands, it has them {short[worst]:.1%} of the time.{others}",)


def _report(drawing: Drawing, point: Point) -> _Part:
    sitting, params = drawing.sitting(point.variables), drawing.params(point)
    deck, rules = sitting.deck, sitting.deck.rules
    has_lands = bool(sitting.names.sets.tagged.get("land"))
    first = (point.turn, point.seen) == (drawing.turns[0], drawing.seens[0])
    rows = _land_rows(sitting, point, params) if has_lands and first else []
    copies: dict[str, int] = {}
    cards: dict[str, Card] = {}
    for card, count in deck.entries:
        if card != BLANK and (card.cost or not card.is_land):
            copies[card.name], cards[card.name] = copies.get(card.name, 0) + count, card

    lines, late, blind = [], [], []
    judged: dict[object, tuple[curve.Cases, tuple[Cell, ...]]] = {}
    for done, (name, card) in enumerate(cards.items()):
        progress("Checking cards", done, len(cards))
        turn = point.turn if point.turn is not None or not card.cost else max(1, card.cost.total)
        clock, labels = Clock.at(rules, point.on, turn, point.seen, drawing.extra), {**params, "card": name}
        if point.turn is None and point.seen is None and card.cost and clock.now > sitting.size:
            late.append(name)
        elif not card.cost or not has_lands:
            drawn = curve.seen(sitting, name)
            rows.append(exact("drawn", labels, sitting.chances(drawn, clock, drawn).get(1, 0), percent=True))
        else:
            # Cards that differ only in name have the same odds, unless an option or being a land sets one apart.
            key = name if card.is_land or _names_cards(sitting) else (card.cost.total, card.cost.ways, copies[name])
            cases, verdict = judged.get(key) or judged.setdefault(key, _judge(sitting, name, card.cost, clock))
            found = [exact(case, labels, getattr(cases, case), percent=True) for case in _CASES]
            rows += [*found, exact("castable", labels, cases.live + cases.missed, percent=True)]
            chances = {"if drawn": cases.lands * cases.colours, "lands": cases.lands, "colours": cases.colours}
            shown = [exact(what, labels, p, percent=True) if cases.drawn else None for what, p in chances.items()]
            lines.append(_Line(chances["if drawn"], (name, _short(card.cost), turn, *found[:2], *shown, *verdict)))
            blind += [name] * cases.colour_blind

    aim = "each land drop, and each card being live, in turn (the third drop, for the opening hand)"
    if blind:
        aim += f", but for {listed(blind, 'and', most=4)} just the card and enough lands"
    read = reading(sitting, [], drawing.habits.play_for.place.words if drawing.habits.play_for else aim)
    read = read._replace(
        notes=[*read.notes, *_drawn_note(point, rows)],
        warnings=[*read.warnings, *_gaps(cards, late, has_lands=has_lands, lands_matter=rules.has_lands)],
    )
    return _Part(rows, lines, read)


def _names_cards(sitting: Sitting) -> bool:
    """Whether the options may treat one spell differently from another."""
    habits, names = sitting.habits, sitting.names
    spells = any(not names.pool.cards[at].is_land for members in names.sets.readings.values() for at in members)
    return bool(habits.hand or habits.gone or spells or sitting.required())


def _judge(sitting: Sitting, name: str, cost: Cost, clock: Clock) -> tuple[curve.Cases, tuple[Cell, ...]]:
    """A card's cases, with its fault and its mend."""
    cases = curve.cases(sitting, name, cost, clock)
    if min(cases.lands, cases.colours) >= curve.TARGET:
        return cases, ("", "")
    fault = "lands" if cases.short >= cases.dead - cases.short else "colours"
    if sitting.habits.hand or sitting.habits.gone:  # too late to mend
        return cases, (fault, "")
    parts = [(cases.colours, curve.more_sources), (cases.lands, curve.more_lands)]
    mends = [mend(sitting, name, cost, clock) for chance, mend in parts if chance < curve.TARGET]
    return cases, (fault, ", ".join(mends))


def _short(cost: Cost) -> str:
    """`{2}{W}` as `2W`, where no symbol needs its braces."""
    return cost.text if "/" in cost.text.replace("//", "") else cost.text.replace("{", "").replace("}", "")


def _land_rows(sitting: Sitting, point: Point, params: Mapping[str, Param]) -> list[Answer]:
    rules = sitting.deck.rules
    labels = {name: value for name, value in params.items() if name not in ("turn", "seen")}
    members = sitting.names.sets.members(Name(Place(), "power" if rules.influence else "land", "tag"), {})
    lands, opening = q.count(members, q.NOW), Clock.at(rules, point.on)
    third = min(Clock.at(rules, point.on, 3).now, sitting.size)
    found = sitting.chances(lands, opening, q.compare(">=", q.count(members, third), 3))
    rows = [exact("lands", {**labels, "outcome": n}, found[n], percent=True) for n in sorted(n or 0 for n in found)]
    for turn in range(1, _DROPS + 1):
        clock, drop = Clock.at(rules, point.on, turn), q.compare(">=", lands, turn)
        if clock.now <= sitting.size:
            chance = sitting.chances(drop, clock, drop).get(1, 0)
            rows.append(exact("land_drop", {**labels, "turn": turn}, chance, percent=True))
    return rows


def _drawn_note(point: Point, rows: list[Answer]) -> list[str]:
    notes = []
    if any(row.measure == "drawn" for row in rows) and point.turn is None and point.seen is None:
        notes.append(
            "drawn: the chance to see a copy by the turn of its cost, or in the opening hand if that is unknown"
        )
    return notes


def _gaps(cards: Mapping[str, Card], late: list[str], *, has_lands: bool, lands_matter: bool) -> list[str]:
    gaps = [f"the deck runs out before the turn of {listed(late, 'and')}"] if late else []
    if lands_matter and not has_lands:
        gaps.append("no card is known to be a land: mark lands with makes=W or #land, or add card data with --cards")
    elif has_lands and (unknown := [name for name, card in cards.items() if not card.cost]):
        gaps.append(f"the cost of {listed(unknown, 'and')} is not known: add cost=…, or card data with --cards")
    return gaps
