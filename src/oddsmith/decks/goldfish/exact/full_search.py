"""Best play under the whole rules, within a budget of steps and memory."""

import math
from random import Random

import numpy as np

from oddsmith.decks.counting.opening_hands import Dealer, Start
from oddsmith.decks.goldfish.exact import expectimax
from oddsmith.decks.goldfish.exact.hash_table import enlarged, new_memo
from oddsmith.decks.goldfish.question import TooRichToSolve
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.setting import Setting
from oddsmith.progress import progress

MAX_STEPS = 30_000_000
MAX_BYTES = 700_000_000

_SLICE = 500_000
_CALL_STEPS = 200  # what a call from Python costs
_DEPTH = 1_000
_FIRST_ROWS = 20_000
_SAMPLES = 12


class FullSearch:
    """Remembers what it has worked out, so that the starts of one game share the work."""

    def __init__(self, setting: Setting, steps: int = MAX_STEPS) -> None:
        self.setting, self.rules, self.steps, self.budget = setting, setting.rules, steps, steps
        goal = setting.goal
        self.leaves = 0 if goal.mean else setting.turns + 1 if goal.life else 2
        bits = self._bits()
        words = filled = 0
        for size in bits[1:]:
            words, filled = (words + 1, size) if filled + size > 31 else (words, filled + size)
        self.memo, self.table = new_memo(words + 1, 1, _FIRST_ROWS), np.zeros((_FIRST_ROWS, 1 + self.leaves))
        self.stack = expectimax.Stack(
            np.zeros((_DEPTH, self.rules.width), np.int32),
            np.zeros((_DEPTH, 4), np.int64),
            np.zeros((_DEPTH, 1 + self.leaves)),
            np.zeros(200_000, np.int64),
            bits,
            np.zeros(1),
            math.inf if goal.mean else float(self.leaves - 1),
        )
        self.height = 0

    def _bits(self) -> book.Ints:
        """Room that is ample for each cell. A state that needs more ends the search."""
        rules, cards = self.rules, self.setting.deck.size + sum(self.setting.spare)
        bits = np.full(rules.width, 7, np.int64)
        bits[[book.NEXT, book.TURN, book.MET, book.INEXACT]] = 2, 5, book.MAX_PARTS, 0
        bits[[book.DAMAGE, book.BONUS]] = int(rules.most_damage).bit_length()
        bits[book.STACK : rules.top], bits[rules.top : rules.pool] = 20, int(rules.kinds).bit_length()
        bits[rules.influence : rules.market] = 12
        bits[book.UNSEEN] = bits[rules.deck :] = cards.bit_length()
        return bits

    def values(self, start: Start) -> book.Floats:
        """The value of a start, and then the chance of each final value."""
        return self.weigh(self.setting.opened(*start), advanced=False)

    def weigh(self, state: book.State, *, advanced: bool = True) -> book.Floats:
        self.stack.states[0], depth = state, 0
        self.stack.frames[0] = expectimax.NEW if advanced else expectimax.RAW, 0, 0, 0
        self.steps -= _CALL_STEPS
        while depth != expectimax.DONE:
            if depth == expectimax.GAVE_UP or self.steps <= 0:
                raise TooRichToSolve
            self._make_room()
            given = min(self.steps, _SLICE)
            depth, left = expectimax.search(self.rules, self.memo, self.table, self.stack, depth, given)
            before, self.steps = self.steps, self.steps - (given - left)
            if before // _SLICE != self.steps // _SLICE:
                progress("Searching lines of play", int(self.memo.size[0]))
        self.height = max(self.height, int(self.stack.frames[0, expectimax.HEIGHT]))
        found: book.Floats = self.stack.sums[0].copy()
        found[0] += state[book.SCORE] / self.rules.scale
        return found

    def _make_room(self) -> None:
        rows = int(self.memo.size[0])
        if rows < len(self.table) - 1:
            return
        most = MAX_BYTES * 3 // 4 // (self.memo.rows[0].nbytes + self.table[0].nbytes + 12)
        if rows + 1 >= most:
            raise TooRichToSolve
        self.memo, known = enlarged(self.memo, most if 16 * rows > most else 4 * rows), self.table
        self.table = np.zeros((len(self.memo.rows), known.shape[1]))
        self.table[: len(known)] = known

    @property
    def rounding(self) -> float:
        """A bound on the error of a value: relative to itself, or for an E(…) goal to `largest`.

        A weighted mean of at most `kinds` values adds `kinds + 1` roundings to their error, a score adds 4, and a
        maximum adds none.
        """
        return (1.01 * self.height * (int(self.rules.kinds) + 5) + 2) * 2.0**-53

    @property
    def largest(self) -> float:
        return float(self.stack.largest[0])

    def try_samples(self, dealer: Dealer, starts: int) -> None:
        """Give up early if a few hands show that so many `starts` will not fit the budget.

        Hands share their later states, so the work is taken to grow as the number of starts to the power 0.6.
        """
        copies, random = dealer.counts, Random(0)
        for tried in range(1, _SAMPLES + 1):
            hand = dealer.sample(0, random)
            spent = self.budget - self.steps
            allowed = int(self.budget * min(1.0, max(tried, 4) / starts) ** 0.6)
            self.steps = allowed - spent
            self.values(Start(tuple(map(hand.count, range(len(copies)))), (0,) * len(copies)))
            self.steps += self.budget - allowed
