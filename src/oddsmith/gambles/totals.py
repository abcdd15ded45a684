"""The spread of the total after some number of plays.

Shift and scale the payoffs to whole numbers from 0, with whole weights w. The ways q(n) to total n in N plays are the
coefficients of Q = W**N, and W Q' = N W' Q gives each from those before it, in one sum over the payoffs:

    n w(0) q(n) = sum over x > 0 of (x (N + 1) - n) w(x) q(n - x).
"""

import heapq
import math
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from oddsmith.gambles.gamble import Gamble, common_unit
from oddsmith.language.arithmetic import plain
from oddsmith.language.tree import Value
from oddsmith.progress import progress
from oddsmith.support.intervals import EXACT_BITS, Bounds

MAX_OUTCOMES = 250_000
MAX_WORK = 100_000_000_000  # bits added up
MAX_BITS = 5_000_000  # in one chance
RARE_DIGITS = 18  # in a long spread, totals less likely than 1 in 10 to this power are left out

_EXACT_SIZE = 100_000_000  # bits in all the fractions of a spread
_LEAST_BITS = 10_000  # a sum of shorter numbers takes as long
_QUANTILES = (Fraction(1, 20), Fraction(1, 2), Fraction(19, 20))


class Distribution(NamedTuple):
    """`quantiles` are the totals at 5%, 50% and 95%. `behind` is the chance of a total below 0."""

    chances: list[tuple[Value, Bounds]]
    quantiles: list[Value]
    behind: Bounds
    complete: bool


def distribution(gamble: Gamble, plays: int, most: int = MAX_OUTCOMES) -> Distribution | None:
    """None if it has more than `most` totals, or would take too long."""
    unit = common_unit(payoff - gamble.lowest for payoff, _ in gamble.outcomes)
    moves = [(int((payoff - gamble.lowest) / unit), int(chance * gamble.ways)) for payoff, chance in gamble.outcomes]
    count = min(plays * moves[-1][0] + 1, math.comb(plays + len(moves) - 1, min(plays, len(moves) - 1, 200)))
    bits = plays * (gamble.ways - 1).bit_length()
    exact = count <= most and count * bits <= _EXACT_SIZE and bits <= EXACT_BITS
    # In a long spread the work stops where the rest is rare, which is at least as far as the mean.
    needed = count if exact else min(count, int(plays * (gamble.mean - gamble.lowest) / unit))
    allowed = MAX_WORK // (max(bits, _LEAST_BITS) * len(moves))
    if needed > allowed or bits > MAX_BITS:
        return None
    everything, step, least = gamble.ways**plays, plain(unit), plays * gamble.lowest
    rare, marks = 0 if exact else everything // 10**RARE_DIGITS, [math.ceil(everything * share) for share in _QUANTILES]
    chances: list[tuple[Value, Bounds]] = []
    quantiles: list[Value] = []
    seen = behind = 0
    for done, (steps, ways) in enumerate(_ways(moves, plays)):
        total = plain(least + steps * step)
        seen, behind = seen + ways, behind + ways * (total < 0)
        while len(quantiles) < len(marks) and seen >= marks[len(quantiles)]:
            quantiles.append(total)
        if ways > rare:
            chances.append((total, _share(ways, everything, exact)))
        if len(chances) > most or done > allowed:
            return None
        if everything - seen <= rare:
            break
        if done % 4096 == 4095:
            progress("Adding up the totals", done, count)
    unseen = (everything - seen) * (total < 0)
    losing = Bounds(_share(behind, everything, exact).low, _share(behind + unseen, everything, exact).high)
    return Distribution(chances, quantiles, losing, exact or len(chances) == count)


def _share(ways: int, everything: int, exact: bool) -> Bounds:
    if exact or ways in (0, everything):
        share = Fraction(ways, everything)
        return Bounds(share, share)
    nearest = ways / everything  # `outward` needs a fraction, and reducing one this long is slow
    return Bounds(Fraction(math.nextafter(nearest, 0)), Fraction(math.nextafter(nearest, 1)))


def _ways(moves: list[tuple[int, int]], plays: int) -> Iterator[tuple[int, int]]:
    """Each total that can come up, from the least, with its number of ways."""
    (_, stay), *rises = moves
    waiting, queued = [0], {0}
    known: dict[int, int] = {}
    recent: deque[int] = deque()
    while waiting:
        n = heapq.heappop(waiting)
        queued.remove(n)
        terms = [(x * (plays + 1) - n) * weight * known[n - x] for x, weight in rises if n - x in known]
        if not (ways := sum(terms) // (n * stay) if n else stay**plays):
            continue
        yield n, ways
        known[n] = ways
        recent.append(n)
        while recent[0] < n - moves[-1][0]:
            del known[recent.popleft()]
        for x, _ in rises:
            if n + x not in queued:
                queued.add(n + x)
                heapq.heappush(waiting, n + x)
