"""A game file, played one state at a time in exact numbers. The faster engines must agree with this one."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from oddsmith.errors import OddsmithError, Place, suggestion
from oddsmith.games.file.chance_variables import MAX_BRANCHES, odds_of, remembered_list
from oddsmith.games.file.game_syntax import GameFile, MoveRule
from oddsmith.games.file.rule_of_thumb import restricted
from oddsmith.games.file.substitution import Binder, conjuncts
from oddsmith.games.protocol import Outcome, Roll, merged
from oddsmith.language import reals, tree
from oddsmith.language.arithmetic import written
from oddsmith.language.bags import is_bag
from oddsmith.language.calculator import is_condition
from oddsmith.language.parser import parse_formula
from oddsmith.language.scalar import AnyFormula, Compiler, Scope
from oddsmith.language.tree import Bag, Item, Node, Value
from oddsmith.language.work_meter import meter
from oddsmith.notes import Note

MAX_STATE_DIGITS = 300

State = tuple[int | Bag, ...]
T = TypeVar("T")

_HUGE = 10**MAX_STATE_DIGITS
_OUTCOME_STEPS = 25  # for making an outcome, beside those of its formulas


class FileMove(NamedTuple):
    """A move: the number of its rule, the values of its for variables, and the `[names]` of each of those."""

    rule: int
    name: str
    choices: Roll
    names: tuple[tuple[str, ...], ...]

    def __str__(self) -> str:
        chosen = (
            f"{name}={_typed(value, names)}" for (name, value), names in zip(self.choices, self.names, strict=True)
        )
        return f"{self.name}({', '.join(chosen)})" if self.choices else self.name


class FileGame:
    """The `Model` of a game file. `at` replaces some of the start.

    A payoff or a reward that is not a fraction is rounded down, or up if `rounds_up` is set. Then `rounded` is set.
    """

    def __init__(self, file: GameFile, settings: Mapping[str, Value], at: Mapping[str, Node] | None = None) -> None:
        self._binder = binder = Binder(file, settings)
        self._given = file, settings, at
        self.name, self.goal, self.origin, self.names = file.name, file.goal, file.origin, file.names
        self.params = {name: value for name, value in binder.params.items() if not isinstance(value, tuple)}
        self.never = file.never if isinstance(file.never, float) else binder.number(file.never)
        self.discount = _discount(binder)
        self.opening = _opening(binder)
        self.variables, self.turn = tuple(file.start), file.turn
        self.bags = frozenset(name for name, value in self.opening.items() if isinstance(value, tuple))
        self.start = _start(binder, self.opening, at or {})
        self.rounded = self.rounds_up = False
        rules = binder.rules(self.opening)
        self.rules = rules = restricted(rules) if rules.followed else rules
        self.compiler = compiler = Compiler(frozenset(self.variables), self.bags, memory={})
        self._end, self._payoff, self._opponent = (
            compiler.fitted(node).number(node) for node in (rules.end, rules.payoff, rules.opponent)
        )
        self._steps = _steps(rules.end, rules.opponent, *(move.guard for move in rules.moves))
        self._moves = [_Move(self, number, rule) for number, rule in enumerate(rules.moves)]
        self._allowed = remembered_list(
            self._plays, _outside([n for rule in rules.moves for n in rule.conditions()], binder.local)
        )

    def rounding_up(self) -> "FileGame":
        """The same game, with `rounds_up` set."""
        twin = FileGame(*self._given)
        twin.rounds_up = True
        return twin

    def amount(self, number: reals.Quantity) -> Value:
        """A payoff or a reward as a fraction."""
        if not isinstance(number, reals.Real):
            return number
        self.rounded = True
        return number.high if self.rounds_up else number.low

    def payoff(self, state: State) -> Value | None:
        meter.steps += self._steps
        return self._at(state, lambda scope: self.amount(self._payoff(scope)) if self._end(scope) else None)

    def sign(self, state: State) -> int:
        return -self.goal if self._at(state, self._opponent) else self.goal

    def moves(self, state: State) -> Sequence[FileMove]:
        if moves := self._at(state, self._allowed):
            return moves
        if self.rules.followed:
            cause = f"at {self.show(state)} the rule names a move that is not allowed there"
            raise OddsmithError(cause, 'Give that state a case: "a" if condition else "b".', Place(origin="--follow"))
        cause = f"{self.show(state)} is not an end, yet no move is allowed there"
        raise OddsmithError(cause, 'Widen the "when" of [end], or that of a move.', Place(origin=self.origin))

    def rolls(self, state: State, move: FileMove) -> list[Outcome]:
        return self._at(state, lambda scope: self._moves[move.rule].outcomes(state, scope | dict(move.choices)))

    def outcomes(self, state: State, move: FileMove) -> list[Outcome]:
        return merged(self.rolls(state, move))

    def cell(self, name: str, value: Item) -> int | str:
        """The value of a variable as people read it."""
        return value if type(value) is int and name not in self.names else _typed(value, self.names.get(name, ()))

    def cells(self, state: State) -> tuple[int | str, ...]:
        return tuple(map(self.cell, self.variables, state))

    def show(self, state: State) -> str:
        """In the form that `--at` reads."""
        return ",".join(f"{name}={cell}" for name, cell in zip(self.variables, self.cells(state), strict=True))

    def show_roll(self, roll: Roll) -> str:
        return ", ".join(f"{name}={_typed(value, self.names.get(name, ()))}" for name, value in roll)

    def formula(self, text: str, origin: str) -> Callable[[State], Item]:
        """An expression over the state, which may use all that the file defines."""
        node = self._binder.bind(parse_formula(text, origin), self.variables)
        value = self.compiler.fitted(node).item(node)
        return lambda state: self._at(state, value)

    def uses_bags(self) -> bool:
        """True if a bag or a roll of dice has to be worked out during play."""
        rules, dice = self.rules, (tree.BagOf, tree.Dice)
        fixed = {
            id(n) for m in rules.moves for c in m.chances if c.is_fixed() and c.name not in m.bags for n in c.nodes()
        }
        parts = (part for node in rules.nodes() if id(node) not in fixed for part in tree.walk(node))
        return any(move.bags for move in rules.moves) or any(isinstance(p, dice) or is_bag(p, ()) for p in parts)

    def pays_truth(self) -> bool:
        """True if the result is always 1 or 0, so that a value is a chance."""
        rewards = any(move.reward != tree.Number(move.reward.place, 0) for move in self.rules.moves)
        return not rewards and self.discount == 1 and self.never in (0, 1) and is_condition(self.rules.payoff)

    def _plays(self, scope: Scope) -> list[FileMove]:
        return [play for move in self._moves if move.guard(scope) for play in move.allowed(scope)]

    def _at(self, state: State, work: Callable[[dict[str, Any]], T]) -> T:
        try:
            return work(dict(zip(self.variables, state, strict=True)))
        except OddsmithError as error:
            shown = self.show_roll(tuple(zip(self.variables, state, strict=True))).replace(", ", ",")
            raise OddsmithError(error.cause + f" (at {shown})", error.remedy, error.place) from None


class _Move:
    """One rule, ready to run.

    The conditions of `when` filter the for values in turn, and each filtered list is remembered by the variables that
    it depends on. So a move with hundreds of for values tests most of them once, and not in every state.
    """

    def __init__(self, game: FileGame, number: int, rule: MoveRule) -> None:
        self.rule, self.amount = rule, game.amount
        local = rule.variables()
        self.compiler = compiler = game.compiler._replace(names=game.compiler.names.union(local), bags=rule.bags)
        self.guard, self.reward = (compiler.fitted(node).number(node) for node in (rule.guard, rule.reward))
        self.choices = [(name, compiler.fitted(over).values(over, MAX_BRANCHES)) for name, over in rule.choices]
        self.play = FileMove(number, rule.name, (), tuple(game.names.get(name, ()) for name, _ in rule.choices))
        self.allowed = self._filtered(conjuncts(rule.when))
        self.chances = [(chance.name, odds_of(chance, compiler)) for chance in rule.chances]
        self.rolls = remembered_list(
            self._rolls, _outside([n for c in rule.chances for n in c.nodes()], local[len(rule.choices) :])
        )
        self.next = [(game.variables.index(name), name, self._following(name)) for name in rule.next]
        self.steps = _OUTCOME_STEPS + _steps(rule.reward, *rule.next.values())

    def outcomes(self, state: State, scope: dict[str, Any]) -> list[Outcome]:
        """Changes `scope`."""
        outcomes = []
        for chance, roll in self.rolls(scope):
            scope.update(roll)
            after = list(state)
            for index, name, value_of in self.next:
                value = value_of(scope)
                if type(value) is not int or not -_HUGE < value < _HUGE:
                    value = state_value(name, value, self.rule.next[name].place)
                after[index] = value
            if type(reward := self.reward(scope)) is reals.Real:
                outcomes.append(Outcome(chance, tuple(after), self.amount(reward), roll, reward.high - reward.low))
            else:
                outcomes.append(Outcome(chance, tuple(after), reward, roll))
        meter.steps += self.steps * len(outcomes)
        return outcomes

    def _following(self, name: str) -> AnyFormula:
        compiler = self.compiler.fitted(node := self.rule.next[name])
        if name in self.rule.bags:
            return compiler.bag(node, f'"{name}" starts as a bag, so give it one, such as [] or [4].')
        return compiler.exact(node)

    def _filtered(self, tests: list[Node]) -> Callable[[Scope], Sequence[FileMove]]:
        local = [name for name, _ in self.choices]
        read = _outside([over for _, over in self.rule.choices], local)
        plays = remembered_list(self._candidates, read)
        for test in tests:
            read = [*read, *_outside([test], local)]
            plays = remembered_list(self._filter(plays, test), read)
        return plays

    def _filter(self, plays: Callable[[Scope], Sequence[FileMove]], test: Node) -> Callable[[Scope], list[FileMove]]:
        holds, steps = self.compiler.fitted(test).number(test), 2 + _steps(test)

        def run(scope: Scope) -> list[FileMove]:
            kept, inner = [], dict(scope)
            for play in (candidates := plays(scope)):
                inner.update(play.choices)
                if holds(inner):
                    kept.append(play)
            meter.steps += steps * len(candidates)
            return kept

        return run

    def _candidates(self, scope: Scope) -> list[FileMove]:
        found: list[Roll] = [()]
        for name, over in self.choices:
            found = self._few(
                (*held, (name, value)) for held in found for value in dict.fromkeys(over({**scope, **dict(held)}))
            )
        number, name, _, names = self.play
        return [FileMove(number, name, held, names) for held in found]

    def _rolls(self, scope: Scope) -> list[tuple[Value, Roll]]:
        """Every way that the chances may fall."""
        rolls: list[tuple[Value, Roll]] = [(1, ())]
        for name, odds in self.chances:
            rolls = self._few(
                (before * chance if roll else chance, (*roll, (name, value)))
                for before, roll in rolls
                for value, chance in odds({**scope, **dict(roll)})
            )
        return rolls

    def _few(self, branches: Iterator[T]) -> list[T]:
        if len(found := [*islice(branches, MAX_BRANCHES + 1)]) > MAX_BRANCHES:
            cause = f'"{self.rule.name}" has more choices or outcomes than the limit of {MAX_BRANCHES:,}'
            raise OddsmithError(cause, "Split it into steps, with a state variable for what has been decided.")
        meter.steps += 5 * len(found)
        return found


def state_value(name: str, value: Item, place: Place) -> int | Bag:
    """`value`, if a state can hold it."""
    if isinstance(value, tuple):
        return value
    if value.denominator != 1:
        remedy = "Round it with floor(…) or //, or count in smaller units."
        raise OddsmithError(f'"{name}" would be {written(value)}, but a state holds whole numbers', remedy, place)
    if abs(value) >= _HUGE:
        cause = f'"{name}" keeps growing, past the limit of {MAX_STATE_DIGITS} digits in a state'
        raise OddsmithError(cause, 'Cap it with min(…), or end the game there with the "when" of [end].', place)
    return value.numerator


def _outside(nodes: Sequence[Node], local: Collection[str]) -> list[Node]:
    """The variables that `nodes` use, other than the `local` ones."""
    return [tree.Name(node.place, name) for node in nodes for name in tree.free_names(node).difference(local)]


def _steps(*nodes: Node) -> int:
    """About the work of evaluating each once. A fold counts its own."""
    return sum(1 + (0 if isinstance(node, tree.Fold) else _steps(*node.children())) for node in nodes)


def _typed(value: Item, names: Sequence[str]) -> str:
    if isinstance(value, tuple):
        return f"[{','.join(_typed(member, names) for member in value)}]"
    return names[value] if type(value) is int and 0 <= value < len(names) else written(value)


def _discount(binder: Binder) -> Value:
    if not 0 < (discount := binder.number(binder.file.discount)) <= 1:
        remedy = "Give the share that is kept, above 0 and up to 1: 0.9 if each move loses a tenth."
        raise OddsmithError(f"the discount cannot be {written(discount)}", remedy, binder.file.discount.place)
    return discount


def _opening(binder: Binder) -> dict[str, int | Bag]:
    """The start that the file gives. A turn's start cannot use the state, since it is the same in every turn."""
    start: dict[str, int | Bag] = {}
    for name, node in binder.file.start.items():
        above = {key: start[key] for key in start if (key in binder.file.turn) == (name in binder.file.turn)}
        start[name] = state_value(name, binder.item(node, above), node.place)
    return start


def _start(binder: Binder, opening: Mapping[str, int | Bag], at: Mapping[str, Node]) -> State:
    start = dict(opening)
    for name, node in at.items():
        if name not in start:
            remedy = suggestion(name, start)
            if name in binder.params:
                remedy = Note(f"To change a param, write --set {name}=…", "not-a-variable")
            raise OddsmithError(f'"{name}" is not a state variable', remedy, Place(origin="--at"))
        start[name] = state_value(name, binder.item(node), node.place)
        if (holds_bag := isinstance(opening[name], tuple)) != isinstance(start[name], tuple):
            remedy = f"Write {name}=[1,1,4]." if holds_bag else f"Write {name}=4."
            raise OddsmithError(f'"{name}" holds a {"bag" if holds_bag else "number"}', remedy, node.place)
    return tuple(start.values())
