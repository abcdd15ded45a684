"""Looking past a draw, where the best few lines of a plan seem about as good.

Each such rival is dealt made-up cards, the same for all rivals, and is then planned on. The value of that plan, less
the luck of those cards, is a sample of the line's value. Samples are taken until no rival is likely to overtake the
leader. The values here are chances.
"""

import math
from collections.abc import Sequence
from typing import Annotated

from oddsmith.decks.counting.card_stream import mixed
from oddsmith.decks.goldfish.player.agent import Agent, Desk
from oddsmith.decks.goldfish.player.foresight import deal_next
from oddsmith.decks.goldfish.player.network import look, luck_of
from oddsmith.decks.goldfish.player.planner import CLOSED, MOST_FORCED, SKETCH, go_on, plan, uncertainty
from oddsmith.decks.goldfish.rules.counts import copy
from oddsmith.decks.goldfish.rules.rulebook import Rulebook
from oddsmith.decks.goldfish.rules.state import CHANCE, PLAYER
from oddsmith.decks.goldfish.rules.turns import reveal
from oddsmith.support.kernels import inlined, part
from oddsmith.support.records import Ints, layout, scratch

_RIVALS, _MOST_SAMPLES = 4, 16
_TRUST = 2  # The network's value of a line counts as so many samples.
_FIRST_SPREAD = 0.2  # between the samples of two lines at evens, before any is taken
_ALIKE = 0.002  # Lines that differ by less are taken for one.


class _Rival:
    node: int
    racing: int  # 0 once it is dropped
    sample: float  # the last one
    total: float  # of all
    spread: float  # the total distance of its samples from the leader's


class _Race:
    rival: Annotated[Sequence[_Rival], _RIVALS]


_RACE = layout(_Race)


@part
def best_end(rules: Rulebook, agent: Agent, desk: Desk, spare: Desk, slots: Ints, seed: int) -> int:
    """The node to go to, among the ends of the plan on the `desk`. The cards come from the stream of this `seed`."""
    rivals: Sequence[_Rival] = scratch(_RACE).rival
    leader = 0
    _enter(agent, desk, rivals)
    for taken in range(_MOST_SAMPLES):
        if not _thin_out(rivals, leader, taken):
            break
        for at in range(_RIVALS):
            if rivals[at].racing:
                copy(rules, desk.state[rivals[at].node], spare.state[0])
                rivals[at].sample = _played_on(rules, agent, spare, slots, mixed(seed, taken))
                rivals[at].total += rivals[at].sample
        former = leader
        for at in range(_RIVALS):
            if rivals[at].racing:
                rivals[at].spread += abs(rivals[at].sample - rivals[former].sample)
                leader = at if rivals[at].total > rivals[leader].total else leader
        rivals[former].spread = rivals[leader].spread
    return rivals[leader].node


@inlined
def _enter(agent: Agent, desk: Desk, rivals: Sequence[_Rival]) -> None:
    """Take as rivals the ends that look best, and the best of all first."""
    below = -CLOSED
    for at in range(_RIVALS):
        rival, liked = rivals[at], CLOSED
        for node in range(1, desk.nodes):
            if liked < desk.node[node].liking < below:
                rival.node, liked = node, desk.node[node].liking
        rival.racing, rival.total, below = liked > CLOSED, _TRUST * liked, liked - _ALIKE
        rival.spread = rivals[0].spread if at else _FIRST_SPREAD * uncertainty(agent, liked)


@inlined
def _thin_out(rivals: Sequence[_Rival], leader: int, taken: int) -> bool:
    """Drop the rivals that trail by about a standard error, after so many samples. True if the leader has any left."""
    left = False
    for at in range(_RIVALS):
        if at != leader and rivals[at].racing:
            behind = (rivals[leader].total - rivals[at].total) / (_TRUST + taken)
            rivals[at].racing = behind + _ALIKE < rivals[at].spread / (1 + taken) / math.sqrt(_TRUST + taken)
            left |= rivals[at].racing != 0
    return left


@inlined
def _played_on(rules: Rulebook, agent: Agent, desk: Desk, slots: Ints, seed: int) -> float:
    """One sample of the value of the desk's first state."""
    state, place, luck = desk.state[0], 0, 0.0
    for _ in range(MOST_FORCED):
        if state.next == CHANCE:
            kind, place = deal_next(rules, slots, state, seed, place)
            look(rules, agent, desk, state, desk.sight)
            luck += luck_of(rules, agent, desk, state.shuffled, desk.sight, kind)
            reveal(rules, state, kind)
        elif state.next == PLAYER:
            found = go_on(rules, desk, state, agent.payments, 0)
            if found:
                return plan(rules, agent, desk, found, seed, SKETCH)[1] - luck
        else:
            break
    return look(rules, agent, desk, state, desk.sight) - luck
