"""When a question is asked, and how many cards each of its moments has seen."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from oddsmith.decks.cards.game_rules import Rules, Side
from oddsmith.decks.counting.query import PRIZES
from oddsmith.errors import OddsmithError, Place
from oddsmith.language import tree
from oddsmith.language.arithmetic import written
from oddsmith.language.scalar import evaluate, numbers
from oddsmith.language.tree import Node, Value
from oddsmith.notes import Note

MAX_DECK_TERMS = 2_000  # in a sum that looks at cards


class Timing(NamedTuple):
    """`now` cards are seen, `extra` bonus cards included, counting the opening hand as if no mulligan had shrunk it."""

    rules: Rules
    on: Side
    turn: int | None
    now: int
    extra: int = 0

    @classmethod
    def at(cls, rules: Rules, on: Side, turn: int | None = None, seen: int | None = None, extra: int = 0) -> "Timing":
        if seen is None:
            seen = rules.hand_size(on) + rules.draws(turn or 0, on)
        return cls(rules, on, turn, seen + extra, extra)

    @property
    def hand(self) -> int:
        return self.rules.hand_size(self.on)

    def moment(self, node: tree.Moment, variables: Mapping[str, Value]) -> tuple[int, int | None]:
        """The cards seen at this moment, and its turn if it is one."""
        if node.amount is None:
            if not self.rules.prizes:
                remedy = Note("Add --game pokemon.", "no-prizes", plain="Choose Pokémon as the game.", game="pokemon")
                raise OddsmithError("this game has no prizes", remedy, node.place)
            return PRIZES, None
        if node.kind == "on turn":
            raise OddsmithError('"on turn" is for goldfish', 'For the cards seen, write "by turn".', node.place)
        amount = evaluate(node.amount, variables)
        if amount < 0 or amount.denominator != 1:
            what = "turn" if node.kind == "by turn" else "number of cards"
            raise OddsmithError(f"{written(amount)} is not a {what}", "Give a whole number, 0 or more.", node.place)
        if node.kind == "in cards":
            return int(amount), None
        bonus = self.extra if self.turn is not None and amount >= self.turn else 0
        return self.hand + self.rules.draws(int(amount), self.on) + bonus, int(amount)


def latest(nodes: Iterable[Node], variables: Mapping[str, Value], rules: Rules, on: Side, extra: int) -> Timing:
    """The latest moment that is named, else the opening hand."""
    opening = Timing.at(rules, on)
    named = [found for node in nodes for found in _named(node, variables, opening) if found[0] != PRIZES]
    seen, turn = max(named, key=lambda found: (found[0], -1 if found[1] is None else found[1]), default=(None, None))
    return Timing.at(rules, on, turn, seen, extra)


def _named(node: Node, variables: Mapping[str, Value], timing: Timing) -> Iterator[tuple[int, int | None]]:
    if isinstance(node, tree.Moment):
        if node.amount and "turn" in tree.free_names(node.amount) - variables.keys():
            raise no_turn(node.amount.place)
        seen, turn = timing.moment(node, variables)
        yield seen, turn
        yield from _named(node.body, variables if turn is None else {**variables, "turn": turn}, timing)
    elif isinstance(node, tree.Sum):
        if any(isinstance(inner, tree.Moment) for inner in tree.walk(node.body)):
            low, high = (evaluate(end, variables) for end in node.over.children())
            for number in numbers(node.over, low, high, MAX_DECK_TERMS):
                yield from _named(node.body, {**variables, node.variable: number}, timing)
    else:
        for child in node.children():
            yield from _named(child, variables, timing)


def no_turn(place: Place) -> OddsmithError:
    remedy = Note('Add --turn 3, or "by turn 3".', "no-turn", plain='Give a turn, or add "by turn 3".', turn=3)
    return OddsmithError("no turn is asked about", remedy, place)
