"""The mana that the player could spend now, and tapping for it.

A permanent whose mana costs nothing but its tap, some life or itself needs no move of its own: it offers units of mana
to each payment. A unit's colour is chosen as it is spent.
"""

from collections.abc import MutableSequence
from typing import Annotated

from oddsmith.decks.goldfish.rules import rulebook as book
from oddsmith.decks.goldfish.rules.counts import (
    amount_of,
    first_ability,
    holds,
    in_set,
    is_sick,
    matches,
    next_ability,
    rule_total,
    speak_for,
)
from oddsmith.decks.goldfish.rules.events import fire
from oddsmith.decks.goldfish.rules.rulebook import GENERIC, Ability, Rulebook
from oddsmith.decks.goldfish.rules.state import ASIDE, BOARD, FRAME, MAX_POOL, NONE, TAPPED, State
from oddsmith.support.kernels import inlined, part
from oddsmith.support.records import Byte, Ints, Long, Short, bit_count, layout, scratch

MAX_UNITS = 62
ANY_SPELL = -2  # in place of the spell that is to be paid for; NONE stands for an ability

# How a unit is had: from the pool, from a mana ability, or from a card that helps by convoke, improvise or delve.
FLOATING, TAPS, HELPS = range(3)

# The ranks of units. The lowest is spent first: mana that would be lost anyway, and then what has least other use.
_RANK_FLOATING = -100
_RANK_IDLE_HELPER = -50  # a card in the graveyard, or an artifact that is no creature
_RANK_RESTRICTED = -20
_RANK_SPARE = 0
_RANK_USEFUL = 30  # a permanent that could attack, or tap for something else
_RANK_CREATURE_HELPER = 40
_RANK_SACRIFICE = 60
_RANK_PER_WANTED_COLOUR = 4  # and 1 for each colour, wanted or not

_MANA, _ACTIVATED = 1 << book.MANA, 1 << book.ACTIVATED
_MOST_FLOATING = 10_000


class Unit:
    """One mana, of any of `colours`. It costs `life` unless it is spent as one of its `painless` colours."""

    source: Long  # a piece, or for FLOATING an entry of the pool
    ability: Short  # the piece's bulk mana ability, or 0
    rank: Short  # The player would rather spend a lower rank.
    life: Short
    how: Byte  # FLOATING, TAPS or HELPS
    colours: Byte
    painless: Byte
    sure: Byte  # the colours that it can be for any spell or ability, with no loss of life
    only: Byte  # the set of spells that it may pay for, or 0 for anything
    spare: Byte  # 1 if spending it loses nothing but this mana


class Sources:
    """The units in order of rank. `picky` is 1 if some of them depend on the spell."""

    count: int
    picky: int
    by_colour: Annotated[Ints, book.COLOURS]  # the units that can be each colour, as bits
    unit: Annotated[MutableSequence[Unit], MAX_UNITS + 1]  # The last is room for sorting, and for overflow.


SOURCES = layout(Sources)


@part
def gather(rules: Rulebook, state: State, sources: Sources, spell: int, ability: int) -> None:
    """List the units that could pay for the piece at `spell`, by the row `ability`, which may let other cards help."""
    sources.count = sources.picky = 0
    for at in range(state.floating):
        mana = state.pool[at]
        sources.picky |= mana.only != 0
        if not _may_pay(rules, state, mana.only, spell):
            continue
        for _ in range(mana.amount):
            unit = _add(state, sources, at, FLOATING, mana.colours)
            unit.only, unit.spare, unit.rank = mana.only, not mana.only, _RANK_FLOATING
            if mana.only:
                unit.sure = 0
    helpers = rules.ability[ability].helpers
    for index in range(state.pieces):
        piece, before = state.piece[index], sources.count
        if piece.zone == BOARD or piece.zone == ASIDE:
            offer(rules, state, sources, index, spell)
        if helpers and matches(rules, state, state.frame[0], rules.filter[helpers], piece, index):
            colours = GENERIC | rules.face[piece.face].colours * rules.ability[ability].convokes
            if sources.count > before:
                state.inexact = 1  # It could either help or make mana, and only the second is tried.
            else:
                unit = _add(state, sources, index, HELPS, colours)
                unit.sure, unit.rank = 0, _RANK_CREATURE_HELPER if piece.traits else _RANK_IDLE_HELPER
    _sort(sources, state.wanted)


