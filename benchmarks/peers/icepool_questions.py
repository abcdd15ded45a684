"""Four deck questions in icepool, each with the smallest state that we could find for it."""

from collections import Counter
from functools import cache

from icepool import Deck, MultisetEvaluator

COMBOS = ["AB", "CD", "EF", "GH", "AIJ", "CKL", "EIK", "BGL"]

# Copies of each land, by the set of the five colours that it makes, as bits.
LANDS = {bits: {0: 1, 1: 3, 2: 1, 3: 1, 5: 2}[bits.bit_count()] for bits in range(32) if bits.bit_count() != 4}


def dead_five_drop():
    """1 to 4 copies of a 5JJJ card, on turns 5 to 8: drawn and not castable."""

    class DeadInHand(MultisetEvaluator):
        def initial_state(self, *_):
            return False, 5, 3

        def next_state(self, state, order, kind, seen):
            drawn, power, justice = state
            if kind == "card":
                return seen > 0, power, justice
            if kind == "other":
                return state
            return drawn, max(0, power - seen), max(0, justice - seen) if kind == "justice" else justice

        def final_outcome(self, state, *_):
            return state[0] and any(state[1:])

    dead = DeadInHand()
    decks = [Deck({"card": n, "justice": 20, "power": 9, "other": 46 - n}) for n in (1, 2, 3, 4)]
    return [dead(deck.deal(seen)).probability(True) for deck in decks for seen in (11, 12, 13, 14)]


def eight_combos():
    """Any of eight combos of twelve cards, in six cards of forty."""

    class Assembled(MultisetEvaluator):
        def initial_state(self, *_):
            return frozenset(frozenset(combo) for combo in COMBOS)

        def next_state(self, wanted, order, card, seen):
            if wanted is True:
                return wanted
            alive = frozenset(combo - {card} for combo in wanted if seen or card not in combo)
            return frozenset() in alive or alive

        def final_outcome(self, wanted, *_):
            return wanted is True

    deck = Deck(dict.fromkeys(sorted(set("".join(COMBOS))), 3) | {"other": 4})
    return [Assembled()(deck.deal(6)).probability(True)]


def five_colours():
    """1WUBRG on turn 6 from 99 cards, with 27 kinds of land."""

    @cache
    def with_land(coverable, bits):
        return coverable.union(
            covered | colour for colour in (1, 2, 4, 8, 16) if bits & colour for covered in coverable
        )

    class Payable(MultisetEvaluator):
        def initial_state(self, *_):
            return frozenset({0}), 6

        def next_state(self, state, order, bits, seen):
            if not seen or bits < 0:
                return state
            coverable, short = state
            for _ in range(seen):
                coverable = with_land(coverable, bits)
            return coverable, max(0, short - seen)

        def final_outcome(self, state, *_):
            return not state[1] and 31 in state[0]

    return [Payable()(Deck(LANDS | {-1: 61}).deal(13)).probability(True)]


def karsten_cell():
    """2CC on turn 4 with 16 sources among 25 lands, given four lands, with up to three London mulligans."""
    deck = Deck({"source": 16, "land": 9, "spell": 35})

    def after(mulligans, next_hand):
        def outcome(hand):
            held = Counter(hand)
            lands_bottomed = max(0, mulligans - max(0, held["spell"] + mulligans - 4))
            lands = held["source"] + held["land"] - lands_bottomed
            if next_hand is not None and not 2 <= lands <= (4 if mulligans else 5):
                return next_hand
            sources = held["source"] - max(0, lands_bottomed - held["land"])

            def verdict(drawn):
                if lands + 3 - drawn.count("spell") < 4:
                    return "short"
                return "cast" if sources + drawn.count("source") >= 2 else "stuck"

            return (deck - hand).deal(3).expand().map(verdict, star=False)

        return deck.deal(7).expand().map(outcome, star=False)

    result = None
    for mulligans in (3, 2, 1, 0):
        result = after(mulligans, result)
    return [result.reroll(["short"], depth="inf").probability("cast")]
