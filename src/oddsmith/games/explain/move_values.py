"""Why a state has its value: its moves, their outcomes, and the sum behind each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import nlargest
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from oddsmith.answers import Answer, Cell, Params, Sheet, bounded, exact
from oddsmith.errors import listed
from oddsmith.games.engines.solution import Solution, move_value, shortfall
from oddsmith.games.mdp.graph import ValueBounds
from oddsmith.games.protocol import Model, Outcome, Roll, State, effect_of
from oddsmith.language.arithmetic import written
from oddsmith.language.tree import Value
from oddsmith.progress import progress
from oddsmith.support.groups import grouped
from oddsmith.support.intervals import Bounds, answer
from oddsmith.support.numerals import number_text

_LISTED_OUTCOMES = 5_000
_OUTCOME_COLUMNS = ("move", "roll", "chance", "reward", "next", "value", "ends")
_SHOWN_MOVES = 12
_SHOWN_TERMS = 6
_LEADING_TERMS = 2
_NAMED_FACES = 4  # in the label of an outcome that several rolls give


class ValuedMove(NamedTuple):
    """A move at a state. `move` is the game's own object for it."""

    move: object
    name: str
    outcomes: list[Outcome]
    value: ValueBounds
    best: bool


class Explainer:
    """A solution, with its values as `Answer`s. `percent` says that the values are chances."""

    def __init__(self, solution: Solution, percent: bool) -> None:
        self.solution = solution
        self.game = solution.game
        self.percent = percent
        self.opening_moves = self._valued(self.game.start)

    def answer(self, value: ValueBounds, measure: str = "value", params: Params | None = None) -> Answer:
        low, high = value
        if not isinstance(low, float):
            return exact(measure, params or {}, low, percent=self.percent)
        if self.percent:
            low, high = max(low, 0.0), min(high, 1.0)
        return bounded(measure, params or {}, low, float(high), percent=self.percent)

    def moves(self, state: State) -> list[ValuedMove]:
        return self.opening_moves if state == self.game.start else self._valued(state)

    def rows(self, state: State, params: Params) -> list[Answer]:
        """The value of the state, and then of each move."""
        moves = (self.answer(m.value, "move", {**params, "move": m.name}).marked(m.best) for m in self.moves(state))
        return [self.answer(self.solution.value(state), "value", params), *moves]

    def advice(self, state: State) -> list[str]:
        """Sentences that name the best moves."""
        moves, value = self.moves(state), self.solution.value(state)
        if not moves:
            return ["The game is over here."]
        best = [move.name for move in moves if move.best]
        whose = "The best move" if self.game.sign(state) == self.game.goal else "The rival's best move"
        if len(best) == 1:
            sentences = [f"{whose if len(moves) > 1 else 'The only move'} is {listed(best)}."]
        else:
            alike = "equally good" if value.low == value.high else "too close to tell apart"
            sentences = [f"{listed(best, 'and', 5)} are {alike}."]
        if stalling := [move.name for move in moves if not move.best and move.value == value]:
            sentences.append(
                f"Playing {listed(stalling, most=5)} once costs nothing, but playing so for ever falls short."
            )
        return sentences

    def verdict(self, followed: ValueBounds) -> str:
        """What a rule of thumb gives up, if this is its value."""
        loss = shortfall(self.game.goal, self.solution.value(self.game.start), followed)
        if loss.low == 0:
            return "The rule is as good as best play" + (", as far as the bounds can tell." if loss.high else ".")
        amount = f"{_figure(100 * loss.low)} percentage points" if self.percent else _figure(loss.low)
        return f"The rule gives up {amount} against best play."

    def position(self, state: State) -> dict[str, Sheet]:
        """A state and its moves, for people and for a page that steps through the game."""
        game, moves, value = self.game, self.moves(state), self.solution.value(state)
        sign = game.sign(state) if moves else game.goal

        def gives_up(move: ValuedMove) -> Answer:
            return self.answer(shortfall(sign, value, move.value), "gives_up")

        ranked = sorted(moves, key=lambda move: (not move.best, -sign * move.value.low))
        mover = "end" if not moves else "you" if sign == game.goal else "rival"
        listing = [(move.name, self.answer(move.value), gives_up(move), int(move.best)) for move in moves]
        working = tuple(
            (m.name, self.answer(m.value).marked(m.best), None if m.best else gives_up(m), self._sum(m))
            for m in ranked[:_SHOWN_MOVES]
        )
        title = "The rival's moves" if mover == "rival" else "Moves"
        title += f" (the best {_SHOWN_MOVES} of {len(moves):,})" * (len(moves) > _SHOWN_MOVES)
        outcomes = tuple(islice(self._outcome_rows(state, ranked), _LISTED_OUTCOMES))
        position = game.show(state), mover, self.answer(value)
        return {
            "working": Sheet(title, ("move", "value", "gives up", "chance × value"), working, replaces=("move",)),
            "position": Sheet("Position", ("state", "mover", "value"), (position,), shown=False),
            "moves": Sheet("Moves", ("move", "value", "gives up", "best"), tuple(listing), shown=False),
            "outcomes": Sheet("Outcomes", _OUTCOME_COLUMNS, outcomes, shown=False),
        }

    def _valued(self, state: State) -> list[ValuedMove]:
        if not (best := set(self.solution.best(state))):
            return []
        valued = []
        for rank, move in enumerate(moves := self.game.moves(state)):
            outcomes = self.game.outcomes(state, move)
            valued.append(ValuedMove(move, str(move), outcomes, move_value(self.solution, outcomes), rank in best))
            if rank % 1024 == 1023:
                progress("Valuing the moves", rank, len(moves))
        return valued

    def _outcome_rows(self, state: State, moves: Sequence[ValuedMove]) -> Iterator[tuple[Cell, ...]]:
        for move in moves:
            for label, outcome in labelled_outcomes(self.game, state, move.move):
                yield (
                    move.name,
                    label,
                    chance_answer(outcome.chance),
                    answer("reward", {}, reward_bounds(outcome)),
                    self.game.show(outcome.state),
                    self.answer(self.solution.value(outcome.state)),
                    int(self.game.payoff(outcome.state) is not None),
                )

    def _sum(self, move: ValuedMove) -> str:
        """Such as `0.4 × 1 + 0.6 × (2 + 0.9 × 0.14)`, where the 2 is a reward and the 0.9 a discount.

        In a long sum, equal terms are gathered. If it is still long, only the likeliest few are written out.
        """
        terms = [(outcome.chance, outcome.reward, self.solution.value(outcome.state)) for outcome in move.outcomes]
        if len(terms) > _SHOWN_TERMS:
            gathered: dict[tuple[Value, ValueBounds], Value] = defaultdict(int)
            for chance, reward, value in terms:
                gathered[reward, value] += chance
            terms = [(chance, *rest) for rest, chance in gathered.items()]
        if len(terms) <= _SHOWN_TERMS:
            return " + ".join(self._term(*term) for term in terms)
        likeliest = nlargest(_LEADING_TERMS, terms, key=itemgetter(0))
        return " + ".join([*(self._term(*term) for term in likeliest), f"{len(terms) - _LEADING_TERMS:,} more terms"])

    def _term(self, chance: Value, reward: Value, value: ValueBounds) -> str:
        low, high = value
        ahead = _figure(low if low == high else (low + high) / 2 if low * high > 0 else 0)
        discount = f"{_figure(self.game.discount)} × " * (self.game.discount != 1)
        if not reward:
            return f"{_figure(chance)} × {discount}{ahead}"
        sign = "-" if ahead[0] == "-" else "+"
        return f"{_figure(chance)} × ({_figure(reward)} {sign} {discount}{ahead.lstrip('-')})"


