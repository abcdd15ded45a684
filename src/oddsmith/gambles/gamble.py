"""One option of a payoff table: what a single play can pay, and how often."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from oddsmith.language.arithmetic import plain
from oddsmith.language.tree import Value


@dataclass(frozen=True)
class Gamble:
    """`outcomes` pairs each payoff, from the lowest up, with its chance, which is above 0."""

    outcomes: tuple[tuple[Value, Fraction], ...]

    @classmethod
    def of(cls, outcomes: Iterable[tuple[Value, Value]]) -> "Gamble":
        chances: defaultdict[Value, Fraction] = defaultdict(Fraction)
        for payoff, chance in outcomes:
            chances[plain(payoff)] += chance
        return cls(tuple(sorted(outcome for outcome in chances.items() if outcome[1])))

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(sum(payoff * chance for payoff, chance in self.outcomes))

    @property
    def variance(self) -> Fraction:
        return sum(payoff * payoff * chance for payoff, chance in self.outcomes) - self.mean**2

    @property
    def loss(self) -> Fraction:
        return Fraction(sum(chance for payoff, chance in self.outcomes if payoff < 0))

    @property
    def lowest(self) -> Value:
        return self.outcomes[0][0]

    @property
    def highest(self) -> Value:
        return self.outcomes[-1][0]

    @cached_property
    def ways(self) -> int:
        """The least common denominator of the chances."""
        return math.lcm(*(chance.denominator for _, chance in self.outcomes))

    def weights(self, ways: int) -> list[tuple[int, int]]:
        """Payoffs, which must be whole, and their chances as whole numbers out of `ways`."""
        return [(int(payoff), int(chance * ways)) for payoff, chance in self.outcomes]


def common_unit(numbers: Iterable[Value]) -> Fraction:
    """The largest number of which all these are whole multiples; 1 if they are all 0."""
    given = list(numbers)
    return Fraction(math.gcd(*(x.numerator for x in given)) or 1, math.lcm(*(x.denominator for x in given)))


@dataclass(frozen=True)
class Walk:
    """The way to a goal in whole steps: before each play the player picks one of `gambles`, whose payoffs are whole."""

    gambles: tuple[Gamble, ...]
    goal: int

    @classmethod
    def towards(cls, goal: Value, gambles: Sequence[Gamble]) -> "Walk":
        """Counted in the largest unit that keeps every payoff whole. Totals are then whole, so the goal rounds up."""
        if goal > 0 and all(gamble.lowest >= 0 for gamble in gambles):  # then all payoffs that reach it are alike
            gambles = [Gamble.of((min(x, goal), chance) for x, chance in gamble.outcomes) for gamble in gambles]
            unit = common_unit([x for gamble in gambles for x, _ in gamble.outcomes if 0 < x < goal] or [goal])
        else:
            unit = common_unit(x for gamble in gambles for x, _ in gamble.outcomes)
        scaled = [Gamble.of((math.ceil(x / unit), chance) for x, chance in gamble.outcomes) for gamble in gambles]
        return cls(tuple(dict.fromkeys(scaled)), math.ceil(goal / unit))

    @cached_property
    def steps(self) -> list[int]:
        return sorted({int(payoff) for gamble in self.gambles for payoff, _ in gamble.outcomes})

    @cached_property
    def forward(self) -> int:
        """The longest step towards the goal."""
        return max(self.steps[-1], 0)

    @cached_property
    def back(self) -> int:
        """The longest step away from it."""
        return max(-self.steps[0], 0)

    @cached_property
    def size(self) -> int:
        """The number of outcomes in all."""
        return sum(len(gamble.outcomes) for gamble in self.gambles)

    @cached_property
    def best(self) -> Gamble:
        return max(self.gambles, key=lambda gamble: gamble.mean)

    def coarser(self, unit: int) -> tuple["Walk", "Walk"]:
        """This walk with every payoff rounded down to a multiple of `unit`, and with every one rounded up.

        Play for play, the first is never ahead of this walk and the second never behind, so they bound its answers.
        """
        down = [Gamble.of((x // unit * unit, chance) for x, chance in gamble.outcomes) for gamble in self.gambles]
        up = [Gamble.of((-(-x // unit) * unit, chance) for x, chance in gamble.outcomes) for gamble in self.gambles]
        return Walk.towards(self.goal, down), Walk.towards(self.goal, up)
