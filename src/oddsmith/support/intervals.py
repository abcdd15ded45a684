"""A number that is known exactly, or proven to lie between two others.

Both ends are fractions, so arithmetic on them rounds nothing. They become floats once, in `outward`.
"""

import math
from fractions import Fraction
from typing import NamedTuple

from oddsmith import answers
from oddsmith.answers import Answer, Params, to_float

TOLERANCE = Fraction(1, 10**11)  # the relative width that the engines aim for
EXACT_BITS = 14_000  # longer fractions are past what Python will print


class Bounds(NamedTuple):
    low: Fraction
    high: Fraction

    @classmethod
    def exactly(cls, number: int | Fraction) -> "Bounds":
        return cls(*[Fraction(number)] * 2)

    def times(self, factor: int | Fraction) -> "Bounds":
        return Bounds(*sorted([self.low * factor, self.high * factor]))

    def meet(self, other: "Bounds") -> "Bounds":
        """What two proofs about one number show together."""
        return Bounds(max(self.low, other.low), min(self.high, other.high))

    @property
    def tight(self) -> bool:
        return self.high - self.low <= TOLERANCE * abs(self.high)


def square_root(number: Fraction) -> Bounds:
    """Exact where the root is a fraction."""
    square, scale = number.numerator * number.denominator << 160, number.denominator << 80
    root = math.isqrt(square)
    return Bounds(Fraction(root, scale), Fraction(root + (root * root != square), scale))


def outward(low: Fraction | float, high: Fraction | float) -> tuple[float, float]:
    """The closest floats that enclose these two numbers, either of which may be infinite."""
    below, above = to_float(low), to_float(high)
    return (
        below if below <= low else math.nextafter(below, -math.inf),
        above if above >= high else math.nextafter(above, math.inf),
    )


def nonzero_float(number: int | Fraction | float) -> float:
    """The nearest float, except that only 0 becomes 0."""
    near = to_float(number)
    return near if abs(near) > 1e-300 or not number else 1e-300 if number > 0 else -1e-300


def answer(measure: str, params: Params, bounds: Bounds | None, *, percent: bool = False) -> Answer:
    """An exact answer if the bounds meet, and otherwise a bounded one. None stands for infinity."""
    if bounds is None:
        return answers.infinite(measure, params)
    if bounds.low == bounds.high:
        return answers.exact(measure, params, bounds.low, percent=percent)
    return answers.bounded(measure, params, *outward(*bounds), percent=percent)
