"""Where the best choice changes along a sweep.

`lines` splits a sweep into lines along one variable, and `stretches` groups a line's points by their best choices.
`changes` then finds the break-even points between them. It compares every choice at each value that it tries, so it
also finds a choice that is best only between two points of the sweep.

If every value is linear in the variable, a choice that is best at two points is best between them, so nothing is missed
and each break-even point is exact. Otherwise a point is found by regula falsi, as a bracket with a different choice
proven best at each end; two changes that undo each other between neighbouring points can then be missed.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from oddsmith.answers import Answer
from oddsmith.errors import OddsmithError
from oddsmith.support.groups import grouped
from oddsmith.support.intervals import Bounds, answer

T = TypeVar("T")

Position = int | Fraction  # a value of the swept variable
Values = Mapping[str, tuple[Fraction | float, Fraction | float]]  # each choice's low and high bound; more is better

_PRECISION = Fraction(1, 10**8)  # the relative width at which a bracket is narrow enough
_DIGITS = Context(prec=6)


class SweepLine(NamedTuple):
    """The points of a sweep at which the other swept variables are `held`, as their indices from low to high."""

    held: dict[str, Position]
    indices: list[int]


def lines(points: Sequence[Mapping[str, Position]]) -> tuple[str, list[SweepLine]]:
    """The variable with the most values, and the lines along it."""
    sizes = {name: len({point[name] for point in points}) for name in points[0]}
    variable = max(sizes, key=sizes.__getitem__)
    others = [name for name, size in sizes.items() if size > 1 and name != variable]
    order = sorted(range(len(points)), key=lambda index: points[index][variable])
    found = grouped(order, lambda index: tuple(points[index][name] for name in others))
    return variable, [SweepLine(dict(zip(others, held, strict=True)), found[held]) for held in sorted(found)]


def stretches(line: Iterable[tuple[Position, T]]) -> list[tuple[T, Position, Position]]:
    """Each run of positions with the same best choices: those choices, its first position and its last."""
    runs = [(best, [position for position, _ in run]) for best, run in groupby(line, key=lambda pair: pair[1])]
    return [(best, positions[0], positions[-1]) for best, positions in runs]


def best_choices(values: Values) -> list[str]:
    """The choices that no other is proven to beat."""
    bar = max((low for low, _ in values.values()), default=0)
    return [choice for choice, (_, high) in values.items() if high >= bar]


class BreakEven(NamedTuple):
    """The choices `before` are best at `low`, and those `after` at `high`. If `low == high`, they tie exactly there.

    `even` is True if their values meet, and False if one jumps past the other or the change was not pinned down.
    """

    before: list[str]
    after: list[str]
    low: Position
    high: Position
    even: bool

    @property
    def point(self) -> Answer:
        return answer("break_even", {}, Bounds(Fraction(self.low), Fraction(self.high)))

    def where(self, variable: str) -> str:
        """Such as `at p = 1/3 (0.333333)`, `at about p = 0.618034` or `between n = 3 and 4`."""
        if self.low == self.high:
            return f"at {variable} = {_exactly(self.low)}"
        whole = self.low.denominator == self.high.denominator == 1 and not self.even
        scale = 1 if self.low <= 0 <= self.high else max(-self.low, self.high)
        if self.high - self.low <= 100 * _PRECISION * scale and not whole:
            return f"at about {variable} = {_rounded(_simplest(self.low, self.high))}"
        return f"between {variable} = {_exactly(self.low)} and {_exactly(self.high)}"


def changes(
    known: Mapping[Position, Values],
    values_at: Callable[[Position], Values],
    *,
    budget: int = 200,
    whole: bool = False,
    precision: Fraction = _PRECISION,
) -> list[BreakEven]:
    """Every change of the best choice along one line, from low to high.

    `known` holds the values at the sweep's own points. `values_at` is called at most `budget` times, and only with
    whole numbers if `whole` is set. It may raise an `OddsmithError` where the problem makes no sense.
    """
    search = _LineSearch(dict(known), values_at, budget, whole, precision)
    for low, high in pairwise(sorted(known)):
        search.narrow(low, high)
    for change in search.changes():
        search.bracket(change)
    return search.changes()


@dataclass
class _LineSearch:
    values: dict[Position, Values]
    values_at: Callable[[Position], Values]
    budget: int
    whole: bool
    precision: Fraction

    def __post_init__(self) -> None:
        self.best = {position: best_choices(found) for position, found in self.values.items()}

    def probe(self, position: Position) -> bool:
        """Record the values at this position. False if they cannot be had."""
        if position not in self.values:
            if self.budget <= 0 or (self.whole and position.denominator != 1):
                return False
            self.budget -= 1
            try:
                self.values[position] = self.values_at(position.numerator if position.denominator == 1 else position)
            except OddsmithError:
                return False
            self.best[position] = best_choices(self.values[position])
        return True

    def lead(self, position: Position, old: str, new: str) -> Fraction | None:
        """About how far `old` is ahead of `new`. None if either is missing or infinite here."""
        values = self.values[position]
        ends = [*values.get(old, [math.inf]), *values.get(new, [math.inf])]
        if any(end in (math.inf, -math.inf) for end in ends):
            return None
        return (sum(map(Fraction, ends[:2])) - sum(map(Fraction, ends[2:]))) / Fraction(2)

    def is_exact(self, position: Position, choices: Iterable[str]) -> bool:
        return all(low == high for low, high in map(self.values[position].__getitem__, choices))

    def narrow(self, low: Position, high: Position) -> None:
        """Probe between two positions until each pair of neighbours shares a best choice or is very close."""
        if not self.best[low] or not self.best[high] or set(self.best[low]) & set(self.best[high]):
            return
        old, new = self.best[low][0], self.best[high][0]
        weights, moved, widths = [Fraction(1), Fraction(1)], -1, list[Position]()
        guess: Position
        smallest = (high - low) * self.precision**2  # for a change at 0, where no bracket is relatively narrow
        while high - low > max(self.precision * max(-low, high), smallest):
            widths.append(high - low)
            ahead, behind = self.lead(low, old, new), self.lead(high, old, new)
            slow = len(widths) > 3 and 2 * widths[-1] > widths[-4]
            share = Fraction(1, 2)
            if ahead and behind and not slow:
                share = ahead * weights[0] / (ahead * weights[0] - behind * weights[1])
            guess = low + (high - low) * share
            if len(widths) > 1 or not (self.is_exact(low, [old]) and self.is_exact(high, [new])):
                near = (high - low) * self.precision  # a guess that hugs one end would have a long fraction
                guess = min(max(guess, low + near), high - near)
                margin = min(guess - low, high - guess) / Fraction(10**4)  # short fractions keep engines fast
                guess = _simplest(guess - margin, guess + margin)
            if not self.probe(guess):
                guess = min(max(round(guess), math.floor(low) + 1), math.ceil(high) - 1)
                if not (low < guess < high and self.probe(guess)):
                    return
                self.whole = True
            side = [old in self.best[guess], new in self.best[guess]]
            if side[0] == side[1]:  # they tie here, or a third choice is best
                self.narrow(low, guess)
                self.narrow(guess, high)
                return
            low, high = (guess, high) if side[0] else (low, guess)
            weights[side[1]] = Fraction(1)
            weights[side[0]] /= 2 if moved == side[1] else 1  # the Illinois rule: pull on an end that is stuck
            moved = side[1]
        self.probe(_simplest(low, high))

    def bracket(self, change: BreakEven) -> None:
        """Bounds that overlap prove no tie, so look on each side of one for the nearest position where they part."""
        low, high = change.low, change.high
        ties = sorted(position for position in self.values if low < position < high)
        for tie, sign, losers in [(ties[0], -1, change.after), (ties[-1], 1, change.before)] if ties else []:
            step = self.precision * (max(tie, -tie) or high - low)
            while low < (near := _simplest(*sorted([tie + sign * step, tie + 2 * sign * step]))) < high:
                if not self.probe(near) or not set(losers) & set(self.best[near]):
                    break
                step *= 100

    def changes(self) -> list[BreakEven]:
        positions = [position for position in sorted(self.best) if self.best[position]]
        runs: list[tuple[list[str], int]] = []  # the choices that are best all along a run, and its first index
        for index, position in enumerate(positions):
            if runs and (kept := [choice for choice in runs[-1][0] if choice in self.best[position]]):
                runs[-1] = (kept, runs[-1][1])
            else:
                shared = [
                    choice for choice in self.best[position] if runs and choice in self.best[positions[index - 1]]
                ]
                runs.append((shared or self.best[position], index))
        return [
            self.change(before, after, positions[max(start - 1, 0) : index], positions[index])
            for (before, start), (after, index) in pairwise(runs)
        ]

    def change(self, before: list[str], after: list[str], run: Sequence[Position], high: Position) -> BreakEven:
        """The change from the best choices over the positions of `run` to those at the next position, `high`."""
        tied = [choice for choice in after if choice in self.best[run[-1]]]
        if tied and self.is_exact(run[-1], [*before, *tied]):
            return BreakEven(before, tied, run[-1], run[-1], True)
        low = next((position for position in reversed(run) if not set(after) & set(self.best[position])), run[0])
        leads = [self.lead(position, before[0], after[0]) for position in self.values]
        ends = [self.lead(position, before[0], after[0]) for position in (low, high)]
        largest = max((abs(lead) for lead in leads if lead), default=0)
        even = all(end is not None and abs(end) * 10**4 <= largest for end in ends)
        return BreakEven(before, after, low, high, even and not (self.whole and high - low >= 1))


def _simplest(low: Position, high: Position) -> Position:
    """The fraction with the smallest denominator in [low, high]."""
    if low <= 0 <= high:
        return 0
    if high < 0:
        return -_simplest(-high, -low)
    if math.ceil(low) <= high:
        return math.ceil(low)
    units = math.floor(low)
    return units + Fraction(1, _simplest(Fraction(1, high - units), Fraction(1, low - units)))


def _rounded(number: Position) -> str:
    rounded = _DIGITS.divide(number.numerator, number.denominator).normalize()
    return f"{rounded:f}" if abs(rounded.adjusted()) < 13 else f"{rounded:e}"


def _exactly(number: Position) -> str:
    if max(abs(number.numerator), number.denominator) >= 10**30:
        return f"about {_rounded(number)}"
    if 10**12 % number.denominator:
        return f"{number} ({_rounded(number)})"
    return f"{Context(prec=50).divide(number.numerator, number.denominator):f}"
