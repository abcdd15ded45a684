"""Mana as one number, so that the forecast can add it up and compare it with a cost at a stroke.

A supply has a byte for each demand. Byte 0 counts all its mana, and each other byte the mana that can be one of a set
of colours. A cost counts the symbols that need those colours in the same way, so it can be paid just if none of its
bytes is larger than the supply's (Hall's theorem). Counts must stay under 64.

>>> island_and_swamp, blue_and_one, two_blue = packed([2, 1]), packed([2, 1]), packed([2, 2])
>>> pays(island_and_swamp, blue_and_one), pays(island_and_swamp, two_blue)
(True, False)
"""

from collections.abc import Iterable

from oddsmith.support.kernels import inlined

DEMANDS = 8
ANY_MANA = 0x0101010101010101

_GUARDS = 0x40 * ANY_MANA  # Taking a count from one with this bit set leaves the bit set just if it was no larger.


def packed(counts: Iterable[int]) -> int:
    return sum(count << 8 * at for at, count in enumerate(counts))


def unpacked(supply: int) -> list[int]:
    return [supply >> 8 * at & 255 for at in range(DEMANDS)]


@inlined
def total(supply: int) -> int:
    return supply & 255


@inlined
def unmet(supply: int, cost: int) -> int:
    """A bit for each demand in which the supply falls short."""
    return ~((supply | _GUARDS) - cost) & _GUARDS


@inlined
def served(supply: int) -> int:
    """The same bits, for each demand to which the supply adds something."""
    return supply + _GUARDS - ANY_MANA & _GUARDS


@inlined
def pays(supply: int, cost: int) -> bool:
    return not unmet(supply, cost)
