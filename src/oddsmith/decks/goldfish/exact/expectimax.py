"""The value of a state under best play, by trying every move and every card, with each state worked out once.

    value(state) = max(value(next) for next in moves)                          where the player decides
                   sum(copies * value(next) for next, copies in cards) / unseen  where chance does

A row of values holds the value still to come, and then the chance of each final value that is a whole number below the
row's length.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.decks.goldfish.exact.hash_table import Memo, find
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.counts import copy_state, final_value, score
from oddsmith.decks.goldfish.rules.rulebook import Floats, Ints, Rulebook, State
from oddsmith.decks.goldfish.rules.turns import EVERY_PAYMENT, advance, legal_moves, make_move, needless_pass, reveal
from oddsmith.support.kernels import inlined, lean_kernel

DONE, GAVE_UP = -1, -2  # in place of a depth

# The columns of `Stack.frames`. ROW is NEW for a state that has not been looked at, and RAW for one not yet advanced.
ROW, AT, END, HEIGHT = range(4)
NEW, RAW = -1, -2

_OPEN = -1  # as the height of a row that is still being worked out
_MOVES_A_STATE = 2_000


class Stack(NamedTuple):
    """The line of play that the search is in. `bits` is the room for each cell in a key, and `best` a value to stop at.

    `largest[0]` is the largest size of any value so far, and a frame's HEIGHT the longest line below it. They bound
    the rounding error.
    """

    states: State
    frames: Ints
    sums: Floats
    moves: Ints
    bits: Ints
    largest: Floats
    best: float


@lean_kernel
def search(rules: Rulebook, memo: Memo, values: Floats, stack: Stack, depth: int, steps: int) -> tuple[int, int]:
    """Go on from `depth` until the first state's values are in `stack.sums[0]`, or `steps` or the memo run out.

    Gives the depth to go on from, and the steps left.
    """
    states, frames, sums, moves = stack.states, stack.frames, stack.sums, stack.moves
    while depth >= 0 and steps > 0 and memo.size[0] < len(memo.rows) - 1:
        state, frame = states[depth], frames[depth]
        if frame[ROW] < 0:
            steps -= 1
            if frame[ROW] == RAW:
                advance(rules, state)
            if not _enter(rules, memo, values, stack, depth):
                return GAVE_UP, steps
        if frame[AT] < frame[END]:
            child = states[depth + 1]
            copy_state(rules, state, child)
            if state[book.NEXT] == book.CHANCE:
                reveal(rules, child, moves[frame[AT]])
            else:
                make_move(rules, child, moves[frame[AT]])
            depth += 1
            frames[depth, ROW], frames[depth, AT], frames[depth, END] = NEW, frame[END], frame[END]
            continue
        if frame[ROW] >= 0:
            for column in range(sums.shape[1]):
                sums[depth, column] /= state[book.UNSEEN] if state[book.NEXT] == book.CHANCE else 1
                values[frame[ROW], column] = sums[depth, column]
            memo.rows[frame[ROW], memo.width] = frame[HEIGHT]
        depth -= 1
        if depth >= 0:
            _take_in(rules, stack, depth)
    return depth, steps


@inlined
def _enter(rules: Rulebook, memo: Memo, values: Floats, stack: Stack, depth: int) -> bool:
    """Put a known state's values in its sums, or list a new one's moves. False if no proof can go through it."""
    state, frame, sums, fresh = stack.states[depth], stack.frames[depth], stack.sums[depth], memo.size[0]
    frame[ROW], frame[HEIGHT] = NEW, 0
    for column in range(len(sums)):
        sums[column] = 0.0
    if state[book.INEXACT] or depth + 1 == len(stack.states) or frame[AT] + _MOVES_A_STATE > len(stack.moves):
        return False
    if state[book.NEXT] == book.OVER:
        sums[0] = final_value(rules, state)
        if len(sums) > 1:
            sums[1 + int(sums[0])] = 1.0
        return True
    if not _write_key(state, stack.bits, memo.rows[fresh]):
        return False
    row = find(memo)
    if row != fresh:
        for column in range(len(sums)):
            sums[column] = values[row, column]
        frame[HEIGHT] = memo.rows[row, memo.width]
        return bool(frame[HEIGHT] != _OPEN)
    frame[ROW], memo.rows[row, memo.width] = row, _OPEN
    moves, found = stack.moves[frame[AT] : frame[AT] + _MOVES_A_STATE], 0
    if state[book.NEXT] == book.CHANCE:
        for kind in range(rules.kinds):
            moves[found] = kind
            found += state[rules.deck + kind] > 0
    else:
        sums[0] = -np.inf
        found = legal_moves(rules, state, EVERY_PAYMENT, moves)
        if found == len(moves) or state[book.INEXACT]:
            return False
        found -= needless_pass(rules, state, moves, found)
    frame[END] = frame[AT] + found
    return True


@inlined
def _write_key(state: State, bits: Ints, key: State) -> bool:
    word = filled = spilled = packed = 0
    for cell in range(1, len(bits)):
        if filled + bits[cell] > 31:
            key[word] = packed
            word, filled, packed = word + 1, 0, 0
        packed |= state[cell] << filled
        spilled |= state[cell] >> bits[cell]
        filled += bits[cell]
    key[word] = packed
    return not spilled


@inlined
def _take_in(rules: Rulebook, stack: Stack, depth: int) -> None:
    """Add the values of the state one deeper to those of this one."""
    state, frame, sums, found = stack.states[depth], stack.frames[depth], stack.sums[depth], stack.sums[depth + 1]
    after, before = score(rules, stack.states[depth + 1]), score(rules, state)
    stack.largest[0] = max(stack.largest[0], abs(found[0]) + abs(after) + abs(before))
    found[0] += after - before
    frame[HEIGHT] = max(frame[HEIGHT], stack.frames[depth + 1, HEIGHT] + 1)
    if state[book.NEXT] == book.CHANCE:
        for column in range(len(sums)):
            sums[column] += state[rules.deck + stack.moves[frame[AT]]] * found[column]
    elif found[0] > sums[0]:
        for column in range(len(sums)):
            sums[column] = found[column]
    frame[AT] += 1
    if state[book.NEXT] != book.CHANCE and sums[0] >= stack.best:
        frame[AT] = frame[END]
