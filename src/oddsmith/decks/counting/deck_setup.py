"""A list and how it is drawn, over a sweep of variables, sides and turns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from oddsmith.answers import Param
from oddsmith.decks.cards.game_rules import Side
from oddsmith.decks.counting.deck_context import DeckContext, NamesCache
from oddsmith.decks.counting.moments import Timing, latest
from oddsmith.decks.counting.mulligan.habits import Habits
from oddsmith.decks.lists.decklist import DeckList
from oddsmith.language.tree import Node, Value


class Point(NamedTuple):
    """One point of a sweep. `turn` and `seen` are None where they were not given."""

    variables: Mapping[str, Value]
    on: Side
    turn: int | None
    seen: int | None


class SweptDeck(NamedTuple):
    """It holds no path, so it can be sent to any worker."""

    decklist: DeckList
    habits: Habits
    axes: Mapping[str, list[Value]]
    sides: Sequence[Side]
    turns: Sequence[int | None]
    seens: Sequence[int | None]
    extra: int
    side_given: bool
    cache: NamesCache

    def moments(self, variables: Mapping[str, Value]) -> list[Point]:
        return [Point(variables, on, turn, seen) for on in self.sides for turn in self.turns for seen in self.seens]

    def params(self, point: Point) -> dict[str, Param]:
        moment = {"on": point.on if self.side_given else None, "turn": point.turn, "seen": point.seen}
        return {**point.variables, **{name: value for name, value in moment.items() if value is not None}}

    def timing(self, point: Point, nodes: Iterable[Node]) -> Timing:
        rules = self.decklist.rules
        if point.turn is None and point.seen is None:
            return latest(nodes, point.variables, rules, point.on, self.extra)
        return Timing.at(rules, point.on, point.turn, point.seen, self.extra)

    def context(self, variables: Mapping[str, Value], nows: Sequence[int] = ()) -> DeckContext:
        return DeckContext(self.decklist.deck(variables), variables, self.habits, self.cache, nows)