def labelled_outcomes(game: Model, state: State, move: object) -> list[tuple[str, Outcome]]:
    """The outcomes of a move, each with words for its roll. No two have the same words and the same next state."""
    alike, outcomes = grouped(game.rolls(state, move), effect_of), game.outcomes(state, move)
    labels = [rolls_text(game, [each.roll for each in alike[effect_of(outcome)]]) for outcome in outcomes]
    if len({(label, outcome.state) for label, outcome in zip(labels, outcomes, strict=True)}) < len(outcomes):
        labels = [with_reward(label, outcome) for label, outcome in zip(labels, outcomes, strict=True)]
    return [*zip(labels, outcomes, strict=True)]


def rolls_text(game: Model, rolls: Sequence[Roll]) -> str:
    """Words for rolls that have the same effect: `die=2..6`, `die=1, 3 or 5`, or else what they all share."""
    shared = tuple(pair for pair in rolls[0] if all(pair in roll for roll in rolls))
    varying = list(dict.fromkeys(pair for roll in rolls for pair in roll if pair not in shared))
    if len({name for name, _ in varying}) != 1:
        return game.show_roll(shared)
    faces = [game.show_roll((pair,)).partition("=")[2] for pair in sorted(varying)]
    numbers = [int(face) for face in faces if face.removeprefix("-").isdigit()]
    if len(numbers) == len(faces) > 2 and numbers[-1] - numbers[0] == len(faces) - 1:
        text = f"{faces[0]}..{faces[-1]}"
    else:
        text = listed(faces, most=_NAMED_FACES + (len(faces) == _NAMED_FACES + 1)).replace('"', "")
    return ", ".join(filter(None, [game.show_roll(shared), f"{varying[0][0]}={text}"]))


def with_reward(label: str, outcome: Outcome) -> str:
    return ", ".join(filter(None, [label, f"reward {written(outcome.reward)}" * bool(outcome.reward)]))


def reward_bounds(outcome: Outcome) -> Bounds:
    return Bounds(Fraction(outcome.reward), Fraction(outcome.reward + outcome.error))


def chance_answer(chance: Value) -> Answer:
    return exact("chance", {}, chance, percent=True)


def _figure(number: Value | float) -> str:
    """A number in a sum: as a fraction where that is short, and otherwise rounded."""
    if not isinstance(number, float) and len(text := written(number)) <= 7:
        return text
    text = number_text(number)
    return f"({text})" if " " in text else text
