"""Opening hands, as counts of each kind of card, and how a game deals them."""

from math import comb, lcm, prod
from operator import sub
from typing import NamedTuple

from oddsmith.cards.rules import Deal, Rules, Side
from oddsmith.counting.effort import TooRich
from oddsmith.counting.layout import Hand
from oddsmith.errors import OddsmithError

MAX_HANDS = 250_000


class Start(NamedTuple):
    """The hand that play begins with, and the cards that were put under the deck."""

    kept: Hand
    bottom: Hand

    def ways(self, copies: Hand) -> int:
        """How many choices of actual cards have these counts."""
        return prod(map(comb, copies, self.kept)) * prod(map(comb, map(sub, copies, self.kept), self.bottom))


def hands(copies: Hand, size: int) -> list[tuple[Hand, int]]:
    """Every way to take `size` cards, with the number of choices of actual cards that it stands for."""
    partial: list[tuple[Hand, int, int]] = [((), 1, size)]
    later = sum(copies)
    for n in copies:
        later -= n
        partial = [
            ((*hand, k), ways * comb(n, k), left - k)
            for hand, ways, left in partial
            for k in range(max(0, left - later), min(n, left) + 1)
        ]
        if len(partial) > MAX_HANDS:
            raise TooRich(
                f"the mulligan turns on {len(copies)} kinds of card, past the limit of {MAX_HANDS:,} different hands",
                'Give --keep and --play-for fewer cards to tell apart, as in --play-for "land >= 4", or merge cards '
                "with a tag.",
            )
    return [(hand, ways) for hand, ways, left in partial if not left]


class Dealer(NamedTuple):
    """Deals from `counts` copies of each kind.

    `power` are the kinds that a balanced or smoothed deal counts; a hand with none of the `required` kinds, if the deck
    has any, is dealt again. `hand` fixes the hand that is dealt after `taken` mulligans, where play is taken up.
    """

    counts: Hand
    rules: Rules
    on: Side
    power: frozenset[int] = frozenset()
    required: frozenset[int] = frozenset()
    smoothed: bool = False
    hand: Hand | None = None
    taken: int = 0

    def deal(self, taken: int) -> list[tuple[Hand, int]]:
        """The hands after this many mulligans, with weights in proportion to their chances."""
        if self.hand is not None and taken == self.taken:
            return [(self.hand, 1)]
        deal = self.rules.deals(self.on)[taken]
        if deal.size > sum(self.counts):
            cause = f"a deck of {sum(self.counts)} cards cannot deal a hand of {deal.size}"
            raise OddsmithError(cause, "Add cards, or fill it with blanks with --size.")
        dealt = [(hand, ways) for hand, ways in hands(self.counts, deal.size) if self.allows(hand, taken)]
        if deal.power:
            dealt = self._balanced(dealt, deal)
        if not dealt:
            wanted = deal.power or self.rules.smoothed or (0,)
            raise OddsmithError(
                f"this deck cannot deal a hand of {deal.size} with {wanted[0]} to {wanted[-1]} power",
                "Tag its power cards with #power, or add card data with --cards.",
            )
        return dealt

    def allows(self, hand: Hand, taken: int) -> bool:
        """Whether the game lets this hand stand."""
        if self.smoothed and not taken and self.rules.smoothed:
            low, high = self.rules.smoothed
            return low <= self.power_in(hand) <= high
        return any(hand[kind] for kind in self.required) or not any(self.counts[kind] for kind in self.required)

    def power_in(self, hand: Hand) -> int:
        return sum(hand[kind] for kind in self.power)

    def balances(self, deal: Deal) -> dict[int, int]:
        """The numbers of power that a balanced deal may have with this deck, and the ways to deal each."""
        power, cards = self.power_in(self.counts), sum(self.counts)
        return {n: ways for n in deal.power if (ways := comb(power, n) * comb(cards - power, deal.size - n))}

    def _balanced(self, dealt: list[tuple[Hand, int]], deal: Deal) -> list[tuple[Hand, int]]:
        totals = self.balances(deal)
        scale = lcm(*totals.values())
        return [(hand, ways * scale // totals[n]) for hand, ways in dealt if (n := self.power_in(hand)) in totals]
