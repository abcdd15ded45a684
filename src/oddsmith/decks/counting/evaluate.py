"""Questions as they were written, answered at one moment: `given`, `P` and `E`, and the default aim."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from oddsmith.decks.counting.deck_context import DeckContext
from oddsmith.decks.counting.moments import Timing
from oddsmith.decks.counting.mulligan.habits import OpeningPlayer
from oddsmith.decks.counting.query import Query, Stop
from oddsmith.decks.counting.question_forms import conditions, counts_cards, has_means, is_condition, played_for
from oddsmith.decks.counting.sweep_facts import SweepFacts, facts_of
from oddsmith.decks.counting.translate import Frame
from oddsmith.errors import OddsmithError
from oddsmith.language import tree
from oddsmith.language.arithmetic import plain, written
from oddsmith.language.tree import Node, Value


class Impossible(OddsmithError):
    """What follows `given` never happens."""


def impossible(node: Node, how: str = "can never happen", remedy: str = "") -> Impossible:
    place = next(conditions(node)).condition.place
    return Impossible(f'the condition after "given" {how}', remedy or "Check its numbers, and the cards seen.", place)


def mean_of(spread: dict[Value, Fraction]) -> Value:
    return plain(sum(value * chance for value, chance in spread.items() if value))


class Evaluator:
    """`nodes` are all the questions that will be asked: a player with no stated aim plays for the first `P` in them."""

    def __init__(self, context: DeckContext, timing: Timing, nodes: Sequence[Node]) -> None:
        self.context = context
        self.timing = timing
        self.nodes = nodes

    @property
    def frame(self) -> Frame:
        """Not stored: it refers to this evaluator, and the cycle would keep every term until a garbage collection."""
        return self.context.frame(self.timing, self._mean)

    def query(self, node: Node, frame: Frame | None = None) -> Query:
        frame = frame or self.frame
        return self.context.names.query(node, frame, condition=is_condition(node, frame.variables))

    def inside(self, call: tree.Call, frame: Frame) -> Query:
        """The query inside a `P` or an `E`."""
        return self.context.names.query(call.arguments[0], frame, condition=call.function == "p")

    def distribution(self, node: Node) -> dict[Value, Fraction]:
        """The chance of each value of a question that looks at the draw."""
        if isinstance(node, tree.Given) and has_means(node.body) and not counts_cards(node.body, self.frame.variables):
            remedy = "Move it inside the brackets: P(X given Y)."
            raise OddsmithError('"given" does not reach into P or E', remedy, node.place)
        return self._conditioned(self.query(node), node)

    def openers(self, node: Node) -> list[tuple[Value, OpeningPlayer]]:
        """A player who aims at this question, for each version of the deck, with that version's chance."""
        query = self.query(node)
        versions = self.context.plan(query, self.timing, query).versions
        return [(chance, opener) for chance, _, opener in versions if opener]

    def value(self, node: Node) -> Value:
        """The value of a question whose counts all stand inside `P` or `E`."""
        value = self.context.names.query(node, self.frame, condition=False)
        if isinstance(value, Stop):
            raise value.error or impossible(node)
        assert not isinstance(value, tuple)
        return value

    def facts(self) -> SweepFacts:
        """How the questions so far were read."""
        return facts_of(self.context, [self.timing], self.aim[1])

    def _mean(self, call: tree.Call, frame: Frame) -> Query:
        query = self.inside(call, frame)
        try:
            return mean_of(self._conditioned(query, call))
        except Impossible as error:  # it may stand in a branch that is not taken
            return Stop(error)

    def _conditioned(self, query: Query, node: Node) -> dict[Value, Fraction]:
        spread = self.context.chances(query, self.timing, self.aim[0])
        kept = {value: chance for value, chance in spread.items() if value is not None}
        if None not in spread:
            return kept
        if not kept:
            point = ", ".join(f"{name} = {written(value)}" for name, value in self.frame.variables.items())
            raise impossible(node, f"can never happen with {point}" if point else "can never happen")
        return {value: chance / (1 - spread[None]) for value, chance in kept.items()}

    @cached_property
    def aim(self) -> tuple[Query | None, str]:
        """The query that the player's choices maximise, or None if `--play-for` settles it; and that in words."""
        habits = self.context.habits
        if habits.play_for or habits.usual or not habits.chooses(self.timing.rules):
            return None, self.context.stated_aim
        found: list[tuple[bool, Query, Node]] = []

        def note(call: tree.Call, frame: Frame) -> Query:
            query = self.inside(call, frame)
            if not has_means(call.arguments[0]):
                found.append((call.function == "p", query, call.arguments[0]))
            return Fraction(1, 2)  # any chance will do: this pass only looks for the first P

        for node in self.nodes:
            query = self.query(node, self.frame._replace(mean=note))
            if not has_means(node) and isinstance(query, tuple):
                found.append((is_condition(node, self.frame.variables), query, node))
        if not found:
            return None, ""
        chance, query, node = max(found, key=lambda each: each[0])
        return query, played_for(node) if chance else f"the highest mean of {played_for(node)}"
