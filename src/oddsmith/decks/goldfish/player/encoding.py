"""A state as a short list of features, which is all that the network sees of it."""

from oddsmith.decks.goldfish.player.agent import (
    AMOUNT,
    COLOUR_BYTES,
    COLOUR_LEVELS,
    COPIES,
    DAMAGE_LEVELS,
    DEMANDS,
    FITS,
    GAPS,
    LACKS,
    LAND_LEVELS,
    MANA_LEVELS,
    MAX_ACTIVE,
    ROLES,
    SECOND,
    SPANS,
    Agent,
)
from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.rulebook import Ints, Rulebook, State
from oddsmith.support.kernels import inlined, part

_HIGH_BITS = 0x808080808080
_CARD_FEATURES = MAX_ACTIVE // 4


@inlined
def _level(number: int, levels: int) -> int:
    return min(max(number, 0), levels - 1)


@inlined
def _fit(pips: int, board: int, hand: int) -> int:
    if ((board & COLOUR_BYTES | _HIGH_BITS) - pips) & _HIGH_BITS == _HIGH_BITS:
        return 0
    return 1 if (((board + hand) & COLOUR_BYTES | _HIGH_BITS) - pips) & _HIGH_BITS == _HIGH_BITS else 2


@inlined
def _encode_demands(rules: Rulebook, agent: Agent, state: State, active: Ints, found: int) -> int:
    """The sets of colours of which the target needs more than the board makes, and than the hand could add."""
    low = high = 0
    for scope in range(2 * (agent.demands > 0)):
        first, end = (rules.hand, rules.hand + rules.kinds) if scope else (rules.board, rules.influence)
        for at in range(first - rules.pool, end - rules.pool):
            low += state[rules.pool + at] * agent.covers[at, 0]
            high += state[rules.pool + at] * agent.covers[at, 1]
        most = 0
        for at in range(agent.demands):
            lack = agent.demand[at] - ((low if at < 8 else high) >> 8 * (at & 7) & 255)
            most = max(most, lack)
            active[found] = agent.demand_features + (scope * DEMANDS + at) * 2 + (lack > 0)
            found += lack >= 1 - scope
        left = _level(rules.turns - state[book.TURN], SPANS)
        active[found] = agent.lack_features + (scope * SPANS + left) * LACKS + _level(most, LACKS)
        found += 1
    return found


@part
def encode(rules: Rulebook, agent: Agent, state: State, active: Ints) -> tuple[int, float]:
    """Write the state's features to `active`. Gives their number, and the state's value by rule of thumb."""
    found = spells = board = hand = pool = burn = 0
    power, prior = state[book.BONUS], 0.0
    cells = state[rules.pool : rules.market]
    for at in range(rules.types):
        pool += cells[at] * agent.in_pool[at]
    for at in range(rules.types, len(cells)):
        copies = cells[at]
        if copies and found < _CARD_FEATURES:
            board += copies * agent.on_board[at]
            hand += copies * agent.in_hand[at]
            power += copies * agent.power[at]
            burn += copies * agent.burn[at]
            prior += copies * agent.prior[at]
            for copy in range(min(copies, 12)):
                active[found] = agent.cell_features + at * COPIES + min(copy, COPIES - 1)
                found += 1
            agent.spells[spells] = at
            spells += agent.role[at] > 0
    left = rules.turns - state[book.TURN]
    mana, lands, now = board >> AMOUNT & 255, hand >> AMOUNT & 255, pool >> AMOUNT & 255
    now += min(lands, state[book.DROPS])
    later = mana + min(lands, state[book.DROPS] + left)
    for spell in range(min(spells, 16)):
        at = agent.spells[spell]
        row = agent.gap_features + (agent.role[at] * FITS + _fit(agent.pips[at], board, hand)) * GAPS
        active[found] = row + _level(agent.price[at] - now + 2, GAPS)
        active[found + 1] = row + ROLES * FITS * GAPS + _level(agent.price[at] - later + 2, GAPS)
        found += 2
    if agent.target:
        at = agent.target
        row = (_fit(agent.pips[at], board, hand) * 2 + (cells[at] > 0)) * SPANS + _level(left, SPANS)
        gap = agent.price[at] - (later if left else now)
        active[found] = agent.target_features + (row * GAPS + _level(gap + 2, GAPS)) * 3 + min(2, hand >> SECOND & 255)
        found = _encode_demands(rules, agent, state, active, found + 1)
    active[found] = agent.turn_features + state[book.TURN]
    active[found + 1] = agent.mana_features + _level(mana, MANA_LEVELS)
    active[found + 2] = agent.mana_features + MANA_LEVELS + _level(now, MANA_LEVELS)
    active[found + 3] = agent.mana_features + 2 * MANA_LEVELS + _level(later, MANA_LEVELS)
    active[found + 4] = agent.land_features + _level(lands, LAND_LEVELS) * 2 + (state[book.DROPS] > 0)
    found += 5
    for colour in range(6):
        if agent.colours >> colour & 1:
            have, coming = board >> 8 * colour & 255, hand >> 8 * colour & 255
            row = (colour * COLOUR_LEVELS + _level(have, COLOUR_LEVELS)) * COLOUR_LEVELS + _level(coming, COLOUR_LEVELS)
            active[found] = agent.colour_features + row * 3 + min(2, pool >> 8 * colour & 255)
            found += 1
    for place in range(min(state[book.TOPS], 3)):
        active[found] = agent.top_features + state[rules.top + place] * 3 + place
        prior += 0.5 * agent.prior[rules.hand - rules.pool + state[rules.top + place]] - 0.1
        found += 1
    for frame in range(state[book.DEPTH]):
        active[found] = agent.step_features + (state[book.STACK + frame] & (book.REPEAT - 1))
        found += 1
    for met in range(rules.parts):
        active[found] = agent.part_features + met
        found += state[book.MET] >> met & 1
    if agent.damage_step:
        needed = rules.most_damage - state[book.DAMAGE]
        prior += (state[book.DAMAGE] + power * min(left + 1, 3)) / agent.damage_step
        for at, rest in enumerate((needed, needed - power, needed - 2 * power, needed - power - burn)):
            active[found] = (
                agent.damage_features + at * DAMAGE_LEVELS + _level(rest // agent.damage_step, DAMAGE_LEVELS)
            )
            found += 1
    return found, prior + 0.5 * left * (state[book.DEPTH] > 0)