@inlined
def _may_pay(rules: Rulebook, state: State, only: int, spell: int) -> bool:
    return not only or spell == ANY_SPELL or (spell != NONE and in_set(rules, only, state.piece[spell]))


@part
def _add(state: State, sources: Sources, source: int, how: int, colours: int) -> Unit:
    unit = sources.unit[sources.count]
    if sources.count < MAX_UNITS:
        sources.count += 1
    else:
        state.inexact = 1
    unit.source, unit.how, unit.colours, unit.painless, unit.sure = source, how, colours, colours, colours
    unit.ability = unit.rank = unit.life = unit.only = unit.spare = 0
    return unit


@inlined
def _sort(sources: Sources, wanted: int) -> None:
    """Sort by rank, by insertion. Mana of many colours, or of those `wanted` by the hand, is spent later."""
    units = sources.unit
    for at in range(sources.count):
        units[at].rank += _RANK_PER_WANTED_COLOUR * bit_count(units[at].colours & wanted) + bit_count(units[at].colours)
        if not at or units[at - 1].rank <= units[at].rank:
            continue
        units[MAX_UNITS] = units[at]
        while at and units[at - 1].rank > units[MAX_UNITS].rank:
            units[at] = units[at - 1]
            at -= 1
        units[at] = units[MAX_UNITS]
    for colour in range(book.COLOURS):
        sources.by_colour[colour] = 0
    for at in range(sources.count):
        colours = units[at].colours
        for colour in range(book.COLOURS):
            sources.by_colour[colour] |= (colours >> colour & 1) << at


@inlined
def offer(rules: Rulebook, state: State, sources: Sources, index: int, spell: int) -> None:
    """Add the units of one permanent."""
    piece = state.piece[index]
    face = rules.face[piece.face]
    if rule_total(rules, state, book.NO_ABILITIES, index):
        return
    if face.plain_mana and not piece.changes and not state.alert >> book.EXTRA_MANA & 1:
        if not piece.marks & TAPPED and not is_sick(piece):
            unit = _add(state, sources, index, TAPS, face.plain_mana)
            unit.spare, unit.rank = face.spare, _RANK_SPARE if face.spare else _RANK_USEFUL
    elif face.sorts & _MANA or piece.changes:
        _offer_by_abilities(rules, state, sources, index, spell)


@part
def _offer_by_abilities(rules: Rulebook, state: State, sources: Sources, index: int, spell: int) -> None:
    """The first bulk ability that can be used, or else one unit that any of the others could give."""
    piece, frame = state.piece[index], scratch(FRAME)
    speak_for(frame, state, index)
    can_tap = not piece.marks & TAPPED and not is_sick(piece)
    spare = rules.face[piece.face].spare and not piece.changes
    colours = painless = sure = life = 0
    at = first_ability(rules, piece, _MANA)
    while at:
        ability = rules.ability[at]
        sources.picky |= ability.only != 0
        usable = (can_tap or not ability.taps) and ability.life < state.life
        if usable and _may_pay(rules, state, ability.only, spell) and holds(rules, state, frame, ability.needs):
            free = not (ability.life or ability.only or ability.sacrifices)
            if ability.bulk:
                for made in range(ability.manas * min(MAX_UNITS, amount_of(rules, state, frame, ability.amount))):
                    unit = _add(state, sources, index, TAPS, rules.mana[ability.first_mana + made % ability.manas])
                    unit.ability, unit.only, unit.spare = at, ability.only, spare and free
                    unit.rank = _bulk_rank(ability, unit)
                    if ability.life or ability.only:
                        unit.sure = 0
                if ability.taps:
                    add_extra(rules, state, sources, index)
                return
            colour = rules.mana[ability.first_mana]
            colours |= colour
            painless |= 0 if ability.life else colour
            sure |= colour if free else 0
            life = max(life, ability.life)
        at = next_ability(rules, piece, _MANA, at)
    if colours:
        unit = _add(state, sources, index, TAPS, colours)
        unit.painless, unit.sure, unit.life, unit.spare = painless, sure, life, spare
        unit.rank = _RANK_SPARE if spare else _RANK_USEFUL
        add_extra(rules, state, sources, index)


