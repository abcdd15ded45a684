"""Mana as one number, so that the forecast can add it up and compare it with a cost at a stroke.

A supply has a byte for each demand. Byte 0 counts all its mana, and each other byte the mana that can be one of a set
of colours. A cost counts the symbols that need those colours in the same way, so it can be paid just if none of its
bytes is larger than the supply's (Hall's theorem). Counts must stay under 64.

>>> blue = Demands([frozenset("U")])
>>> island_and_swamp = blue.supply(1, "U") + blue.supply(1, "B")
>>> pays(island_and_swamp, blue.cost(2, "U")), pays(island_and_swamp, blue.cost(2, "UU"))
(True, False)
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from oddsmith.decks.goldfish.player.agent import MOST_MANA
from oddsmith.support.kernels import inlined

DEMANDS = 8
ANY_MANA = 0x0101010101010101

_DEAREST = 30  # that a cost counts for
_GUARDS = 0x40 * ANY_MANA  # Taking a count from one with this bit set leaves the bit set just if it was no larger.


def packed(counts: Iterable[int]) -> int:
    return sum(count << 8 * at for at, count in enumerate(counts))


def unpacked(supply: int) -> list[int]:
    return [supply >> 8 * at & 255 for at in range(DEMANDS)]


class Demands(NamedTuple):
    """The set of colours behind each byte from 1 on."""

    sets: Sequence[frozenset[str]]

    def supply(self, mana: int, colours: str) -> int:
        """So much mana, each of which can be any of these colours."""
        mana = max(0, min(mana, MOST_MANA))
        return packed([mana, *(mana * (not each.isdisjoint(colours)) for each in self.sets)])

    def cost(self, price: int, pips: Sequence[str]) -> int:
        return packed([min(price, _DEAREST), *(sum(each >= set(pip) for pip in pips) for each in self.sets)])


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
