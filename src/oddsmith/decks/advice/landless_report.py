"""What the players of games without lands ask: opening a starter going first and second, the prizes, and the curve."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oddsmith.answers import Answer, Cell, Params, Sheet, exact
from oddsmith.decks.advice.deck_report import mana_cards
from oddsmith.decks.cards.card_sets import Members
from oddsmith.decks.cards.costs import parse_cost
from oddsmith.decks.cards.deck import BLANK
from oddsmith.decks.cards.game_rules import Side
from oddsmith.decks.counting import query as q
from oddsmith.decks.counting.deck_context import DeckContext
from oddsmith.decks.counting.moments import Timing
from oddsmith.errors import Place
from oddsmith.language.arithmetic import hypergeometric
from oddsmith.notes import Note

_STARTER = "starter"
_MOST_TAGS = 12
_LAST_TURN = 7
_GOING = {"play": "going first", "draw": "going second"}


class ReportSection(NamedTuple):
    """One part of the report: its rows, its sheet under the name `key`, and a sentence or two."""

    key: str
    rows: list[Answer]
    sheet: Sheet
    summary: list[str]


def landless_sections(context: DeckContext, sides: Sequence[Side], params: Params) -> list[ReportSection]:
    """The sections that suit the game. `params` label the rows, whose own turns and sides replace any there."""
    labels = {name: value for name, value in params.items() if name not in ("turn", "seen", "on")}
    rules = context.deck.rules
    sides = [side for side in sides if Timing.at(rules, side, 1).now <= context.drawable]
    if rules.has_lands or not sides:
        return []
    sections = [_opening(context, sides, labels), _curve(context, sides, labels)]
    return [*sections, _prizes(context, labels)] if rules.prizes else sections


def _chance(context: DeckContext, query: q.Query, timing: Timing, measure: str, params: Params) -> Answer:
    return exact(measure, params, context.chances(query, timing, query).get(1, 0), percent=True)


def _copies(context: DeckContext, members: Members) -> int:
    """How many cards of the deck may be among these."""
    origins = {context.names.pool.origins[member] for member in members}
    return sum(context.copies[origin] - context.gone[origin] for origin in origins)


def _by_name(context: DeckContext) -> dict[str, Members]:
    cards = context.names.pool.cards
    names = dict.fromkeys(card.name for card, copies in context.deck.entries if copies and card != BLANK)
    return {name: frozenset(at for at, card in enumerate(cards) if card.name == name) for name in names}


def _opening(context: DeckContext, sides: Sequence[Side], labels: Params) -> ReportSection:
    sets, rules = context.names.sets, context.deck.rules
    tags = {tag: frozenset(members) for tag, members in sets.tagged.items()}
    if starters := [*(tags.pop(word, ()) for word in (_STARTER, "starters")), sets.named.get(_STARTER, ())]:
        tags[_STARTER] = frozenset().union(*starters)
    printings = tuple(f"{name} " for name in sets.named)  # tags that only tell two printings of a card apart
    useful = [tag for tag in tags if 0 < _copies(context, tags[tag]) < context.size and not tag.startswith(printings)]
    useful.sort(key=lambda tag: (tag != _STARTER, -_copies(context, tags[tag]), tag))

    def chances(members: Members, measure: str, least: int, params: Params) -> Iterator[Answer]:
        query = q.compare(">=", q.count(members, q.NOW), least)
        for side in sides:
            yield _chance(context, query, Timing.at(rules, side, 1), measure, {**labels, **params, "on": side})

    rows: list[Answer] = []
    lines: list[tuple[Cell, ...]] = []
    for tag in useful[:_MOST_TAGS]:
        found = [*chances(tags[tag], "opens", 1, {"tag": tag}), *chances(tags[tag], "opens_two", 2, {"tag": tag})]
        rows += found
        lines.append((f"#{tag}", _copies(context, tags[tag]), *found))
    if not context.habits.in_progress:
        plain = {
            _copies(context, cards): cards for cards in _by_name(context).values() if not cards & context.required()
        }
        for copies in sorted(copies for copies in plain if copies <= 4):
            found = [*chances(plain[copies], "opens", 1, {}), *chances(plain[copies], "opens_two", 2, {})]
            lines.append(("any one card", copies, *found))
    columns = ("of", "cards", *(_GOING[side] for side in sides), *(f"two, {_GOING[side][6:]}" for side in sides))
    sheet = Sheet("At least one, or two, by turn 1", columns, tuple(lines), replaces=("opens", "opens_two"))
    return ReportSection(
        "opening", rows, sheet, _starter_summary(rows, sides, wanted=rules.mulligan == "none" and not rules.prizes)
    )


def _starter_summary(rows: Sequence[Answer], sides: Sequence[Side], *, wanted: bool) -> list[str]:
    if opens := [row for row in rows if row.measure == "opens" and row.params["tag"] == _STARTER]:
        parts = [f"{row.value:.1%} of the time {_GOING[side]}" for row, side in zip(opens, sides, strict=True)]
        return [Note(f"You open a starter {', and '.join(parts)}.", "starter")]
    text = "To see how often you open a starter, tag those cards #starter"
    return [Note(f"{text}, or add --tag 'starter=Card|Other card'.", "no-starters", plain=f"{text}.")] * wanted


def _curve(context: DeckContext, sides: Sequence[Side], labels: Params) -> ReportSection:
    rules, cards = context.deck.rules, context.names.pool.cards
    pays = context.names.sets.mana_source == "crystals" or bool(mana_cards(context))
    rows: list[Answer] = []
    lines: list[tuple[Cell, ...]] = []
    for turn in range(1, _LAST_TURN + 1) if any(card.cost and card.cost.total for card in cards) else ():
        timings = [Timing.at(rules, side, turn) for side in sides]
        if any(timing.now > context.drawable for timing in timings):
            break
        members = frozenset(at for at, card in enumerate(cards) if card.cost and card.cost.total == turn)
        cost, names = parse_cost(str(turn), rules), {cards[at].name for at in members}
        for timing in timings:
            paid = context.names.translator.paying(cost, Place(), context.frame(timing), names) if pays else 1
            query = q.join(0, [q.count(members, q.NOW), paid])
            rows.append(_chance(context, query, timing, "on_curve", {**labels, "turn": turn, "on": timing.on}))
        lines.append((turn, _copies(context, members), *rows[-len(sides) :]))
    title = "The curve: a card of just that cost" + ", and the mana for it," * pays + " on each turn"
    columns = ("turn", "cards", *(_GOING[side] for side in sides))
    summary: list[str] = []
    if early := [row for row in rows if int(row.params["turn"]) <= 4 and row.params["on"] == sides[0]]:
        gap = min(early, key=lambda row: row.value)
        text = f"Of the first four turns, turn {gap.params['turn']} is the likeliest to lack a card of its cost: "
        summary = [Note(f"{text}{1 - gap.value:.0%} of games, {_GOING[sides[0]]}.", "curve-gap")]
    return ReportSection("cost_curve", rows, Sheet(title, columns, tuple(lines), replaces=("on_curve",)), summary)


def _prizes(context: DeckContext, labels: Params) -> ReportSection:
    timing = Timing.at(context.deck.rules, "play")
    rows: list[Answer] = []
    alike: dict[tuple[int, float], list[tuple[Answer, Answer]]] = {}
    for name, members in _by_name(context).items():
        if not (copies := _copies(context, members)):
            continue
        prized, params = q.count(members, q.PRIZES), {**labels, "card": name}
        some = _chance(context, q.truth(prized), timing, "prized", params)
        every = _chance(context, q.compare(">=", prized, copies), timing, "all_prized", params)
        rows += [some, every]
        alike.setdefault((copies, some.value), []).append((some, every))
    lines = [
        (copies, *same[0], "; ".join(str(some.params["card"]) for some, _ in same))
        for (copies, _), same in sorted(alike.items())
    ]
    summary: list[str] = []
    if (basics := _copies(context, context.required())) and not context.habits.in_progress:
        redeal = hypergeometric(context.size, basics, timing.hand, 0, "==")
        rows.append(exact("redeal", labels, redeal, percent=True))
        summary.append(Note(f"With {basics} Basics, {float(redeal):.1%} of first hands are dealt again.", "redeal"))
    columns, measures = ("copies", "one or more", "all", "each of"), ("prized", "all_prized", "redeal")
    return ReportSection("prizes", rows, Sheet("In the prizes", columns, tuple(lines), replaces=measures), summary)