@part
def tap_yield(rules: Rulebook, state: State, index: int) -> tuple[int, int]:
    """The most mana that a permanent would give as things stand, were it ready to tap, and the colours it could be."""
    piece, frame = state.piece[index], scratch(FRAME)
    speak_for(frame, state, index)
    mana = colours = 0
    at = first_ability(rules, piece, _MANA)
    while at:
        ability = rules.ability[at]
        if ability.taps and not ability.sacrifices and holds(rules, state, frame, ability.needs):
            mana = max(mana, ability.manas * amount_of(rules, state, frame, ability.amount))
            for made in range(ability.manas):
                colours |= rules.mana[ability.first_mana + made]
        at = next_ability(rules, piece, _MANA, at)
    return mana, colours & ~GENERIC if mana else 0


@inlined
def _bulk_rank(ability: Ability, unit: Unit) -> int:
    if ability.sacrifices:
        return _RANK_SACRIFICE
    if ability.only:
        return _RANK_RESTRICTED
    return _RANK_SPARE if unit.spare else _RANK_USEFUL


@part
def add_extra(rules: Rulebook, state: State, sources: Sources, index: int) -> None:
    """Add the units that other permanents give when this one is tapped for mana."""
    if not state.alert >> book.EXTRA_MANA & 1:
        return
    frame = scratch(FRAME)
    for giver in range(state.pieces):
        at = first_ability(rules, state.piece[giver], 1 << book.EXTRA_MANA)
        while at:
            extra = rules.ability[at]
            speak_for(frame, state, giver)
            active = extra.zones >> state.piece[giver].zone & 1
            if active and matches(rules, state, frame, rules.filter[extra.cards], state.piece[index], index):
                for made in range(extra.manas):
                    _add(state, sources, index, TAPS, rules.mana[extra.first_mana + made])
            at = next_ability(rules, state.piece[giver], 1 << book.EXTRA_MANA, at)


@part
def add_to_pool(state: State, colours: int, only: int, amount: int) -> None:
    """The pool is kept in order, so that equal pools are equal bytes."""
    if amount <= 0 or not colours:
        return
    at = 0
    while at < state.floating and (state.pool[at].colours << 8 | state.pool[at].only) < (colours << 8 | only):
        at += 1
    mana = state.pool[min(at, MAX_POOL - 1)]
    if at == state.floating or mana.colours != colours or mana.only != only:
        if state.floating == MAX_POOL:
            state.inexact = 1
            return
        for later in range(state.floating, at, -1):
            state.pool[later] = state.pool[later - 1]
        state.floating += 1
        mana.colours, mana.only, mana.amount = colours, only, 0
    # No one payment can use more than MAX_UNITS, so unless thorough a loop that makes mana comes to an end there.
    mana.amount = min(_MOST_FLOATING if state.thorough else MAX_UNITS, mana.amount + amount)
    state.stage, state.dirty = 0, 1


@part
def drain_pool(state: State, everything: bool) -> None:
    """Take out the entries that are used up, or `everything`."""
    kept = 0
    for at in range(state.floating):
        if state.pool[at].amount and not everything:
            state.pool[kept] = state.pool[at]
            kept += 1
    for at in range(kept, state.floating):
        state.pool[at].colours = state.pool[at].only = state.pool[at].amount = 0
    state.floating = kept


@inlined
def tap(rules: Rulebook, state: State, index: int) -> None:
    if not state.piece[index].marks & TAPPED:
        state.piece[index].marks |= TAPPED
        state.dirty = 1
        fire(rules, state, book.BECOMES_TAPPED, index, 1)


@inlined
def float_unit(state: State, unit: Unit) -> None:
    """Put a unit in the pool. A pain land's gets only the colours that cost no life."""
    add_to_pool(state, unit.colours if unit.ability else unit.sure, unit.only, 1)


@part
def float_mana(rules: Rulebook, state: State, index: int) -> None:
    """Tap a permanent for its mana, if that costs nothing else."""
    sources = scratch(SOURCES)
    sources.count = 0
    offer(rules, state, sources, index, ANY_SPELL)
    if sources.count and not rules.face[state.piece[index].face].sorts >> book.BECOMES_TAPPED & 1:
        first = sources.unit[0]
        ability = rules.ability[first.ability]
        if not (ability.life or ability.sacrifices) and (first.ability or first.sure):
            tap(rules, state, index)
            for at in range(sources.count):
                float_unit(state, sources.unit[at])


@part
def available_mana(rules: Rulebook, state: State) -> int:
    """The most mana that the pool and the permanents could still make this turn.

    An ability that costs mana, such as a Signet's or a filter land's, is used if it gives more than it takes, the
    cheapest first. A filter land that waits to use its ability cannot also tap to pay for another's. If its plain mana
    is needed for that, the land with the least to gain gives up its ability.
    """
    sources = scratch(SOURCES)
    gather(rules, state, sources, ANY_SPELL, 0)
    mana: int = sources.count
    settled = 0  # Bit n is set once the n-th permanent with an activated ability has used it or given it up.
    while True:
        number = reserved = cheapest = cheapest_gain = weakest = 0
        least_cost = least_gain = book.UNCAPPED
        for index in range(state.pieces):
            if state.piece[index].zone != BOARD or not first_ability(rules, state.piece[index], _ACTIVATED):
                continue
            number = min(number + 1, MAX_UNITS)
            if settled >> number & 1:
                continue
            gain, cost, forgone = _best_activation(rules, state, sources, index, mana)
            reserved += forgone
            if gain and cost < least_cost:
                cheapest, least_cost, cheapest_gain = number, cost, gain
            if forgone and gain < least_gain:
                weakest, least_gain = number, gain
        if not cheapest:
            return mana
        if least_cost <= mana - reserved:
            mana += cheapest_gain
            settled |= 1 << cheapest
        else:
            settled |= 1 << weakest


@inlined
def _best_activation(rules: Rulebook, state: State, sources: Sources, index: int, mana: int) -> tuple[int, int, int]:
    """The permanent's best ability that `mana` can pay for: its net gain, its cost, and the units that its tap forgoes.

    All are 0 if it has none that gains anything.
    """
    piece, frame = state.piece[index], scratch(FRAME)
    speak_for(frame, state, index)
    gain = cost = forgone = own_units = 0
    for unit in range(sources.count):
        own_units += sources.unit[unit].how == TAPS and sources.unit[unit].source == index
    at = first_ability(rules, piece, _ACTIVATED)
    while at:
        ability = rules.ability[at]
        ready = not piece.marks & ability.once and not (ability.taps and (piece.marks & TAPPED or is_sick(piece)))
        if ability.makes and ready and mana - own_units >= ability.total and holds(rules, state, frame, ability.needs):
            lost = own_units if ability.taps else 0
            net = amount_of(rules, state, frame, ability.makes) - ability.total - lost
            if net > gain:
                gain, cost, forgone = net, ability.total, lost
        at = next_ability(rules, piece, _ACTIVATED, at)
    return gain, cost, forgone
